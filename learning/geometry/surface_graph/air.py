"""Turns the nodes of a scan towards the open air, by how much of it lies on either side of each."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import minimum_filter

from ...arrays import Bools, Floats, Ints, cross, unit
from .voxels import Voxels

ROOM_SIZE = np.array([1.8, 2.5, 1.9])  # metres: the least width, length and height of a room
LOOK = 1.2  # metres that a ray is followed
PROBES = 24  # voxels of a node, roughly, from which rays start
MOST_CELLS = 20_000_000  # of the dense grid that the rays cross
UNFLOORED = 0.1  # the worth of air in a room with nothing under it: it is outside, or within a hollow scan
UPWARD = 2.0  # by which air above counts for more than air below, so that a thin board faces up
TRUST = 6.0  # times more air must lie behind a node of a mesh before its winding is doubted


def is_room(bounds: Floats) -> bool:
    extent = np.ptp(bounds, axis=0)
    return bool((np.append(np.sort(extent[:2]), extent[2]) > ROOM_SIZE).all())


def backwards(voxels: Voxels, voxel_nodes: Ints, normals: Floats) -> Bools:
    """(N,): which of the nodes' normals point away from the open air."""
    used = np.flatnonzero(voxel_nodes >= 0)
    if not len(used):
        return np.zeros(0, bool)
    bounds = np.array([voxels.points[used].min(axis=0), voxels.points[used].max(axis=0)])
    if voxels.sided and not is_room(bounds):
        return np.zeros(len(normals), bool)
    chances = PROBES / np.bincount(voxel_nodes[used])
    probes = used[np.random.default_rng(0).random(len(used)) < chances[voxel_nodes[used]]]
    nodes, grid = voxel_nodes[probes], _Grid(voxels, bounds)
    front, back = (
        np.bincount(nodes, grid.air(voxels.points[probes], side * normals[nodes]), len(normals))
        * UPWARD ** (side * normals[:, 2] / 2)
        for side in (1, -1)
    )
    return np.asarray(back > (TRUST if voxels.sided else 1) * front)


class _Grid:
    """What the air in each cell is worth, and -1 where there is a surface. The outer cells stand for all beyond."""

    def __init__(self, voxels: Voxels, bounds: Floats) -> None:
        extent = np.ptp(bounds, axis=0)
        self.size = max(1.5 * voxels.size, float(np.prod(extent + voxels.size) / MOST_CELLS) ** (1 / 3))
        self.origin = bounds[0] - 1.5 * self.size
        self.worth = np.ones((extent / self.size).astype(int) + 4, np.float32)
        within = ((voxels.points >= bounds[0]) & (voxels.points <= bounds[1])).all(axis=1)
        x, y, z = self._cells(voxels.points[within])
        if is_room(bounds):
            lowest = np.full(self.worth.shape[:2], self.worth.shape[2])
            np.minimum.at(lowest, (x, y), z)
            self.worth[np.arange(self.worth.shape[2]) < minimum_filter(lowest, 3)[..., None]] = UNFLOORED
            self.worth[[0, -1]] = self.worth[:, [0, -1]] = self.worth[..., [0, -1]] = 0
        self.worth[x, y, z] = -1

    def _cells(self, points: Floats) -> tuple[Ints, ...]:
        cells = ((points - self.origin) / self.size).astype(int).clip(0, np.array(self.worth.shape) - 1)
        return tuple(np.moveaxis(cells, -1, 0))

    def air(self, points: Floats, normals: Floats) -> Floats:
        """(N,): the air that a fan of five rays from each point crosses before it meets a surface."""
        across = unit(cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)]))
        along = cross(across, normals)
        steps = self.size * np.arange(max(LOOK / self.size, 4))[:, None, None]
        starts, total = points + 1.5 * self.size * normals, np.zeros(len(points))
        for aside in (0 * across, across, -across, along, -along):
            worth = self.worth[self._cells(starts + steps * unit(normals + aside))]
            total += (worth * np.logical_and.accumulate(worth >= 0)).sum(axis=0)
        return total
