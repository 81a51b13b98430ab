"""The ground that a scanned floor covers, with the patches that the scanner did not see."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats
from .cache import by_content
from .field import field_of
from .room import Part, Placed
from .transforms import to_local

CELL, MOST_CELLS = 0.1, 400  # m, and along a side: a larger ground gets coarser cells
UNSEEN = 1.5  # m across, of a gap that is still floor, such as the one where the scanner stood


class Footprint(NamedTuple):
    corner: Floats  # (2,), in the part's frame
    cell: float  # m
    covered: Bools


def covers(ground: Placed, points: Floats) -> Bools:
    """(N,): whether it lies under each of the points (N, 3), or would if it had no holes."""
    corner, cell, covered = _footprint(ground.part)
    cells = np.floor((to_local(ground.transform, points)[:, :2] - corner) / cell).astype(int)
    found: Bools = covered.take(np.ravel_multi_index(tuple(cells.T), covered.shape, mode="clip"))
    return found


@by_content(maxsize=8)
def _footprint(part: Part) -> Footprint:
    points = field_of(part).surfels.points[:, :2]
    cell = max(CELL, float(np.ptp(points, axis=0).max()) / MOST_CELLS)
    margin = UNSEEN / 2 + 2 * cell
    corner = points.min(axis=0) - margin
    unseen = np.ones(np.ceil((points.max(axis=0) + margin - corner) / cell).astype(int), bool)
    unseen[tuple(((points - corner) / cell).astype(int).T)] = False
    grown = ndimage.distance_transform_edt(unseen, cell) <= UNSEEN / 2
    return Footprint(corner, cell, ndimage.distance_transform_edt(grown, cell) > UNSEEN / 2)
