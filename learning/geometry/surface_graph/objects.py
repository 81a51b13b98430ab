"""Takes the floor away, and splits the rest into objects."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import median

from ...arrays import Bools, Ints
from .voxels import Voxels, connected

UNEVEN = 0.08  # metres by which a scanned floor may lie above or below its height
LEVEL = np.cos(np.radians(25))
TILE = 0.5  # metres: over this length a floor has one height
ROUGH = 0.025  # metres above that height, up to which a voxel is still floor


def segment(voxels: Voxels, on_floor: Bools) -> Ints:
    """(V,): the object of each voxel. The floor is one object, however many pieces of it were seen."""
    first, second = voxels.pairs.T
    objects = connected(voxels, ~(on_floor[first] | on_floor[second]))
    return np.unique(np.where(on_floor, -1, objects), return_inverse=True)[1] if on_floor.any() else objects


def floor_voxels(voxels: Voxels, floor: float | None) -> Bools:
    """(V,): which are part of a floor at about this height."""
    if floor is None:
        return np.zeros(len(voxels.points), bool)
    heights, rough = voxels.points[:, 2] - floor, max(ROUGH, voxels.size / 2)
    low = np.flatnonzero(np.abs(heights) < UNEVEN + rough)
    upward = voxels.normals[low, 2] if voxels.sided else np.abs(voxels.normals[low, 2])
    level = (upward > LEVEL) & (np.abs(heights[low]) < UNEVEN)
    on_floor = np.zeros(len(heights), bool)
    if level.any():
        x, y = np.floor(voxels.points[low, :2] / TILE).T
        tiles = np.unique(x + 1j * y, return_inverse=True)[1]
        seen = np.unique(tiles[level])
        local = np.full(tiles.max() + 1, np.median(heights[low[level]]))
        local[seen] = median(heights[low[level]], tiles[level], seen)
        # A tile's height is too low for some of a sloping floor, which is known by being level.
        on_floor[low] = heights[low] < local[tiles] + np.where(level, 1.5, 1) * rough
    return on_floor
