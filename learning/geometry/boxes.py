"""Upright boxes round groups of points, all groups at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .transforms import about_z

COARSE_TURNS = 6  # headings tried over a quarter turn, before the best is refined
HALVINGS = 6  # of the step between them: the heading is found to a quarter of a degree


class Boxes(NamedTuple):
    centres: Floats  # (S, 3)
    sizes: Floats  # (S, 3), full lengths
    headings: Floats  # (S,), radians about the vertical


def upright_boxes(points: Floats, groups: Ints, halvings: int = HALVINGS) -> Boxes:
    """The upright box of least footprint round each group. Groups are 0 to S - 1, and none is empty."""
    counts = np.bincount(groups)
    starts = np.cumsum(counts) - counts
    x, y, z = np.ascontiguousarray(points[np.argsort(groups, kind="stable")].T, dtype=float)

    def spans(values: Floats) -> Floats:
        return np.array([np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)])

    def footprints(headings: Floats) -> tuple[Floats, Floats]:
        cos, sin = np.repeat(np.cos(headings), counts), np.repeat(np.sin(headings), counts)
        return spans(x * cos + y * sin), spans(y * cos - x * sin)

    def areas(headings: Floats) -> Floats:
        along, across = footprints(headings)
        return np.asarray((along[1] - along[0]) * (across[1] - across[0]))

    step = np.pi / 2 / COARSE_TURNS
    coarse = np.array([areas(np.full(len(counts), turn * step)) for turn in range(COARSE_TURNS)])
    headings, least = coarse.argmin(axis=0) * step, coarse.min(axis=0)
    for _ in range(halvings):
        step /= 2
        for tried in (headings - step, headings + step):
            area = areas(tried)
            headings, least = np.where(area < least, tried, headings), np.minimum(area, least)
    low, high = np.stack([*footprints(headings), spans(z)], axis=-1)
    return Boxes(np.einsum("sij,sj->si", about_z(headings), (low + high) / 2), high - low, headings)
