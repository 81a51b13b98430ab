"""A folder of recordings: tracks, the action ranges beside them, and the scans that they were made in."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ..body.retarget.measures import UP
from ..body.retarget.pose import capture, sole_height
from ..body.track import Space
from ..errors import PiGraphError
from ..geometry.room import Room
from ..geometry.scan import room_of
from ..recording import Capture, Recording
from .interactions import SUFFIX, ranges_path, read_ranges
from .listing import check_folder, files_under
from .registration import mismatch
from .scans import find_scan, read_registered
from .tracks import SUFFIXES, is_track, read_tracks


def find_recordings(folder: str | Path, needed: bool = True) -> list[Path]:
    """The tracks that have an interactions file, at any depth, in order of their paths."""
    folder = Path(folder)
    check_folder(folder)
    files, found = files_under(folder), []
    by_stem = defaultdict[tuple[Path, str], list[Path]](list)
    for path in files:
        by_stem[path.parent, path.stem.lower()].append(path)
    labels = (path for path in files if path.name.lower().endswith(SUFFIX))
    for place in {(path.parent, path.name.lower().removesuffix(SUFFIX)) for path in labels}:
        found += _track_among(by_stem[place])
    if needed and not found:
        raise PiGraphError(
            f"{folder}: holds no recording. It should hold tracks (such as recordings/ROOM_1.csv, .json or .bvh), each"
            f" with its action ranges beside it (ROOM_1{SUFFIX}), and their scans (scans/ROOM.ply);"
            " or motion capture (BVH, or AMC with its ASF); or action plots (label files, or JSON);"
            " or gestures (clips in which someone stays in place and raises a hand, or schemas as JSON)."
        )
    return sorted(found)


def _track_among(paths: list[Path]) -> list[Path]:
    """At most one of the files of a stem. A damaged track is kept, so that reading it says what is wrong."""
    return ([path for path in paths if is_track(path)] or [p for p in paths if p.suffix.lower() in SUFFIXES])[:1]


def read_recording(path: Path, folder: str | Path, rooms: dict[Path, Room] | None = None) -> Recording:
    """One of `find_recordings(folder)`. With the same `rooms` each time, tracks in a row share their scan."""
    labels = ranges_path(path)
    ranges = read_ranges(labels) if labels else ()
    tracks, scan = read_tracks(path), scan_of(path, Path(folder))
    people = tuple(map(capture, tracks))
    if scan is None:
        floor = min(sole_height(person.motion, person.character, person.present) for person in people)
        return Recording(path.stem, people, Room(floor=floor), ranges)
    placed = tracks[0].space is Space.SCAN
    if not placed and tracks[0].rig is None:
        raise PiGraphError(
            f"{path}: is in a camera's coordinates, so its place in {scan.name} is unknown. Give the track in the"
            " scan's coordinates, or as PiGraphs JSON with a `camera`, or remove the scan."
        )
    rooms = {} if rooms is None else rooms
    if scan not in rooms:
        rooms.clear()  # the tracks of one scan come in a row, and all the scans would not fit in memory
        rooms[scan] = room_of(read_registered(scan))
    room = rooms[scan]
    people = people if placed else tuple(_raised(one, room.floor) for one in people)
    if fault := mismatch(people, room):
        raise PiGraphError(f"{path}: its scan {scan.name} {fault}. Mend the scan, or remove it to learn without one.")
    return Recording(path.stem, people, room, ranges)


def _raised(person: Capture, floor: float) -> Capture:
    return replace(person, motion=replace(person.motion, root=person.motion.root + UP * floor))


def scan_of(path: Path, folder: Path) -> Path | None:
    """The scan named by a track's stem up to the first underscore: the nearest, from the track up to the folder."""
    path, folder = path.absolute(), folder.absolute()
    places = [parent for parent in path.parents if parent.is_relative_to(folder)]
    if folder.name.lower() == "recordings":
        places.append(folder.parent)
    scan_id = path.stem.partition("_")[0]
    return next((scan for place in places if (scan := find_scan(place, scan_id))), None)
