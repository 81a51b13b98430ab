"""What PiGraph added for someone, and may take along when the artist moves what it stood on or at."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.geometry.room import FLOOR, PERSON, Placed, Room
from ...learning.pigraphs.scores import collision
from ...learning.refit.carry import following
from ...learning.refit.situation import Situation, size_of
from ...learning.refit.ties import ties_of
from ..reading.rooms import Set
from ..reading.standing import with_supports
from ..scene import in_units
from ..writing.belongings import find, is_untouched, stamp
from .beats import read_beat
from .leaving import loose_things
from .whereabouts import place_of

CLEAR = 0.01  # the share of a thing's surface that may lie in another


def followings(person: Object, found: Set, was: Situation, moves: Mapping[str, Floats]) -> Iterator[dict[str, Floats]]:
    """Ways to move more parts: what stood on a moved thing; then also the seat, after the desk that they worked at."""
    added = [thing for thing in find(read_beat(person).added).values() if is_untouched(thing) and not thing.parent]
    things = {t.part.name: t for t in with_supports(was.room.things, was.room.floor, {})}
    still = {name: t for name, t in things.items() if found.objects.get(name) in added and name not in moves}
    riders = {name: _after(moves[t.support], t) for name, t in still.items() if t.support in moves}
    yield riders
    touched = {name for tie in ties_of(was) if tie.thing in was.used for name in (tie.thing, things[tie.thing].support)}
    if leaders := [things[name] for name in sorted(touched & {*moves})]:
        move, loose = moves[max(leaders, key=size_of).part.name], loose_things(person, found)
        rest = {name: t for name, t in still.items() if found.objects[name] in loose and name not in riders}
        company = {name: _after(move, thing) for name, thing in rest.items()}
        for name, carry in company.items():
            carry[2, 3] *= rest[name].support != FLOOR
        if company and _is_clear(shifted(found.room, company), set(company), {*moves, *riders}):
            yield riders | company


def shifted(room: Room, carries: Mapping[str, Floats]) -> Room:
    things = (
        replace(t, transform=carries[t.part.name] @ t.transform) if t.part.name in carries else t for t in room.things
    )
    return replace(room, things=tuple(things))


def shift(found: Set, carries: Mapping[str, Floats]) -> None:
    for name, carry in carries.items():
        found.objects[name].matrix_world = in_units(carry @ place_of(found.objects[name]))
        stamp(found.objects[name])


def _after(move: Floats, thing: Placed) -> Floats:
    return following(move, thing.transform[:3, 3], thing.heading)


def _is_clear(room: Room, names: set[str], company: set[str]) -> bool:
    others = [t for t in room.things if t.part.name not in names | company and t.part.category not in (FLOOR, PERSON)]
    return all(collision(t, other) < CLEAR for t in room.things if t.part.name in names for other in others)
