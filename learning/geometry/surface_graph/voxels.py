"""A surface as the cells of a sparse grid."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints

BITS = 20  # of a cell's key for each axis, which leaves three for the way that a surface faces
OFFSET = 0.381966  # of a cell. Models are built to round measures, and a face between two cells would flicker


@dataclass(frozen=True, eq=False)
class Voxels:
    """The active voxels. A cell of a mesh has one for each way that it faces, so a thin board keeps both sides."""

    size: float  # metres
    points: Floats  # (V, 3): the mean position of the surface in each
    normals: Floats  # (V, 3)
    areas: Floats  # (V,), square metres
    pairs: Ints  # (P, 2): the voxels that touch, each pair once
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
    own = np.arange(len(keys))
    firsts, seconds = [], []
    for x, y in ((0, 0), (0, 1), (1, -1), (1, 0), (1, 1)):
        column = keys + ((x << 2 * BITS) + (y << BITS))
        start = np.searchsorted(keys, column - 1) if x or y else own + 1
        counts = np.searchsorted(keys, column + 2) - start
        firsts.append(np.repeat(own, counts))
        seconds.append(np.repeat(start - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum()))
    return np.array([np.concatenate(firsts), np.concatenate(seconds)]).T


def sums(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """(G, K): the rows of values (N, K), added up by group."""
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1).astype(float)


def members(groups: Ints, count: int) -> list[Ints]:
    """The indices that each of `count` groups holds. Group -1 is none."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.searchsorted(groups[order], np.arange(count + 1)))[1:-1]


def distinct(first: Ints, second: Ints, count: int) -> tuple[Ints, Ints]:
    """The different unordered pairs (E, 2) of different numbers below `count`, and which each given pair is."""
    keys = np.minimum(first, second).astype(np.int64) * count + np.maximum(first, second)
    keys, index = np.unique(keys, return_inverse=True)
    return np.array(np.divmod(keys, max(count, 1))).T, index
