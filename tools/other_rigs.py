"""Bodies on the skeletons of other programs, with proportions that no built-in body has, for tests and benchmarks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import bpy
import numpy as np

from ..learning.arrays import Floats
from ..learning.body import joints
from ..learning.body.builtin import builtin
from ..learning.geometry.mesh import Mesh
from .bodies.dress import Body, dressed
from .bodies.makehuman import MakeHuman
from .bodies.wheel import find_wheel
from .mixamo_rig import PREFIX, build_rig, in_t_pose, mixamo_body

LEGS, TRUNK, WIDTH = 1.1, 0.93, 1.08  # times those of the built-in body
_HUMANOID = {
    **{"pelvis": "Hips", "spine_01": "Spine", "spine_02": "Chest", "spine_03": "UpperChest", "neck_01": "Neck"},
    **{"thigh": "UpperLeg", "calf": "LowerLeg", "ball": "Toes", "clavicle": "Shoulder", "pinky": "Little"},
    **{"upperarm": "UpperArm", "lowerarm": "LowerArm"},
}
_KNUCKLES = ("Metacarpal", "Proximal", "Intermediate", "Distal")


def standard_body(name: str) -> Body:
    """A built-in body on the standard joints."""
    person = builtin(name)
    parents = tuple(joints.NAMES[parent] if parent >= 0 else None for parent in joints.PARENTS)
    skeleton, skin = person.skeleton, person.skin
    assert person.look is not None
    assert person.eyes is not None
    parts = skin.mesh, skin.joints, skin.weights, person.look, person.eyes.centres, person.eyes.shares
    return Body(joints.NAMES, parents, skeleton.heads, skeleton.tails, *parts)


def restretched(body: Body) -> Body:
    """Longer in the leg, shorter above the hips, and wider."""
    hips = body.mesh.bounds[1, 2] / 2

    def moved(points: Floats) -> Floats:
        heights = LEGS * np.minimum(points[:, 2], hips) + TRUNK * np.maximum(points[:, 2] - hips, 0)
        return np.column_stack([WIDTH * points[:, 0], points[:, 1], heights])

    mesh, eyes = Mesh(moved(body.mesh.vertices), body.mesh.faces), moved(body.eye_centres)
    return replace(body, heads=moved(body.heads), tails=moved(body.tails), mesh=mesh, eye_centres=eyes)


def renamed(body: Body, name_of: Callable[[str], str]) -> Body:
    parents = tuple(parent and name_of(parent) for parent in body.parents)
    return replace(body, bones=tuple(map(name_of, body.bones)), parents=parents)


def without(body: Body, *words: str) -> Body:
    """The bones whose names hold one of the words go, and their weights pass to the bones above them."""
    gone = [any(word in name for word in words) for name in body.bones]
    kept = np.flatnonzero(np.logical_not(gone))

    def heir(bone: int) -> int:
        return heir(body.bones.index(str(body.parents[bone]))) if gone[bone] else int(np.searchsorted(kept, bone))

    heirs, names = np.array([heir(bone) for bone in range(len(gone))]), tuple(body.bones[bone] for bone in kept)
    parents = tuple((above := body.parents[bone]) and names[heirs[body.bones.index(above)]] for bone in kept)
    ends = {"heads": body.heads[kept], "tails": body.tails[kept]}
    return replace(body, bones=names, parents=parents, joints=heirs[body.joints], **ends)  # type: ignore[arg-type]


def with_part(body: Body, bone: str, name: str, start: float, in_line: bool = False) -> Body:
    """A child from a share of a bone's length on, with the weights there. In line, it takes the bone's children too."""
    number = body.bones.index(bone)
    head, along = body.heads[number], body.tails[number] - body.heads[number]
    beyond = (body.mesh.vertices - head) @ along / (along @ along) > start
    carriers = np.where((body.joints == number) & beyond[:, None], len(body.bones), body.joints)
    parents = tuple(name if in_line and parent == bone else parent for parent in body.parents)
    return _with_bone(replace(body, joints=carriers, parents=parents), name, bone, head + start * along, head + along)


def _with_bone(body: Body, name: str, parent: str | None, head: Floats, tail: Floats | None = None) -> Body:
    heads, tails = (
        np.vstack([body.heads, head]),
        np.vstack([body.tails, np.add(head, (0, 0.1, 0)) if tail is None else tail]),
    )
    return replace(body, bones=(*body.bones, name), parents=(*body.parents, parent), heads=heads, tails=tails)


def _under(body: Body, child: str, parent: str) -> Body:
    return replace(
        body, parents=tuple(parent if b == child else p for b, p in zip(body.bones, body.parents, strict=True))
    )


def _rooted(body: Body, name: str) -> Body:
    return _under(_with_bone(body, name, None, np.zeros(3)), body.bones[body.parents.index(None)], name)


def _unreal(body: Body, fifth: bool) -> Body:
    body = _rooted(body, "root")
    head_of = dict(zip(body.bones, body.heads, strict=True))
    for name, parent in (("ik_foot_root", "root"), ("ik_hand_root", "root")):
        body = _with_bone(body, name, parent, np.zeros(3))
    body = _with_bone(body, "ik_hand_gun", "ik_hand_root", head_of["hand_r"])
    for side in joints.SIDES:
        body = _with_bone(body, f"ik_foot_{side}", "ik_foot_root", head_of[f"foot_{side}"])
        body = _with_bone(body, f"ik_hand_{side}", "ik_hand_gun", head_of[f"hand_{side}"])
        for limb in ("upperarm", "lowerarm", "thigh", "calf"):
            for number, start in enumerate((0.66, 0.33) if fifth else (0.5,), 1):
                body = with_part(body, f"{limb}_{side}", f"{limb}_twist_0{number}_{side}", start)
        for finger in joints.FINGERS[1:] if fifth else ():
            palm, knuckle = f"{finger}_metacarpal_{side}", f"{finger}_01_{side}"
            start = 0.7 * head_of[f"hand_{side}"] + 0.3 * head_of[knuckle]
            body = _under(_with_bone(body, palm, f"hand_{side}", start, head_of[knuckle]), knuckle, palm)
    if fifth:
        body = renamed(body, lambda name: {"spine_02": "spine_03", "spine_03": "spine_04"}.get(name, name))
        for bone, name in (("spine_01", "spine_02"), ("spine_04", "spine_05"), ("neck_01", "neck_02")):
            body = with_part(body, bone, name, 0.5, in_line=True)
    return body


def _vrm_name(joint: str, vroid: bool) -> str:
    stem, side = (joint[:-2], joint[-1]) if joint.endswith(("_l", "_r")) else (joint, "")
    word = _HUMANOID.get(stem, stem.title())
    if stem.startswith(joints.FINGERS):
        finger, number = stem[:-3], int(stem[-1])
        word = _HUMANOID.get(finger, finger.title()) + (
            str(number) if vroid else _KNUCKLES[number - (finger == "thumb")]
        )
        word = word if vroid else word.replace("ThumbIntermediate", "ThumbDistal")
    if vroid:
        return f"J_Bip_{side.upper() or 'C'}_{word.replace('Toes', 'ToeBase')}"
    return {"l": "left", "r": "right"}[side] + word if side else word[0].lower() + word[1:]


def _vrm(body: Body, vroid: bool) -> Body:
    body = renamed(in_t_pose(body, joints.NAMES), lambda joint: _vrm_name(joint, vroid))
    for side, centre in zip(joints.SIDES, body.eye_centres, strict=True):
        name = f"J_Adj_{side.upper()}_FaceEye" if vroid else _vrm_name(f"eye_{side}", vroid)
        body = _with_bone(body, name, _vrm_name("head", vroid), centre)
    return _rooted(body, "Root")


def _makehuman(rig: str) -> Callable[[str], Body]:
    return lambda body: dressed(body, MakeHuman(find_wheel()), rig)


# Each gives a built-in body on that skeleton. MPFB's are its own; Unreal's and VRM's have the names and the hierarchy.
NAMINGS: dict[str, Callable[[str], Body]] = {
    "mixamo": mixamo_body,
    "mixamo_t_pose": lambda body: _rooted(mixamo_body(body, t_pose=True), f"{PREFIX}Root"),
    "mixamo_mittens": lambda body: without(mixamo_body(body, t_pose=True), "Middle", "Ring", "Pinky"),
    "no_fingers_or_toes": lambda body: without(in_t_pose(standard_body(body), joints.NAMES), "ball", *joints.FINGERS),
    "mpfb_default": _makehuman("default"),
    "mpfb_game_engine": _makehuman("game_engine_with_breast"),
    "mpfb_cmu": _makehuman("cmu_mb"),
    "unreal_4": lambda body: _unreal(standard_body(body), fifth=False),
    "unreal_5": lambda body: _unreal(standard_body(body), fifth=True),
    "vroid": lambda body: _vrm(standard_body(body), vroid=True),
    "vrm": lambda body: _vrm(standard_body(body), vroid=False),
}


@cache
def other_body(naming: str, body: str = "man") -> Body:
    return restretched(NAMINGS[naming](body))


def build_other_rig(naming: str, body: str = "man") -> bpy.types.Object:
    """Add one of `NAMINGS` to the open scene. Mixamo's and Unreal's are in centimetres, at scale 0.01."""
    return build_rig(other_body(naming, body), 0.01 if naming.startswith(("mixamo", "unreal")) else 1.0)
