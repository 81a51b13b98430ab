"""Fitting something into a full room, to within a few centimetres of what is there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..arrays import Floats, Ints
from .field import field_of
from .free_space import CELL, CLEAR, HEIGHTS, HEMMED_IN, VIEW, FreeSpace, are_outside
from .room import FLOOR
from .transforms import about_z, to_world, upright

FINE = 0.025  # m, of a cell
GAP = 0.02  # m that are left round a box
BAND = HEIGHTS[0] - CLEAR, HEIGHTS[-1] + CLEAR  # m above the floor, of what is in the way
BACK, ADRIFT = np.array([(-0.2, 0, 0), (0.2, 0.2, 0)]), 4.0  # m behind a box, and the cost in m of nothing there
FRINGE = 3  # cells of the coarse plan beyond its clear ones, within which there may be room


class Turned(NamedTuple):
    """The room from above in fine cells, along the axes of something with one heading."""

    corner: Floats  # (2,), along those axes
    sums: Ints  # (X + 1, Y + 1): how many cells before each, along both axes, are taken
    free: Ints  # (N, 2): the cells that are not

    def taken(self, box: Floats, cells: Ints) -> Floats:
        """(N,): the share of a box (2, 3) that is not free, if its origin is at the middle of each cell (N, 2)."""
        low, high = np.floor((box[:, :2] + [[-GAP], [GAP]]) / FINE + 0.5).astype(int) + np.array([[0], [1]])
        (x0, y0), (x1, y1) = ((cells + end).clip(0, np.subtract(self.sums.shape, 1)).T for end in (low, high))
        free = (x1 - x0) * (y1 - y0) - (self.sums[x1, y1] - self.sums[x0, y1] - self.sums[x1, y0] + self.sums[x0, y0])
        return np.asarray(1 - free / (high - low).prod())


@dataclass(frozen=True, eq=False)
class TightSpace:
    """It is slower than the FreeSpace that it refines, and leaves no way round a thing, so it comes second."""

    space: FreeSpace
    _turned: dict[float, Turned] = field(default_factory=dict)

    def inside(self, boxes: Sequence[Floats]) -> Floats | None:
        """The transform of the best place where all the boxes (2, 3) are free. The first is the thing's own.

        It faces open floor and has its back to something, if it can.
        """
        if not self._open.any():
            return None
        for headings in self.space.turns:
            cost, place = min((self._best(boxes, float(heading)) for heading in headings), key=lambda each: each[0])
            if np.isfinite(cost):
                return place
        return None

    def _best(self, boxes: Sequence[Floats], heading: float) -> tuple[float, Floats]:
        if heading not in self._turned:
            self._turned[heading] = self._turn(heading)
        turned, middle = self._turned[heading], boxes[0].mean(axis=0)
        cells = turned.free - np.round(middle[:2] / FINE).astype(int)
        for box in boxes:
            cells = cells[turned.taken(box, cells) == 0]
        if not len(cells):
            return np.inf, np.eye(4)
        places = (turned.corner + FINE * (cells + 0.5)) @ about_z(heading)[:2, :2].T
        costs = self.space.costs(places) + HEMMED_IN * turned.taken(VIEW + boxes[0][0] * (0, 1, 0), cells)
        costs += ADRIFT * (turned.taken(BACK + boxes[0][1] * (0, 1, 0), cells) == 0)
        return float(costs.min()), upright(np.append(places[costs.argmin()], self.space.room.floor), heading)

    @cached_property
    def _open(self) -> Ints:
        """Over the coarse plan: the floor near what is clear, which leaves out the inside of a wardrobe."""
        plan, room = self.space.plan, self.space.room
        floored = ~are_outside(room, plan.places.reshape(-1, 2)).reshape(plan.clear.shape)
        return np.asarray(ndimage.binary_dilation(plan.clear & floored, np.ones((3, 3)), FRINGE) & floored, int)

    @cached_property
    def _obstacles(self) -> Floats:
        """(N, 2): points of all that is in the way."""
        room, found = self.space.room, [np.zeros((0, 2))]
        places = self.space.plan.places[self._open > 0]
        for number, (low, high) in self.space.scenery.standing.items():
            thing = room.things[number]
            near = (low[:2] < places.max(axis=0) + CELL).all() and (high[:2] > places.min(axis=0) - CELL).all()
            if near and thing.part.category != FLOOR and low[2] < room.floor + BAND[1]:
                points = to_world(thing.transform, field_of(thing.part).surfels.points)
                heights = points[:, 2] - room.floor
                found.append(points[(heights > BAND[0]) & (heights < BAND[1]), :2])
        points = np.vstack(found)
        return np.asarray(points[np.unique(np.round(4 * points / FINE) @ (1, 2**24), return_index=True)[1]])

    def _turn(self, heading: float) -> Turned:
        axes, plan = about_z(heading)[:2, :2], self.space.plan
        places = plan.places[self._open > 0] @ axes
        corner = places.min(axis=0) - CELL
        shape = np.ceil((places.max(axis=0) + CELL - corner) / FINE).astype(int)
        first = (axes @ (corner + FINE / 2) - plan.places[0, 0]) / CELL
        taken = ndimage.affine_transform(self._open, axes * FINE / CELL, first, tuple(shape), order=0) == 0
        cells = np.floor((self._obstacles @ axes - corner) / FINE).astype(int)
        taken[tuple(cells[((cells >= 0) & (cells < shape)).all(axis=1)].T)] = True
        return Turned(corner, np.pad(taken.cumsum(axis=0).cumsum(axis=1), (1, 0)), np.argwhere(~taken))
