"""The nearest point of a small thing, by looking it up. Choosing one grasp asks for it 300,000 times."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..arrays import Floats
from ..geometry.cache import by_content
from ..geometry.room import Part
from ..geometry.surfels import sample

FINEST, MOST_VOXELS = 0.0025, 160_000  # m; a larger thing gets larger voxels
MARGIN = 0.016  # m of voxels round it. A point that is further out takes the nearest of them
OUTLINE = 0.012  # m between the points by which a thing is kept out of others


@dataclass(frozen=True, eq=False)
class Volume:
    """It has no inside: a hand or a thing cannot get there without crossing the surface."""

    origin: Floats
    cell: float
    nearest: Floats  # (X, Y, Z, 3): a point of the surface for each voxel

    def offsets(self, points: Floats) -> Floats:
        """From the surface to points (..., 3) of the part's frame."""
        x, y, z = shape = self.nearest.shape[:3]
        cells = np.minimum(np.maximum((points - self.origin) / self.cell, 0), np.subtract(shape, 1), dtype=np.float32)
        numbers = cells.astype(np.int32) @ np.array([y * z, z, 1], np.int32)
        offsets: Floats = points - self.nearest.reshape(x * y * z, 3).take(numbers, axis=0)
        return offsets


@by_content(maxsize=64, megabytes=48)
def volume_of(part: Part) -> Volume:
    low, high = part.mesh.bounds + np.array([[-MARGIN], [MARGIN]])
    cell = max(FINEST, float(np.cbrt(np.prod(high - low) / MOST_VOXELS)))
    points, shape = sample(part.mesh, cell).points.astype(np.float32), ((high - low) / cell).astype(int) + 1
    owners = np.full(shape, -1, np.int32)
    owners[tuple(((points - low) / cell).astype(int).T)] = np.arange(len(points))
    indices = ndimage.distance_transform_edt(owners < 0, return_distances=False, return_indices=True)
    return Volume(low, cell, points[owners[tuple(indices)]])


@by_content(maxsize=64)
def outline_of(part: Part) -> Floats:
    """Points (N, 3) all over it, and fewer on a large thing."""
    spacing = max(OUTLINE, float(np.ptp(part.mesh.bounds, axis=0).max()) / 14)
    points = sample(part.mesh, spacing / 2).points
    spread: Floats = points[np.unique(np.floor(points / spacing) @ (1, 2**10, 2**20), return_index=True)[1]]
    return spread
