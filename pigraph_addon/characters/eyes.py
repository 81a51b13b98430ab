"""Where a posed person's eyes look."""

from __future__ import annotations

import numpy as np
from bpy.types import Bone

from ...learning.arrays import Floats
from ...learning.body import joints
from ...learning.body.bone_words import Word, read_name
from ...learning.body.motion import Motion
from ...learning.body.rotations import from_vectors
from ...learning.geometry.transforms import about_z, to_world
from ..scene import bones_of
from .people import is_built_in
from .posing import Rig, bone_matrices, rest_matrices, tracked_by, turn_bone

# How far an eye turns in the head, in radians. People can force some 15 degrees more, but do not hold it.
ASIDE, UP, DOWN = np.radians([30, 20, 33])
NEAREST = 0.2  # metres: eyes converge no closer, or someone drinking would squint at the cup
# The share of an eye's turn up, and of its turn down, that a lid makes with it. Set by eye.
LIDS = {"upperlid": (0.6, 0.82), "lowerlid": (0.4, 0.45)}
SHUT = {"upperlid": np.radians(40), "lowerlid": np.radians(-3)}  # their turns down in a blink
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
    for name, turn in _turns(rig, eyes, angles).items():
        turn_bone(rig.armature, name, turn)


def following(rig: Rig, motion: Motion, points: Floats | None, blinks: Floats | None = None) -> dict[str, Floats]:
    """By bone, the turns (T, 3, 3) that keep the eyes on a point (3,), or on one for each frame of a motion."""
    eyes = _eye_bones(rig)
    if not eyes:
        return {}
    angles = np.zeros((len(motion), 2, 2))
    if points is not None:
        positions, turns = motion.joints(skeleton := rig.character.skeleton)
        at_rest = np.einsum("tba,tb->ta", turns[:, _HEAD], points - positions[:, _HEAD]) + skeleton.heads[_HEAD]
        angles = _angles(to_world(rig.to_character, np.array([eye.head_local for eye in eyes], float)), at_rest)
    return _turns(rig, eyes, angles, 0.0 if blinks is None else blinks)


def _turns(rig: Rig, eyes: list[Bone], angles: Floats, closed: Floats | float = 0.0) -> dict[str, Floats]:
    bones, turns = bones_of(rig.armature), {}
    for side, eye, (left, down) in zip(joints.SIDES, eyes, np.moveaxis(angles, (-2, -1), (0, 1)), strict=True):
        turns[eye.name] = _in_bone(rig, eye, _rotation(left, down))
        for lid, (rising, falling) in LIDS.items():
            if is_built_in(rig.armature) and (name := f"{lid}_{side}") in bones:
                open_by = down * np.where(down > 0, falling, rising)
                turns[name] = _in_bone(rig, bones[name], _rotation(0 * left, open_by + closed * (SHUT[lid] - open_by)))
    return turns


def _eye_bones(rig: Rig) -> list[Bone]:
    """The left and the right, or none. A control that floats before the face does not hang from the head."""
    head = rig.character.bones[_HEAD]
    if rig.controls:  # each eye points at a control of its own, which is what gets the keys
        names = [f"MCH-eye.{side.upper()}" for side in joints.SIDES]
        aimed = all(name in bones_of(rig.armature) and tracked_by(rig.armature, name) for name in names)
        return [bones_of(rig.armature)[name] for name in names] if aimed else []
    below = bones_of(rig.armature)[head].children_recursive if head else []
    named = [(read_name(bone.name), bone) for bone in sorted(below, key=lambda bone: not bone.use_deform)]
    sides = [[bone for word, bone in named if word == Word("eye", side, "")] for side in joints.SIDES]
    return [found[0] for found in sides] if all(sides) else []


def _angles(centres: Floats, points: Floats) -> Floats:
    """(..., 2, 2): each eye's turn to the left and down. The pair is limited as one, so the two lines still meet."""
    middle = centres.mean(axis=0)
    left, down = _bearing(points - middle)
    excess = np.maximum(1.0, np.hypot(left / ASIDE, down / np.where(down > 0, DOWN, UP)))
    distances = np.maximum(np.linalg.norm(points - middle, axis=-1, keepdims=True), NEAREST)
    targets = middle - distances * _rotation(left / excess, down / excess)[..., 1]
    return np.stack(_bearing(targets[..., None, :] - centres), axis=-1)


def _bearing(offsets: Floats) -> tuple[Floats, Floats]:
    x, y, z = np.moveaxis(offsets, -1, 0)
    return np.arctan2(x, -y), np.arctan2(-z, np.hypot(x, y))


def _rotation(left: Floats, down: Floats) -> Floats:
    rotation: Floats = about_z(left) @ from_vectors(np.multiply.outer(down, (1.0, 0.0, 0.0)))
    return rotation


def _in_bone(rig: Rig, bone: Bone, rotations: Floats) -> Floats:
    axes = (rig.to_character @ np.array(bone.matrix_local, float))[:3, :3]
    turns: Floats = np.linalg.inv(axes) @ rotations @ axes
    return turns
