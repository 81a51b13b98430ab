"""Histograms over fixed ranges, so that those of different actions can be compared and added."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..arrays import Floats, Ints

BINS = 20
BLUR = 1.0  # bins; a few recordings would otherwise give zero to a value next to the ones they hold
_SMEARED, _WRAPPED = (gaussian_filter1d(np.eye(BINS), BLUR, mode=mode) for mode in ("nearest", "wrap"))


def bins_of(values: Floats, ranges: Floats) -> Ints:
    """For values (N, K) and their ranges (K, 2). What lies outside a range goes into its end bin."""
    shares = (values - ranges[:, 0]) / (ranges[:, 1] - ranges[:, 0])
    return np.clip((shares * BINS).astype(int), 0, BINS - 1)


def histogram(values: Floats, ranges: Floats, weights: Floats) -> Floats:
    """(K, BINS): the weight (N,) in each bin."""
    cells = bins_of(values, ranges) + BINS * np.arange(len(ranges))
    return (
        np.bincount(cells.ravel(), np.repeat(weights, len(ranges)), BINS * len(ranges)).reshape(-1, BINS).astype(float)
    )


def likelihood(counts: Floats, values: Floats, ranges: Floats) -> Floats:
    """(N, K): the probability of each value's bin, over that of the likeliest bin."""
    circular = np.abs(ranges[:, 1] - ranges[:, 0] - 2 * np.pi) < 1e-6
    smooth = np.where(circular[:, None], counts @ _WRAPPED, counts @ _SMEARED)
    relative = smooth / np.maximum(smooth.max(axis=-1, keepdims=True), 1e-12)
    likely: Floats = relative[np.arange(len(ranges)), bins_of(values, ranges)]
    return likely
