"""The global planner: the cheapest way between cells, by Dijkstra's algorithm."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from ..arrays import Bools, Floats, Ints
from .grid import Grid

# With the knight's moves, a way is at most 3 % longer than the straight line. No body's clearance is jumped by one.
MOVES = np.array([(0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1)])


@dataclass(frozen=True, eq=False)
class Ways:
    """From every cell to one."""

    grid: Grid
    costs: Floats  # (X, Y); infinite where there is no way
    following: Ints  # (X Y,): the next cell; negative at the end, and where there is no way

    def onwards(self, place: Floats, most: int = 1_000_000) -> Floats:
        """(N, 2): the middles of the cells on the way, from that of the place."""
        x, y = self.grid.cells_of(place)
        cells = [int(x * self.grid.shape[1] + y)]
        while len(cells) < most and (cell := self.following.item(cells[-1])) >= 0:
            cells.append(cell)
        places: Floats = self.grid.places.reshape(-1, 2)[cells]
        return places

    def cost(self, place: Floats) -> float:
        return float(self.costs[self.grid.cells_of(place)])

    def summed(self, values: Floats | float = 1.0) -> Floats:
        """(X, Y): the integral of values (X, Y) along each cell's way; by default its length."""
        onto, places = self._onto, self.grid.places.reshape(-1, 2)
        sums = np.linalg.norm(places - places[onto], axis=1) * np.ravel(values)
        while (onto[onto] != onto).any():  # each round doubles the part of the way that is summed
            sums, onto = sums + sums[onto], onto[onto]
        return np.where(np.isfinite(self.costs), sums.reshape(self.grid.shape), np.inf)

    def first_among(self, cells: Bools) -> Floats:
        """(X, Y, 2): where each cell's way first meets one of these."""
        onto = np.where(cells.ravel(), np.arange(cells.size), self._onto)
        while (onto[onto] != onto).any():
            onto = onto[onto]
        places: Floats = self.grid.places.reshape(-1, 2)[onto.reshape(cells.shape)]
        return places

    @property
    def _onto(self) -> Ints:
        return np.where(self.following < 0, np.arange(len(self.following)), self.following)


def ways_to(grid: Grid, tolls: Floats, place: Floats) -> Ways:
    """`tolls` (X, Y) are the cost of a metre, and infinite where no one can be."""
    wide = np.pad(tolls, 2, constant_values=np.inf).ravel()
    width = grid.shape[1] + 4
    x, y = np.nonzero(np.isfinite(tolls))
    own, steps = (x + 2) * width + y + 2, MOVES @ (width, 1)
    weights = (wide[own, None] + wide[own[:, None] + steps]) * (np.hypot(*MOVES.T) * grid.cell / 2)
    cells, open_ = x * grid.shape[1] + y, np.isfinite(weights)
    counts = np.zeros(tolls.size + 1, int)
    counts[cells + 1] = open_.sum(axis=1)
    targets = (cells[:, None] + MOVES @ (grid.shape[1], 1))[open_]
    links = sparse.csr_matrix((weights[open_], targets, np.cumsum(counts)), (tolls.size,) * 2)
    end = np.ravel_multi_index(grid.cells_of(place), grid.shape)
    costs, following = dijkstra(links, directed=False, indices=end, return_predecessors=True)
    return Ways(grid, costs.reshape(grid.shape), following)
