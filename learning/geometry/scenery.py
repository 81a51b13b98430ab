"""A Room as one Surface in the world."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, bounds_of, within
from .field import field_of
from .room import FLOOR, PERSON, Placed, Room
from .surfels import Nearest, Surface, Surfels
from .transforms import to_local, to_world

UP = np.array([0.0, 0.0, 1.0])
FIRM = 0.008  # m that hips sink into a hard seat, as flesh and clothes give
# Likewise, where it differs.
GIVE = {"couch": 0.028, "armchair": 0.028, "bed": 0.028, "pillow": 0.028, FLOOR: 0.004, PERSON: -0.02}
BEHIND = 0.04  # m behind a surface, past which a point is not merely sunk into it
FLAT = 0.005  # m; a part that rises less above the floor is the floor
_CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T.astype(bool)


class Touch(NamedTuple):
    """What lies nearest to each of N points."""

    distance: Floats
    normal: Floats
    thing: Ints  # into the room's things; -1 for the endless floor
    source: Ints  # the face of that thing, or the vertex if it has no faces
    give: Floats  # how far hips would sink into it


def give_of(thing: Placed | None) -> float:
    """How far hips sink into a thing, or into the floor."""
    return GIVE.get((thing.part.category or "") if thing else FLOOR, FIRM)


def world_bounds(thing: Placed) -> Floats:
    """(2, 3): the least and the greatest corner of an upright box round the thing."""
    low, high = thing.part.mesh.bounds
    return bounds_of(to_world(thing.transform, np.where(_CORNERS, low, high)))


@dataclass(frozen=True)
class Plane:
    """A level Surface."""

    height: float

    def nearest(self, points: Floats, reach: float) -> Nearest:
        return Nearest(points[:, 2] - self.height, UP[None].repeat(len(points), axis=0))


@dataclass(frozen=True, eq=False)
class Moved:
    """A Surface given in a frame of its own."""

    surface: Surface
    transform: Floats

    def nearest(self, points: Floats, reach: float) -> Nearest:
        distance, normal = self.surface.nearest(to_local(self.transform, points), reach)
        return Nearest(distance, normal @ self.transform[:3, :3].T)


@dataclass(frozen=True, eq=False)
class Union:
    """The nearest of several Surfaces."""

    surfaces: Sequence[Surface]

    def nearest(self, points: Floats, reach: float) -> Nearest:
        distances, normals = zip(*(surface.nearest(points, reach) for surface in self.surfaces), strict=True)
        best = np.argmin(distances, axis=0), np.arange(len(points))
        return Nearest(np.array(distances)[best], np.array(normals)[best])


@dataclass(frozen=True)
class Side:
    """A Surface that can only be reached from one direction: a head under an armrest is not near its top."""

    surfels: Surfels  # in the thing's frame
    thing: Placed
    direction: tuple[float, ...]  # so that two of one side are equal

    def nearest(self, points: Floats, reach: float) -> Nearest:
        distance, normal = Moved(self.surfels, self.thing.transform).nearest(points, reach)
        distance[np.minimum(distance, reach) * (normal @ self.direction) < -BEHIND] = np.inf
        return Nearest(distance, normal)


def facing(thing: Placed, direction: Floats) -> Surface:
    """The side of a thing that faces a direction of the world."""
    side = field_of(thing.part).facing(direction @ thing.transform[:3, :3])
    return Side(side, thing, tuple(direction.tolist()))


@dataclass(frozen=True, eq=False)
class Scenery:
    """A Surface. A part's field is only built once a point comes near it."""

    room: Room

    @cached_property
    def standing(self) -> dict[int, Floats]:
        """The world bounds of the things that rise above the floor, by their index."""
        bounds = {n: world_bounds(thing) for n, thing in enumerate(self.room.things) if len(thing.part.mesh.vertices)}
        return {n: box for n, box in bounds.items() if box[1, 2] > self.room.floor + FLAT}

    @cached_property
    def _boxes(self) -> tuple[Ints, Floats]:
        return np.array(list(self.standing), int), np.reshape(list(self.standing.values()), (-1, 2, 3))

    def touch(self, points: Floats, reach: float) -> Touch:
        count = len(points)
        floor = Plane(self.room.floor).nearest(points, reach)
        best = Touch(*floor, np.full(count, -1), np.full(count, -1), np.full(count, give_of(None)))
        if not count or not self.standing:
            return best
        (least, most), (numbers, boxes) = bounds_of(points), self._boxes
        for number in numbers[((boxes[:, 0] < most + reach) & (boxes[:, 1] > least - reach)).all(axis=1)].tolist():
            thing = self.room.things[number]
            local, (low, high) = to_local(thing.transform, points), thing.part.mesh.bounds
            # Its own box, since the world's is as large as the room for a wall that stands aslant.
            if not len(near := within(local, low - reach, high + reach)):
                continue
            field = field_of(thing.part)
            (distance, normal), index = field.locate(local.take(near, 0), reach)
            if not len(closer := (distance < best.distance[near]).nonzero()[0]):
                continue
            near, index, give = near[closer], index[closer], give_of(thing)
            best.distance[near] = distance[closer]
            best.normal[near] = normal.take(closer, 0) @ thing.transform[:3, :3].T
            best.thing[near], best.source[near] = number, field.surfels.sources[index]
            railed = give > FIRM and field.solid is not None  # a couch's wooden rail is not soft
            best.give[near] = np.where(field.one_sided[index], give, FIRM) if railed else give
        return best

    def nearest(self, points: Floats, reach: float) -> Nearest:
        return Nearest(*self.touch(points, reach)[:2])

    def ground(self) -> Surface:
        """What feet may stand on: the endless floor, and the upper side of a scanned or uneven one."""
        floors = [self.room.things[n] for n in self.standing if self.room.things[n].part.category in (FLOOR, "rug")]
        plane = Plane(self.room.floor)
        return Union([plane, *(facing(thing, UP) for thing in floors)]) if floors else plane
