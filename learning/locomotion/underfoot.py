"""What feet stand on: the height of a room's floor with its rugs, and where there is none."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats
from ..geometry.free_space import SCAN_VERTICES
from ..geometry.rays import cast
from ..geometry.room import FLOOR, Placed, Room
from ..geometry.scenery import UP, Scenery, world_bounds
from .grid import Grid

UNEVEN = 0.13  # m by which a scanned floor strays from its height
RUG = 0.04  # m above the floor round it, up to which something is walked on
TRIPPING = 0.015  # m, likewise, for a thing that is known to be something else
BROAD = 0.45  # m; what is narrower and higher than a rug lies on the floor, and is no part of it
CRACK = 0.2  # m; a narrower gap in a scanned floor was only not seen
ROUGH = 2e-5  # m between neighbouring cells, which a modelled floor does not have
LEAST_AREA = 3.0  # square metres; less is the patch that was scanned with a piece of furniture
WALLED = 1.0  # m of height
SMOOTHING = 0.025  # m


class Underfoot(NamedTuple):
    heights: Floats  # (X, Y); where there is no floor, those of the nearest
    floored: Bools  # the room's own floor is there
    ledges: Bools  # it rises by more than a rug
    bounded: bool  # it is a scan's, so there is nothing to stand on elsewhere
    noise: float = 0.0  # m by which its surface is rough


def may_be_floor(thing: Placed, floor: float) -> bool:
    return thing.part.category in (FLOOR, "rug", None) or world_bounds(thing)[1, 2] < floor + TRIPPING


def underfoot(room: Room, grid: Grid) -> Underfoot:
    """Of things that have faces."""
    things = tuple(
        t for t in room.things if may_be_floor(t, room.floor) and world_bounds(t)[0, 2] < room.floor + UNEVEN
    )
    origins = np.insert(grid.places.reshape(-1, 2), 2, room.floor + UNEVEN, axis=1)
    hits = cast(Scenery(Room(things, -np.inf)), origins, np.broadcast_to(-UP, origins.shape), 2 * UNEVEN)
    seen = np.isfinite(hits.distance).reshape(grid.shape)
    if not seen.any():
        return Underfoot(np.full(grid.shape, room.floor), seen, seen, False)
    heights = _filled((room.floor + UNEVEN - hits.distance).reshape(grid.shape), seen)
    rough = np.abs(np.diff(heights, axis=0, append=heights[-1:])) + np.abs(np.diff(heights, append=heights[:, -1:]))
    scanned = np.array([*(_is_scan(thing) for thing in things), False])[hits.thing].reshape(grid.shape)
    bounded = ((rough > ROUGH) | scanned)[seen].mean() > 0.5 and seen.sum() * grid.cell**2 > LEAST_AREA
    if not bounded:
        heights = np.where(seen, np.maximum(heights, room.floor), room.floor)
    broad, crack = (2 * round(width / grid.cell / 2) + 1 for width in (BROAD, CRACK))
    heights = _filled(heights, heights < ndimage.grey_opening(heights, broad) + RUG)
    ledges = seen & (heights > ndimage.median_filter(ndimage.minimum_filter(heights, 3), 3) + 1.5 * RUG)
    floored = ndimage.minimum_filter(ndimage.maximum_filter(seen, crack), crack)
    smooth = ndimage.gaussian_filter(heights, SMOOTHING / grid.cell)
    return Underfoot(smooth, floored, ledges, bool(bounded), float(np.median(rough[seen])))


def _is_scan(thing: Placed) -> bool:
    """A headset's scan has a floor that is quite flat, in one mesh with its walls."""
    part = thing.part
    whole = part.category is None and len(part.mesh.vertices) > SCAN_VERTICES
    return part.scanned or (whole and np.ptp(world_bounds(thing)[:, 2]) > WALLED)


def _filled(values: Floats, known: Bools) -> Floats:
    filled: Floats = values[tuple(ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True))]
    return filled
