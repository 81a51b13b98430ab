"""Where a posed person's eyes look."""

from __future__ import annotations

import numpy as np
from bpy.types import Bone

from ..learning.arrays import Floats
from ..learning.body import joints
from ..learning.body.bone_words import Word, read_name
from ..learning.body.rotations import from_vectors
from ..learning.geometry.transforms import about_z, to_world
from .people import is_built_in
from .posing import Rig, bone_matrices, rest_matrices, turn_bone
from .scene import bones_of

# How far an eye turns in the head, in radians. People can force some 15 degrees more, but do not hold it.
ASIDE, UP, DOWN = np.radians([30, 20, 33])
NEAREST = 0.2  # metres: eyes converge no closer, or someone drinking would squint at the cup
# The share of an eye's turn up, and of its turn down, that a lid makes with it. Set by eye.
LIDS = {"upperlid": (0.6, 0.82), "lowerlid": (0.4, 0.45)}
_HEAD = joints.INDEX["head"]


def aim_eyes(rig: Rig, point: Floats | None) -> None:
    """Turn both eyes of a posed rig to a point in metres, or straight ahead. A rig without eye bones is left alone.

    The eyes are taken to look straight ahead at rest, whichever way their bones point.
    """
    eyes = _eye_bones(rig)
    if not eyes:
        return
    angles = np.zeros((2, 2))
    if point is not None:
        to_rest = rest_matrices(rig)[_HEAD] @ np.linalg.inv(bone_matrices(rig)[_HEAD])
        centres = to_world(rig.to_character, np.array([eye.head_local for eye in eyes], float))
        angles = _angles(centres, to_world(to_rest, np.asarray(point, float)))
    bones = bones_of(rig.armature)
    for side, eye, (left, down) in zip(joints.SIDES, eyes, angles, strict=True):
        _turn(rig, eye, left, down)
        for lid, shares in LIDS.items():
            if is_built_in(rig.armature) and f"{lid}_{side}" in bones:
                _turn(rig, bones[f"{lid}_{side}"], 0.0, down * shares[int(down > 0)])


def _eye_bones(rig: Rig) -> list[Bone]:
    """The left and the right, or none. A control that floats before the face does not hang from the head."""
    head = rig.character.bones[_HEAD]
    below = bones_of(rig.armature)[head].children_recursive if head else []
    named = [(read_name(bone.name), bone) for bone in sorted(below, key=lambda bone: not bone.use_deform)]
    sides = [[bone for word, bone in named if word == Word("eye", side, "")] for side in joints.SIDES]
    return [found[0] for found in sides] if all(sides) else []


def _angles(centres: Floats, point: Floats) -> Floats:
    """(2, 2): each eye's turn to the left and down. The pair is limited as one, so the two lines still meet."""
    middle = centres.mean(axis=0)
    left, down = _bearing(point - middle)
    turns = np.array([left, down]) / max(1.0, float(np.hypot(left / ASIDE, down / (DOWN if down > 0 else UP))))
    distance = max(float(np.linalg.norm(point - middle)), NEAREST)
    target = middle + _rotation(*turns) @ (0, -distance, 0)
    return np.array([_bearing(target - centre) for centre in centres])


def _bearing(offset: Floats) -> tuple[float, float]:
    x, y, z = offset
    return float(np.arctan2(x, -y)), float(np.arctan2(-z, np.hypot(x, y)))


def _rotation(left: float, down: float) -> Floats:
    rotation: Floats = about_z(left) @ from_vectors(np.array([down, 0.0, 0.0]))
    return rotation


def _turn(rig: Rig, bone: Bone, left: float, down: float) -> None:
    axes = (rig.to_character @ np.array(bone.matrix_local, float))[:3, :3]
    turn_bone(rig.armature, bone.name, np.linalg.inv(axes) @ _rotation(left, down) @ axes)
