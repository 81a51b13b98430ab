"""Who plays a saved beat, and what a new take of it keeps of the earlier one: the seat, the place and the pins."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from bpy.types import Object

from ...learning.beat import EYES, Beat
from ...learning.body.character import Character
from ...learning.errors import PiGraphError
from ...learning.geometry.room import FLOOR, Placed, Room
from ...learning.pigraphs.choices import serves
from ...learning.refit.refit import pinned
from ...learning.refit.situation import posed_as
from ...learning.take import Performance
from ..characters.animation import read_pose
from ..characters.people import is_built_in
from ..characters.posing import Rig
from ..characters.rigs import read_rig
from ..reading.pointing import parts_of
from ..reading.rooms import Set
from ..writing.belongings import find
from .beats import SavedBeat
from .leaving import loose_things
from .uses import pelvis_of, seats_among, used_things


@dataclass(frozen=True, eq=False)
class Role:
    saved: SavedBeat
    player: Character | Rig  # a new built-in person, or an armature that is there
    earlier: Object | None = None  # the armature whose pose, or whose place, the new take replaces
    pins: Mapping[str, list[float]] = field(default_factory=dict)  # by part, the points that it has to keep
    near: tuple[float, ...] | None = None  # where to look first for this take alone, if they keep their seat
    ignored: Sequence[Object] = ()  # people who are in nobody's way

    @property
    def character(self) -> Character:
        return self.player.character if isinstance(self.player, Rig) else self.player


def parting(role: Role, person: Object, found: Set, keep_seat: bool) -> tuple[list[Object], list[Placed]]:
    """What is out of the way of the new take, and what it has to be played with. Pins were set among all of it."""
    used = used_things(person, found) if keep_seat else []
    staying = [found.objects.get(thing.part.name) for thing in (used if role.pins else seats_among(used, person))]
    leaving = loose_things(person, found, but=[*staying, *find(role.saved.beat.chosen).values()])
    return leaving, [t for t in used if found.objects.get(t.part.name) not in leaving and t.part.category != FLOOR]


def beat_of(role: Role, found: Set, kept: Sequence[Placed], keep_seat: bool) -> Beat:
    """The beat to stage, with the names of parts in place of handles."""
    beat = role.saved.beat
    must = chosen_parts(beat.chosen, found)
    should = tuple(name for parts in parts_of(beat.selected, found).values() for name in parts)
    return _keeping(replace(beat, chosen=must, selected=should, near=_near(role, keep_seat)), found.room, kept)


def chosen_parts(handles: Sequence[str], found: Set) -> tuple[str, ...]:
    chosen = parts_of(handles, found)
    if idle := [handle for handle, parts in chosen.items() if not parts]:
        name = source.name if (source := find(idle).get(idle[0])) else idle[0]
        raise PiGraphError(f"{name!r} cannot serve: it is not there, or is hidden, flat, held, a person or no mesh.")
    return tuple(name for parts in chosen.values() for name in parts)


def check_kept(performance: Performance, kept: Sequence[Placed], room: Room) -> None:
    """Refuse a take that has changed seats."""
    things = (*room.things, *(thing for thing in performance.added if thing.part.name not in performance.held))
    kinds = {thing.part.category for thing in things if thing.part.name in performance.used and thing not in kept}
    if names := [t.part.name for t in kept if t.part.category in kinds and t.part.name not in performance.used]:
        raise PiGraphError(f"{performance.beat.actor!r} has no other place on {', '.join(names)}.")


def with_pins(performance: Performance, role: Role, room: Room) -> Performance:
    if not (role.pins and role.earlier):
        return performance
    rig = role.player if isinstance(role.player, Rig) else read_rig(role.earlier)
    earlier, pins = posed_as(rig.character, read_pose(rig)), {k: np.array(v) for k, v in role.pins.items()}
    return pinned(performance, room, pins, earlier, is_built_in(role.earlier))


def _keeping(beat: Beat, room: Room, kept: Sequence[Placed]) -> Beat:
    """Kept things are chosen; or only selected, where choosing them would make them, or not, stand for another noun."""

    def has_use(thing: Placed) -> bool:
        return any(serves(thing, action.noun) for action in beat.actions)

    own = [thing for thing in room.things if thing.part.name in beat.chosen]
    plain = any(map(has_use, kept)) and (not own or any(map(has_use, own)))
    names = tuple(thing.part.name for thing in kept if thing.part.category and thing not in own)
    return replace(beat, chosen=beat.chosen + names) if plain else replace(beat, selected=beat.selected + names)


def _near(role: Role, keep_seat: bool) -> tuple[float, float, float] | None:
    """Someone with a pinned hand or foot looks for a place where they are, or else where the pins are."""
    limbs = [point for part, point in role.pins.items() if part != EYES]
    if keep_seat and role.earlier and (role.near or limbs):
        x, y, z = role.near or pelvis_of(role.earlier).tolist()
    elif limbs:
        x, y, z = np.mean(limbs, axis=0).tolist()
    else:
        return role.saved.beat.near
    return x, y, z
