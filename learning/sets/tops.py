"""The tops that things can be laid on, as rays find them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats, unit
from ..geometry.rays import cast
from ..geometry.room import Part, Placed, Room
from ..geometry.scenery import UP, Scenery, world_bounds
from ..geometry.transforms import to_local, to_world, upright
from ..locomotion.grid import Grid, grid_over

CELL, MOST_CELLS = 0.02, 40_000  # m
HEIGHTS = (0.3, 1.15)  # m above the floor
OVER = 0.55  # m above a top that must be free
LEVEL = {False: 0.004, True: 0.02}  # m by which a modelled top and a scanned one may stray
LEAST_AREA = 0.04  # square metres


@dataclass(frozen=True, eq=False)
class Top:
    """Arrays are over a grid in the thing's own frame."""

    thing: Placed
    grid: Grid
    height: float  # in the world
    surface: Bools
    heights: Floats  # of what is met from above
    bare: Bools  # nothing is on it

    @cached_property
    def places(self) -> Floats:
        """(X, Y, 2), in the world."""
        return to_world(self.thing.transform, np.insert(self.grid.places, 2, 0, axis=-1))[..., :2]

    @cached_property
    def insets(self) -> Floats:
        """From the edge."""
        return np.asarray((ndimage.distance_transform_edt(self.surface) - 0.5) * self.grid.cell)

    @cached_property
    def outwards(self) -> Floats:
        """(X, Y, 2): the way to the nearest edge, in the world."""
        slopes = np.stack(np.gradient(ndimage.gaussian_filter(self.insets, 1.0)), axis=-1)
        return unit(-slopes @ self.thing.transform[:2, :2].T)

    @cached_property
    def gaps(self) -> Floats:
        """To the nearest thing on it."""
        taken = self.surface & ~self.bare
        return ndimage.distance_transform_edt(~taken) * self.grid.cell if taken.any() else np.full(taken.shape, np.inf)

    def read(self, values: Floats | Bools, places: Floats) -> Floats:
        """The values (X, Y) at places (..., 2) of the world."""
        local = to_local(self.thing.transform, np.insert(places, 2, self.thing.transform[2, 3], axis=-1))
        return np.asarray(values[self.grid.cells_of(local[..., :2])])

    def laid(self, part: Part, place: Floats, heading: float) -> Placed | None:
        """It stands there, if all of it is over bare top."""
        (left, front, _), (right, back, _) = part.mesh.bounds
        xs, ys = (np.linspace(a, b, int((b - a) / self.grid.cell) + 2) for a, b in ((left, right), (front, back)))
        under = np.stack(np.meshgrid(xs, ys, [0.0]), axis=-1).reshape(-1, 3)
        under = to_world(upright(np.append(place, 0), heading), under)[:, :2]
        if not self.read(self.bare, under).all():
            return None
        height = self.read(self.heights, under).max() - part.mesh.bounds[0, 2]
        return Placed(part, upright(np.append(place, height), heading), self.thing.part.name)


def _open_to_the_front(thing: Placed, room: Room, grid: Grid, height: float) -> Bools:
    origins = to_world(thing.transform, np.insert(grid.places[:, 0], 2, 0, axis=1))
    origins[:, 2], depths = height, grid.places[0, :, 1] - grid.origin[1]
    hits = cast(Scenery(room), origins, np.tile(thing.transform[:3, 1], (len(origins), 1)), float(depths[-1]))
    return np.asarray(depths < hits.distance[:, None])


def top_of(thing: Placed, room: Room, below: float | None = None) -> Top | None:
    """Its largest level surface that is open from above, or from the height `below`, as a shelf is."""
    if not len(thing.part.mesh.faces):
        return None
    grid = grid_over(thing.part.mesh.bounds[:, :2], 3 * CELL, CELL, MOST_CELLS)
    origins = to_world(thing.transform, np.insert(grid.places.reshape(-1, 2), 2, 0, axis=1))
    origins[:, 2] = start = world_bounds(thing)[1, 2] + 0.01 if below is None else below
    down, reach = np.broadcast_to(-UP, origins.shape), max(start - room.floor - HEIGHTS[0], 0)
    own = (start - cast(Scenery(Room((thing,), -np.inf)), origins, down, reach).distance).reshape(grid.shape)
    highest = room.floor + HEIGHTS[1] if below is None else below
    if not len(seen := np.sort(own[np.isfinite(own) & (own < highest)])):
        return None
    stray = LEVEL[thing.part.scanned]
    counts = np.searchsorted(seen, seen + stray) - np.searchsorted(seen, seen - stray)
    height = float(np.median(seen[np.abs(seen - seen[counts.argmax()]) <= stray]))
    level = np.abs(own - height) < stray
    if below is None and (own > height + OVER / 2).sum() > level.sum():
        return None
    if level.sum() * grid.cell**2 < LEAST_AREA:
        return None
    origins[:, 2] = over = height + OVER if below is None else below
    heights = (over - cast(Scenery(room), origins, down, over - height + 0.1).distance).reshape(grid.shape)
    surface = ndimage.binary_fill_holes(ndimage.binary_closing(level | (own > height), iterations=2))
    covered = heights > height + (stray if thing.part.scanned else stray / 2)
    if below is not None:  # a ray that starts inside a row of books does not see it
        covered |= ~_open_to_the_front(thing, room, grid, height + CELL)
    for other in room.things:  # nor what is taller than it starts
        if other.support == thing.part.name and len(other.part.mesh.vertices) and below is None:
            local = to_local(other.transform, origins)[:, :2].reshape(*grid.shape, 2)
            low, high = other.part.mesh.bounds[:, :2] + [[-CELL / 2], [CELL / 2]]
            covered |= ((local > low) & (local < high)).all(axis=-1)
    return Top(
        thing, grid, height, surface, np.where(np.abs(heights - height) < stray, heights, height), surface & ~covered
    )
