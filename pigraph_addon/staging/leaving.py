"""What may go when a person's take is replaced."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.geometry.room import FLOOR, PERSON, Placed
from ...learning.geometry.transforms import to_local
from .. import tags
from ..characters.rigs import joint_bones
from ..reading.rooms import Set
from ..reading.shapes import world_matrix
from ..scene import in_metres, pose_bones
from ..writing.belongings import find, held_by, is_referred_to, is_untouched
from .beats import read_beat, staged_people

OVERHANG = 0.05  # m by which the pelvis of someone on the edge of a seat may lie outside its box


def loose_things(person: Object, found: Set, but: Collection[Object | None] = ()) -> list[Object]:
    """Their props, and what was added for them if it is as PiGraph left it, and no one and nothing else needs it."""
    others = find(handle for other in staged_people() if other != person for handle in read_beat(other).uses).values()
    loose = [
        thing
        for thing in find(read_beat(person).added).values()
        if thing.get(tags.CATEGORY) != FLOOR and thing not in (*others, *but) and not thing.parent
        if is_untouched(thing) and not is_referred_to(thing)
    ]
    carried = [(found.objects.get(t.part.name), found.objects.get(t.support)) for t in found.room.things]
    while needed := [under for above, under in carried if under in loose and above not in loose]:
        loose = [thing for thing in loose if thing not in needed]
    return [*held_by(person), *loose]


def used_things(person: Object, found: Set) -> list[Placed]:
    """What the person's take involves and they do not hold. If one has been renamed, what they are on stands in."""
    uses = read_beat(person).uses
    there = find(uses)
    names = {*uses, *(name for source in there.values() for name in own_parts(source, found))}
    things = [t for t in found.room.things if t.part.category != PERSON and t.support != person.name]
    used = [thing for thing in things if thing.part.name in names]
    lost = set(uses) - {*there, *(thing.part.name for thing in used)}
    return used + [seat for seat in seats_among(things, person) if lost and seat.part.category and seat not in used]


def own_parts(source: Object, found: Set) -> list[str]:
    """The names of the parts that an object is, or is a piece of. Those of its children are their own."""
    return [name for name, owner in found.objects.items() if source in (owner, *found.pieces.get(name, ()))]


def seats_among(things: list[Placed], person: Object) -> list[Placed]:
    """Those that are under the person's pelvis."""
    pelvis = pelvis_of(person)[None]

    def is_under(thing: Placed) -> bool:
        point, (low, high) = to_local(thing.transform, pelvis)[0], thing.part.mesh.bounds
        return bool((low - OVERHANG < point).all() and (point < high + OVERHANG)[:2].all())

    return [thing for thing in things if thing.part.category != FLOOR and is_under(thing)]


def pelvis_of(person: Object) -> Floats:
    """(3,), in metres."""
    hips = pose_bones(person)[str(joint_bones(person)[0])]
    pelvis: Floats = (in_metres(world_matrix(person)) @ np.array([*hips.head[:], 1]))[:3]
    return pelvis
