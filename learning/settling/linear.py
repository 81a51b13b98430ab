"""Errors of many frames, linear in the changes to their joint angles, and the normal equations of those."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import solveh_banded

from ..arrays import Bools, Floats, Ints, cross
from ..body.pose import swing_rates


class Rows(NamedTuple):
    """Linear errors, in the order of their samples."""

    samples: Ints
    errors: Floats
    rates: Floats  # (N, D), per standard deviation

    def where(self, keep: Bools | Ints) -> Rows:
        return Rows(self.samples[keep], self.errors[keep], self.rates[keep])


def twists_of(free: Bools, angles: Floats, above: Floats, pivots: Floats, turns: Floats) -> Floats:
    """(S, D, 6): the spin of each free angle (J, 3), and the speed that it gives the world's origin.

    `above` and `turns` (S, J, 3, 3) are the world rotations of each joint's parent and of itself.
    """
    owners, axis = np.nonzero(free)
    axes = above @ swing_rates(angles.reshape(-1, 3)).reshape(turns.shape)
    axes[..., 2] = turns[..., 2]
    spins = axes.swapaxes(2, 3)[:, owners, axis]
    return np.concatenate([spins, cross(pivots[:, owners], spins)], axis=2)


def normal(rows: Rows, count: int) -> tuple[Floats, Floats]:
    """Each sample's block (S, D, D) of the normal equations, and its gradient (S, D)."""
    size, bounds = rows.rates.shape[1], np.searchsorted(rows.samples, np.arange(count + 1))
    blocks, slopes = np.zeros((count, size, size)), np.zeros((count, size))
    for sample in np.flatnonzero(np.diff(bounds)):
        own = slice(bounds[sample], bounds[sample + 1])
        blocks[sample], slopes[sample] = rows.rates[own].T @ rows.rates[own], rows.errors[own] @ rows.rates[own]
    return blocks, slopes


def solved(blocks: Floats, smoothness: Floats, right: Floats) -> Floats:
    """(S, D). `smoothness` (3, S) or (3, 1) joins each unknown to itself, and to itself one and two samples on."""
    count, size = right.shape
    bands, (row, column) = np.zeros((2 * size + 1, count, size)), np.tril_indices(size)
    bands[row - column, :, column] = blocks[:, row, column].T
    bands[::size] += smoothness[..., None]
    solution: Floats = solveh_banded(bands.reshape(2 * size + 1, -1), right.ravel(), lower=True, check_finite=False)
    return solution.reshape(count, size)
