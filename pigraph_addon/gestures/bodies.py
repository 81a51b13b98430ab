"""Armatures and objects as a gesture needs them: read quickly, as it is made again at each edit."""

from __future__ import annotations

import hashlib
from typing import Any

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.body.builtin import BODIES, builtin
from ...learning.body.character import Character
from ...learning.body.joints import NAMES, PARENTS
from ...learning.body.motion import Motion
from ...learning.locomotion.joining import cut
from ...learning.progress import finish
from .. import tags
from ..characters.animation import read_motion, read_moves, read_pose
from ..characters.posing import Rig, rest_matrices
from ..characters.rigs import read_rig
from ..characters.skins import armature_of, is_prop
from ..reading.shapes import lineage, world_matrix
from ..scene import armature_data, bones_of, frame_rate, in_metres, pose_bones, scene, values
from ..writing.keys import is_animated, rotation_channel
from ..writing.splicing import channel_at, live_curves, turns_of

REMEMBERED = 8  # rigs
UNTURNED = 1e-5  # of any number of a rotation matrix
_KNOWN: dict[bytes, tuple[Character, Floats]] = {}


def known_rig(armature: Object) -> Rig:
    """`read_rig`, but the same Character for as long as its bones and meshes are the same, with all that is fitted."""
    worn: list[Any] = [o for o in scene().objects if o.type == "MESH" and not is_prop(o) and armature_of(o) == armature]
    bones, linear = bones_of(armature), in_metres(world_matrix(armature))[:3, :3]
    shape = (linear.T @ linear * np.sign(np.linalg.det(linear))).round(5) + 0.0
    vertices = [values(mesh.data.vertices, "co", 3) for mesh in worn]
    if (body := armature_data(armature).get(tags.BODY)) in BODIES and len(worn) == 1 and (shape == np.eye(3)).all():
        own, heads = builtin(body), [bones[name].head_local[:] for name in NAMES if name in bones]
        pairs = (np.array(heads), own.skeleton.heads), (vertices[0], own.skin.mesh.vertices)
        if all(one.shape == other.shape and np.allclose(one, other, atol=1e-5) for one, other in pairs):
            return Rig(armature, own, np.eye(4))
    facts = [
        (
            mesh.name,
            mesh.visible_get(),
            np.array(mesh.matrix_basis).tolist(),
            [(m.type, m.show_viewport) for m in mesh.modifiers],
        )
        for mesh in worn
    ]
    arrays = shape, values(bones, "matrix_local", 16), *vertices
    told = repr((armature.name, bones.keys(), armature.get(tags.BONES), facts)).encode()
    if (key := hashlib.blake2b(told + b"".join(each.tobytes() for each in arrays)).digest()) not in _KNOWN:
        rig = read_rig(armature)
        if len(_KNOWN) >= REMEMBERED:
            del _KNOWN[next(iter(_KNOWN))]
        _KNOWN[key] = rig.character, rig.to_character
    return Rig(armature, *_KNOWN[key])


def motion_at(rig: Rig, frames: Floats) -> Motion:
    """At the scene's frame rate."""
    if any(map(may_move, lineage(rig.armature))) or any(bone.constraints for bone in pose_bones(rig.armature)):
        return finish(read_motion(rig, frames, frame_rate()))
    pose = cut(read_pose(rig), np.zeros(len(frames), int))
    return Motion(pose.root, pose.rotations, frame_rate())


def further_turns(rig: Rig, before: Motion, after: Motion) -> dict[str, Floats]:
    """By bone, the rotations (T, 3, 3) in its own space that make the one motion the other. The hips stay."""
    skeleton, names = rig.character.skeleton, rig.character.bones
    old, new, rest = before.joints(skeleton)[1], after.joints(skeleton)[1], rest_matrices(rig)[:, :3, :3]
    axes, turns = skeleton.bind.swapaxes(1, 2) @ (rest / np.linalg.norm(rest, axis=1, keepdims=True)), {}
    for joint, name in enumerate(names):
        above = int(PARENTS[joint])
        while above > 0 and not names[above]:
            above = int(PARENTS[above])
        if name and above >= 0:
            change = old[:, joint].swapaxes(1, 2) @ old[:, above] @ new[:, above].swapaxes(1, 2) @ new[:, joint]
            if np.abs(change - np.eye(3)).max() > UNTURNED:
                turns[name] = axes[joint].T @ change @ axes[joint]
    return turns


def may_move(source: Object) -> bool:
    return is_animated(source) or not _is_plain(source)


def is_only_keyed(source: Object) -> bool:
    """Whether its own keys, and those of its parents, are all that moves it."""
    return all(_is_plain(each) and each.parent_type == "OBJECT" for each in lineage(source))


def matrices_at(source: Object, frames: Floats) -> Floats:
    """(T, 4, 4): to the world in metres."""
    now = in_metres(world_matrix(source))
    if not any(map(may_move, lineage(source))):
        return np.tile(now, (len(frames), 1, 1))
    if not is_only_keyed(source):
        return np.asarray(finish(read_moves([source], frames))[0] @ now)
    matrices = np.tile(np.eye(4), (len(frames), 1, 1))
    for each in lineage(source):
        curves, basis = live_curves(each), np.tile(np.eye(4), (len(frames), 1, 1))
        place, turn, scale = (
            channel_at(each, curves, path, frames)
            for path in ("location", rotation_channel(each.rotation_mode), "scale")
        )
        basis[:, :3, :3], basis[:, :3, 3] = turns_of(turn, each.rotation_mode) * scale[:, None], place
        matrices = (np.array(each.matrix_parent_inverse) if each.parent else np.eye(4)) @ basis @ matrices
    return np.asarray(in_metres(np.eye(4)) @ matrices)


def _is_plain(source: Object) -> bool:
    animation = source.animation_data
    deltas = any(source.delta_location[:]) or any(source.delta_rotation_euler[:]) or source.delta_scale[:] != (1, 1, 1)
    driven = animation and (animation.drivers or animation.nla_tracks)
    return not (source.constraints or source.rigid_body or driven or deltas or source.delta_rotation_quaternion.angle)
