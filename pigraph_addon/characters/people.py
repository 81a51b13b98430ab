"""A built-in Character as an armature and a mesh that it deforms."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Object

from ...learning.arrays import Floats, Ints
from ...learning.body import joints
from ...learning.body.builtin import BODIES
from ...learning.body.character import EYE_BONES, Character, Eyes, Skin
from ...learning.body.skeleton import Skeleton
from ...learning.geometry.room import PERSON
from .. import tags
from ..scene import armature_data, new_object, object_mode, select_only
from ..writing.meshes import build_mesh

SHORTEST_BONE = 1e-3  # metres: Blender deletes a bone of no length
EYE_BONE = 0.02  # metres long
WRIST = 0.1  # the least share of a vertex that the hand carries, for it to be shown with the hand
_BONE_COLOURS = {"_l": "THEME04", "_r": "THEME01"}  # blue on the left and red on the right, as riggers do


def add_person(name: str, character: Character, collection: Collection) -> Object:
    """Add the armature, at rest at the origin, with the body as its child."""
    armature = bpy.data.armatures.new(name)
    armature[tags.BODY] = character.name
    rig = new_object(name, armature, collection)
    rig[tags.CATEGORY] = PERSON
    _add_bones(rig, character.skeleton, character.eyes)
    mesh = build_mesh(f"{rig.name} body", character.skin.mesh, character.look)
    body = new_object(mesh.name, mesh, collection)
    _add_weights(body, character)
    body.parent = rig
    modifier: Any = body.modifiers.new("Armature", "ARMATURE")
    modifier.object = rig
    return rig


def mask_all_but_hands(person: Object) -> None:
    """With a modifier on a built-in body, which the artist can switch off."""
    body: Any = next(child for child in person.children if child.vertex_groups)
    hands = {body.vertex_groups[name].index for name in np.array(joints.NAMES)[joints.named("hand", *joints.FINGERS)]}
    kept = [v.index for v in body.data.vertices if sum(g.weight for g in v.groups if g.group in hands) > WRIST]
    body.vertex_groups.new(name="Hands").add(kept, 1, "REPLACE")
    body.modifiers.new(tags.HANDS_ONLY, "MASK").vertex_group = "Hands"


def is_built_in(armature: Object) -> bool:
    return tags.has(armature_data(armature), tags.BODY)


def _add_bones(rig: Object, skeleton: Skeleton, eyes: Eyes | None) -> None:
    armature: Any = rig.data
    armature.display_type = "STICK"
    groups = [armature.collections.new(name) for name in ("Body", "Fingers")]
    fingers, z_axes = joints.named(*joints.FINGERS), _z_axes(skeleton)
    with object_mode():
        select_only([rig], rig)
        bpy.ops.object.mode_set(mode="EDIT")
        try:
            for joint, name in enumerate(joints.NAMES):
                bone = armature.edit_bones.new(name)
                bone.head, bone.tail = skeleton.heads[joint], skeleton.tails[joint]
                if bone.length < SHORTEST_BONE:
                    bone.tail.z += 2 * SHORTEST_BONE
                bone.align_roll(z_axes[joint])
                if joint:
                    bone.parent = armature.edit_bones[joints.NAMES[joints.PARENTS[joint]]]
                    bone.use_connect = (bone.parent.tail - bone.head).length < 1e-6
                bone.color.palette = _BONE_COLOURS.get(name[-2:], "THEME09")
                groups[int(fingers[joint])].assign(bone)
            if eyes:
                _add_eye_bones(armature, eyes)
        finally:
            bpy.ops.object.mode_set(mode="OBJECT")
    groups[1].is_visible = False  # thirty sticks would hide the hands


def _add_eye_bones(armature: Any, eyes: Eyes) -> None:  # noqa: ANN401 (the stubs leave its collections optional)
    """Each points straight ahead from the middle of its eyeball."""
    group = armature.collections.new("Eyes")
    for name in EYE_BONES:
        bone, centre = armature.edit_bones.new(name), eyes.centres[joints.SIDES.index(name[-1])]
        bone.head, bone.tail, bone.parent = centre, centre - (0, EYE_BONE, 0), armature.edit_bones["head"]
        bone.align_roll((0, 0, 1))
        bone.color.palette = _BONE_COLOURS[name[-2:]]
        group.assign(bone)
    group.is_visible = False


def _z_axes(skeleton: Skeleton) -> Floats:
    """(J, 3): where each bone's Z points at rest, so that its X is the axis about which it mostly bends."""
    axes = np.tile((0.0, -1.0, 0.0), (joints.COUNT, 1))
    axes[joints.named("foot", "ball")] = (0, 0, 1)
    for side, inwards in zip(joints.SIDES, (-1, 1), strict=True):
        axes[joints.named("hand", *joints.FINGERS[1:], side=side)] = (inwards, 0, 0)
    turned: Floats = np.einsum("jab,jb->ja", skeleton.bind, axes)
    return turned


@lru_cache(maxsize=len(BODIES))
def influences(skin: Skin, eyes: Eyes | None) -> tuple[tuple[str, ...], Ints, Floats]:
    """The bones' names, and for each vertex its bones and their weights (V, n)."""
    if eyes is None:
        return joints.NAMES, skin.joints, skin.weights
    head = skin.weights * (skin.joints == joints.INDEX["head"])
    kept, passed = skin.weights - head * eyes.shares.sum(axis=1)[:, None], head.sum(axis=1)[:, None] * eyes.shares
    own = np.broadcast_to(joints.COUNT + np.arange(len(EYE_BONES)), passed.shape)
    return joints.NAMES + EYE_BONES, np.c_[skin.joints, own], np.c_[kept, passed]


def _add_weights(body: Object, character: Character) -> None:
    adders = [body.vertex_groups.new(name=name).add for name in influences(character.skin, character.eyes)[0]]
    for owner, members, weight in _weight_batches(character.skin, character.eyes):
        adders[owner](members, weight, "ADD")


@lru_cache(maxsize=len(BODIES))
def _weight_batches(skin: Skin, eyes: Eyes | None) -> list[tuple[int, list[int], float]]:
    """Blender takes one weight a call, so vertices that share a bone and a weight go together."""
    _, carriers, shares = influences(skin, eyes)
    vertices, slots = np.nonzero(shares > 0)
    owners, weights = carriers[vertices, slots], shares[vertices, slots].astype(np.float32)
    order = np.lexsort((weights, owners))
    owners, weights, members = owners[order], weights[order], vertices[order].tolist()
    starts = np.flatnonzero(np.r_[True, (np.diff(owners) != 0) | (np.diff(weights) != 0)])
    batches = [members[start:end] for start, end in pairwise([*starts.tolist(), len(members)])]
    return list(zip(owners[starts].tolist(), batches, weights[starts].tolist(), strict=True))
