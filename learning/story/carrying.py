"""What a pose holds is brought along in the hand."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..body.character import Character
from ..body.limits import both_sides
from ..body.motion import Motion
from ..body.rotations import from_angles, to_quaternions
from ..geometry.transforms import to_local
from ..locomotion.easing import ease
from ..take import Performance

# The forearm level and the thumb up, which keeps a cup upright and a book clear of the legs.
CARRYING = to_quaternions(from_angles(both_sides({"upperarm": (-8, -14, 0), "lowerarm": (-80, 0, 0)})))
APPEARING, SPECK = 0.35, 1e-3  # s in which a prop comes or goes, and its scale while it is gone


def carrying(motion: Motion, pose: Performance | None) -> Motion:
    """With each arm that holds something in that pose bent, and its fingers closed as they are there."""
    if pose is None or not pose.held:
        return motion
    rotations = motion.rotations.copy()
    for side in {joint[-1] for joint in pose.held.values()} & set(joints.SIDES):
        arm, fingers = joints.named("upperarm", "lowerarm", "hand", side=side), joints.named(*joints.FINGERS, side=side)
        rotations[:, arm], rotations[:, fingers] = CARRYING[arm], pose.motion.rotations[0, fingers]
    return replace(motion, rotations=rotations)


def _frames(character: Character, motion: Motion, joint: str) -> Floats:
    """(T, 4, 4)."""
    positions, turns = (each[:, joints.INDEX[joint]] for each in motion.joints(character.skeleton))
    frames = np.tile(np.eye(4), (len(motion), 1, 1))
    frames[:, :3, :3], frames[:, :3, 3] = turns, positions
    return frames


def _palm(pose: Performance, joint: str) -> Floats:
    """The point of the skin that is nearest to the middle of a bone."""
    skeleton, number = pose.character.skeleton, joints.INDEX[joint]
    positions, turns = (each[0] for each in pose.motion.joints(skeleton))
    skin, middle = (
        pose.character.surface(positions, turns).vertices,
        positions[number] + turns[number] @ skeleton.bones[number] / 2,
    )
    return np.asarray(skin[np.linalg.norm(skin - middle, axis=1).argmin()])


def in_hand(pose: Performance, name: str, motion: Motion, span: tuple[float, float]) -> Floats:
    """(T, 4, 4): a prop of the pose throughout a motion. Outside of a span of seconds it shrinks into the hand."""
    prop, joint = next(each for each in pose.added if each.part.name == name), pose.held[name]
    grip = np.linalg.inv(_frames(pose.character, pose.motion, joint)[0]) @ prop.transform
    times = np.arange(len(motion)) / motion.fps
    sizes = np.maximum(ease(np.minimum(times - span[0], span[1] - times) / APPEARING), SPECK)
    scaling = np.tile(np.eye(4), (len(motion), 1, 1))
    scaling[:, :3, :3] *= sizes[:, None, None]
    scaling[:, :3, 3] = np.outer(1 - sizes, to_local(prop.transform, _palm(pose, joint)))
    transforms: Floats = _frames(pose.character, motion, joint) @ grip @ scaling
    return transforms
