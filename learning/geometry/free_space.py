"""Finding room for something on the floor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats
from .footprints import covers
from .room import FLOOR, PERSON, Placed, Room
from .scenery import FLAT, Scenery, world_bounds
from .transforms import about_z, upright
from .walls import WALL

CELL = 0.1  # m, of the plan of the room
SEARCHED = 7.5  # m round the middle of the room
HEIGHTS = np.arange(0.24, 1.5, 0.16)  # m above the floor that must be clear; below them lie rugs and the noise of scans
CLEAR = 0.11  # m from everything
UNDERFOOT = 0.14  # m within which a scanned floor must lie
LEAST_GROUND = 1.5  # m across, for geometry that reaches the floor to count as the room itself
SCAN_VERTICES = 1000  # fewer make a block or a wall
BESIDE = 1.6  # times as far from the middle a place counts that is before or behind it, where one would hide another
INSISTING = 8.0  # times as much a metre counts from a point that the user gave
TALKING, TOGETHER = 1.4, 2.0  # m from someone who is there, and the weight of a metre more or less
VIEW, HEMMED_IN = np.array([(-0.4, -2.0, 0), (0.4, 0, 0)]), 5.0  # m before a box, and the cost in m of having none free
HEADINGS = np.radians([0, 90, -90, 180, *(turn + step for step in (30, 60, 15, 45, 75) for turn in (0, 90, 180, 270))])


@dataclass(frozen=True, eq=False)
class Plan:
    """The room from above, in square cells round its middle."""

    middle: Floats  # (2,)
    clear: Bools
    floored: Bools

    @cached_property
    def places(self) -> Floats:
        """(X, Y, 2): the middle of each cell."""
        places: Floats = self.middle + (np.moveaxis(np.indices(self.clear.shape), 0, -1) - len(self.clear) // 2) * CELL
        return places

    def share(self, cells: Bools, box: Floats, heading: float) -> Floats:
        """(X, Y): the share of the cells under a box (2, 3) at each place that are among these."""
        x, y = (np.linspace(low, high, int((high - low) / CELL) + 2) for low, high in box.T[:2])
        outline = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2) @ about_z(heading)[:2, :2].T
        offsets = np.unique(np.round(outline / CELL).astype(int), axis=0)
        reach = int(np.abs(offsets).max())
        around, counts = np.pad(cells, reach, "edge").astype(np.int16), np.zeros(cells.shape, np.int16)
        for x, y in ndimage.find_objects(cells.astype(np.int8)):  # a room fills a small part of the plan
            for x0, y0 in (offsets + reach).tolist():
                counts[x, y] += around[x.start + x0 : x.stop + x0, y.start + y0 : y.stop + y0]
        return counts / len(offsets)

    def best(self, cells: Bools, box: Floats, heading: float, costs: Floats, looks_out: bool) -> tuple[float, Floats]:
        """The least of the costs (X, Y) where every cell under the box is one of these, or infinity; and where."""
        costs = np.where(self.share(cells, box, heading) == 1, costs, np.inf)
        if looks_out and np.isfinite(costs).any():
            costs += HEMMED_IN * (1 - self.share(cells, VIEW + box[0] * (0, 1, 0), heading))
        return float(costs.min()), self.places.reshape(-1, 2)[costs.argmin()]


@dataclass(frozen=True, eq=False)
class FreeSpace:
    """The places nearest a point, or the room's middle, where a box (2, 3) meets nothing.

    Between walls it stands square to them and faces open space, near whoever is there. Elsewhere it faces -Y if it can.
    """

    room: Room
    near: Floats | None = None

    @cached_property
    def scenery(self) -> Scenery:
        return Scenery(self.room)

    @cached_property
    def plan(self) -> Plan:
        return _plan(self.scenery, self.near)

    @cached_property
    def walls(self) -> list[Placed]:
        """Empty unless they enclose the room."""
        walls = [thing for thing in self.room.things if thing.part.category == WALL]
        return walls if any(wall.part.scanned for wall in walls) or len(walls) > 2 else []

    @property
    def turns(self) -> Floats:
        """Rows of headings that are as good as each other, the best row first."""
        return self.walls[0].heading + HEADINGS.reshape(-1, 4) if self.walls else HEADINGS[:, None]

    def costs(self, places: Floats) -> Floats:
        """Of places (..., 2), in metres."""
        if self.near is not None:
            return np.asarray(INSISTING * np.linalg.norm(places - self.near[:2], axis=-1))
        people = [world_bounds(t).mean(axis=0)[:2] for t in self.room.things if t.part.category == PERSON]
        if self.walls and people:  # so that one camera sees them all
            return np.asarray(TOGETHER * np.abs(np.linalg.norm(places - people[-1], axis=-1) - TALKING))
        x, y = np.moveaxis(places - self.plan.middle, -1, 0)
        return np.asarray(np.hypot(x, BESIDE * y))

    def inside(self, boxes: Sequence[Floats]) -> Floats | None:
        """The transform for the first of the boxes that fits on the room's own floor."""
        wish = np.zeros(2) if self.near is None else self.near[:2]
        if not self.scenery.standing and not is_outside(self.room, wish):
            return upright(np.append(wish, self.room.floor), 0.0)
        cells = self.plan.clear & self.plan.floored
        found = (self._best(cells, box, headings) for box in boxes for headings in self.turns)
        return next((place for place in found if place is not None), None)

    def beyond(self, box: Floats) -> Floats:
        """A transform off the room's floor: see `is_outside`."""
        plan = self.plan
        off = are_outside(self.room, plan.places.reshape(-1, 2)).reshape(plan.clear.shape)
        if (place := self._best(plan.clear & off, box, np.zeros(1))) is not None:
            return place
        edge = max((bounds[1, 0] for bounds in self.scenery.standing.values()), default=0.0)
        return upright(np.array([edge - box[0, 0] + CLEAR, plan.middle[1], self.room.floor]), 0.0)

    def _best(self, cells: Bools, box: Floats, headings: Floats) -> Floats | None:
        costs = self.costs(self.plan.places)
        found = [(*self.plan.best(cells, box, heading, costs, bool(self.walls)), heading) for heading in headings]
        cost, place, heading = min(found, key=lambda each: each[0])
        return upright(np.append(place, self.room.floor), heading) if np.isfinite(cost) else None


def free_place(room: Room, boxes: Sequence[Floats], near: Floats | None = None) -> Floats:
    """The boxes are tried in turn on the room's own floor. Failing that the first goes beyond it."""
    space = FreeSpace(room, near)
    place = space.inside(boxes)
    return space.beyond(boxes[0]) if place is None else place


def is_outside(room: Room, point: Floats) -> bool:
    """Whether the room has a floor of its own, and it does not reach to under this point."""
    return bool(are_outside(room, point[None])[0])


def are_outside(room: Room, places: Floats) -> Bools:
    """The same for places (N, 2). A hole in a scanned floor is not outside."""
    points = np.column_stack([places[:, :2], np.full(len(places), room.floor)])
    outside = ~_floored(room, points)
    for ground in _grounds(room) if outside.any() else ():
        if world_bounds(ground)[1, 2] > room.floor + FLAT:
            outside &= ~covers(ground, points)
    return outside


def _grounds(room: Room) -> list[Placed]:
    """The floors, and the unlabelled scans that hold one."""
    things = [thing for thing in room.things if thing.part.category in (FLOOR, None) and len(thing.part.mesh.vertices)]
    wide = [thing for thing in things if np.ptp(world_bounds(thing), axis=0)[:2].min() > LEAST_GROUND]
    floors = [thing for thing in wide if thing.part.category == FLOOR]
    scans = [
        t for t in wide if len(t.part.mesh.vertices) > SCAN_VERTICES and world_bounds(t)[0, 2] < room.floor + UNDERFOOT
    ]
    return floors or scans


def _floored(room: Room, points: Floats) -> Bools:
    grounds = _grounds(room)
    floored = np.full(len(points), not grounds)
    for ground in grounds:
        low, high = world_bounds(ground)
        if high[2] <= room.floor + FLAT:
            floored |= ((points > low) & (points < high))[:, :2].all(axis=1)
        else:
            floored |= Scenery(Room((ground,), -np.inf)).nearest(points, UNDERFOOT).distance < UNDERFOOT
    return floored


def _plan(scenery: Scenery, point: Floats | None) -> Plan:
    room = scenery.room
    grounds = [world_bounds(ground) for ground in _grounds(room)]
    near = [bounds.mean(axis=0)[:2] for bounds in grounds if np.ptp(bounds, axis=0).max() < 2 * SEARCHED]
    middle = np.mean(near, axis=0) if near else np.zeros(2) if point is None else point[:2]
    steps = np.arange(-round(SEARCHED / CELL), round(SEARCHED / CELL) + 1) * CELL
    x, y = np.meshgrid(middle[0] + steps, middle[1] + steps, indexing="ij")
    points = np.column_stack([x.ravel(), y.ravel(), np.full(x.size, room.floor)])
    near_something = np.zeros(len(points), bool)
    for low, high in scenery.standing.values():
        near_something |= ((points > low - CLEAR) & (points < high + CLEAR))[:, :2].all(axis=1)
    clear = np.ones(len(points), bool)
    for height in HEIGHTS:
        open_yet = np.flatnonzero(clear & near_something)
        clear[open_yet] = scenery.nearest(points[open_yet] + (0, 0, height), CLEAR).distance >= CLEAR
    return Plan(middle, clear.reshape(x.shape), _floored(room, points).reshape(x.shape))
