"""An armature's animation as a Motion."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
from bpy.types import Object, PoseBone

from ...learning.arrays import Floats
from ...learning.body.joints import PARENTS
from ...learning.body.motion import Motion
from ...learning.body.rotations import from_quaternions, to_quaternions
from ...learning.progress import Progress, Steps, T
from ..reading.shapes import world_matrix
from ..scene import bones_of, in_metres, pose_bones, scene, values
from ..writing.keys import LINEAR, curves_of
from .posing import Rig, bone_matrices, rest_matrices

PLAYED_AT_ONCE = 20  # frames between two reports of progress, when the scene has to be played
READ_AT_ONCE = 2000  # and when the keys can be read directly


def read_motion(rig: Rig, frames: Floats, fps: float) -> Steps[Motion]:
    """How the rig moves at these scene frames, which may be fractional. The scene stays at its own frame."""
    pieces = yield from _read(rig, frames, lambda some: (some[:, 0, :3, 3].copy(), _local_rotations(rig, some)))
    roots, rotations = zip(*pieces, strict=True)
    return Motion(np.concatenate(roots), np.concatenate(rotations), fps)


def read_bones(rig: Rig, frames: Floats) -> Steps[Floats]:
    """(T, J, 4, 4): `bone_matrices` at these scene frames."""
    return np.concatenate((yield from _read(rig, frames, lambda some: some)))


def _read(rig: Rig, frames: Floats, digest: Callable[[Floats], T]) -> Steps[list[T]]:
    curves = _plain_curves(rig.armature)
    step = PLAYED_AT_ONCE if curves is None else READ_AT_ONCE
    pieces = []
    for start in range(0, len(frames), step):
        yield Progress(start / len(frames), rig.armature.name)
        some = frames[start : start + step]
        pieces.append(digest(_played(rig, some) if curves is None else _keyed(rig, curves, some)))
    return pieces


def read_pose(rig: Rig) -> Motion:
    """The pose as it is shown. Changing the frame would lose what has not been keyed."""
    matrices = bone_matrices(rig)[None]
    return Motion(matrices[:, 0, :3, 3], _local_rotations(rig, matrices))


def turns_from_rest(rig: Rig, matrices: Floats) -> Floats:
    """(T, J, 3, 3): how the bones (T, J, 4, 4) are turned in the world from the Character at rest."""
    moves = matrices[..., :3, :3] @ np.linalg.inv(rest_matrices(rig)[:, :3, :3])
    turns: Floats = moves / np.maximum(np.linalg.norm(moves, axis=-2, keepdims=True), 1e-12)
    return turns


def _local_rotations(rig: Rig, matrices: Floats) -> Floats:
    """(T, J, 4) from the bones' world matrices (T, J, 4, 4). A joint with no bone goes with its parent."""
    turns = turns_from_rest(rig, matrices) @ rig.character.skeleton.bind
    for joint, name in enumerate(rig.character.bones):
        if name is None:
            turns[:, joint] = turns[:, PARENTS[joint]]
    turns[:, 1:] = turns[:, PARENTS[1:]].swapaxes(-1, -2) @ turns[:, 1:]
    return to_quaternions(turns)


def _played(rig: Rig, frames: Floats) -> Floats:
    """Blender works out constraints, drivers and strips, at the cost of evaluating the whole scene."""
    return sampled(lambda: bone_matrices(rig), frames)


def read_moves(objects: Sequence[Object], frames: Floats) -> Steps[Floats]:
    """(N, T, 4, 4): how each object has moved at each frame from where it is now."""

    def places() -> Floats:
        return np.array([in_metres(world_matrix(each)) for each in objects])

    back, moves = np.linalg.pinv(places()), []
    for start in range(0, len(frames), PLAYED_AT_ONCE):
        yield Progress(start / len(frames), objects[0].name)
        moves.append(sampled(places, frames[start : start + PLAYED_AT_ONCE]) @ back)
    return np.concatenate(moves).swapaxes(0, 1)


def sampled(read: Callable[[], Floats], frames: Floats) -> Floats:
    current, matrices = (scene().frame_current, scene().frame_subframe), []
    try:
        for frame in frames.tolist():
            scene().frame_set(math.floor(frame), subframe=frame % 1)
            matrices.append(read())
    finally:
        scene().frame_set(current[0], subframe=current[1])
    return np.array(matrices)


def _plain_curves(armature: Object) -> dict[tuple[str, int], Floats] | None:
    """Each curve's keys (n, 2), if straight lines between keys of bones are all that moves the armature."""
    animation, curves = armature.animation_data, curves_of(armature)
    if not animation or not curves or animation.drivers or animation.nla_tracks:
        return None
    if armature.parent or armature.constraints:
        return None
    if any(bone.constraints or bone.rotation_mode != "QUATERNION" for bone in pose_bones(armature)):
        return None
    if not all(bone.use_inherit_rotation and bone.use_local_location for bone in bones_of(armature)):
        return None
    keys = {}
    for curve in curves:
        straight = (values(curve.keyframe_points, "interpolation", kind=np.int32) == LINEAR).all()
        if curve.modifiers or curve.mute or not straight or not curve.data_path.startswith("pose.bones"):
            return None
        if len(curve.keyframe_points):
            keys[curve.data_path, curve.array_index] = values(curve.keyframe_points, "co", 2)
    return keys


def _keyed(rig: Rig, curves: dict[tuple[str, int], Floats], frames: Floats) -> Floats:
    world = in_metres(world_matrix(rig.armature))
    moves: dict[str, Floats] = {}
    posed = {}
    for bone in sorted(pose_bones(rig.armature), key=lambda bone: len(bone.parent_recursive)):
        rest = np.array(bone.bone.matrix_local, float)
        posed[bone.name] = (moves[bone.parent.name] if bone.parent else world) @ rest @ _basis(bone, curves, frames)
        moves[bone.name] = posed[bone.name] @ np.linalg.inv(rest)
    return np.stack([posed[name or rig.hips] for name in rig.character.bones], axis=1)


def _basis(bone: PoseBone, curves: dict[tuple[str, int], Floats], frames: Floats) -> Floats:
    def channel(name: str) -> Floats:
        rows, path = np.array([getattr(bone, name)[:]]).repeat(len(frames), axis=0), bone.path_from_id(name)
        for index in range(rows.shape[1]):
            if (keys := curves.get((path, index))) is not None and len(keys) == 1:
                rows[:, index] = keys[0, 1]
            elif keys is not None:
                near = keys[max(np.searchsorted(keys[:, 0], frames[0]) - 1, 0) :]
                rows[:, index] = np.interp(frames, *near[: np.searchsorted(near[:, 0], frames[-1]) + 1].T)
        return rows

    basis = np.tile(np.eye(4), (len(frames), 1, 1))
    basis[:, :3, :3] = from_quaternions(channel("rotation_quaternion")) * channel("scale")[:, None]
    basis[:, :3, 3] = 0 if bone.bone.use_connect else channel("location")
    return basis
