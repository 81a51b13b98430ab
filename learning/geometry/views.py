"""Which way a camera looks, and what it costs to see something from off its front."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, dot, unit
from .transforms import about_z

Curve = dict[int, float]  # costs at angles in degrees, with straight lines between


def looking(heading: Floats | float, pitch: Floats | float) -> Floats:
    """The rotations (..., 3, 3) of a camera or lamp that stands on the side `heading` and looks down by `pitch`."""
    tilt = np.zeros((*np.shape(pitch), 3, 3))
    cos, sin = np.cos(pitch), np.sin(pitch)
    tilt[..., 0, 0], tilt[..., 1, 1], tilt[..., 1, 2], tilt[..., 2, 1], tilt[..., 2, 2] = 1, sin, -cos, cos, sin
    rotation: Floats = about_z(heading) @ tilt
    return rotation


def angle_cost(curve: Curve, point: Floats, direction: Floats, places: Floats) -> Floats:
    """The cost of places (..., 3), by how far they are off a direction from a point."""
    return cost_along(curve, np.arccos(dot(unit(places - point), direction).clip(-1, 1)))


def cost_along(curve: Curve, angles: Floats) -> Floats:
    return np.asarray(np.interp(np.degrees(angles), list(curve), list(curve.values())))
