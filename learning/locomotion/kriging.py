"""Spreads a few measured values over many places, by Gaussian process regression that weighs its own terms."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats, Ints

SPREADS = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)  # that a smooth term may have, in units of the noise
SLOPE = 10.0  # likewise, that each slope has


def kriged(trends: Floats, spaces: Sequence[Floats], known: Ints, values: Floats) -> tuple[Floats, Floats]:
    """Values for all N rows from those of the `known` ones, and what each of those would get if it were left out.

    A value is linear in `trends` (N, T), plus a smooth function over each of `spaces` (N, D), in which rows are alike
    if they are less than about 1 apart. The spreads are those under which the values are likeliest.
    """

    def terms(rows: Ints | slice) -> list[Floats]:
        likes = (np.exp(-cdist(space[rows], space[known], "sqeuclidean") / 2) for space in spaces)
        return [trends[rows] @ trends[known].T, *likes]

    level = np.median(values)
    choices = np.square([(SLOPE, *spreads) for spreads in itertools.product(SPREADS, repeat=len(spaces))])
    matrices = np.tensordot(choices, terms(known), 1) + np.eye(len(known))
    inverses = np.linalg.inv(matrices)
    weights = inverses @ (values - level)
    best = (len(known) * np.log(weights @ (values - level) + 1e-12) + np.linalg.slogdet(matrices)[1]).argmin()
    spread = level + choices[best] @ np.array([term @ weights[best] for term in terms(slice(None))])
    return spread, values - weights[best] / inverses[best].diagonal()
