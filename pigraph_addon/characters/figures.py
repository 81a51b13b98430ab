"""Where a posed person's face, hands and hips are, read from their bones alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats, unit
from ...learning.body import joints
from ...learning.body.joints import INDEX
from ..reading.shapes import world_matrix
from ..scene import in_metres, pose_bones
from .rigs import joint_bones

# The brow, the cheeks and the chin from the head's joint: to the left, ahead and up, in metres.
FACE = np.array([(0, 0.095, 0.06), (0.035, 0.085, 0.01), (-0.035, 0.085, 0.01), (0, 0.09, -0.045)])
HAND = ("hand", "index_01", "pinky_01", "thumb_03", "middle_03")
LYING = 0.7  # the cosine of the tilt from the vertical past which a trunk is lying


@dataclass(frozen=True, eq=False)
class Figure:
    """In the world, in metres."""

    face: Floats  # (n, 3): points near its skin
    gaze: Floats  # (3,): the way that it points
    crown: Floats  # (3,): the way that the top of the head points
    hands: tuple[Floats, ...]  # (n, 3) each: joints
    hips: Floats  # (3,)
    lying: bool


def read_figure(armature: Object) -> Figure:
    """The armature is a person's."""
    bones, world = pose_bones(armature), in_metres(world_matrix(armature))
    own = {joint: bones[name] for joint, name in zip(joints.NAMES, joint_bones(armature), strict=True) if name}
    rest = {joint: np.array(bone.bone.head_local, float) for joint, bone in own.items()}
    posed = {joint: (world @ np.array([*bone.head[:], 1.0]))[:3] for joint, bone in own.items()}
    head = max((joint for joint in own if INDEX[joint] <= INDEX["head"]), key=INDEX.__getitem__)
    left = unit(rest["upperarm_l"] - rest["upperarm_r"])
    up = unit(rest["upperarm_l"] + rest["upperarm_r"] - rest["foot_l"] - rest["foot_r"])
    turn = world @ np.array(own[head].matrix, float) @ np.linalg.inv(np.array(own[head].bone.matrix_local, float))
    axes = unit(np.array([left, np.cross(left, up), up]) @ turn[:3, :3].T)
    hands = (np.array([posed[f"{n}_{side}"] for n in HAND if f"{n}_{side}" in posed]) for side in joints.SIDES)
    trunk = unit((posed["upperarm_l"] + posed["upperarm_r"]) / 2 - posed["pelvis"])
    return Figure(posed[head] + FACE @ axes, axes[1], axes[2], tuple(hands), posed["pelvis"], bool(trunk[2] < LYING))
