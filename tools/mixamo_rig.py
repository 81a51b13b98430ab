"""A dressed body on Mixamo's bones: an artist's rig for tests and benchmarks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import cast

import bpy
import numpy as np
from mathutils import Matrix

from ..learning.arrays import Floats
from ..learning.body import joints
from ..learning.body.character import Character, Skin
from ..learning.body.limits import both_sides
from ..learning.body.rotations import from_angles
from ..learning.body.skeleton import Skeleton
from ..learning.geometry.mesh import Mesh
from ..pigraph_addon.scene import view_layer
from ..pigraph_addon.writing.meshes import build_mesh
from .bodies.dress import Body, dressed
from .bodies.makehuman import MakeHuman
from .bodies.wheel import find_wheel

PREFIX = "mixamorig:"
TO_Y_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])  # multiplies row vectors
_TRUNK = {
    "pelvis": "Hips",
    "spine_01": "Spine",
    "spine_02": "Spine1",
    "spine_03": "Spine2",
    "neck_01": "Neck",
    "head": "Head",
}
_LIMBS = {
    **{"thigh": "UpLeg", "calf": "Leg", "foot": "Foot", "ball": "ToeBase"},
    **{"clavicle": "Shoulder", "upperarm": "Arm", "lowerarm": "ForeArm", "hand": "Hand"},
    **{f"{finger}_0{number}": f"Hand{finger.title()}{number}" for finger in joints.FINGERS for number in (1, 2, 3)},
}
# The bone that plays each standard joint, without its prefix: the truth against which to test a bone matcher.
MIXAMO_BONES = tuple(
    _TRUNK.get(name) or ("Left" if name.endswith("_l") else "Right") + _LIMBS[name[:-2]] for name in joints.NAMES
)


@cache
def mixamo_body(body: str = "man", t_pose: bool = False) -> Body:
    """A built-in body's mesh with Mixamo's bones and weights, in metres with Z up."""
    rigged = dressed(body, MakeHuman(find_wheel()), "mixamo")
    return in_t_pose(rigged, [PREFIX + bone for bone in MIXAMO_BONES]) if t_pose else rigged


def build_mixamo_rig(
    body: str = "man", prefix: str = PREFIX, scale: float = 0.01, t_pose: bool = False
) -> bpy.types.Object:
    """Add the armature and its mesh to the open scene as an FBX import would, and return the armature object.

    The data is Y up in units of `scale` metres, and the object's transform stands it upright at its real size.
    """
    rigged = mixamo_body(body, t_pose)
    names = {bone: prefix + bone.removeprefix(PREFIX) for bone in rigged.bones}
    parents = tuple(parent and names[parent] for parent in rigged.parents)
    return build_rig(replace(rigged, bones=tuple(names.values()), parents=parents), scale)


def build_rig(body: Body, scale: float) -> bpy.types.Object:
    """`build_mixamo_rig` for a body with any bones."""
    rig = _armature(body, TO_Y_UP / scale)
    rig.rotation_euler, rig.scale = (np.pi / 2, 0, 0), (scale,) * 3
    add_skin(rig, body, TO_Y_UP / scale)
    return rig


def in_t_pose(body: Body, bones: Sequence[str]) -> Body:
    """`bones` are all that it has, in the order of the standard joints."""
    order = np.array([body.bones.index(bone) for bone in bones])
    back = np.argsort(order)
    skeleton = Skeleton(body.heads[order], body.tails[order])
    angles = both_sides({"upperarm": (0, -90, 0)})
    heads, turns = skeleton.forward(skeleton.heads[0], from_angles(angles))
    tails = heads + np.einsum("jab,jb->ja", turns, skeleton.bones)
    mesh = Character("", skeleton, Skin(body.mesh, back[body.joints], body.weights)).surface(heads, turns)
    lift = (0, 0, -mesh.bounds[0, 2])
    return replace(
        body, heads=heads[back] + lift, tails=tails[back] + lift, mesh=Mesh(mesh.vertices + lift, mesh.faces)
    )


def _armature(body: Body, to_data: Floats) -> bpy.types.Object:
    armature = bpy.data.armatures.new("Armature")
    rig = bpy.data.objects.new("Armature", armature)
    view_layer().layer_collection.collection.objects.link(rig)
    view_layer().objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    bones = {bone: armature.edit_bones.new(bone) for bone in body.bones}
    for bone, parent, head, tail in zip(bones.values(), body.parents, body.heads, body.tails, strict=True):
        bone.head, bone.tail = head @ to_data, tail @ to_data
        bone.parent = bones[parent] if parent else None
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def add_skin(rig: bpy.types.Object, body: Body, to_data: Floats) -> None:
    mesh = build_mesh("Body", body.mesh, body.look)
    mesh.transform(Matrix(to_data.T.tolist()).to_4x4())
    skin = bpy.data.objects.new("Body", mesh)
    view_layer().layer_collection.collection.objects.link(skin)
    groups = [skin.vertex_groups.new(name=name) for name in body.bones]
    for vertex, slot in np.argwhere(body.weights > 0).tolist():
        groups[body.joints[vertex, slot]].add([vertex], body.weights[vertex, slot], "ADD")
    skin.parent = rig
    cast(bpy.types.ArmatureModifier, skin.modifiers.new("Armature", "ARMATURE")).object = rig
    view_layer().update()
