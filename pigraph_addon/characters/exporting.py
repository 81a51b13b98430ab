"""A character's animation as a BVH file."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.body.joints import PARENTS
from ...learning.body.track import Rig as Hierarchy
from ...learning.body.track import Space, Track
from ...learning.io.bvh import END_SITE
from ...learning.io.bvh_writer import write_bvh
from ...learning.progress import finish
from ..outputs import checked_output
from ..results import Exported
from ..scene import frame_rate, object_mode, scene
from .animation import read_bones, turns_from_rest
from .armatures import person_meant
from .posing import Rig
from .rigs import read_rig


def export_bvh(path: Path | str, person: Object | str | None = None, units: str = "m") -> Exported:
    """Write how someone moves in the world over the scene's frame range, under their own bones' names.

    `person` is by default the selected one, or the only one. `units` is `m` or `cm`.
    """
    out, frames = checked_output(path, ".bvh"), np.arange(scene().frame_start, scene().frame_end + 1, dtype=float)
    with object_mode():
        rig = read_rig(person_meant(person, "to export"))
        matrices = finish(read_bones(rig, frames))
    still = bool(np.ptp(matrices, axis=0).max() < 1e-6)
    track = _track(rig, matrices[:1] if still else matrices)
    write_bvh(out, track, units)
    what = "one frame, as they do not move" if still else f"{len(frames)} frames at {frame_rate():.5g} a second"
    return Exported(out, (f"Wrote {rig.armature.name!r} to {out}: {what}.",))


def _track(rig: Rig, matrices: Floats) -> Track:
    """The standard joints that have a bone, each under the nearest such one above it."""
    skeleton, bones = rig.character.skeleton, rig.character.bones
    kept = [joint for joint, name in enumerate(bones) if name]

    def above(joint: int) -> int:
        parent = int(PARENTS[joint])
        return -1 if parent < 0 else kept.index(parent) if parent in kept else above(parent)

    parents = [above(joint) for joint in kept]
    leaves = [index for index in range(len(kept)) if index not in parents]
    ends = [kept[index] for index in leaves]
    names = (*(str(bones[joint]) for joint in kept), *(f"{bones[joint]}{END_SITE}" for joint in ends))
    places, turns = matrices[..., :3, 3], turns_from_rest(rig, matrices)
    tips = places[:, ends] + np.einsum("tjab,jb->tja", turns[:, ends], (skeleton.tails - skeleton.heads)[ends])
    rest = np.vstack([skeleton.heads[kept], skeleton.tails[ends]])
    times, positions = np.arange(len(matrices)) / frame_rate(), np.concatenate([places[:, kept], tips], axis=1)
    hierarchy = Hierarchy((*parents, *leaves), rest, turns[:, kept + ends])
    return Track(rig.armature.name, names, times, positions, frame_rate(), times[-1], Space.SCAN, rig=hierarchy)
