"""A capture in the open scene, on its way to a schema: the trails of its hands, and the boundaries of its segments."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ...learning.body.joints import INDEX
from ...learning.body.motion import Motion
from ...learning.errors import PiGraphError
from ...learning.gestures.capture import RATE, SIDES, schema_of
from ...learning.gestures.learning import named, slug_of
from ...learning.gestures.schema import LONGEST, Schema
from ...learning.gestures.segmenting import boundaries_of
from .. import tags
from ..characters.armatures import person_meant
from ..characters.posing import Rig
from ..results import Shown
from ..scene import frame_rate, object_mode, scene
from ..training.track_records import frame_span
from ..writing.keys import is_animated
from .bodies import known_rig, motion_at
from .boundaries import add_boundary, boundary_markers, remove_boundaries
from .sources import frames_between
from .trails import show_trails

TRAILS = "hand trail"


class _Clip(NamedTuple):
    rig: Rig
    frames: range
    motion: Motion
    step: int  # its frames to one of the scene's

    def proposed(self) -> dict[str, list[int]]:
        """In the scene's frames."""
        found = boundaries_of(self.rig.character, self.motion)
        return {side: sorted({self.frames[round(each / self.step)] for each in own}) for side, own in found.items()}


def mark_gesture(person: Object | str | None = None, start: int | None = None, end: int | None = None) -> Shown:
    """Show the trails of someone's hands, and propose where their segments begin and end, as timeline markers.

    Move, add or delete the markers `R hand` and `L hand`, and call `learn_gesture`. The frames are by default those of
    the imported track, or else the scene's.
    """
    with object_mode():
        clip = _clip(person, start, end)
        positions, proposed = clip.motion.joints(clip.rig.character.skeleton)[0], clip.proposed()
        objects = show_trails(TRAILS, {side: positions[:, INDEX[f"hand_{side}"]] for side in SIDES})
    remove_boundaries(clip.frames)
    for side, frames in proposed.items():
        for frame in frames:
            add_boundary(side, frame)
    counts = [f"{len(frames) - 1} segment(s) of the {SIDES[side]} hand" for side, frames in proposed.items()]
    found = " and ".join(counts) or "no hand is raised and moved, so add boundaries yourself"
    return Shown(objects, (f"{clip.rig.armature.name}, frames {clip.frames[0]} to {clip.frames[-1]}: {found}.",))


def marked_schema(person: Object | str | None, name: str | None, start: int | None, end: int | None) -> Schema:
    """Between the markers; or with none, the boundaries that would be proposed."""
    with object_mode():
        clip, marked = _clip(person, start, end), dict[str, list[int]]()
    for side, marker in boundary_markers(clip.frames):
        marked.setdefault(side, []).append(marker.frame)
    cuts = {side: [clip.frames.index(f) * clip.step for f in own] for side, own in (marked or clip.proposed()).items()}
    name = name or slug_of(clip.rig.armature.name) or clip.rig.armature.name
    return named(schema_of(clip.rig.character, clip.motion, cuts, name), name)


def _clip(person: Object | str | None, start: int | None, end: int | None) -> _Clip:
    armature, whole = person_meant(person, "to take a gesture from"), (scene().frame_start, scene().frame_end)
    if not is_animated(armature):
        raise PiGraphError(f"{armature.name!r} does not move. Import a track, or animate it.")
    if tags.has(armature, tags.TRACK):
        first, last = frame_span(armature)
        whole = math.ceil(first - 1e-3), math.floor(last + 1e-3)
    frames, step = frames_between(start, end, whole), math.ceil(RATE / frame_rate())
    if len(frames) > LONGEST * frame_rate():
        raise PiGraphError(f"Frames {frames[0]} to {frames[-1]} last over {LONGEST:g} s. Give a start and an end.")
    rig = known_rig(armature)
    motion = motion_at(rig, frames[0] + np.arange((len(frames) - 1) * step + 1, dtype=float) / step)
    return _Clip(rig, frames, replace(motion, fps=frame_rate() * step), step)
