"""Clusters voxels into contact surfaces.

The paper joins neighbours whose normals agree, which chains round any smooth bend. Here small patches join larger
ones, and it is the mean normals of the two that must agree.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, dot, unit
from .voxels import Voxels, connected, distinct, sums

BINS = 5  # for a unit of each part of a normal; the first patches lie in one bin, about 11 degrees wide
STEP = 0.6  # voxels: neighbours that are further apart along their normal are on two levels
BENDS = np.radians([10, 15, 20, 25, 30, 30, 30])  # between mean normals, by round: the flattest join first
RIM_BEND = np.radians(50)  # for a rim: a rounded edge, the other half of a rung's top, or a speck of noise
RIM = 0.6  # a patch is a rim if it has at most this many voxels for each link to its neighbour; one row has 1/3
LEAST_VOXELS = 5  # of a node


@dataclass(frozen=True, eq=False)
class _Patches:
    of_voxel: Ints  # (V,)
    vectors: Floats  # (P, 3): area times normal
    counts: Floats | Ints  # (P,) of voxels
    borders: Ints  # (B, 2): the patches that touch
    links: Floats | Ints  # (B,): by how many pairs of voxels


def cluster(voxels: Voxels, objects: Ints) -> tuple[Ints, Floats]:
    """The node of each voxel (-1 for none), and each node's normal. The largest nodes come first."""
    patches = _first_patches(voxels, objects)
    for bend in BENDS:
        patches = _grown(patches, bend, np.inf, voxels.sided)
    patches = _grown(patches, RIM_BEND, RIM, voxels.sided)
    patches = _grown(patches, BENDS[-1], np.inf, voxels.sided)
    large = np.flatnonzero(patches.counts >= LEAST_VOXELS)
    large = large[np.argsort(-np.bincount(patches.of_voxel, voxels.areas)[large], kind="stable")]
    nodes = np.full(len(patches.counts), -1)
    nodes[large] = np.arange(len(large))
    return nodes[patches.of_voxel], unit(patches.vectors[large])


def _first_patches(voxels: Voxels, objects: Ints) -> _Patches:
    normals = voxels.normals
    if not voxels.sided:
        normals = normals * np.where(normals @ (0.3, 0.5, 0.8) < 0, -1, 1)[:, None]
    first, second = voxels.pairs.T
    rows = np.hstack([normals, voxels.points - voxels.points[0]]).T.astype(np.float32, order="C")
    a, b = rows.take(first, axis=1), rows.take(second, axis=1)
    between = a[:3] + (b[:3] if voxels.sided else b[:3] * np.copysign(1, (a[:3] * b[:3]).sum(axis=0)))
    step = np.abs((between * (b[3:] - a[3:])).sum(axis=0)) / 2
    smooth = (step < STEP * voxels.size) & (objects[first] == objects[second])
    bins = np.rint(normals * BINS) @ (4.0 * BINS) ** np.arange(3)
    same = bins[first] == bins[second]
    groups = connected(voxels, smooth & same)
    own, borders = np.arange(len(normals)), voxels.pairs.T.compress(smooth & ~same, axis=1).T
    single = _Patches(own, normals * voxels.areas[:, None], np.ones(len(own)), borders, np.ones(len(borders)))
    return _joined(single, groups, single.vectors)


def _joined(patches: _Patches, groups: Ints, vectors: Floats) -> _Patches:
    first, second = groups[patches.borders.T]
    apart, counts = first != second, np.bincount(groups, patches.counts)
    borders, index = distinct(first[apart], second[apart], len(counts))
    links = np.bincount(index, patches.links[apart], len(borders))
    return _Patches(groups[patches.of_voxel], sums(groups, vectors), counts, borders, links)


def _grown(patches: _Patches, bend: float, depth: float, sided: bool) -> _Patches:
    """Each patch joins the larger neighbour that is most like it, if that is within `bend` and it is not too deep."""
    normals, sizes = unit(patches.vectors), dot(patches.vectors, patches.vectors)
    first, second = patches.borders.T
    small, large = np.where(sizes[first] < sizes[second], (first, second), (second, first))
    likeness = _likeness(normals.take(small, axis=0), normals.take(large, axis=0), sided)
    fit = np.flatnonzero((likeness > np.cos(bend)) & (patches.counts[small] <= depth * patches.links))
    best = np.zeros(len(sizes))
    np.maximum.at(best, small[fit], likeness[fit])
    chosen = fit[likeness[fit] == best[small[fit]]]
    parents = np.arange(len(sizes))
    parents[small[chosen]] = large[chosen]
    roots = _roots(parents, normals, bend, sided)
    vectors = patches.vectors * np.copysign(1, dot(normals, normals[roots]))[:, None]
    return _joined(patches, (np.cumsum(roots == np.arange(len(roots))) - 1)[roots], vectors)


def _roots(parents: Ints, normals: Floats, bend: float, sided: bool) -> Ints:
    """The end of each chain of parents. A chain is cut where it has turned too far from its end."""
    while True:
        roots = parents
        while not np.array_equal(further := roots[roots], roots):
            roots = further
        astray = (_likeness(normals, normals[roots], sided) < np.cos(bend)) & (roots != np.arange(len(roots)))
        if not astray.any():
            return roots
        parents = np.where(astray & ~astray[parents], np.arange(len(roots)), parents)


def _likeness(a: Floats, b: Floats, sided: bool) -> Floats:
    return dot(a, b) if sided else np.abs(dot(a, b))
