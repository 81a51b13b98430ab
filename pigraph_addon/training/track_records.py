"""What keys and markers cannot hold of an imported track, kept on each of its armatures."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Object

from ...learning.body import joints
from ...learning.body.character import Character
from ...learning.body.motion import Motion
from ...learning.recording import Capture
from .. import tags
from ..scene import scene
from ..writing.keys import action_of


@dataclass(frozen=True)
class TrackRecord:
    recording: str  # the same for the bodies of one import, and for no other
    name: str  # of the file
    first: float  # the scene frame of its time zero, when it was imported
    step: float  # scene frames from one of its frames to the next
    count: int  # of its frames
    fps: float
    noise: float
    measured: list[bool]
    absences: list[int]  # the frames at which the body goes out of sight, and comes back, by turns
    tracked_bones: list[int]  # the joints whose lengths are kept
    edges: dict[str, float]  # seconds of imported ranges, by `start 96` or `end 120`: markers sit on whole frames


def save_track(armature: Object, capture: Capture, told: dict[str, Any]) -> None:
    """`told` holds the fields that the bodies of one recording share."""
    lengths = capture.bone_lengths
    tracked = [] if lengths is None else np.flatnonzero(np.isfinite(lengths).any(axis=0)).tolist()
    record = TrackRecord(
        count=len(capture.motion),
        fps=float(capture.motion.fps),
        noise=float(capture.noise),
        measured=capture.measured.tolist(),
        absences=np.flatnonzero(np.diff(np.r_[True, capture.present])).tolist(),
        tracked_bones=tracked,
        **told,
    )
    tags.write_record(armature, tags.TRACK, record)
    if lengths is not None and tracked:
        armature[tags.BONE_LENGTHS] = np.ascontiguousarray(lengths[:, tracked], np.float32).ravel()


def read_track(armature: Object) -> TrackRecord:
    try:
        return TrackRecord(**tags.read_record(armature, tags.TRACK))
    except TypeError as error:
        raise tags.damaged(armature, tags.TRACK) from error


def tracked_people() -> list[Object]:
    people = [
        armature for armature in scene().objects if armature.type == "ARMATURE" and tags.has(armature, tags.TRACK)
    ]
    return sorted(people, key=lambda armature: armature.name_full)


def frame_span(armature: Object) -> tuple[float, float]:
    """Where the track's keys now begin and end. A body that never moves has only the first."""
    record, action = read_track(armature), action_of(armature)
    first, last = action.curve_frame_range[:] if action else (record.first, record.first)
    return first, (last if last > first else first + (record.count - 1) * record.step)


def restored_capture(armature: Object, character: Character, motion: Motion) -> Capture:
    """Once keys have been cut or stretched, what was known frame by frame no longer fits, and is left out."""
    record, count = read_track(armature), len(motion)
    present, lengths = np.ones(count, bool), None
    if count == record.count:
        present = np.searchsorted(record.absences, np.arange(count), side="right") % 2 == 0
        kept = np.array(armature.get(tags.BONE_LENGTHS, ()), float)
        if kept.size and kept.size == count * len(record.tracked_bones):
            lengths = np.full((count, joints.COUNT), np.nan)
            lengths[:, record.tracked_bones] = kept.reshape(count, -1)
    return Capture(character, motion, present, np.array(record.measured), record.noise, lengths)
