"""Acclaim motions, as the CMU database has them."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..body.track import Rig, Space, Track
from ..errors import PiGraphError
from .asf import Acclaim, Bone, read_asf, skeleton_of, turned
from .bvh import END_SITE
from .text import read_text
from .track_file import MAX_COORDINATE, TrackFile, check_rate, check_rows, check_size, numbers

FORMAT = "ASF/AMC"
USUAL_FPS = 120.0  # of CMU's and HDM05's files; the format need not state it
START = re.compile(r"^\s*:FULLY-SPECIFIED|^[ \t]*\d+\s*\n\s*root[ \t]+[-+.\d]", re.IGNORECASE | re.MULTILINE)
_RATE = re.compile(r"^\s*:SAMPLES-PER-SECOND[ \t]+(\S+)", re.IGNORECASE | re.MULTILINE)
_ANGLES = re.compile(r"^\s*:(DEGREES|RADIANS)", re.IGNORECASE | re.MULTILINE)
HEADER = 4096  # characters
Lines = dict[str, dict[int, str]]  # by bone, and by the frame's place in the file: its values


def read_amc(path: Path) -> TrackFile:
    """One track in the file's units and axes. A joint is where its bone starts, and the last bones have end sites."""
    check_rows(path, rb"\n[ \t]{0,9}[0-9]")
    text = read_text(path)
    counted, lines = _frames(path, text)
    skeleton = read_asf(skeleton_of(path))
    rate, angles = _RATE.search(text[:HEADER]), _ANGLES.search(text[:HEADER])
    fps = numbers(path, [rate[1]], "SAMPLES-PER-SECOND")[0] if rate else USUAL_FPS
    check_rate(path, fps)
    if strangers := sorted(set(lines) - {bone.name.lower() for bone in skeleton.bones}):
        raise PiGraphError(f"{path}: moves {strangers[0][:60]!r}, which is no bone of {skeleton.path.name}.")
    values = [_values(path, skeleton, bone, lines.get(bone.name.lower(), {}), counted) for bone in skeleton.bones]
    radians = angles[1].upper() == "RADIANS" if angles else skeleton.radians
    names, positions, rig = _posed(skeleton.bones, values, 1.0 if radians else np.pi / 180)
    times = (np.array(counted) - counted[0]) / fps
    track = Track(str(path), names, times, positions, fps, times[-1], Space.STAGE, rig=rig)
    return TrackFile(FORMAT, len(counted), fps, (track,))


def _frames(path: Path, text: str) -> tuple[list[int], Lines]:
    """The frames' own numbers, and their lines. A last frame that lacks bones of all the others was cut off."""
    counted: list[int] = []
    lines: Lines = {}
    for line in text.replace(",", ".").split("\n"):
        name, *values = line.split(None, 1) or ["#"]
        if name[0] in "#:":
            continue
        if not values and name.isdecimal():
            number = int(name[:18])
            if counted and number <= counted[-1]:
                raise PiGraphError(f"{path}: frame {number} comes after frame {counted[-1]}.")
            counted.append(number)
            check_size(path, number - counted[0] + 1)
        elif counted:
            lines.setdefault(name.lower(), {})[len(counted) - 1] = "".join(values)
        else:
            raise PiGraphError(f"{path}: is not an AMC motion: {line.strip()[:60]!r} comes before any frame's number.")
    if not lines:
        raise PiGraphError(f"{path}: has no frames.")
    if any(len(own) == len(counted) - 1 > 1 and len(own) not in own for own in lines.values()):
        raise PiGraphError(f"{path}: is cut off in frame {counted[-1]}.")
    return counted, lines


def _values(path: Path, skeleton: Acclaim, bone: Bone, lines: dict[int, str], counted: list[int]) -> Floats:
    """(T, channels). A frame that leaves a bone out keeps its values, and one never named stays at rest."""
    width = len(bone.channels)
    try:
        values = np.loadtxt(lines.values(), ndmin=2, comments=None) if any(lines.values()) else np.zeros((0, width))
    except ValueError:
        values = np.zeros((0, 0))
    if values.shape != (len(lines), width) or not (np.abs(values) < MAX_COORDINATE).all():  # again, to name the frame
        rows = [numbers(path, line.split(), f"frame {counted[frame]}") for frame, line in lines.items()]
        for frame, row in zip(lines, rows, strict=True):
            if len(row) != width:
                raise PiGraphError(
                    f"{path}: frame {counted[frame]} has {len(row)} values for {bone.name}, which has {width} channels"
                    f" in {skeleton.path.name}."
                )
        values = np.array(rows)
    if not lines:
        return np.zeros((len(counted), width))
    held: Floats = values[np.maximum(np.searchsorted(list(lines), np.arange(len(counted)), "right") - 1, 0)]
    return held


def _posed(bones: tuple[Bone, ...], values: list[Floats], angle_unit: float) -> tuple[tuple[str, ...], Floats, Rig]:
    """Forward kinematics: a bone turns about its own axes, and its children start at its end."""
    frames, count = len(values[0]), len(bones)
    starts, ends, turns = (np.zeros((count + 1, frames, *shape)) for shape in ((3,), (3,), (3, 3)))
    turns[-1], rest = np.eye(3), np.zeros((count + 1, 2, 3))  # the last is the world: the root's parent
    for index, (bone, own) in enumerate(zip(bones, values, strict=True)):
        channels = dict(zip(bone.channels, own.T, strict=True))
        angles = [column for column, name in enumerate(bone.channels) if name[0] == "r"]
        turn = turned("".join(bone.channels[column][1] for column in angles), own[:, angles] * angle_unit)
        turns[index] = turns[bone.parent] @ (bone.axes @ turn @ bone.axes.T)
        shift = np.stack([channels.get(f"t{axis}", np.zeros(frames)) for axis in "xyz"], axis=1)
        if bone.parent < 0:
            starts[index] = ends[index] = shift + bone.vector
            continue
        starts[index] = ends[bone.parent] + np.einsum("tab,tb->ta", turns[bone.parent], shift @ bone.axes.T)
        stretch = 1 + channels.get("l", np.zeros(frames)) / max(float(np.linalg.norm(bone.vector)), 1e-9)
        ends[index] = starts[index] + turns[index] @ bone.vector * stretch[:, None]
        rest[index] = rest[bone.parent, 1], rest[bone.parent, 1] + bone.vector
    parents = [bone.parent for bone in bones]
    last = sorted(set(range(count)) - set(parents))
    names = (*(bone.name for bone in bones), *(bones[index].name + END_SITE for index in last))
    rig = Rig((*parents, *last), np.vstack([rest[:-1, 0], rest[last, 1]]), turns[[*range(count), *last]].swapaxes(0, 1))
    return names, np.concatenate([starts[:-1], ends[last]]).swapaxes(0, 1), rig
