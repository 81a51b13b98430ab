"""Rigid transforms as 4 x 4 matrices."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats


def about_z(angle: Floats | float) -> Floats:
    """Rotations (..., 3, 3) about the vertical. A heading of zero faces -Y."""
    cos, sin = np.cos(angle), np.sin(angle)
    if isinstance(angle, float):
        return np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])
    turn = np.zeros((*np.shape(angle), 3, 3))
    turn[..., 0, 0], turn[..., 0, 1], turn[..., 1, 0], turn[..., 1, 1], turn[..., 2, 2] = cos, -sin, sin, cos, 1
    return turn


def upright(position: Floats, heading: float) -> Floats:
    """The transform of something that stands at a position, turned about the vertical."""
    transform = np.eye(4)
    transform[:3, :3], transform[:3, 3] = about_z(heading), position
    return transform


def to_world(transform: Floats, points: Floats) -> Floats:
    """Points (..., 3) from a frame's own coordinates to its parent's."""
    moved: Floats = points @ transform[:3, :3].T + transform[:3, 3]
    return moved


def to_local(transform: Floats, points: Floats) -> Floats:
    """The inverse of `to_world`, for a rigid transform."""
    moved: Floats = (points - transform[:3, 3]) @ transform[:3, :3]
    return moved


def wrapped(angle: Floats | float) -> Floats:
    """Angles brought into [-pi, pi)."""
    return np.asarray((angle + np.pi) % (2 * np.pi) - np.pi)
