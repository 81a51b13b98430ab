"""Where someone stands, and which way they face."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..body.motion import Motion
from ..body.rotations import from_quaternions, to_quaternions
from ..geometry.transforms import about_z

Ground = Callable[[Floats], Floats]  # the floor's heights (...) under places (..., 2)


class Stance(NamedTuple):
    place: Floats  # (2,): under the pelvis
    heading: float  # radians about the vertical; at zero they face -Y


def level(height: float = 0.0) -> Ground:
    return lambda places: np.full(places.shape[:-1], height)


def ahead_of(headings: Floats | float) -> Floats:
    """(..., 2): the way that someone with these headings faces."""
    return np.stack([np.sin(headings), -np.cos(headings)], axis=-1)


def heading_along(ways: Floats) -> Floats:
    """(...): of someone who faces along (..., 2)."""
    headings: Floats = np.arctan2(ways[..., 0], -ways[..., 1])
    return headings


def headings_of(turns: Floats) -> Floats:
    """(...): of world rotations (..., 3, 3), by their left, which stays level as a pelvis or a foot pitches."""
    headings: Floats = np.arctan2(turns[..., 1, 0], turns[..., 0, 0])
    return headings


def stance_of(motion: Motion, frame: int = -1) -> Stance:
    return Stance(motion.root[frame, :2], float(headings_of(from_quaternions(motion.rotations[frame, 0]))))


def placed(motion: Motion, stance: Stance, frame: int = 0, rise: float = 0.0) -> Motion:
    """The whole motion, moved so that this frame has the stance."""
    own, rotations = stance_of(motion, frame), motion.rotations.copy()
    turn = about_z(stance.heading - own.heading)
    rotations[:, 0] = to_quaternions(turn @ from_quaternions(rotations[:, 0]))
    root = (motion.root - (*own.place, 0)) @ turn.T + (*stance.place, rise)
    return Motion(root, rotations, motion.fps, motion.contacts)
