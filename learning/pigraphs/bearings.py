"""Carries the place of an object by a person over to an object, or a person, of another size."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..geometry.room import Part
from ..geometry.transforms import about_z
from .posture import Bearing, Posture

ONE_SEAT = 1.2  # m; something smaller carries one person, and has no room for their feet
INSET = 0.07  # m from the front edge of a table to what is put on it
AHEAD = Bearing("", np.array([0.0, -1.0, 0.0]), np.pi, 1.0)  # for an object whose place was never seen


def standpoint(bearing: Bearing, part: Part, scale: float = 1.0) -> Floats:
    """Where the pelvis is over the floor, in the part's frame: as far from its near sides as was seen."""
    seen, half = about_z(bearing.heading) @ -bearing.origin, bearing.size / 2
    inside = np.clip(seen / np.maximum(half, 1e-3), -1, 1)
    low, high = part.mesh.bounds
    point: Floats = (low + high) / 2 + inside * (high - low) / 2 + (seen - inside * half) * scale
    return point * (1, 1, 0)


def beneath(child: Bearing) -> Bearing:
    """The Bearing of a support whose front is at the back of what hangs on it, or just before what stands on it."""
    depth = child.size[1] / 2 if child.hung else -child.size[1] / 2 - INSET
    seen = about_z(child.heading) @ child.origin + (0, depth, 0)
    return Bearing(child.parent, about_z(-child.heading) @ (seen * (0, 1, 0)), child.heading, child.concentration)


def extent(posture: Posture, parts: Mapping[str, Part]) -> Floats:
    """(2, 3): a box in the body's frame round the pelvis and these objects."""
    corners = [np.zeros((1, 3))]
    for noun, part in parts.items():
        bearing = posture.bearing(noun) or AHEAD
        corners.append(part.mesh.bounds[[[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1]] @ np.eye(2, 3))
        corners[-1] = (corners[-1] - standpoint(bearing, part)) @ about_z(bearing.heading)
    return np.array([np.vstack(corners).min(axis=0), np.vstack(corners).max(axis=0)])
