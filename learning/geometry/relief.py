"""Geometry seen from above, as a map of heights."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .mesh import Mesh
from .surfels import sample

CELL = 0.025  # m
MOST_CELLS = 1_000_000  # a larger place gets larger cells
HEADROOM = 1.35  # m; what is higher hangs over a seated person, and does not hide their seat


@dataclass(frozen=True, eq=False)
class Relief:
    """Heights are above the floor, which is at zero. Where nothing was seen is the floor."""

    origin: Floats  # (2,): the corner of the first cell
    cell: float
    heights: Floats  # (X, Y)
    ceiling: float  # nothing higher was looked at, so a wall has about this height
    points: Floats  # (P, 3), of all the surfaces under it

    def cells_of(self, points: Floats) -> tuple[Ints, Ints]:
        """Indices for points (..., 2 or 3). One outside the map gets a cell of its empty rim."""
        x, y = (
            np.clip((points[..., axis] - self.origin[axis]) / self.cell, 0, count - 1).astype(int)
            for axis, count in enumerate(self.heights.shape)
        )
        return x, y

    def centres(self, cells: Ints) -> Floats:
        """(N, 2), for cells (N, 2)."""
        centres: Floats = self.origin + (cells + 0.5) * self.cell
        return centres


def relief_of(mesh: Mesh, ceiling: float = HEADROOM) -> Relief:
    """Of triangles that stand on z = 0."""
    low, high = mesh.bounds[:, :2]
    cell = max(CELL, float(np.sqrt(np.prod(high - low) / MOST_CELLS)), float((high - low).max()) / MOST_CELLS**0.6)
    below = mesh.faces.compress((mesh.vertices[:, 2] < ceiling)[mesh.faces.T].any(axis=0), axis=0)
    points = sample(Mesh(mesh.vertices, below), cell).points if len(below) else np.zeros((0, 3))
    points = points.compress(points[:, 2] < ceiling, axis=0)
    relief = Relief(low - 2 * cell, cell, np.zeros(((high - low) / cell).astype(int) + 5), ceiling, points)
    np.maximum.at(relief.heights, relief.cells_of(points), points[:, 2])
    return relief
