"""Gives a point cloud faces, so that rays stop at it and its noise does not hold a body off."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, dot, unit
from .mesh import Mesh

CELL = 0.035  # m; the points in a cell are averaged
MOST_CELLS = 250_000  # a larger cloud gets larger cells
NEIGHBOURS = 14  # cells that a plane is fitted to
STRAY = 2.5  # times the usual distance to them: a point that is further from them is in the air
WIDEST = 0.09  # m from the middle of a splat to a corner
OVERLAP = 0.42  # of the distance to the last neighbour, likewise
_SQUARE = np.array([(0, 1, 2), (0, 2, 3)])


def splats(points: Floats) -> Mesh:
    """A small square on the local plane for about each cell that holds points. Their winding means nothing."""
    cell = CELL
    while len((thinned := _averaged(points, cell))[0]) > MOST_CELLS:
        cell *= 1.3
    points, counts = thinned
    if len(points) < NEIGHBOURS:
        return Mesh(points, np.zeros((0, 3), np.intp))
    distances, near = cKDTree(points, balanced_tree=False).query(points, NEIGHBOURS)
    kept = distances[:, NEIGHBOURS // 2] < max(STRAY * np.median(distances[:, NEIGHBOURS // 2]), WIDEST)
    near, distances = near[kept], distances[kept]
    weights = counts[near] * np.exp(-((distances / distances[:, -1:]) ** 2))
    weights /= weights.sum(axis=1, keepdims=True)
    around = points.take(near, axis=0)
    means = (weights[:, None] @ around)[:, 0]
    around -= means[:, None]
    normals = _least_axes((around * weights[..., None]).swapaxes(1, 2) @ around)
    centres = points[kept] - dot(points[kept] - means, normals)[:, None] * normals
    first = unit(np.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)]))
    second = np.cross(normals, first)
    arms = (
        np.stack([first, second, -first, -second], axis=1)
        * np.minimum(OVERLAP * distances[:, -1], WIDEST)[:, None, None]
    )
    return Mesh(
        (centres[:, None] + arms).reshape(-1, 3), (4 * np.arange(len(centres))[:, None, None] + _SQUARE).reshape(-1, 3)
    )


def _averaged(points: Floats, cell: float) -> tuple[Floats, Floats]:
    """The mean of the points in each cell, and their number."""
    cells = ((points - np.median(points[:: len(points) // 1000 + 1], axis=0)) / cell + 2**19).clip(0, 2**20 - 1)
    x, y, z = cells.astype(np.int64).T
    which = np.unique(x + (y << 20) + (z << 40), return_inverse=True)[1].ravel()
    counts = np.bincount(which).astype(float)
    return np.stack([np.bincount(which, axis) for axis in points.T], axis=1) / counts[:, None], counts


def _least_axes(spreads: Floats) -> Floats:
    """The axis of least spread of each matrix (N, 3, 3). Powers of the adjugate are far quicker than `eigh`."""
    a, b, c = spreads.swapaxes(0, 1)
    powers = np.stack([np.cross(b, c), np.cross(c, a), np.cross(a, b)], axis=1)
    for _ in range(3):
        powers /= np.trace(powers, axis1=1, axis2=2)[:, None, None] + 1e-300
        powers = powers @ powers
    longest = np.diagonal(powers, axis1=1, axis2=2).argmax(axis=1)
    return unit(powers[np.arange(len(powers)), longest])
