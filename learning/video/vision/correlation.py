"""Where a patch of one frame is in the next, and whether two patches are of one thing."""

from __future__ import annotations

import cv2
import numpy as np

from ...arrays import Floats
from .. import boxes
from .footage import Image, crop

PATCH = 32  # pixels across, at which patches are compared
CORE = 0.85  # of a box's sides: the rest is mostly background
REACH = 1.0  # diameters round where it is expected
STRAYING = 0.12  # of correlation, for being one diameter from there
UNLIKE = 22  # grey levels from which a pixel has changed
HUES, SHADES = 10, 4
_ACROSS = np.linspace(-1, 1, PATCH) ** 2
_MIDDLE = np.maximum(1.2 - _ACROSS - _ACROSS[:, None], 0)


def correlated(before: Image, image: Image, box: Floats, expected: Floats) -> tuple[Floats, float]:
    """The box in the new frame, near one of the `expected` (n, 2) shifts, and its normalised cross-correlation."""
    middle, size = boxes.middle(box), float(boxes.diameter(box))
    scale = min(PATCH / size, 1.0)
    inner = np.maximum(np.round(boxes.sides(box) * CORE * scale), 4)
    low, high = np.floor(expected.min(axis=0) * scale - REACH * size * scale), expected.max(axis=0) * scale
    span = np.ceil(high + REACH * size * scale) - low + inner
    corner = middle + (low - inner / 2) / scale
    template = _sampled(before, middle - inner / 2 / scale, inner, scale)
    scores = cv2.matchTemplate(_sampled(image, corner, span, scale), template, cv2.TM_CCOEFF_NORMED)
    shifts = (np.moveaxis(np.indices(scores.shape)[::-1], 0, -1) + low) / scale
    strayed = np.linalg.norm(shifts[:, :, None] - expected, axis=-1).min(axis=-1) / size
    row, column = np.unravel_index((scores - STRAYING * strayed).argmax(), scores.shape)
    finer = np.array([_peak(scores[row], int(column)), _peak(scores[:, column], int(row))]) / scale
    shift = np.clip(middle + shifts[row, column] + finer, 0, image.shape[1::-1]) - middle
    return box + np.tile(shift, 2), float(scores[row, column])


def patch_of(image: Image, box: Floats) -> Image:
    return crop(image, boxes.around(boxes.middle(box), boxes.sides(box) * CORE), (PATCH, PATCH))


def intact(patch: Image, other: Image) -> float:
    """The share of the pixels that are as they were. Edges count most, as a plain thing can move without a change."""
    grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY)
    edges = np.minimum(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3))), 2 * UNLIKE) + 2.0
    return float(np.average(cv2.absdiff(patch, other).max(axis=2) < UNLIKE, weights=edges))


def colours_of(patch: Image, hidden: Image) -> Floats:
    """A histogram of the pixels that are not `hidden`, which adds up to their share."""
    hue, saturation, value = np.moveaxis(cv2.cvtColor(patch, cv2.COLOR_BGR2HSV).astype(int), 2, 0)
    tone = np.where(saturation * value < 5000, 0, 1 + (hue + 9) % 180 * HUES // 180 * 2 + (saturation > 130))
    bins, weights = tone * SHADES + value * SHADES // 256, _MIDDLE * (hidden < 128)
    counts: Floats = np.bincount(bins.ravel(), weights.ravel(), (2 * HUES + 1) * SHADES) / _MIDDLE.sum()
    return counts


def likeness(colours: Floats, others: Floats) -> float:
    """Bhattacharyya's coefficient, from 0 to 1. What is nearly all hidden is half like anything."""
    known = min(float(colours.sum()), float(others.sum()), 0.2) / 0.2
    return known * float(np.sqrt(colours * others / max(colours.sum() * others.sum(), 1e-9)).sum()) + (1 - known) / 2


def _sampled(image: Image, corner: Floats, size: Floats, scale: float) -> Image:
    return crop(image, np.concatenate([corner, corner + size / scale]), (int(size[0]), int(size[1])))


def _peak(scores: Floats, at: int) -> float:
    """How far the top of a parabola through three of them is from the middle one."""
    if not 0 < at < len(scores) - 1 or (bend := 2 * scores[at] - scores[at - 1] - scores[at + 1]) < 1e-6:
        return 0.0
    return float(np.clip((scores[at + 1] - scores[at - 1]) / (2 * bend), -0.5, 0.5))
