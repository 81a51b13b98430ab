"""One breath in a pose of which nothing else is known, so that nothing but the chest may move."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..body.character import Character
from ..body.motion import Motion
from .limbs import ARMS, closed
from .poses import key_of, stands
from .waiting import INHALED

HANGS = 0.85  # arm lengths under the shoulder, past which the hand of someone who stands rests on nothing


def breath(character: Character, pose: Motion, shares: Floats) -> Motion:
    """A frame for each share of it. At 0 and 1 it is the pose. Hands that rest on or hold something do not move."""
    skeleton, key = character.skeleton, key_of(character.skeleton, pose)
    poses, (positions, turns) = key.held(len(shares)), key.joints(skeleton)
    poses.angles[:] += np.multiply.outer((1 - np.cos(2 * np.pi * shares)) / 2, INHALED)
    body = poses.joints(skeleton)
    for arm in ARMS:
        shoulder, wrist = positions[0, [arm.chain[0], arm.end]]
        if not stands(skeleton, key) or shoulder[2] - wrist[2] < HANGS * arm.length(skeleton):
            own = poses.angles[:, arm.chain]
            poses.angles[:, arm.chain] = closed(skeleton, arm, body, own, positions[:, arm.end], turns[:, arm.end])
    motion = poses.motion(skeleton, {})
    motion.rotations[shares % 1 == 0] = pose.rotations[-1]
    return motion
