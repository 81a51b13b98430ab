"""Someone in a pose, with what they use, hold and watch."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..body import regions
from ..body.character import Character
from ..body.motion import Motion
from ..body.pose import Pose, Posed
from ..body.probes import Probes, farthest
from ..body.rotations import from_quaternions, to_angles, to_quaternions
from ..geometry.field import field_of
from ..geometry.room import Placed, Room
from ..geometry.scenery import Scenery
from ..geometry.transforms import about_z, to_local, to_world

PROP_PROBES, PROP_RADIUS = 90, 0.002  # how many balls stand for a prop, and their size in metres
ON_IT = 0.05  # m outside a thing's box within which the eyes are on it


@dataclass(frozen=True, eq=False)
class Prop:
    """A thing that a joint carries."""

    thing: Placed  # in the joint's frame
    joint: int

    @classmethod
    def held(cls, thing: Placed, joint: int, posed: Posed) -> Prop:
        return cls(replace(thing, transform=np.linalg.inv(posed.frame(joint)) @ thing.transform), joint)

    def placed(self, posed: Posed) -> Placed:
        return replace(self.thing, transform=posed.frame(self.joint) @ self.thing.transform)

    @cached_property
    def probes(self) -> Probes:
        """By these it meets the room and the body, as a part of its joint would."""
        surfels = field_of(self.thing.part).surfels.points
        points = to_world(self.thing.transform, surfels[farthest(surfels, PROP_PROBES)])
        count, offsets = len(points), points[:, None].repeat(4, axis=1)
        carriers, weights = np.full((count, 4), self.joint), np.full((count, 4), 0.25)
        region, normals = np.full(count, regions.OF_JOINT[self.joint]), np.broadcast_to((0, 0, 1.0), offsets.shape)
        return Probes(carriers, weights, offsets, normals, np.full(count, PROP_RADIUS), region, np.zeros(count))


@dataclass(frozen=True, eq=False)
class Situation:
    posed: Posed
    room: Room  # without them and their props
    used: tuple[str, ...] = ()  # the names of the parts that their actions involve
    props: tuple[Prop, ...] = ()
    eyeline: Floats | None = None
    has_eyes: bool = True  # that turn in the head

    @cached_property
    def scenery(self) -> Scenery:
        return Scenery(self.room)


def posed_as(character: Character, motion: Motion) -> Posed:
    """In a motion's first frame."""
    heading, rotations = float(to_angles(motion.rotations[0, 0])[2]), from_quaternions(motion.rotations[0])
    rotations[0] = about_z(-heading) @ rotations[0]
    return Posed(character, Pose(motion.root[0], heading, to_angles(to_quaternions(rotations))))


def thing_at(point: Floats, things: list[Placed]) -> Placed | None:
    """The smallest in whose box a point lies."""

    def holds(thing: Placed) -> bool:
        (low, high), local = thing.part.mesh.bounds, to_local(thing.transform, point)
        return bool(((low - ON_IT < local) & (local < high + ON_IT)).all())

    return min(filter(holds, things), key=size_of, default=None)


def size_of(thing: Placed) -> float:
    return float(np.linalg.norm(np.ptp(thing.part.mesh.bounds, axis=0)))
