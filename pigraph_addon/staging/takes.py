"""Every take of a person, saved on their armature, so that the artist can go back to any of them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Object

from .. import tags
from ..characters.people import is_built_in
from ..reading.shapes import world_matrix
from ..scene import armature_data
from ..writing.belongings import find, handle_of, held_by, stamp
from ..writing.keys import action_of, retire
from .beats import SavedBeat, beat_from, read_beat
from .links import link, name_now
from .stances import Stance, stance_from, stance_of, take_stance
from .whereabouts import MOVED, moved_since

MOST_TAKES = 50  # of one person; the oldest is dropped


@dataclass(frozen=True)
class SavedTake:
    """A take as it was left, with the artist's changes to the pose."""

    saved: SavedBeat
    player: str  # the handle of the armature: a new body is a new one
    body: str | None
    stance: Stance
    places: dict[str, list[float]]  # by handle, the world matrix of what it uses and does not hold


@dataclass(frozen=True)
class History:
    takes: tuple[SavedTake, ...] = ()
    before: Stance | None = None  # of an armature that was there already, until it was first staged
    action: str = ""  # and the name of the action that it had then


def history_of(person: Object) -> History:
    """With the take that is shown as it is now. For someone who has not been staged, it has no takes."""
    if not tags.has(person, tags.BEAT):
        action = action_of(person)
        return History((), stance_of(person), action.name if action else "")
    history, now = _read(person) if tags.has(person, tags.TAKES) else History(), _as_it_is(person)
    return replace(history, takes=(*history.takes[: now.saved.shown], now, *history.takes[now.saved.shown + 1 :]))


def save_history(person: Object, history: History) -> None:
    tags.write_record(person, tags.TAKES, history)
    link(person, tags.TAKES, (handle for take in history.takes for handle in take.saved.handles))


def with_room_for_one_more(history: History) -> History:
    return replace(history, takes=history.takes[1 - MOST_TAKES :])


def handles_in(history: History) -> set[str]:
    return {handle for take in history.takes for handle in (take.player, *take.saved.added)}


def put_back(person: Object, history: History) -> None:
    """An artist's rig as it was before it was staged."""
    if history.before is None:
        return
    posed, own = action_of(person), bpy.data.actions.get(history.action)
    if posed and posed != own and tags.has(posed, tags.KEYED) and person.animation_data:
        person.animation_data.action = own
        retire(posed)
    take_stance(person, history.before, keyed=False)


def changes_since(person: Object, take: SavedTake) -> list[str]:
    """Sentences on what a take counted on, and is no longer so."""
    there = find(take.places)
    moved = [
        s.name for handle, s in there.items() if np.abs(world_matrix(s).ravel() - take.places[handle]).max() > MOVED
    ]
    moved = list(dict.fromkeys([*moved, *moved_since(person, take.saved.whereabouts)]))
    gone = ["Doubtful: something that this take used has been deleted or renamed."] * (len(there) < len(take.places))
    return [*(f"Doubtful: {name!r} has been moved since this take." for name in moved), *gone]


def _as_it_is(person: Object) -> SavedTake:
    saved, held = read_beat(person), held_by(person)
    for prop in held:
        if handle_of(prop) == prop.name:  # a copy, which needs an id of its own to be shelved under
            stamp(prop, anew=True)
    added = tuple(dict.fromkeys((*saved.added, *map(handle_of, held))))
    saved = replace(saved, beat=replace(saved.beat, actor=person.name), added=added)
    fixed = {handle: source for handle, source in find(saved.uses).items() if source not in held}
    if not is_built_in(person):
        fixed[person.name] = person
    places = {handle: world_matrix(source).ravel().tolist() for handle, source in fixed.items()}
    return SavedTake(saved, handle_of(person), armature_data(person).get(tags.BODY), stance_of(person), places)


def _read(person: Object) -> History:
    record = tags.read_record(person, tags.TAKES)

    def table(rows: dict[str, list[float]], width: int) -> dict[str, list[float]]:
        return {name: np.array(row, float).reshape(width).tolist() for name, row in rows.items()}

    try:
        takes = tuple(
            SavedTake(
                beat_from(take["saved"], person, tags.TAKES),
                str(take["player"]),
                take["body"],
                stance_from(take["stance"]),
                {name_now(person, tags.TAKES, name): row for name, row in table(take["places"], 16).items()},
            )
            for take in record["takes"]
        )
        return History(takes, record["before"] and stance_from(record["before"]), str(record["action"]))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise tags.damaged(person, tags.TAKES) from error
