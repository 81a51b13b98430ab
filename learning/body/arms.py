"""The angles that put a hand exactly in a frame, in closed form and for many frames at once."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, cross, dot, unit
from ..geometry.transforms import about_z
from . import joints
from .rotations import from_angles
from .skeleton import Skeleton

BONES = ("upperarm", "lowerarm", "hand")
FOREARM_SHARE = 0.6  # of the twist between the elbow and the palm


def chain_of(side: str) -> list[int]:
    return [joints.INDEX[f"{bone}_{side}"] for bone in BONES]


def hinged(skeleton: Skeleton, side: str, lines: Floats, poles: Floats) -> tuple[Floats, Floats]:
    """The world rotations (..., 3, 3) of an upper arm and the bends of its elbow, for lines from shoulder to wrist."""
    upper, lower = np.linalg.norm(skeleton.offsets[chain_of(side)[1:]], axis=1)
    length, along = np.sqrt(dot(lines, lines)).clip(abs(upper - lower) + 1e-3, upper + lower - 1e-5), unit(lines)
    aside = unit(poles - dot(poles, along)[..., None] * along)
    cosine = ((upper**2 + length**2 - lower**2) / (2 * upper * length))[..., None]
    down, hinge = cosine * along + np.sqrt(1 - cosine**2) * aside, cross(along, aside)
    bends = np.arccos((length**2 - upper**2 - lower**2) / (2 * upper * lower))
    return np.stack([hinge, cross(-down, hinge), -down], axis=-1), bends


def reached(
    skeleton: Skeleton, side: str, shoulders: Floats, above: Floats, hands: Floats, poles: Floats
) -> tuple[Floats, Floats]:
    """The angles (..., 3, 3) of an arm, and its elbows (..., 3), which bend towards the poles (..., 3).

    `above` (..., 3, 3) is the world rotation of the collarbone. A hand that is too far is pointed at.
    """
    arm, bends = hinged(skeleton, side, hands[..., :3, 3] - shoulders, poles)
    elbow = np.zeros(arm.shape[:-1])
    elbow[..., 0] = -bends
    rest = (arm @ from_angles(elbow)).swapaxes(-1, -2) @ hands[..., :3, :3]
    elbow[..., 2] = FOREARM_SHARE * angles_of(rest)[..., 2]
    angles = angles_of(above.swapaxes(-1, -2) @ arm), elbow, angles_of(about_z(-elbow[..., 2]) @ rest)
    return np.stack(angles, axis=-2), shoulders - np.linalg.norm(skeleton.offsets[chain_of(side)[1]]) * arm[..., 2]


def angles_of(turns: Floats) -> Floats:
    """As `to_angles`, but from matrices; by way of quaternions it takes five times as long."""
    x, y, z = turns[..., 0, 2], turns[..., 1, 2], turns[..., 2, 2]
    scale = np.arctan2(sine := np.hypot(x, y) + 1e-12, z) / sine
    roll = np.arctan2(turns[..., 1, 0] - turns[..., 0, 1], turns[..., 0, 0] + turns[..., 1, 1])
    return np.stack([-y * scale, x * scale, roll], axis=-1)
