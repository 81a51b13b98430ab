"""A reaching task for Blender's IK constraints, on a bare armature of the same skeleton."""

from __future__ import annotations

from functools import partial
from typing import Any

import bpy
import numpy as np

from ..learning.arrays import Floats
from ..learning.body import joints
from ..learning.body.arms import angles_of
from ..learning.body.pose import Pose, Posed
from .reaching import TOLERANCE, Settings, Task

# Every bone points up, so that Blender's swing and twist are ours. Its X, Z and Y are then our X, -Y and Z.
UP = np.array([0, 0, 0.02])
AXES = (("x", 1), ("z", -1), ("y", 1))
blender: Any = bpy


def _added(name: str, data: object = None) -> Any:  # noqa: ANN401 (the stubs leave its pose optional)
    added = blender.data.objects.new(name, data)
    blender.context.scene.collection.objects.link(added)
    return added


def armature_of(task: Task) -> Any:  # noqa: ANN401
    """Each end has a rigid bone more, `NAME tip`, whose tail is at the joint."""
    heads = Posed(task.character, Pose(np.zeros(3), 0.0, np.zeros((joints.COUNT, 3)))).positions
    rig = blender.context.view_layer.objects.active = _added("Rig", blender.data.armatures.new("Rig"))
    blender.ops.object.mode_set(mode="EDIT")
    tips = [(f"{joints.NAMES[end]} tip", heads[end] - UP, joints.PARENTS[end]) for end in task.ends]
    for name, head, parent in [*zip(joints.NAMES, heads, joints.PARENTS, strict=True), *tips]:
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = head, head + UP
        bone.parent = rig.data.edit_bones[joints.NAMES[parent]] if parent >= 0 else None
    blender.ops.object.mode_set(mode="OBJECT")
    for bone in rig.pose.bones:
        bone.lock_ik_x = bone.lock_ik_y = bone.lock_ik_z = True
    for joint, axis in np.argwhere(task.freedom.angles):
        bone, (letter, sign) = rig.pose.bones[joints.NAMES[joint]], AXES[axis]
        low, high = sorted(sign * task.character.limits[joint, axis])
        for field, value in {"lock_ik": False, "use_ik_limit": True, "ik_min": low, "ik_max": high}.items():
            setattr(bone, f"{field}_{letter}", value)
        bone.rotation_mode, bone.rotation_euler.x = "XYZ", task.start.angles[joint, 0]
    return rig


class BlenderIK:
    """Moves the targets, and updates the scene. Chains with one root are solved together."""

    def __init__(self, task: Task, solver: str, iterations: int) -> None:
        rig = armature_of(task)
        rig.pose.ik_solver = solver
        if solver == "ITASC":
            rig.pose.ik_param.iterations, rig.pose.ik_param.precision = iterations, TOLERANCE / 2
        self.task, self.bones = task, rig.pose.bones
        self.tips = [rig.pose.bones[f"{name} tip"] for name in task.names]
        self.empties = [_added(name) for name in task.names]
        for tip, empty in zip(self.tips, self.empties, strict=True):
            constraint = tip.constraints.new("IK")
            constraint.target, constraint.chain_count = empty, len(tip.parent_recursive)
            constraint.iterations, constraint.use_stretch = iterations, False

    def reach(self, targets: Floats) -> None:
        for empty, target in zip(self.empties, targets.tolist(), strict=True):
            empty.location = target
        blender.context.view_layer.update()

    def reached(self) -> tuple[Floats, float]:
        bones = [self.bones[name] for name in joints.NAMES]
        turns = np.array([bone.matrix_channel for bone in bones])[:, :3, :3]
        angles = angles_of(turns[np.maximum(joints.PARENTS, 0)].swapaxes(1, 2) @ turns)
        return np.array([tip.tail for tip in self.tips]), self.task.excess(angles)


SETTINGS: Settings = {
    f"{name}, {iterations} iterations": partial(BlenderIK, solver=solver, iterations=iterations)
    for name, solver in (("Standard", "LEGACY"), ("iTaSC", "ITASC"))
    for iterations in (20, 500)  # the second is the default
}
