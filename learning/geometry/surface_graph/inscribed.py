"""The largest circle and square that fit in a contact surface, found on a picture of it from straight above."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.ndimage import distance_transform_cdt, distance_transform_edt

from ...arrays import Bools, Floats
from .voxels import tangents

PIXELS = 2  # along a voxel
SPREAD = 2  # pixels by which each voxel's point is widened, which closes the gaps between them
MARGIN = 0.6  # pixels of surface that lie beyond its outermost points, on average
TURNS = 6  # of a square that are tried, from the one that lines up with the outline


class Circles(NamedTuple):
    centres: Floats  # (N, 3)
    radii: Floats  # (N,)


class Squares(NamedTuple):
    centres: Floats  # (N, 3)
    sides: Floats  # (N,)
    axes: Floats  # (N, 2, 3): along its edges; the first crossed with the second is the node's normal


def largest_circle(points: Floats, normal: Floats, size: float) -> tuple[Floats, float]:
    """Its centre and radius, among the points (V, 3) of voxels of this size."""
    axes = _lined_up(points, normal)
    picture, corner = _picture(points, axes, size)
    return _deepest(distance_transform_edt(picture), corner, points, axes, size)


def largest_square(points: Floats, normal: Floats, size: float) -> tuple[Floats, float, Floats]:
    """Its centre, side and axes."""
    found = []
    for axes in _turned(_lined_up(points, normal), TURNS):
        picture, corner = _picture(points, axes, size)
        centre, half = _deepest(distance_transform_cdt(picture), corner, points, axes, size)
        found.append((centre, 2 * half, axes))
        if 2 * half >= np.ptp(points @ axes.T, axis=0).min() - size:  # it fills the width, as on any rail
            break
    return max(found, key=lambda square: square[1])


def _turned(axes: Floats, count: int) -> Floats:
    """(count, 2, 3): a pair of axes at even steps through a quarter turn."""
    angles = np.arange(count) * np.pi / 2 / count
    cos, sin = np.cos(angles), np.sin(angles)
    return np.asarray(np.array([[cos, sin], [-sin, cos]]).transpose(2, 0, 1) @ axes)


def _lined_up(points: Floats, normal: Floats) -> Floats:
    """(2, 3): the axes in the plane along which the points have the smallest box."""
    tried = _turned(np.array(tangents(normal)), 45)
    return np.asarray(tried[np.ptp(tried @ points.T, axis=2).sum(axis=1).argmin()])


def _picture(points: Floats, axes: Floats, size: float) -> tuple[Bools, Floats]:
    """The widened surface, and where in the plane its first pixel is."""
    flat, pixel = points @ axes.T, size / PIXELS
    corner = flat.min(axis=0) - (SPREAD + 1) * pixel
    cells = np.rint((flat - corner) / pixel).astype(int)
    picture = np.zeros(cells.max(axis=0) + SPREAD + 2, bool)
    around = np.arange(-SPREAD, SPREAD + 1)
    picture[cells[:, 0, None, None] + around[:, None], cells[:, 1, None, None] + around] = True
    return picture, corner


def _deepest(depths: Floats, corner: Floats, points: Floats, axes: Floats, size: float) -> tuple[Floats, float]:
    """The point on the surface that is furthest from its outline, and how far. Of equals, the middle one."""
    pixel = size / PIXELS
    deepest = np.argwhere(depths == depths.max())
    spot = corner + pixel * deepest[np.abs(deepest - deepest.mean(axis=0)).sum(axis=1).argmin()]
    offsets = spot - points @ axes.T
    nearest = np.abs(offsets).sum(axis=1).argmin()
    return points[nearest] + offsets[nearest] @ axes, float((depths.max() - SPREAD - 1 + MARGIN) * pixel)
