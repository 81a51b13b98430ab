"""Outlines and paths, in two or three dimensions."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, unit
from .solid import Point, Points


def arc(radius: float, start: float, end: float, count: int, centre: Point = (0.0, 0.0)) -> Floats:
    """(count, 2) points of a circle, from one angle to another in degrees, both included."""
    angles = np.radians(np.linspace(start, end, count))
    return np.column_stack([centre[0] + radius * np.cos(angles), centre[1] + radius * np.sin(angles)])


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


def length(path: Floats) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


def follow(path: Floats, distance: Floats, left: Floats) -> tuple[Floats, Floats]:
    """The two coordinates of points `distance` along a flat path (n, 2) and to the `left` of it.

    The path goes straight on past its ends.
    """
    steps = np.diff(path, axis=0)
    marks = np.append(0, np.cumsum(np.linalg.norm(steps, axis=1)))
    middles, past = (marks[1:] + marks[:-1]) / 2, distance - np.clip(distance, 0, marks[-1])
    da, db = unit(np.stack([np.interp(distance, middles, axis) for axis in unit(steps).T], axis=1)).T
    a, b = (np.interp(distance, marks, axis) for axis in path.T)
    return a + past * da - left * db, b + past * db + left * da


def ease(value: Floats, start: float, end: float) -> Floats:
    """Zero up to `start` and one from `end` on, with a smooth step between."""
    share: Floats = np.clip((value - start) / (end - start), 0, 1)
    return np.asarray(share**2 * (3 - 2 * share))
