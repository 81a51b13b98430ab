"""A rig that Rigify generates from one of its metarigs, fitted to a body: an artist's rig for tests and benchmarks."""

from __future__ import annotations

import contextlib
import io
from typing import Any

import addon_utils
import bpy
import numpy as np

from ..learning.body import joints
from .bodies.dress import Body
from .mixamo_rig import add_skin
from .other_rigs import renamed, restretched, standard_body, with_part, without

BEND = 0.015  # m by which a knee is put ahead, since Rigify takes the way that a limb bends from its rest
_TRUNK = {"pelvis": "spine", "neck_01": "spine.004", "head": "spine.006"}
_TRUNK |= {f"spine_0{number}": f"spine.00{number}" for number in (1, 2, 3)}
_LIMBS = {"calf": "shin", "ball": "toe", "clavicle": "shoulder", "upperarm": "upper_arm", "lowerarm": "forearm"}


def build_rigify_rig(body: str = "man", basic: bool = False, face: bool = True) -> bpy.types.Object:
    """Add the metarig, the rig and its mesh to the open scene, and return the rig. A basic human has no fingers."""
    blender: Any = bpy
    shaped = restretched(standard_body(body))
    shaped = renamed(without(shaped, *joints.FINGERS) if basic else shaped, _metarig_name)
    shaped = with_part(shaped, "spine.004", "spine.005", 0.5, in_line=True)
    shaped.tails[shaped.bones.index("spine.004")] = shaped.heads[-1]
    addon_utils.enable("rigify", default_set=True)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            getattr(blender.ops.object, f"armature_{'basic_' * basic}human_metarig_add")()
            blender.ops.object.mode_set(mode="EDIT")
            _fit(blender.context.object.data.edit_bones, shaped, face)
            blender.ops.object.mode_set(mode="OBJECT")
            blender.ops.pose.rigify_generate()
    finally:
        addon_utils.disable("rigify", default_set=True)  # Blender as a module never exits while it is enabled
    rig: bpy.types.Object = blender.context.object
    for name in [
        name for name in shaped.bones if f"DEF-{name}.001" in blender.context.object.data.bones and "." in name
    ]:
        shaped = with_part(shaped, name, f"{name}.001", 0.5)
    add_skin(rig, renamed(shaped, lambda name: f"DEF-{name}"), np.eye(3))
    return rig


def _metarig_name(joint: str) -> str:
    if joint in _TRUNK:
        return _TRUNK[joint]
    stem = joint[:-2]
    if stem.startswith(joints.FINGERS):
        stem = ("" if stem.startswith("thumb") else "f_") + stem.replace("_", ".")
    return f"{_LIMBS.get(stem, stem)}.{joint[-1].upper()}"


def _fit(bones: Any, body: Body, face: bool) -> None:  # noqa: ANN401 (the stubs do not know an armature's data)
    """Bones that the body lacks go along with the nearest above them that it has."""
    if not face and "face" in bones:
        for bone in [*bones["face"].children_recursive, bones["face"]]:
            bones.remove(bone)
    ends = {name: np.array(pair) for name, *pair in zip(body.bones, body.heads, body.tails, strict=True)}
    old = {bone.name: np.array([bone.head, bone.tail]) for bone in bones}
    for side, centre in zip("LR", body.eye_centres, strict=True):
        ends[f"shin.{side}"][0, 1] -= BEND
        for number, finger in enumerate(joints.FINGERS[1:] if f"palm.01.{side}" in bones else (), 1):
            knuckle = ends[f"f_{finger}.01.{side}"][0]
            ends[f"palm.0{number}.{side}"] = np.array([0.7 * ends[f"hand.{side}"][0] + 0.3 * knuckle, knuckle])
        if "face" in bones and side == "L":
            shift = (centre - old["eye.L"][0]) * (0, 1, 1)
            ends |= {bone.name: old[bone.name] + shift for bone in (bones["face"], *bones["face"].children_recursive)}
    for bone in bones:
        above = next(each.name for each in (bone, *bone.parent_recursive) if each.name in ends)
        own = ends[above] if above == bone.name else old[bone.name] + ends[above][0] - old[above][0]
        for child in (child for child in bone.children if child.use_connect and child.name in ends):
            own[1] = ends[child.name][0]
        bone.head, bone.tail = own
    # The neck has to begin where the spine ends.
    bones["spine.003"].tail = bones["spine.004"].head
