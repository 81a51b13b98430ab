"""Array types, and small operations on arrays. Shapes and units are given where each is used."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def unit(vectors: Floats) -> Floats:
    """Vectors (..., n) scaled to length one. A zero vector stays zero."""
    scaled: Floats = vectors / np.maximum(np.sqrt(dot(vectors, vectors))[..., None], 1e-12)
    return scaled


def dot(a: Floats, b: Floats) -> Floats:
    """The dot product along the last axis."""
    products: Floats = np.einsum("...i,...i->...", a, b)
    return products


def cross(a: Floats, b: Floats) -> Floats:
    """The cross product along the last axis; on small arrays several times quicker than numpy's."""
    products: Floats = a.take(_NEXT, -1) * b.take(_LAST, -1) - a.take(_LAST, -1) * b.take(_NEXT, -1)
    return products


def columns(rows: Floats) -> Floats:
    """(n, N) from (N, n), laid out anew. numpy is several times as fast along long rows as along short ones."""
    return np.ascontiguousarray(rows.T)


def bounds_of(points: Floats) -> Floats:
    """(2, 3): the least and the greatest corner of points (N, 3)."""
    axes = columns(points)
    return np.array([axes.min(axis=1), axes.max(axis=1)])


def within(points: Floats, low: Floats, high: Floats) -> Ints:
    """The numbers of the points (N, 3) that lie strictly between two corners."""
    axes = columns(points)
    inside: Ints = ((axes > low[:, None]) & (axes < high[:, None])).all(axis=0).nonzero()[0]
    return inside


def counted(counts: Ints) -> tuple[Ints, Ints]:
    """For each count, that many items: whose each is, and its number among them."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def cheapest_way(costs: Floats, changes: Floats) -> Ints:
    """(T,): through the costs (T, K) of states, with the costs (K, K) of going from each to each (Viterbi)."""
    totals, backs = costs[0], []
    for row in costs[1:]:
        backs.append((ways := totals + changes).argmin(axis=1))
        totals = ways.min(axis=1) + row
    path = [totals.argmin()]
    for back in reversed(backs):
        path.append(back[path[-1]])
    return np.array(path[::-1])
