"""Which of a person's hands hold something."""

from __future__ import annotations

from typing import Any

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.body.joints import INDEX, SIDES
from ...learning.body.motion import Motion
from .. import tags
from ..characters.posing import Rig
from ..characters.skins import armature_of, is_prop
from ..reading.shapes import lineage, world_matrix
from ..scene import bones_of, in_metres, scene
from ..writing.keys import is_animated
from .bodies import is_only_keyed, matrices_at

GRIP = 0.05  # m from the knuckles to the box of what is in the hand
HANDY = 0.6  # m: anything longer is in the hand only while it moves, since its box may hold a whole sitter
MOVES = 1e-3  # m in a frame


def full_hands(rig: Rig, motion: Motion, frames: Floats) -> frozenset[str]:
    """The sides that hold something at any of the frames, which are the motion's. The scene is at the first.

    A prop is on a hand's bone, and then the other hand may be on it too; or it has keys, and a hand is on it.
    """
    person, sides = rig.armature, set[str]()
    knuckles = motion.joints(rig.character.skeleton)[0][:, [INDEX[f"middle_01_{side}"] for side in SIDES]]
    meshes = [each for each in scene().objects if each.type == "MESH" and not tags.has(each, tags.OVERLAY)]
    skinned = any(armature_of(each) == person and each.vertex_groups for each in meshes)  # or its limbs are on bones
    for source in (each for each in meshes if each.visible_get()):
        if (side := _side_carrying(rig, source)) and (skinned or any(map(is_prop, lineage(source)))):
            near = _gaps(source, in_metres(world_matrix(source))[None], knuckles[:1]) < GRIP
            sides |= {side, *np.array(SIDES)[near[0]].tolist()}
        elif not armature_of(source) and any(map(is_animated, lineage(source))) and is_only_keyed(source):
            matrices = matrices_at(source, frames)
            near = _gaps(source, matrices, knuckles) < GRIP
            if (np.ptp(source.bound_box, axis=0) * np.linalg.norm(matrices[0, :3, :3], axis=0)).max() > HANDY:
                near &= np.abs(np.diff(matrices, axis=0, prepend=matrices[:1])).max(axis=(1, 2))[:, None] > MOVES
            sides |= set(np.array(SIDES)[near.any(axis=0)].tolist())
    return frozenset(sides)


def _side_carrying(rig: Rig, source: Object) -> str | None:
    """By a parent or a constraint. What is on a finger is worn, unless it is known as a prop."""
    wrists = {INDEX[f"hand_{side}"]: side for side in SIDES}
    hands = {name: wrists[joint] for name, joint in rig.joints_by_bone.items() if joint in wrists}
    for link in lineage(source):
        ties: list[Any] = [each for each in link.constraints if each.enabled and each.influence]
        names = [getattr(each, "subtarget", "") for each in ties if getattr(each, "target", None) == rig.armature]
        names += [link.parent_bone] * (link.parent == rig.armature and link.parent_type == "BONE")
        for bone in (bones_of(rig.armature)[name] for name in names if name in bones_of(rig.armature)):
            above = bone.parent_recursive if is_prop(link) or not bone.use_deform else []
            if side := next((hands[each.name] for each in (bone, *above) if each.name in hands), None):
                return side
    return None


def _gaps(source: Object, matrices: Floats, points: Floats) -> Floats:
    """(T, N): from points (T, N, 3) to an object's box."""
    linear, offsets, box = matrices[:, :3, :3], points - matrices[:, None, :3, 3], np.array(source.bound_box)
    inside = (offsets @ np.linalg.pinv(linear).swapaxes(1, 2)).clip(box.min(axis=0), box.max(axis=0))
    return np.asarray(np.linalg.norm(inside @ linear.swapaxes(1, 2) - offsets, axis=2))
