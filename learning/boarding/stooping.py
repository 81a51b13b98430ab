"""Bending for what is low or far: at the hips first, and for the floor at the knees too."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..body.character import Character
from ..body.motion import Motion
from ..gestures.places import arm_length
from ..locomotion.joining import cut
from ..locomotion.stance import ahead_of
from ..manipulation.arms import STRETCHED
from ..settling.limbs import ARMS, LEGS, closed
from ..settling.poses import key_of, stands

DEPTHS = np.linspace(0, 1, 21)
BOW, SEATED_BOW = np.radians([78, 62])  # at the deepest
AT_THE_HIPS, NECK = 0.55, -0.3  # the shares of a bow that the pelvis takes, and that the neck gives back
BACK, DOWN = (0.06, 0.18), (0.015, 0.55)  # leg lengths by which the hips go back, and down: at first, and at last
EASY = 1.27, 1.45  # arm lengths from between the shoulders to what is taken, standing and seated
POLITE = 0.28  # the depth up to which one bows towards someone
FOLLOWING = 0.55  # of the shoulders' move, by which a hanging hand goes with them
_SHOULDERS = joints.named("upperarm")


def stooped(character: Character, pose: Motion, points: Floats) -> tuple[Motion, float]:
    """The least bow of the pose's last frame that brings all points (N, 3) within easy reach; and its depth, to 1."""
    poses, upright, shoulders = _bows(character, pose)
    spans = np.linalg.norm(shoulders.mean(axis=1)[:, None] - points, axis=2).max(axis=1)
    best = int(((spans - EASY[not upright] * arm_length(character)).clip(0) + 0.05 * DEPTHS).argmin())
    return cut(poses, slice(best, best + 1)), float(DEPTHS[best])


def leaning(character: Character, pose: Motion, wrists: Mapping[str, Floats]) -> Motion:
    """Even steps from the pose's last frame to a slight bow, from which each side's wrist gets to its place."""
    poses, _, shoulders = _bows(character, pose)
    spans = np.max([np.linalg.norm(shoulders[:, joints.SIDES.index(s)] - at, axis=1) for s, at in wrists.items()], 0)
    costs = (spans - STRETCHED * arm_length(character)).clip(0) + 0.1 * DEPTHS
    return cut(poses, slice(int(costs[DEPTHS < POLITE].argmin()) + 1))


def _bows(character: Character, pose: Motion) -> tuple[Motion, bool, Floats]:
    """At each of DEPTHS; whether they stand; and their shoulders (N, 2, 3)."""
    skeleton, key = character.skeleton, key_of(character.skeleton, pose)
    (positions, turns), poses, upright = key.joints(skeleton), key.held(len(DEPTHS)), stands(skeleton, key)
    bows = (BOW if upright else SEATED_BOW) * np.sin(np.pi / 2 * DEPTHS)
    poses.angles[:, 0, 0] += AT_THE_HIPS * bows
    poses.angles[:, joints.named("spine"), 0] += (1 - AT_THE_HIPS) * bows[:, None] / 3
    poses.angles[:, joints.named("neck"), 0] += NECK * bows[:, None]
    poses.angles[:, joints.named("thigh"), 0] -= AT_THE_HIPS * bows[:, None]
    if upright:
        poses.hips[:, :2] -= np.outer(
            skeleton.leg_length * np.polyval((*BACK[::-1], 0), np.sin(bows)), ahead_of(key.headings[0])
        )
        poses.hips[:, 2] -= skeleton.leg_length * (DOWN[0] * DEPTHS + DOWN[1] * DEPTHS**3)
    body = poses.joints(skeleton)
    shoulders = body[0][:, _SHOULDERS].mean(axis=1)
    follows = FOLLOWING * (shoulders - shoulders[0]) * DEPTHS[:, None] ** (2, 2, 0)  # not ahead into a table
    for limb in (*LEGS, *ARMS):
        ends = positions[:, limb.end] + follows * (limb in ARMS and upright)
        angles = poses.angles[:, limb.chain]
        poses.angles[:, limb.chain] = closed(skeleton, limb, body, angles, ends, turns[:, limb.end])
    return poses.motion(skeleton, {}), upright, body[0][:, _SHOULDERS]
