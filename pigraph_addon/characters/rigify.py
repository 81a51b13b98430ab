"""A generated Rigify rig: the metarig that it came from, and which control moves which joint.

With the limbs in FK, and the neck and the head following the trunk, every constraint between two controls only passes
its parent's motion on. The controls are then a plain hierarchy, and all frames can be worked out at once.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bpy.types import Object

from ...learning.body import joints
from ...learning.body.joints import INDEX
from ...learning.errors import PiGraphError
from ..scene import armature_data, bones_of, pose_bones

ROOT, TORSO = "root", "torso"
SWITCHES = {"IK_FK": 1.0, "FK_limb_follow": 0.0, "neck_follow": 1.0, "head_follow": 1.0}  # as PiGraph sets them
_MECHANISM = ("ORG-", "DEF-", "MCH-", "VIS_")
_LIMBS = (("upperarm", "lowerarm", "hand"), ("thigh", "calf", "foot", "ball"))
_NAME = re.compile(r"(.*?)((?:[._-][tTbB])?(?:[._-][lLrR])?(?:\.\d+)?)$")  # Rigify's suffixes go between the two


@dataclass(frozen=True)
class Limb:
    """An arm or a leg. A control that the rig lacks is None."""

    joints: tuple[int, ...]  # from the trunk outwards
    settings: str | None  # the bone that holds its switches
    upper: str | None  # the IK control that turns the elbow or the knee, where the pole does not
    pole: str | None
    ends: dict[str, int]  # the IK controls of the hand, or of the foot and the toes, with their joints


@dataclass(frozen=True)
class Controls:
    """What is keyed."""

    forward: dict[str, int]  # each FK control, with the joint that it moves with
    limbs: tuple[Limb, ...]
    resting: tuple[str, ...]  # all other controls that would move a joint
    pivot: tuple[str, int]  # the bone about whose head the spine bends both ways, and a joint that carries that point


def is_rigify(armature: Object) -> bool:
    """One that has been through FBX has the bones but not the constraints, and is posed like any other."""
    if not armature.pose or TORSO not in (bones := pose_bones(armature)):
        return False
    return any(bone.constraints for bone in bones if bone.name.startswith("ORG-"))


def is_metarig(armature: Object) -> bool:
    """Whether a rig has been generated from it. The property is only stored while Rigify is not enabled."""
    data: Any = armature_data(armature)
    stored = data.bl_system_properties_get() if hasattr(data, "bl_system_properties_get") else data  # from Blender 5
    return any(each is not None and each.get("rigify_target_rig") for each in (stored, data))


def keyable_bones(armature: Object) -> list[str]:
    """All bones, or a Rigify rig's controls."""
    names = pose_bones(armature).keys()
    return [name for name in names if not name.startswith(_MECHANISM)] if is_rigify(armature) else names


def switches_of(armature: Object, bones: Iterable[str] | None = None) -> dict[str, float]:
    """By data path, the values that PiGraph gives the switches of these bones, or of all."""
    if not is_rigify(armature):
        return {}
    owners = [pose_bones(armature)[name] for name in (keyable_bones(armature) if bones is None else bones)]
    return {
        f'{bone.path_from_id()}["{key}"]': value
        for bone in owners
        for key, value in SWITCHES.items()
        if key in bone.keys()  # noqa: SIM118
    }


def original(name: str) -> str:
    """The metarig's name for a bone."""
    return name[4:] if name.startswith(("ORG-", "DEF-")) else name


def both_copies(by_bone: Mapping[str, int]) -> dict[str, int]:
    """The same for the ORG and the DEF copy of each bone."""
    return {f"{kind}-{original(name)}": value for name, value in by_bone.items() for kind in ("ORG", "DEF")}


def metarig(armature: Object) -> dict[str, str | None]:
    """The metarig's deforming bones, each with its parent."""
    bones = bones_of(armature)
    names = [name[4:] for name in bones.keys() if name.startswith("ORG-") and f"DEF-{name[4:]}" in bones]  # noqa: SIM118
    copies = {f"{kind}-{name}": name for name in names for kind in ("ORG", "DEF")}

    def parent_of(name: str) -> str | None:
        above = [*bones[f"DEF-{name}"].parent_recursive, *bones[f"ORG-{name}"].parent_recursive]
        return next((copies[bone.name] for bone in above if copies.get(bone.name, name) != name), None)

    return {name: parent_of(name) for name in names}


def measured_bone(name: str, joint: str) -> str:
    """The copy of a metarig's bone that turns as its joint does: a limb's DEF bones share out its twist."""
    return f"DEF-{name}" if INDEX[joint] <= INDEX["head"] else f"ORG-{name}"


def controls_of(armature: Object, bones: Sequence[str | None]) -> Controls:
    """`bones` holds the rig's bone for each standard joint."""
    own = {joint: original(name) for joint, name in enumerate(bones) if name}

    def first(*names: str) -> str | None:
        return next((name for name in names if name in bones_of(armature)), None)

    def needed(joint: int, *names: str) -> str:
        if (control := first(*names)) is None:
            raise PiGraphError(
                f"{armature.name!r} has no Rigify control {names[0]!r} for {joints.NAMES[joint]}. "
                "Generate it again, or map that joint to no bone."
            )
        return control

    spine, forward = _spine(armature, own), {}
    for name, joint in spine.items():
        forward[needed(joint, _derived(name, "_fk"), f"tweak_{name}")] = joint
    for joint, name in own.items():
        named = {INDEX["neck_01"]: ["neck"], INDEX["head"]: ["head"]}.get(joint, [])
        if name not in spine:
            forward[needed(joint, *named, _derived(name, "_fk"), name)] = joint
    limbs = []
    for side, kind in ((side, kind) for side in joints.SIDES for kind in _LIMBS):
        chain = tuple(joint for name in kind if (joint := INDEX[f"{name}_{side}"]) in own)
        settings, upper, pole = (first(_derived(own[chain[0]], each)) for each in ("_parent", "_ik", "_ik_target"))
        ends = {control: joint for joint in chain[2:] if (control := first(_derived(own[joint], "_ik")))}
        limbs.append(Limb(chain, settings, upper, pole, ends))
    keyed = {ROOT, TORSO, *forward, *(name for limb in limbs for name in (limb.upper, limb.pole, *limb.ends))}
    resting = _moving(armature, [f"{kind}-{name}" for name in own.values() for kind in ("ORG", "DEF")]) - keyed
    middle = [name for name, joint in forward.items() if joint <= INDEX["spine_03"] and _on_torso(armature, name)]
    pivot = max(middle, key=forward.__getitem__, default=TORSO)
    controls = tuple(sorted(name for name in resting if not name.startswith(_MECHANISM)))
    return Controls(forward, tuple(limbs), controls, (pivot, forward.get(pivot, 0)))


def _derived(name: str, suffix: str) -> str:
    return _NAME.sub(lambda parts: parts[1] + suffix + parts[2], name, count=1)


def _spine(armature: Object, own: dict[int, str]) -> dict[str, int]:
    """The metarig's bones from the hips to the chest, each with the joint that it is or hangs from."""
    parents, joint_of = metarig(armature), {name: joint for joint, name in own.items()}
    line = [own[max(joint for joint in own if joint <= INDEX["spine_03"])]]
    while line[-1] != own[0] and (parent := parents.get(line[-1])) and parent not in line:
        line.append(parent)
    spine, joint = {}, 0
    for name in reversed(line):
        spine[name] = joint = joint_of.get(name, joint)
    return spine


def _on_torso(armature: Object, name: str) -> bool:
    above = (bone.name for bone in bones_of(armature)[name].parent_recursive if not bone.name.startswith(_MECHANISM))
    return next(above, None) == TORSO and not name.startswith("tweak_")


def _moving(armature: Object, names: list[str]) -> set[str]:
    """These bones and all that they depend on, as children or through constraints."""
    bones, found, waiting = pose_bones(armature), set[str](), list(names)
    while waiting:
        if (name := waiting.pop()) in found or name not in bones:
            continue
        found.add(name)
        bone: Any = bones[name]
        targets = [target for each in bone.constraints for target in getattr(each, "targets", [each])]
        waiting += [each.subtarget for each in targets if getattr(each, "target", None) == armature]
        waiting += [bone.parent.name] if bone.parent else []
    return found
