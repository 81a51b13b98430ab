"""Array types. Shapes and units are given where each is used."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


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
    products: Floats = a[..., (1, 2, 0)] * b[..., (2, 0, 1)] - a[..., (2, 0, 1)] * b[..., (1, 2, 0)]
    return products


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
