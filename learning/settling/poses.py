"""Frames as joint angles about the hips, in which form they are blended and corrected."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..body import joints
from ..body.legs import CALVES, THIGHS
from ..body.motion import Motion
from ..body.rotations import from_angles, from_quaternions, to_angles, to_quaternions
from ..body.skeleton import Skeleton
from ..geometry.transforms import about_z
from ..locomotion.clip import FPS
from ..locomotion.stance import heading_along, headings_of

NECK, HEAD = joints.INDEX["neck_01"], joints.INDEX["head"]
LYING = np.cos(np.radians(58))  # the upward share of a trunk, below which it lies
ERECT = np.cos(np.radians(36))  # the downward share of a thigh that is stood on


@dataclass(frozen=True, eq=False)
class Poses:
    """A key is one frame. Lying is a swing of the pelvis, so its roll turns someone over."""

    hips: Floats  # (T, 3): midway between the hip joints, about which a trunk bows
    headings: Floats  # (T,)
    angles: Floats  # (T, J, 3); the pelvis's are relative to the heading

    def __len__(self) -> int:
        return len(self.hips)

    def at(self, frames: Ints | list[int] | slice) -> Poses:
        return Poses(self.hips[frames].copy(), self.headings[frames].copy(), self.angles[frames].copy())

    def held(self, count: int) -> Poses:
        """The first frame, this many times."""
        return self.at(np.zeros(count, int))

    def joints(self, skeleton: Skeleton) -> tuple[Floats, Floats]:
        return skeleton.forward(*self._rooted(skeleton))

    def motion(self, skeleton: Skeleton, contacts: dict[str, Bools]) -> Motion:
        root, rotations = self._rooted(skeleton)
        return Motion(root, to_quaternions(rotations), FPS, contacts)

    def _rooted(self, skeleton: Skeleton) -> tuple[Floats, Floats]:
        rotations = from_angles(self.angles)
        rotations[:, 0] = about_z(self.headings) @ rotations[:, 0]
        return self.hips - rotations[:, 0] @ skeleton.offsets[THIGHS].mean(axis=0), rotations


def poses_of(skeleton: Skeleton, motion: Motion, headings: Floats | None = None) -> Poses:
    """By default, headed as each pelvis is."""
    pelvis, angles = from_quaternions(motion.rotations[:, 0]), to_angles(motion.rotations)
    headings = np.unwrap(headings_of(pelvis)) if headings is None else headings
    angles[:, 0] = to_angles(to_quaternions(about_z(-headings) @ pelvis))
    return Poses(motion.root + pelvis @ skeleton.offsets[THIGHS].mean(axis=0), headings, angles)


def key_of(skeleton: Skeleton, pose: Motion) -> Poses:
    """Its last frame. Someone who lies is headed the way that they would face if they sat up."""
    last = Motion(pose.root[-1:], pose.rotations[-1:])
    key = poses_of(skeleton, last)
    if not lies(skeleton, key):
        return key
    return poses_of(skeleton, last, heading_along((key.hips - key.joints(skeleton)[0][:, NECK])[:, :2]))


def lies(skeleton: Skeleton, key: Poses) -> bool:
    """The trunk is nearly level, and not because it is bent over the legs."""
    positions = key.joints(skeleton)[0][0]
    trunk, thighs = positions[NECK] - key.hips[0], positions[CALVES].mean(axis=0) - key.hips[0]
    return bool(trunk[2] < LYING * np.linalg.norm(trunk) and trunk[:2] @ thighs[:2] < 0 and not stands(skeleton, key))


def stands(skeleton: Skeleton, key: Poses) -> bool:
    return bool(key.joints(skeleton)[1][0, THIGHS, 2, 2].max() > ERECT)
