"""A surface as the cells of a sparse grid."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components

from ...arrays import Bools, Floats, Ints, counted, cross, unit

BITS = 20  # of a cell's key for each axis, which leaves three for the way that a surface faces
OFFSET = 0.381966  # of a cell. Models are built to round measures, and a face between two cells would flicker


@dataclass(frozen=True, eq=False)
class Voxels:
    """The active voxels. A cell of a mesh has one for each way that it faces, so a thin board keeps both sides."""

    size: float  # metres
    points: Floats  # (V, 3): the mean position of the surface in each
    normals: Floats  # (V, 3)
    areas: Floats  # (V,), square metres
    pairs: Ints  # (P, 2): the voxels that touch, each pair once, in order
    sided: bool  # the normals point to the open air; those of a bare cloud have either sign


def no_voxels(size: float) -> Voxels:
    return Voxels(size, np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0), np.zeros((0, 2), int), True)


def cell_keys(points: Floats, origin: Floats, size: float) -> Ints:
    """(N,): a number for the cell of each point, ordered by x, then y, then z. The origin is mid-grid."""
    keys = np.zeros(len(points), np.int64)
    for axis in range(3):
        cells = (points[:, axis] - origin[axis]) / size + (2 ** (BITS - 1) + OFFSET)
        keys <<= BITS
        keys |= cells.clip(1, 2**BITS - 2).astype(np.int64)
    return keys


def touching(keys: Ints) -> Ints:
    """(P, 2): the pairs among sorted keys whose cells are the same, or share a face, an edge or a corner."""
    x, y = 1 << 2 * BITS, 1 << BITS
    columns = keys + np.array([0, y, x - y, x, x + y])[:, None]
    starts = np.vstack([np.arange(len(keys)) + 1, np.searchsorted(keys, columns[1:] - 1)])
    runs, ranks = counted((np.searchsorted(keys, columns + 2) - starts).T.ravel())
    return np.array([runs // len(columns), starts.T.ravel()[runs] + ranks]).T


def connected(voxels: Voxels, joined: Bools) -> Ints:
    """(V,): the piece of each voxel, if only these of the pairs (P,) hold. Their order saves sorting a matrix."""
    first, second = voxels.pairs.T
    count = len(voxels.points)
    rows = np.append(0, np.cumsum(np.bincount(first[joined], minlength=count)))
    links = csr_matrix((np.ones(rows[-1]), second[joined], rows), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.intp)


def tangents(normals: Floats) -> tuple[Floats, Floats]:
    """Two directions (..., 3) square to each normal and to each other; the first crossed with the second is it."""
    across = unit(cross(normals, np.eye(3)[np.abs(normals).argmin(axis=-1)]))
    return across, unit(cross(normals, across))


def sums(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """(G, K): the rows of values (N, K), added up by group."""
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1).astype(float)


def members(groups: Ints, count: int) -> list[Ints]:
    """The indices that each of `count` groups holds. Group -1 is none."""
    order = np.argsort(groups, kind="stable")
    return list(np.split(order, np.searchsorted(groups[order], np.arange(count + 1)))[1:-1])


def distinct(first: Ints, second: Ints, count: int) -> tuple[Ints, Ints]:
    """The different unordered pairs (E, 2) of different numbers below `count`, and which each given pair is."""
    keys = np.minimum(first, second).astype(np.int64) * count + np.maximum(first, second)
    keys, index = np.unique(keys, return_inverse=True)
    return np.array(np.divmod(keys, max(count, 1))).T, index
