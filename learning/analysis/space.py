"""A whole Room on a grid, so that a posture can be tried at every place at once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats, Ints
from ..geometry.cache import by_content
from ..geometry.relief import HEADROOM, Relief
from ..geometry.room import FLOOR, Part, Room
from ..geometry.scenery import Scenery
from ..geometry.surfels import sample
from ..geometry.transforms import to_world

VOXEL = 0.04  # m
MOST_VOXELS = 8_000_000  # a larger room gets larger voxels
TALL = 1.9  # m above the floor that are looked at
AROUND = 1.5  # m of open floor round furniture that stands in no room
WIDEST = 60.0  # m round the middle of the things; a stray object is left out
ONE_LEVEL = 0.08  # m
HOLE = 0.3  # m; a scanned floor is taken to go on this far where nothing was seen


@dataclass(frozen=True, eq=False)
class Space:
    """Heights are above the room's floor."""

    room: Room
    relief: Relief  # its cells are the voxels' columns
    owners: Ints  # (X, Y): the thing that is on top, or -1 for the floor
    ground: Bools  # (X, Y): the room reaches there
    points: Floats  # (V, 3): one on the surface in each voxel that is not the floor's
    things: Ints  # (V,)
    gaps: Floats  # (X, Y, Z): from each voxel's middle to the nearest of those

    @cached_property
    def main_tops(self) -> Bools:
        """(X, Y): the cells at the commonest height of their thing, which are its seat and not its arms."""
        heights, main = self.relief.heights, np.zeros(self.owners.shape, bool)
        wide = ndimage.maximum_filter(heights, 4) - ndimage.minimum_filter(heights, 4) < ONE_LEVEL
        for number in np.unique(self.owners[wide & (self.owners >= 0)]):
            levels = np.sort(heights[wide & (self.owners == number)])
            level = levels[
                (
                    np.searchsorted(levels, levels + ONE_LEVEL / 2) - np.searchsorted(levels, levels - ONE_LEVEL / 2)
                ).argmax()
            ]
            main |= (self.owners == number) & (np.abs(heights - level) < ONE_LEVEL)
        return main

    def gap(self, places: Floats) -> Floats:
        """For points (..., 3)."""
        layers = (places[..., 2] / self.relief.cell).astype(int).clip(0, self.gaps.shape[2] - 1)
        gaps: Floats = self.gaps[(*self.relief.cells_of(places), layers)]
        return gaps

    def height(self, places: Floats) -> Floats:
        heights: Floats = self.relief.heights[self.relief.cells_of(places)]
        return heights


def space_of(room: Room) -> Space:
    boxes = np.array(list(Scenery(room).standing.values()) or [np.zeros((2, 3))])
    seen = [to_world(t.transform, _voxels(t.part)) - (0, 0, room.floor) for t in room.things]
    is_floor = np.array([thing.part.category == FLOOR for thing in room.things], bool)
    middle, margin = np.median(boxes.mean(axis=1), axis=0)[:2], VOXEL * 2 if is_floor.any() else AROUND
    floors = [points for points, flat in zip(seen, is_floor, strict=True) if flat]
    corners = np.vstack([boxes.reshape(-1, 3), *floors])[:, :2].clip(middle - WIDEST, middle + WIDEST)
    low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    cell = max(VOXEL, float(np.cbrt(np.prod(high - low) * TALL / MOST_VOXELS)))
    points = np.vstack([np.zeros((0, 3)), *seen])
    things = np.repeat(np.arange(len(seen)), [len(each) for each in seen])
    inside = ((points[:, :2] > low) & (points[:, :2] < high)).all(axis=1) & (points[:, 2] < TALL)
    relief = Relief(low - cell, cell, np.zeros(((high - low) / cell).astype(int) + 3), HEADROOM, points[:0])
    ground = np.zeros(relief.heights.shape, bool)
    ground[relief.cells_of(points[inside])] = True
    ground = ndimage.binary_fill_holes(ndimage.binary_closing(ground, iterations=round(HOLE / cell)) | ground) | (
        not floors
    )
    kept = np.flatnonzero(inside & ~is_floor[things] & (points[:, 2] > 0))
    kept = kept[np.argsort(points[kept, 2], kind="stable")]
    points, things, owners = points[kept], things[kept], np.full(ground.shape, -1)
    under = points[:, 2] < HEADROOM
    columns = relief.cells_of(points[under])
    relief.heights[columns], owners[columns] = points[under, 2], things[under]  # the last, and so the highest, stays
    _bridge(relief.heights, owners)
    return Space(room, relief, owners, ground, points, things, _gaps(relief, points))


@by_content(maxsize=256)
def _voxels(part: Part) -> Floats:
    return sample(part.mesh, VOXEL).points if len(part.mesh.vertices) else part.mesh.vertices


def _bridge(heights: Floats, owners: Ints) -> None:
    """Fills the gaps between slats, and the cells that a turned surface missed."""
    heights[:] = ndimage.grey_closing(heights, size=2)
    lacking = (owners < 0) & (heights > 0)
    owners[lacking] = ndimage.maximum_filter(owners, 3)[lacking]


def _gaps(relief: Relief, points: Floats) -> Floats:
    empty = np.ones((*relief.heights.shape, int(TALL / relief.cell) + 1), bool)
    empty[(*relief.cells_of(points), (points[:, 2] / relief.cell).astype(int))] = False
    if empty.all():
        return np.full(empty.shape, np.inf)
    gaps: Floats = ndimage.distance_transform_edt(empty, sampling=relief.cell).astype(np.float32)
    return gaps
