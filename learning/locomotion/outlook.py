"""The floor as it lies before someone who stands: how far each place is, and how the way to it leaves and bends."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats
from ..geometry.transforms import wrapped
from .floor_plan import FloorPlan
from .grid import Grid, grid_over
from .leeway import INSIDE, TIGHT, Leeway
from .stance import ahead_of, heading_along
from .wayfinding import Ways, ways_to

REACH, MARGIN, MOST_CELLS = 5.0, 2.0, 60_000  # m round the places on open floor, and round the things there
SQUEEZING = 200.0  # the toll where there is less than the least clearance, which only the end of a way pays
RAYS = 1440
BLUR = 2.0  # cells over which the direction of arrival is averaged


@dataclass(frozen=True, eq=False)
class Outlook:
    """Arrays are (X, Y). Only those of cells that are reached mean anything."""

    grid: Grid
    reached: Bools
    roomy: Bools  # reached, and with the least clearance
    distances: Floats  # m of the shortest way round the obstacles
    lengths: Floats  # m of the way that a walker prefers, which is wider
    leaving: Floats  # its first heading
    arriving: Floats  # and its last

    @property
    def bends(self) -> Floats:
        return np.abs(wrapped(self.arriving - self.leaving))


def grid_for(plan: FloorPlan, places: Floats, reach: float = REACH) -> Grid:
    """A scan's floor, or else `reach` round places (N, 2) and the way round whatever stands there."""
    if plan.bounded:
        return grid_over(plan.grid.places[plan.floored], 2 * plan.grid.cell, plan.grid.cell, MOST_CELLS)
    low, high = places.min(axis=0) - reach, places.max(axis=0) + reach
    near = plan.standing[((plan.standing > low - MARGIN) & (plan.standing < high + MARGIN)).all(axis=1)]
    return grid_over(np.vstack([low, high, near - MARGIN / 2, near + MARGIN / 2]), 0.0, plan.grid.cell, MOST_CELLS)


def outlook_from(plan: FloorPlan, grid: Grid, place: Floats) -> Outlook:
    leeway = Leeway(plan, grid, np.array([place, place]), plan.clearance(grid.places))
    squeezes = np.where(leeway.open, 0, np.where(leeway.clearances < plan.least / 2 + INSIDE, np.inf, SQUEEZING))
    ways, shortest = (ways_to(grid, tolls + squeezes, place) for tolls in (leeway.tolls, 1.0))
    # One may edge into a tight place, but not through it.
    free = np.isfinite(ways_to(grid, np.where(leeway.open, 1.0, np.inf), place).costs)
    edged = ways.summed(1.0 * ~leeway.open) < TIGHT
    reached, narrowest = edged & free[grid.cells_of(ways.first_among(leeway.open))], _narrowest(leeway, place)
    # As a route does, they head for the furthest point to which the straight line is about as roomy as its ends.
    wanted = np.minimum(leeway.clearances, min(plan.comfortable, float(leeway.clearance(place))))
    lengths, turn = _straightened(ways, narrowest > wanted - grid.cell, place)
    distances = _straightened(shortest, narrowest > np.minimum(wanted, plan.least) - grid.cell / 2, place)[0]
    with np.errstate(invalid="ignore"):
        slopes = np.nan_to_num(np.gradient(np.where(reached, lengths, np.nan)))
    arriving = heading_along(np.stack([ndimage.gaussian_filter(slope, BLUR) for slope in slopes], axis=-1))
    return Outlook(grid, reached, reached & leeway.open, distances, lengths, heading_along(turn - place), arriving)


def _narrowest(leeway: Leeway, place: Floats) -> Floats:
    """(X, Y): the least clearance on the straight line to each cell."""
    grid, ways = leeway.grid, leeway.grid.places - place
    steps = (np.linalg.norm(ways, axis=-1) / grid.cell).astype(int)
    ranges = grid.cell * np.arange(steps.max() + 1)[:, None, None]
    along = leeway.clearances[grid.cells_of(place + ranges * ahead_of(np.arange(RAYS) * 2 * np.pi / RAYS))]
    rays = np.rint(heading_along(ways) * RAYS / (2 * np.pi)).astype(int) % RAYS
    narrowest: Floats = np.minimum.accumulate(along)[steps, rays]
    return narrowest


def _straightened(ways: Ways, seen: Bools, place: Floats) -> tuple[Floats, Floats]:
    """The lengths of ways that go straight to the last of their cells that is seen, and (X, Y, 2) that cell.

    From cell to cell there are only sixteen directions, which would give circles corners.
    """
    lengths, turn = ways.summed(), ways.first_among(seen)
    with np.errstate(invalid="ignore"):
        straight = lengths - lengths[ways.grid.cells_of(turn)] + np.linalg.norm(turn - place, axis=-1)
    return np.where(np.isfinite(lengths), straight, np.inf), turn
