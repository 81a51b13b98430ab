"""Which bone of an armature is which standard joint: as the artist has mapped them, and else by their names."""

from __future__ import annotations

import difflib
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from bpy.types import Object

from ...learning.body import joints
from ...learning.body.bone_map import NEEDED, BoneMap, checked_map
from ...learning.body.bone_words import read_name
from ...learning.body.joint_names import standard_bones
from ...learning.body.joints import INDEX, MOVED_BY
from ...learning.errors import PiGraphError
from .. import tags
from ..scene import bones_of
from .rigify import is_rigify, measured_bone, metarig, original

HOW = "Pick them in Stage > Bone Map, or give them with map_bones or --bones."
# Unreal's skeletons have these at the hands and feet, for the engine's own IK.
_MARKERS = {f"ik_{name}": name for name in ("hand_l", "hand_r", "foot_l", "foot_r")} | {"ik_hand_gun": "hand_r"}
_NAMESPACE = re.compile(r"^.*[:|]")
_FK = re.compile(r"_fk(?=[._-]|$)")


def saved_map(armature: Object) -> BoneMap:
    if not tags.has(armature, tags.BONES):
        return {}
    record = tags.read_record(armature, tags.BONES)
    try:
        return checked_map(record.get("bones"))
    except PiGraphError as error:
        raise tags.damaged(armature, tags.BONES) from error


def keep_map(armature: Object, bones: BoneMap) -> None:
    if bones:
        tags.write_record(armature, tags.BONES, {"bones": bones})
    else:
        armature.pop(tags.BONES, None)


def mapped_bones(armature: Object, given: BoneMap | None = None) -> BoneMap:
    """For every joint. What the saved map, or `given`, leaves out or has lost to a renaming is guessed."""
    generated, parents = is_rigify(armature), _hierarchy(armature)
    given = saved_map(armature) if given is None else given
    named = {joint: bone and (original(bone) if generated else bone) for joint, bone in given.items()}
    found = _guess(tuple(parents.items()), tuple((j, b) for j, b in named.items() if b is None or b in parents))
    return {joint: measured_bone(bone, joint) if generated and bone else bone for joint, bone in found}


def bone_called(armature: Object, name: str, joint: str) -> str:
    """A map serves rigs with other namespaces. Of a Rigify rig, any copy of a bone or its FK control will do."""
    names, wanted = list(_hierarchy(armature)), _FK.sub("", original(name)) if is_rigify(armature) else name
    alike = [other for other in names if _NAMESPACE.sub("", other) == _NAMESPACE.sub("", wanted)]
    if wanted in names or len(alike) == 1:
        return wanted if wanted in names else alike[0]
    hint = "".join(f" Did you mean {other!r}?" for other in difflib.get_close_matches(wanted, names, n=1))
    kind = "deforming bone" if name in bones_of(armature) else "bone"
    raise PiGraphError(f"{armature.name!r} has no {kind} {name!r}, which is given for {joint}.{hint}")


def missing_joints(bones: BoneMap) -> list[str]:
    return [joint for joint in NEEDED if not bones[joint]]


def check_complete(armature: Object, bones: BoneMap) -> None:
    if missing := missing_joints(bones):
        raise PiGraphError(f"{armature.name!r} is not a person: no bone of it is known as {', '.join(missing)}. {HOW}")


def check_order(armature: Object, bones: BoneMap) -> None:
    """Refuse a map in which a joint's bone hangs from that of a joint that it should carry."""
    joint_of = {bone: joint for joint, bone in bones.items() if bone}
    for bone, joint in joint_of.items():
        for above in (each.name for each in bones_of(armature)[bone].parent_recursive if each.name in joint_of):
            if MOVED_BY[INDEX[joint_of[above]], INDEX[joint]]:
                raise PiGraphError(
                    f"{armature.name!r}: {bone!r} cannot be {joint}, as it hangs from {above!r}, the {joint_of[above]}."
                )


def companions(armature: Object, bones: Sequence[str | None]) -> dict[str, int]:
    """Further bones that move as a joint does, though they do not hang from it: the other toes, and IK markers."""
    every = bones_of(armature)
    found = {name: INDEX[joint] for name, joint in _MARKERS.items() if name in every and name not in bones}
    for joint in (INDEX[f"ball_{side}"] for side in joints.SIDES):
        if (name := bones[joint]) and (foot := every[name].parent) and not is_rigify(armature):
            words = {toe.name: read_name(toe.name) for toe in foot.children if toe.name not in bones}
            found |= {toe: joint for toe, word in words.items() if word and word.kind == "ball"}
    return found


def _hierarchy(armature: Object) -> Mapping[str, str | None]:
    if is_rigify(armature):
        return metarig(armature)
    return {bone.name: bone.parent.name if bone.parent else None for bone in bones_of(armature)}


@lru_cache(maxsize=32)
def _guess(
    hierarchy: tuple[tuple[str, str | None], ...], given: tuple[tuple[str, str | None], ...]
) -> tuple[tuple[str, str | None], ...]:
    names = [name for name, _ in hierarchy]
    index: dict[str | None, int] = {name: number for number, name in enumerate(names)}
    parents = [index.get(parent, -1) for _, parent in hierarchy]
    found = standard_bones(names, parents, {joint: index.get(bone) for joint, bone in given})
    return tuple((joint, None if n is None else names[n]) for joint, n in zip(joints.NAMES, found, strict=True))
