"""Boxes in a picture, as (..., 4): left, top, right and bottom, in pixels."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats


def middle(boxes: Floats) -> Floats:
    found: Floats = (boxes[..., :2] + boxes[..., 2:]) / 2
    return found


def sides(boxes: Floats) -> Floats:
    found: Floats = np.maximum(boxes[..., 2:] - boxes[..., :2], 1e-6)
    return found


def diameter(boxes: Floats) -> Floats:
    """The side of a square of the same area."""
    found: Floats = np.sqrt(sides(boxes).prod(axis=-1))
    return found


def around(middles: Floats, sizes: Floats) -> Floats:
    return np.concatenate(np.broadcast_arrays(middles - sizes / 2, middles + sizes / 2), axis=-1)


def covered(boxes: Floats, others: Floats) -> Floats:
    """The share of each box that lies in the other."""
    common = np.minimum(boxes[..., 2:], others[..., 2:]) - np.maximum(boxes[..., :2], others[..., :2])
    found: Floats = np.maximum(common, 0).prod(axis=-1) / sides(boxes).prod(axis=-1)
    return found


def overlap(boxes: Floats, others: Floats) -> Floats:
    """Intersection over union."""
    area = sides(boxes).prod(axis=-1)
    common = covered(boxes, others) * area
    found: Floats = common / (area + sides(others).prod(axis=-1) - common)
    return found


def gap(boxes: Floats, points: Floats) -> Floats:
    """How far points (..., 2) are outside."""
    found: Floats = np.linalg.norm(points - np.clip(points, boxes[..., :2], boxes[..., 2:]), axis=-1)
    return found


def apart(boxes: Floats, others: Floats) -> Floats:
    """The distance between their middles, in diameters of the first."""
    found: Floats = np.linalg.norm(middle(boxes) - middle(others), axis=-1) / diameter(boxes)
    return found
