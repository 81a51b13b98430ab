"""Square cells over the floor."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ..arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Grid:
    origin: Floats  # (2,): the middle of the first cell
    cell: float  # m
    shape: tuple[int, int]

    @cached_property
    def places(self) -> Floats:
        """(X, Y, 2): the middle of each cell."""
        places: Floats = self.origin + np.moveaxis(np.indices(self.shape), 0, -1) * self.cell
        return places

    @cached_property
    def bounds(self) -> Floats:
        """(2, 2): the middles of the first cell and of the last."""
        return np.array([self.origin, self.origin + np.subtract(self.shape, 1) * self.cell])

    def cells_of(self, places: Floats) -> tuple[Ints, Ints]:
        """Indices for places (..., 2). One outside gets the nearest cell of the rim."""
        cells = np.maximum((places - self.origin) / self.cell + 0.5, 0).astype(int)
        return np.minimum(cells[..., 0], self.shape[0] - 1), np.minimum(cells[..., 1], self.shape[1] - 1)

    def read(self, values: Floats, places: Floats) -> Floats:
        """(...): values (X, Y) between the cells, at places (..., 2). The rim's go on for ever."""
        cells = (np.reshape(places, (-1, 2)) - self.origin) / self.cell
        found: Floats = ndimage.map_coordinates(values, cells.T, order=1, mode="nearest", output=float)
        return found.reshape(np.shape(places)[:-1])

    def beyond(self, places: Floats) -> Floats:
        """(...): how far outside it each place is."""
        distances: Floats = np.linalg.norm(places - np.clip(places, *self.bounds), axis=-1)
        return distances


def grid_over(points: Floats, margin: float, cell: float, most: int) -> Grid:
    """Round points (N, 2). The cells are larger than asked if there would be more than about `most`."""
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    cell = max(cell, float(np.sqrt(np.prod(high - low) / most)))
    origin = np.floor(low / cell) * cell  # so that grids of one cell share their places
    x, y = np.ceil((high - origin) / cell).astype(int) + 1
    return Grid(origin, cell, (int(x), int(y)))
