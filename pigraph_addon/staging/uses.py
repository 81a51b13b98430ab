"""What a staged person uses, and what they are on."""

from __future__ import annotations

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.geometry.room import FLOOR, PERSON, Placed
from ...learning.geometry.transforms import to_local
from ..characters.rigs import joint_bones
from ..reading.rooms import Set
from ..reading.shapes import world_matrix
from ..scene import in_metres, pose_bones
from ..writing.belongings import find
from .beats import read_beat

OVERHANG = 0.05  # m by which the pelvis of someone on the edge of a seat may lie outside its box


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
    return [name for name, members in found.members.items() if source in members]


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
