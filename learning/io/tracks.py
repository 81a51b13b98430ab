"""Skeleton tracks in any of the formats, told apart by their content."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..body.retarget import capture
from ..body.retarget.pose import shows_body
from ..body.retarget.space import in_world
from ..body.track import MAX_FRAMES, Track
from ..errors import PiGraphError
from ..recording import Capture
from . import amc, asf, bvh, joint_csv, kinect, ntu
from .json_tracks import read_json_tracks
from .table import find_table
from .text import read_text
from .track_file import TrackFile

Reader = Callable[[Path], TrackFile]

_BY_SUFFIX: dict[str, Reader] = {
    ".bvh": bvh.read_bvh,
    ".amc": amc.read_amc,
    ".skeleton": ntu.read_ntu,
    ".json": read_json_tracks,
    ".csv": joint_csv.read_joint_csv,
    ".tsv": joint_csv.read_joint_csv,
}
SUFFIXES = tuple(_BY_SUFFIX)
RIGGED_SUFFIXES = (".bvh", ".amc")
MOCAP_SUFFIXES = (*RIGGED_SUFFIXES, ".skeleton")  # which no other kind of file has
_JSON_KEY = re.compile(
    r'"(skeletons|jointPositions|colorTimestamps|depthTimestamps|joint_positions|timestamp_usec)"\s*:'
)


def is_track(path: str | Path) -> bool:
    """Whether the start of a file looks like a track. It may still be refused when it is read."""
    path = Path(path)
    try:
        return path.suffix.lower() in MOCAP_SUFFIXES or _sniffed(path) is not None
    except PiGraphError:
        return False


def read_track_file(path: str | Path) -> TrackFile:
    """A file's tracks in its own units and axes."""
    path = Path(path)
    reader = _sniffed(path) or _BY_SUFFIX.get(path.suffix.lower())  # the suffix's reader says best what is wrong
    if reader is None and path.suffix.lower() == asf.SUFFIX:
        raise PiGraphError(f"{path}: is a skeleton without motion. Choose an .amc file that lies beside it.")
    if reader is None:
        raise PiGraphError(
            f"{path}: is not a track: BVH, AMC, NTU, PiGraphs or Azure Kinect JSON, Kinect or named-joint CSV."
        )
    return reader(path)


def read_tracks(path: str | Path) -> tuple[Track, ...]:
    """One track a body, in order of appearance, in metres with Z up. They share time zero and their frame rate."""
    file = read_track_file(path)
    tracks = [track for track in file.tracks if shows_body(track)]
    if not file.tracks:
        raise PiGraphError(f"{path}: has no body in any of its {file.frames} frames.")
    if not tracks:
        names = ", ".join(file.tracks[0].names[:6])
        raise PiGraphError(f"{path}: has no joint with a known name, such as left_hip or LeftUpLeg; it has {names}.")
    if len(tracks) * tracks[0].duration * file.fps > MAX_FRAMES:  # each is filled in to the file's whole length
        raise PiGraphError(f"{path}: its {len(tracks)} bodies together have more than {MAX_FRAMES:,} frames; split it.")
    return in_world(tracks)


def read_captures(path: str | Path, body: str | None = None) -> tuple[Capture, ...]:
    """Each person of a file on a stand-in of their size, all with the same frames."""
    return tuple(capture(track, body) for track in read_tracks(path))


def describe_track(path: str | Path) -> dict[str, Any]:
    """What a file holds, as plain values."""
    file = read_track_file(path)
    first = file.tracks[0] if file.tracks else None
    return {
        "kind": "track",
        "format": file.format,
        "frames": file.frames,
        "fps": round(file.fps, 3),
        "bodies": len(file.tracks),
        "seconds": round(float(first.duration) if first else (file.frames - 1) / file.fps, 3),
        "joints": sum(not name.endswith(bvh.END_SITE) for name in first.names) if first else 0,
    }


def _sniffed(path: Path) -> Reader | None:
    start = read_text(path, joint_csv.SNIFF_BYTES)
    if not start.strip():
        raise PiGraphError(f"{path}: is empty.")
    if start.lstrip().startswith("{"):
        return read_json_tracks if _JSON_KEY.search(start) else None
    if bvh.START.search(start[:4096]):
        return bvh.read_bvh
    if amc.START.search(start[:4096]):
        return amc.read_amc
    if ntu.START.match(start[:4096]):
        return ntu.read_ntu
    if find_table(path, start, joint_csv.is_header):
        return joint_csv.read_joint_csv
    return kinect.read_kinect_csv if find_table(path, start, kinect.is_row, header=False) else None
