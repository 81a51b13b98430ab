"""Beats played in the open scene, by new people or in place of their earlier takes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import bpy
from bpy.types import Collection, Object

from ..learning.beat import Beat
from ..learning.body.character import Character
from ..learning.catalog.library import Catalog
from ..learning.errors import PiGraphError
from ..learning.geometry.room import FLOOR, Placed, Room
from ..learning.staging import stage
from ..learning.take import Performance, Take
from . import tags
from .beats import SavedBeat, read_beat, save_beat
from .belongings import find, handle_of, stamp
from .leaving import loose_things, seats_among, used_things
from .models import open_model
from .oddities import oddities
from .pointing import parts_of
from .posing import Rig
from .results import Staged
from .rooms import Set, read_set
from .scene import scene, view_layer
from .shelf import clear_shelf, hand_over, shelve
from .takes import History, handles_in, history_of, save_history, with_room_for_one_more
from .writer import write_take


@dataclass(frozen=True, eq=False)
class Role:
    saved: SavedBeat
    player: Character | Rig  # a new built-in person, or an armature that is there
    earlier: Object | None = None  # the armature whose pose, or whose place, the new take replaces

    @property
    def character(self) -> Character:
        return self.player.character if isinstance(self.player, Rig) else self.player


def perform(cast: Sequence[Role], keep_seat: bool, notes: Sequence[str] = ()) -> Staged:
    """The beats share one model and one library, and only the first may replace a take.

    With `keep_seat` that person stays on their seat, and with whatever they use that cannot be laid out anew.
    """
    asked, earlier = cast[0].saved, cast[0].earlier
    model = None if asked.model is None else open_model(asked.model)
    catalog = Catalog(None if asked.library is None else Path(asked.library))
    history = history_of(earlier) if earlier else History()
    nouns = {action.noun for role in cast for action in role.saved.beat.actions}
    found = read_set(nouns, keep=lambda owner, _: owner != earlier, aliases=asked.aliases)
    leaving, kept = _parting(earlier, found, keep_seat, asked.beat.chosen) if earlier and history.takes else ([], [])
    parts = parts_of([handle for role in cast for handle in role.saved.handles], found)
    players = [(_asked_of(role.saved.beat, parts), role.character) for role in cast]
    take = stage(players, _room_for(earlier, found, leaving, kept), model, catalog)
    _check_kept(take.performances[0], kept)
    if earlier and history.takes:
        # A seat that was kept for the new take, which has no use for it, goes as well.
        used = {name for performance in take.performances for name in performance.used}
        needed = [source for name, source in found.objects.items() if name in used and source not in leaving]
        leaving = loose_things(earlier, found, but=needed)
    rigs = {role.saved.beat.id: role.player for role in cast if isinstance(role.player, Rig)}
    originals = {t.part.key: (found.objects[t.part.name], t) for t in found.room.things if t.part.name in found.objects}
    written = write_take(take, found.room.floor, rigs, not found.has_floor, home_of(asked), originals)
    if earlier:
        _make_way(earlier, leaving, written.people[0], asked.beat.actor, written.things[0])
    objects = dict(found.objects)
    scores = tuple({name: float(score) for name, score in each.scores.items()} for each in take.performances)
    for number, (role, performance, person) in enumerate(zip(cast, take.performances, written.people, strict=True)):
        objects |= written.things[number]
        uses = tuple(handle_of(objects[name]) if name in objects else name for name in performance.used)
        staying = find(history.takes[read_beat(person).shown].saved.added) if role.earlier and history.takes else {}
        added = (*staying, *map(handle_of, written.things[number].values()))
        home = written.collection.name if written.collection else role.saved.collection
        beat = role.saved.beat
        beat = replace(beat, selected=tuple(h for h in beat.selected if set(parts[h]) & set(performance.used)))
        saved = replace(role.saved, beat=beat, uses=uses, added=added, collection=home, scores=scores[number])
        _record(person, saved, History() if number else history)
    view_layer().update()
    things = tuple(thing for own in written.things for thing in own.values())
    return Staged(written.people, things, scores, (*take.report, *notes, *_doubts(take, found), *written.notes))


def home_of(saved: SavedBeat) -> Collection | None:
    """The collection of a beat's objects, if it is still part of the scene."""
    home = bpy.data.collections.get(saved.collection)
    return home if home in scene().collection.children_recursive else None


def _asked_of(beat: Beat, parts: Mapping[str, tuple[str, ...]]) -> Beat:
    """With the names of parts in place of handles."""
    if idle := next((handle for handle in beat.chosen if not parts[handle]), None):
        name = find([idle])[idle].name if find([idle]) else idle
        raise PiGraphError(f"{name!r} cannot serve: it is not there, hidden, flat, held, a person, or has no faces.")
    chosen, selected = (
        tuple(name for handle in each for name in parts[handle]) for each in (beat.chosen, beat.selected)
    )
    return replace(beat, chosen=chosen, selected=selected)


def _parting(person: Object, found: Set, keep_seat: bool, chosen: Sequence[str]) -> tuple[list[Object], list[Placed]]:
    """What is out of the way of the new take, and what it has to be played with."""
    used = used_things(person, found) if keep_seat else []
    seats = [found.objects.get(seat.part.name) for seat in seats_among(used, person)]
    leaving = loose_things(person, found, but=[*seats, *find(chosen).values()])
    return leaving, [thing for thing in used if found.objects.get(thing.part.name) not in leaving]


def _room_for(person: Object | None, found: Set, leaving: list[Object], kept: list[Placed]) -> Room:
    """Other things of the same kinds as the kept ones are mere obstacles, so that no one changes seats."""
    kinds = {thing.part.category for thing in kept} - {FLOOR}
    things = (
        replace(thing, part=replace(thing.part, category=None, labels=None))
        if thing.part.category in kinds and thing not in kept
        else thing
        for thing in found.room.things
        if found.objects.get(thing.part.name) not in leaving and not (person and thing.support == person.name)
    )
    return replace(found.room, things=tuple(things))


def _check_kept(performance: Performance, kept: list[Placed]) -> None:
    doubled = {placed.part.category for placed in performance.added if placed.part.name not in performance.held}
    if names := [thing.part.name for thing in kept if thing.part.category in doubled]:
        raise PiGraphError(f"{performance.beat.actor!r} has no other place on {', '.join(names)}.")


def _make_way(earlier: Object, leaving: list[Object], person: Object, name: str, things: Mapping[str, Object]) -> None:
    """Shelve what the new take replaces, and let its objects have the names that are freed."""
    if not tags.has(earlier, tags.BEAT):
        return
    shelve(earlier, leaving)
    if person != earlier:
        hand_over(earlier, person, name)
    person.name = name
    for thing in things.values():
        thing.name = str(thing.get(tags.CATEGORY, thing.name)).capitalize()
        stamp(thing)


def _record(person: Object, saved: SavedBeat, history: History) -> None:
    """The new take comes after all others, so none is lost by going back and taking again."""
    history = with_room_for_one_more(history)
    save_beat(person, replace(saved, shown=len(history.takes), takes=len(history.takes) + 1))
    if history != History():
        save_history(person, history)
        clear_shelf(person, but=handles_in(history))


def _doubts(take: Take, found: Set) -> list[str]:
    used = {name for performance in take.performances for name in performance.used}
    odd = [note for thing in found.room.things if thing.part.name in used for note in oddities(thing.part)]
    return [*odd, *found.notes]
