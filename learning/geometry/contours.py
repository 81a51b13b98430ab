"""Values over a grid as filled bands, and the contour lines between them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints

ROUND = np.array([1.0, 2.0, 5.0, 10.0])  # what the step between levels begins with


class Bands(NamedTuple):
    triangles: Floats  # (F, 3, 2)
    numbers: Ints  # (F,): how many levels are below each
    lines: tuple[Floats, ...]  # for each level, its segments (S, 2, 2)


def round_step(span: float, most: int) -> float:
    """The least round number of which `most` cover the span."""
    least = max(span, 1e-3) / most
    steps = ROUND * 10 ** np.floor(np.log10(least))
    return float(steps[steps >= least * (1 - 1e-9)][0])


def bands_of(places: Floats, values: Floats, levels: Floats) -> Bands:
    """Of values (X, Y) at places (X, Y, 2), which are linear between them. Where one is NaN there is a hole."""
    points = np.dstack([places, values])
    a, b, c, d = (each.reshape(-1, 3) for each in (points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]))
    # A square that lacks one corner keeps the triangle of the other three.
    across = np.isnan(a[:, 2] + c[:, 2])[:, None]
    halves = (a, b, np.where(across, d, c)), (np.where(across, b, a), c, d)
    triangles, lines = np.concatenate([np.stack(half, axis=1) for half in halves]), []
    triangles = triangles[~np.isnan(triangles[..., 2]).any(axis=1)]
    for level in levels:
        triangles, line = _cut(triangles, level)
        lines.append(line)
    return Bands(triangles[..., :2], np.searchsorted(levels, triangles[..., 2].mean(axis=1)), tuple(lines))


def _cut(triangles: Floats, level: float) -> tuple[Floats, Floats]:
    """Each triangle (F, 3, 3) that the level crosses becomes three."""
    above = triangles[..., 2] > level
    crossed = above.any(axis=1) & ~above.all(axis=1)
    alone = (above[crossed] == (above[crossed].sum(axis=1, keepdims=True) == 1)).argmax(axis=1)
    a, b, c = (triangles[np.flatnonzero(crossed), (alone + turn) % 3] for turn in range(3))
    ab, ac = (a + (end - a) * (level - a[:, 2:]) / (end[:, 2:] - a[:, 2:]) for end in (b, c))
    pieces = [np.stack(corners, axis=1) for corners in ((a, ab, ac), (ab, b, c), (ab, c, ac))]
    return np.concatenate([triangles[~crossed], *pieces]), np.stack([ab, ac], axis=1)[..., :2]
