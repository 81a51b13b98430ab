"""The upper sides in a relief that could carry a person or a thing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..arrays import Bools, Floats, Ints
from ..geometry.relief import Relief

LOWEST, HIGHEST = 0.14, 1.2  # m
GAP = 0.075  # m; narrower gaps, between slats or cushions, are bridged
STEEPEST = np.tan(np.radians(21))
STEP = 0.055  # m by which the rest of a top may lie above or below its level core
NARROWEST = 0.17  # m; an armrest is narrower
LEAST_CORE = 0.012  # square metres


class Top(NamedTuple):
    cells: Ints  # (N, 2)
    level: float
    roughness: float  # m: how far its heights stray from a plane


def bridged(relief: Relief) -> Floats:
    heights: Floats = ndimage.grey_closing(relief.heights, size=_cells(GAP, relief) + 1, mode="constant")
    return heights


def tops_of(relief: Relief, heights: Floats) -> Iterator[Top]:
    """The largest first. Each grows from a level core, over the folds and rounded edges at about its height."""
    smooth = ndimage.median_filter(heights, 3)
    level = np.hypot(*np.gradient(smooth, relief.cell)) < STEEPEST
    cores, count = ndimage.label(level & (smooth > LOWEST) & (smooth < min(HIGHEST, relief.ceiling - STEP)))
    areas = np.bincount(cores.ravel(), minlength=count + 1)[1:] * relief.cell**2
    windows, taken = ndimage.find_objects(cores), np.zeros(heights.shape, bool)
    for number in np.argsort(-areas, kind="stable")[: np.count_nonzero(areas >= LEAST_CORE)]:
        window = tuple(
            slice(max(each.start - _cells(2.5, relief), 0), each.stop + _cells(2.5, relief)) for each in windows[number]
        )
        core = (cores[window] == number + 1) & ~taken[window]
        if core.sum() * relief.cell**2 < LEAST_CORE:
            continue
        top = _grown(core, smooth[window], taken[window], _cells(NARROWEST, relief))
        if top.any():
            taken[window] |= top
            cells = np.argwhere(top)
            plane = np.c_[cells, np.ones(len(cells))]
            misses = smooth[window][top] - plane @ np.linalg.lstsq(plane, smooth[window][top], rcond=None)[0]
            yield Top(
                cells + [each.start for each in window], float(np.median(smooth[window][top])), float(misses.std())
            )


def _grown(core: Bools, heights: Floats, taken: Bools, narrowest: int) -> Bools:
    """Without what is narrow, by which a seat would run on into a ledge or the next chair."""
    like = (core | (np.abs(heights - np.median(heights[core])) < STEP)) & ~taken
    radius, top = narrowest / 2, np.zeros_like(core)
    joined = ndimage.label(like, np.ones((3, 3)))[0]
    if not len(cells := np.argwhere(np.isin(joined, np.unique(joined[core & like])))):
        return top
    # Distances are slow to find, and are needed only round what the core joins.
    ends = np.maximum(cells.min(axis=0) - narrowest, 0), cells.max(axis=0) + narrowest + 1
    window = tuple(map(slice, *ends))
    like, core = like[window], core[window]
    wide = ndimage.distance_transform_edt(np.pad(like, 1))[1:-1, 1:-1] >= radius
    pieces = ndimage.label(wide, np.ones((3, 3)))[0]
    if not (shares := np.bincount(pieces[core & wide])).any():
        return top
    top[window] = like & (ndimage.distance_transform_edt(pieces != shares.argmax()) <= 1.3 * radius)
    return top


def _cells(length: float, relief: Relief) -> int:
    return max(1, round(length / relief.cell))
