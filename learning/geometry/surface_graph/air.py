"""Turns the nodes of a scan towards the open air, by how much of it lies on either side of each."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import minimum_filter

from ...arrays import Bools, Floats, Ints, unit
from ..floor import LEAST_AREA
from .objects import UNEVEN
from .voxels import Voxels, tangents

ROOM_SIZE = np.array([[1.8, 1.8, 1.9], [2.5, 3.0, 1.3]])  # metres: least width, length and height; whole, or cut low
LOOK = 1.2  # metres that a ray is followed
PROBES = 24  # voxels of a node, roughly, from which rays start
MOST_CELLS = 20_000_000  # of the dense grid that the rays cross
UNFLOORED = 0.1  # the worth of air in a room with nothing under it: it is outside, or within a hollow scan
COVERED = 0.2  # of air under a lone thing, which may be its inside
OVER = 2.0  # of air over a lone thing, so that a thin backrest faces its seat
CEILING = 1.9  # metres: a lower scan has none, and is open above
UPWARD = 2.0  # by which air above counts for more than air below, so that a thin board faces up
FLOORED = 0.3  # of a room's plan; if less has a surface near the bottom, its floor was cut away or not seen
MOST_DOUBTED = 0.2  # of a mesh; if more is wound wrongly, none of its winding is trusted
TRUST = 6.0  # times more air must lie behind a node of a mesh before its winding is doubted


def is_room(bounds: Floats) -> bool:
    extent = np.ptp(bounds, axis=0)
    return bool((np.append(np.sort(extent[:2]), extent[2]) > ROOM_SIZE).all(axis=1).any())


def backwards(voxels: Voxels, voxel_nodes: Ints, normals: Floats, on_floor: Bools) -> Bools:
    """(N,): which of the nodes' normals point away from the open air."""
    used = np.flatnonzero(voxel_nodes >= 0)
    if not len(used):
        return np.zeros(0, bool)
    bounds = np.array([voxels.points[used].min(axis=0), voxels.points[used].max(axis=0)])
    if voxels.sided and not is_room(bounds):
        return np.zeros(len(normals), bool)
    chances = PROBES / np.bincount(voxel_nodes[used])
    probes = used[np.random.default_rng(0).random(len(used)) < chances[voxel_nodes[used]]]
    indoors = is_room(bounds) or voxels.areas[on_floor].sum() > LEAST_AREA
    nodes, grid = voxel_nodes[probes], _Grid(voxels, bounds, indoors)
    front, back = (
        np.bincount(nodes, grid.air(voxels.points[probes], side * normals[nodes]), len(normals)) for side in (1, -1)
    )
    doubted = back > TRUST * front
    if voxels.sided and doubted[voxel_nodes[used]].mean() < MOST_DOUBTED:
        return np.asarray(doubted)
    return np.asarray(back > front * UPWARD ** normals[:, 2])


class _Grid:
    """What the air in each cell is worth, and -1 where there is a surface. The outer cells stand for all beyond."""

    def __init__(self, voxels: Voxels, bounds: Floats, indoors: bool) -> None:
        extent = np.ptp(bounds, axis=0)
        self.size = max(1.5 * voxels.size, float(np.prod(extent + voxels.size) / MOST_CELLS) ** (1 / 3))
        self.origin = bounds[0] - 1.5 * self.size
        self.worth = np.ones((extent / self.size).astype(int) + 4, np.float32)
        within = ((voxels.points >= bounds[0]) & (voxels.points <= bounds[1])).all(axis=1)
        x, y, z = self._cells(voxels.points[within])
        levels = np.arange(self.worth.shape[2])
        if indoors:
            lowest = np.full(self.worth.shape[:2], len(levels))
            np.minimum.at(lowest, (x, y), z)
            seen = lowest < len(levels)
            if np.mean((lowest[seen] - 2) * self.size < UNEVEN) < FLOORED:
                lowest[seen] = 0
            self.worth[levels < minimum_filter(lowest, 3)[..., None]] = UNFLOORED
            self.worth[[0, -1]] = self.worth[:, [0, -1]] = self.worth[..., 0] = 0
            self.worth[..., -1] *= extent[2] < CEILING
        else:
            highest = np.zeros(self.worth.shape[:2], int)
            np.maximum.at(highest, (x, y), z)
            self.worth[highest > 0] = np.where(levels > highest[highest > 0, None], OVER, COVERED)
            self.worth[..., 0] = 1
        self.worth[x, y, z] = -1

    def _cells(self, points: Floats) -> tuple[Ints, ...]:
        cells = ((points - self.origin) / self.size).astype(int).clip(0, np.array(self.worth.shape) - 1)
        return tuple(np.moveaxis(cells, -1, 0))

    def air(self, points: Floats, normals: Floats) -> Floats:
        """(N,): the air that a fan of five rays from each point crosses before it meets a surface."""
        across, along = tangents(normals)
        steps = self.size * np.arange(max(LOOK / self.size, 4))[:, None, None]
        starts, total = points + 1.5 * self.size * normals, np.zeros(len(points))
        for aside in (0 * across, across, -across, along, -along):
            worth = self.worth[self._cells(starts + steps * unit(normals + aside))]
            total += (worth * np.logical_and.accumulate(worth >= 0)).sum(axis=0)
        return total
