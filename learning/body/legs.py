"""The angles that put the feet exactly in their places, in closed form and for all frames at once."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, cross, dot, unit
from . import joints
from .motion import Motion
from .rotations import from_quaternions, from_vectors, to_quaternions
from .skeleton import Skeleton

THIGHS, CALVES, FEET, BALLS = (np.flatnonzero(joints.named(bone)) for bone in ("thigh", "calf", "foot", "ball"))
FOLLOWING = 0.6  # of a foot's change of heading, by which its knee turns too
STRAIGHT = 0.9995  # of a leg's length


class Legs(NamedTuple):
    """In the world, the left and then the right: (T, 2, ...)."""

    hips: Floats
    ankles: Floats
    thighs: Floats  # rotations
    feet: Floats  # likewise


def legs_of(skeleton: Skeleton, motion: Motion) -> Legs:
    """Several times quicker than the whole body's joints."""
    turn = from_quaternions(motion.rotations[:, :1])
    place, places, turns = motion.root[:, None], [], []
    for bones in (THIGHS, CALVES, FEET):
        place = place + dot(turn, skeleton.offsets[bones, None])
        turn = turn @ from_quaternions(motion.rotations[:, bones])
        places.append(place)
        turns.append(turn)
    return Legs(places[0], places[2], turns[0], turns[2])


def with_feet(skeleton: Skeleton, motion: Motion, ankles: Floats, turns: Floats) -> Motion:
    """For ankles (T, 2, 3) and the feet's world rotations (T, 2, 3, 3). A place that is too far is pointed at."""
    legs = legs_of(skeleton, motion)
    upper, lower = (np.linalg.norm(skeleton.offsets[bones], axis=1) for bones in (CALVES, FEET))
    line = ankles - legs.hips
    length, along = np.sqrt(dot(line, line)).clip(abs(upper - lower) + 0.02, STRAIGHT * (upper + lower)), unit(line)
    hinge = legs.thighs[..., 0] + FOLLOWING * (turns[..., 0] - legs.feet[..., 0])
    hinge = unit(hinge - dot(hinge, along)[..., None] * along)
    cosine = ((upper**2 + length**2 - lower**2) / (2 * upper * length)).clip(-1, 1)[..., None]
    down = cosine * along + np.sqrt(1 - cosine**2) * cross(along, hinge)
    thighs = np.stack([hinge, cross(-down, hinge), -down], axis=-1)
    knees = from_vectors(np.arccos((length**2 - upper**2 - lower**2) / (2 * upper * lower))[..., None] * (1, 0, 0))
    rotations = motion.rotations.copy()
    rotations[:, THIGHS] = to_quaternions(from_quaternions(rotations[:, :1]).swapaxes(-1, -2) @ thighs)
    rotations[:, CALVES] = to_quaternions(knees)
    rotations[:, FEET] = to_quaternions((thighs @ knees).swapaxes(-1, -2) @ turns)
    return replace(motion, rotations=rotations)
