"""Telling PiGraph which bones of a rig are which joints."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bpy.types import Object

from ...learning.body.bone_map import BoneMap, checked_map
from ...learning.errors import PiGraphError
from ...learning.io.bone_maps import read_map, write_map
from ..outputs import checked_output
from .armatures import armature_called
from .bone_maps import HOW, bone_called, check_complete, check_order, keep_map, mapped_bones, missing_joints, saved_map
from .people import is_built_in


@dataclass(frozen=True)
class Mapped:
    """A rig's bones as PiGraph now takes them."""

    bones: BoneMap  # for every standard joint
    missing: tuple[str, ...]  # the joints without which the rig cannot be posed
    report: tuple[str, ...]


def map_bones(
    rig: Object | str,
    bones: Mapping[str, str | None] | Path | str | None = None,
    path: Path | str | None = None,
    save: Path | str | None = None,
) -> Mapped:
    """Keep on a rig which of its bones are which standard joints. With no map given, only report them.

    `bones` is a dict from joints to bones, and `path` a JSON file of one; given both, the dict corrects the file.
    Joints that are left out are guessed, so `{}` goes back to the guess. `save` is a file to write the whole map to.
    """
    armature, out = armature_called(rig), None if save is None else checked_output(save, ".json")
    sources = [source for source in (path, bones) if source is not None]
    given = None
    if sources:
        maps = [read_map(source) if isinstance(source, Path | str) else checked_map(source) for source in sources]
        given = _resolved(_editable(armature), {joint: bone for each in maps for joint, bone in each.items()})
    found = mapped_bones(armature, given)
    if given:
        check_complete(armature, found)
        check_order(armature, found)
    if out:
        write_map(found, out)
    if given is not None:
        keep_map(armature, given)
    missing, absent = missing_joints(found), [joint for joint, bone in found.items() if not bone]
    report = [f"{armature.name!r} has a bone for {len(found) - len(absent)} of the {len(found)} joints."]
    if missing:
        report.append(f"It cannot be posed without {', '.join(missing)}. {HOW}")
    elif absent:
        report.append(f"These stay still: {', '.join(absent)}.")
    return Mapped(found, tuple(missing), (*report, *([f"Wrote {out}"] if out else [])))


def pick_bone(armature: Object, joint: str, bone: str) -> None:
    """Change one joint of a map that may be far from complete. A joint that had the bone gives it up."""
    picked = _resolved(_editable(armature), {joint: bone or None})
    others = {other: name for other, name in saved_map(armature).items() if not name or name != picked[joint]}
    keep_map(armature, checked_map(others | picked))


def _resolved(armature: Object, bones: BoneMap) -> BoneMap:
    return checked_map({joint: bone and bone_called(armature, bone, joint) for joint, bone in bones.items()})


def _editable(armature: Object) -> Object:
    if armature.library:
        raise PiGraphError(f"{armature.name!r} is linked from another file. Make a library override of it first.")
    if is_built_in(armature):
        raise PiGraphError(f"{armature.name!r} is a built-in body, whose bones are the standard joints.")
    return armature
