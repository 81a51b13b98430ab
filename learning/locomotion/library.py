"""A folder of motion capture, read as clips."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from ..body.retarget import retarget
from ..body.retarget.frames import has_added_pose
from ..body.retarget.pose import on_soles
from ..body.track import Space, Track
from ..errors import PiGraphError
from ..io.listing import check_folder, files_under
from ..io.table import DELIMITERS, cells
from ..io.text import read_text
from ..io.tracks import MOCAP_SUFFIXES, SUFFIXES, is_track, read_tracks
from ..progress import Progress, Steps
from .clip import FPS, Clip, reference
from .feet import CONTACTS
from .joining import resampled

INDEX_BYTES = 1 << 22  # of an index that are read; CMU's whole list is a fortieth of it
EVEN = 1e-3  # by which a rate may miss a multiple of FPS, as a share, and still have its frames picked
INDEX_SUFFIXES = (".csv", ".tsv", ".txt")
MARKS = tuple(mark for mark in DELIMITERS if mark != " ")  # between an index's cells


def clip_files(folder: str | Path) -> list[Path]:
    """The tracks at any depth, in order of their paths. A damaged one is kept, so that reading it says why."""
    check_folder(folder)
    paths = (path for path in files_under(folder) if path.name.lower().endswith(SUFFIXES))
    return [path for path in paths if path.suffix.lower() in MOCAP_SUFFIXES or is_track(path)]


def read_clip(path: str | Path) -> Clip:
    """The person who is longest in a track file, on the reference body at FPS, with the soles on z = 0."""
    path = Path(path)
    track = _thinned(_trimmed(max(read_tracks(path), key=lambda each: len(each.times))))
    if missing := [name for name in CONTACTS if name not in track.landmarks]:
        raise PiGraphError(f"{path}: has no joint that is known as {' or '.join(missing)}, so its steps are unknown.")
    motion = retarget(track, reference())
    if track.space is Space.SCAN:
        motion = on_soles(motion, reference())
    return Clip(path.stem, resampled(motion, FPS), words_of(path))


def read_clips(paths: Sequence[Path]) -> Steps[tuple[list[Clip], list[PiGraphError]]]:
    """Those that can be read, and why each other one cannot. Where stems are alike, a clip is named by its path."""
    stems, top = Counter(path.stem for path in paths), folder_of(paths)
    clips, faults = [], []
    for number, path in enumerate(paths):
        yield Progress(number / len(paths), path.name)
        try:
            clip = read_clip(path)
        except PiGraphError as error:
            faults.append(error)
            continue
        unique = stems[path.stem] == 1
        clips.append(clip if unique else replace(clip, name=path.absolute().relative_to(top).as_posix()))
    return clips, faults


def folder_of(paths: Sequence[Path]) -> Path:
    """The deepest that holds them all."""
    return Path(os.path.commonpath([path.absolute().parent for path in paths]))


def words_of(path: Path) -> str:
    """The name of a file's folder, and what an index beside it or just above says of it."""
    path = path.absolute()
    return " ".join(filter(None, (path.parent.name, _listed(path, path.parent) or _listed(path, path.parent.parent))))


def _listed(path: Path, folder: Path) -> str:
    """An index is a table with `index` in its name. Each row has a file's path, name or stem, and words."""
    own = path.relative_to(folder).as_posix().lower()
    names = {own, str(PurePosixPath(own).with_suffix("")), path.name.lower(), path.stem.lower()}
    indexes = [each for each in sorted(folder.glob("*[iI][nN][dD][eE][xX]*")) if each.suffix.lower() in INDEX_SUFFIXES]
    lines = (line for index in indexes if index.is_file() for line in read_text(index, INDEX_BYTES).split("\n"))
    rows = [cells(line, mark) for line in lines if path.stem.lower() in line.lower() for mark in MARKS if mark in line]
    # The first column wins, since a description such as `walk` may also be a stem.
    found = [
        (column, " ".join(filter(None, row[:column] + row[column + 1 :])))
        for row in rows
        for column, cell in enumerate(row)
        if cell.replace("\\", "/").lower().removeprefix("./") in names
    ]
    return min(found, key=lambda each: each[0], default=(0, ""))[1]


def _trimmed(track: Track) -> Track:
    """From when the person comes to when they go, without an exporter's T-pose."""
    return _part(track, slice(int(has_added_pose(track)), None), track.fps)


def _thinned(track: Track) -> Track:
    """With no more frames than it takes to give FPS, since retargeting costs by the frame."""
    step = int(track.fps / FPS * (1 + EVEN))
    if step < 2 or track.rig is None:  # a sensor's frames are all needed to smooth its noise
        return track
    return _part(track, slice(None, None, step), track.fps / step)


def _part(track: Track, frames: slice, fps: float) -> Track:
    times = track.times[frames] - track.times[frames][0]
    return replace(
        track,
        times=times,
        positions=np.ascontiguousarray(track.positions[frames]),
        fps=FPS if abs(fps / FPS - 1) < EVEN else fps,
        duration=float(times[-1]),
        confidence=None if track.confidence is None else track.confidence[frames],
        rig=track.rig and replace(track.rig, turns=track.rig.turns[frames]),
    )
