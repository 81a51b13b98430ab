"""Outlines and paths, in two or three dimensions."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, unit
from .solid import Point, Points


def arc(radius: float, start: float, end: float, count: int, centre: Point = (0.0, 0.0)) -> Floats:
    """(count, 2) points of a circle, from one angle to another in degrees, both included."""
    angles = np.radians(np.linspace(start, end, count))
    return np.asarray(centre) + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)


def circle(radius: float, count: int) -> Floats:
    """(count, 2), anticlockwise."""
    return arc(radius, 0, 360, count + 1)[:-1]


def level(outline: Floats, height: float | Floats) -> Floats:
    """A flat outline (n, 2) as points (n, 3) at a height."""
    return np.column_stack([outline, np.broadcast_to(height, len(outline))])


def filleted(points: Points, reach: float | Point, count: int = 5, closed: bool = False) -> Floats:
    """A polyline whose corners are rounded from `reach` before each to `reach` after it."""
    corners = np.asarray(points, float)
    legs = np.stack([np.roll(corners, 1, 0) - corners, np.roll(corners, -1, 0) - corners])
    lengths = np.minimum(np.asarray(reach), 0.49 * np.linalg.norm(legs, axis=2))
    before, after = unit(legs) * lengths[..., None]
    share = np.linspace(0, 1, count)[:, None]
    bends = corners[:, None] + (1 - share) ** 2 * before[:, None] + share**2 * after[:, None]
    return np.vstack(list(bends) if closed else [corners[0], *bends[1:-1], corners[-1]])


def rectangle(width: float, depth: float, reach: float, count: int = 3) -> Floats:
    """A centred rectangle with rounded corners, anticlockwise."""
    corners = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)]) * (width / 2, depth / 2)
    return filleted(corners, reach, count, closed=True)


def bezier(controls: Points, shares: Floats) -> Floats:
    """Points at `shares` (n,) of the way along a smooth curve from the first control point to the last."""
    points = np.asarray(controls, float)[:, None]
    while len(points) > 1:
        points = points[:-1] + shares[:, None] * (points[1:] - points[:-1])
    curve: Floats = points[0]
    return curve
