"""The directions that may be up in a scan, and the turn that makes one of them Z."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from ..arrays import Floats, cross, unit
from .sketch import Sketch

Z = np.array([0.0, 0.0, 1.0])
CONE = np.radians(10)  # normals this close are of one plane, and directions this close are one direction
RESTS = 8  # sides of the hull that a thing is tried on
PROBES = 200  # normals that are tried as the commonest


def possible_ups(sketch: Sketch) -> Floats:
    """(K, 3): both ways along the three axes that most surfaces are square to, and away from each broad side."""
    ups = [sign * axis for axis in _square_axes(sketch.normals) for sign in (1, -1)]
    areas = sketch.hull_areas.copy()
    for _ in range(RESTS):
        side = _commonest(sketch.hull_normals, areas)
        areas[sketch.hull_normals @ side > np.cos(2 * CONE)] = 0
        if (np.array(ups) @ -side).max() < np.cos(CONE):
            ups.append(-side)
        if not areas.any():
            break
    return np.array(ups)


def resting_up(sketch: Sketch, up: Floats) -> Floats:
    """The way up of a thing that is set down about so, once it has settled on its feet."""
    near = sketch.hull_normals @ -up > np.cos(1.5 * CONE)
    if not sketch.hull_areas[near].any():
        return up
    return -_commonest(sketch.hull_normals[near], sketch.hull_areas[near], CONE / 3)


def turn_to_z(up: Floats) -> Floats:
    """The least rotation (3, 3) that takes a direction to Z. Between axes it is exact."""
    axis = cross(up, Z)
    sine = np.linalg.norm(axis)
    turn = Rotation.from_rotvec(np.arctan2(sine, up[2]) * (axis / sine if sine > 1e-9 else np.eye(3)[0]))
    return np.asarray(turn.as_matrix().round(14) + 0.0)


def angle_between(a: Floats, b: Floats) -> float:
    return float(np.arccos(np.clip(a @ b, -1, 1)))


def nearest_axis(direction: Floats) -> Floats:
    index = np.abs(direction).argmax()
    return np.asarray(np.eye(3)[index] * np.sign(direction[index]) + 0.0)


def _commonest(normals: Floats, weights: Floats, cone: float = CONE) -> Floats:
    probes = normals[np.argsort(-weights)[:PROBES]]
    near = probes @ normals.T > np.cos(cone)
    return unit(weights * near[(near @ weights).argmax()] @ normals)


def _square_axes(normals: Floats) -> list[Floats]:
    first = _commonest_line(normals)
    across = normals[np.abs(normals @ first) < np.sin(CONE)]
    second = _commonest_line(across) if len(across) else np.eye(3)[np.abs(first).argmin()]
    second = unit(second - (second @ first) * first)
    return [first, second, cross(first, second)]


def _commonest_line(normals: Floats) -> Floats:
    probes = normals[:: len(normals) // PROBES + 1]
    line: Floats = probes[(np.abs(probes @ normals.T) > np.cos(CONE)).sum(axis=1).argmax()]
    for _ in range(3):
        along = normals @ line
        line = unit((np.sign(along) * (np.abs(along) > np.cos(CONE))) @ normals)
    return line
