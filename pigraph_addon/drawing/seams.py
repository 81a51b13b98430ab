"""The long, sharp edges of a set as lines. Rays alone would dot the gap round a door, which is under a pixel."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...learning.arrays import Floats, Ints
from ...learning.geometry.transforms import to_local
from .rays import Eye, Layer, depths_at

STRIDE, MOST_PIECES = 8.0, 40_000  # pixels of an edge that one ray answers for; more, if there would be more pieces
SUNK = 0.0015  # m behind a surface, within which an edge is on it


def seams_seen(eye: Eye, layers: Sequence[tuple[Layer, Floats]], size: tuple[int, int]) -> Floats:
    """(n, 2): points along the edges that are in sight, a pixel or less apart, in pixels."""
    ends = _clipped(eye, to_local(eye.transform, np.concatenate([np.empty((0, 2, 3)), *(s.seams for s, _ in layers)])))
    flat = ends[..., :2] / ends[..., 2:3]
    lengths = np.linalg.norm((flat[:, 1] - flat[:, 0]) * size, axis=1)
    stride = max(STRIDE, lengths.sum() / MOST_PIECES)
    counts = np.ceil(lengths / stride).astype(int)
    edges, shares = _pieces(counts)
    spans = flat[edges, 1] - flat[edges, 0]
    middles = flat[edges, 0] + shares[:, None] * spans
    weights = np.c_[1 - shares, shares] / ends[edges, :, 2]  # what is straight in the picture is not so in depth
    depths = (weights * ends[edges, :, 3]).sum(axis=1) / weights.sum(axis=1)
    seen = depths_at(eye, layers, middles) > depths - SUNK
    steps = (np.arange(np.ceil(stride)) + 0.5) / np.ceil(stride) - 0.5
    points = middles[seen, None] + steps[:, None] * (spans / counts[edges, None])[seen, None]
    return np.asarray(points.reshape(-1, 2) * size)


def _clipped(eye: Eye, local: Floats) -> Floats:
    """(E, 2, 4): the ends of the part of each edge that is in view: its place times a divisor, that, and its depth."""
    depths = -local[..., 2:]
    divisors = np.ones_like(depths) if eye.parallel else depths
    scaled = (local[..., :2] - eye.corner * divisors) / eye.span
    inside = np.concatenate([scaled, divisors - scaled, depths - eye.near], axis=2)
    first, second = inside[:, 0], inside[:, 1]
    crossings = first / np.where(first == second, 1, first - second)
    shares = np.c_[np.where(first < 0, crossings, 0).max(axis=1), np.where(second < 0, crossings, 1).min(axis=1)]
    kept = (shares[:, 0] < shares[:, 1]) & ~((first < 0) & (second < 0)).any(axis=1)
    ends = np.concatenate([scaled, divisors, depths], axis=2)[kept]
    return np.asarray(ends[:, :1] + shares[kept, :, None] * (ends[:, 1:] - ends[:, :1]))


def _pieces(counts: Ints) -> tuple[Ints, Floats]:
    """For each piece, its edge and how far along that its middle is."""
    edges = np.arange(len(counts)).repeat(counts)
    return edges, (np.arange(len(edges)) - (np.cumsum(counts) - counts)[edges] + 0.5) / counts[edges]
