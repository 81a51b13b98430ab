"""Importing a track: an animated character for each body, and its action ranges as markers."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np

from ...learning.beat import spec_of
from ...learning.errors import PiGraphError
from ...learning.io.interactions import ranges_path, read_ranges
from ...learning.io.tracks import read_captures
from ...learning.recording import ActionRange
from .. import tags
from ..characters.people import add_person
from ..characters.posing import Rig, pose
from ..results import Imported
from ..scene import LAST_FRAME, all_or_nothing, frame_rate, in_units, new_collection, scene
from .markers import MarkedRange, add_ranges
from .track_records import frame_span, save_track, tracked_people

GAP = 1.0  # seconds on the timeline between one imported track and the next


def import_track(path: Path | str) -> Imported:
    """Add a track's people where it has them, playing in real time at the scene's frame rate.

    It starts at the scene's first frame, or after the tracks that are there, so that each has markers of its own.
    """
    path = Path(path)
    captures = read_captures(path)
    labels = ranges_path(path)
    ranges = read_ranges(labels) if labels else ()
    motion, first = captures[0].motion, _free_frame()
    step = frame_rate() / motion.fps
    last = math.ceil(first + (len(motion) - 1) * step - 1e-6)
    if last > LAST_FRAME:
        raise PiGraphError(f"{path}: would end at frame {last:,}, past Blender's last, {LAST_FRAME:,}.")
    marked, edges, notes = _marked(ranges, first, last)
    with all_or_nothing():
        collection, people = new_collection(path.stem), []
        told = {"recording": collection.name, "name": path.stem, "first": first, "step": step, "edges": edges}
        for number, capture in enumerate(captures, 1):
            armature = add_person(path.stem if number == 1 else f"{path.stem} {number}", capture.character, collection)
            armature.matrix_world = in_units(np.eye(4))
            pose(Rig(armature, capture.character, np.eye(4)), capture.motion, first)
            save_track(armature, capture, told)
            people.append(armature)
        add_ranges(marked)
    _show_frames(first, last)
    summary = f"{path.name}: frames {first} to {last}; bodies: {len(people)}; action ranges: {len(marked)}."
    return Imported(tuple(people), (summary, *notes))


def _free_frame() -> int:
    ends = [frame_span(armature)[1] for armature in tracked_people()]
    return math.ceil(max(ends) + GAP * frame_rate()) if ends else scene().frame_start


def _marked(
    ranges: tuple[ActionRange, ...], first: int, last: int
) -> tuple[list[MarkedRange], dict[str, float], list[str]]:
    """The ranges on whole frames, the exact times that those stand for, and notes on what is left out."""
    marked, edges, notes = [], dict[str, float](), []
    for span in ranges:
        start, end = (round(first + seconds * frame_rate()) for seconds in (span.start, span.end))
        if start > last:
            notes.append(f"{spec_of(span.actions)} from {span.start:g} s is after the end of the track; left out.")
            continue
        marked.append(MarkedRange(start, min(end, last), span.actions))
        edges |= {f"start {start - first}": span.start, f"end {min(end, last) - first}": span.end}
    return marked, edges, notes


def _show_frames(first: int, last: int) -> None:
    """The playback range grows to hold the track. It shrinks to it only if nothing else is animated."""
    others = any(other.animation_data and not tags.has(other, tags.TRACK) for other in scene().objects)
    scene().frame_end = max(last, scene().frame_end) if others else last
    scene().frame_set(first)
