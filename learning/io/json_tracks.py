"""The two JSON formats of tracks: PiGraphs recordings, and the Azure Kinect body tracker's output."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..body.track import Space
from ..errors import PiGraphError
from ..geometry.transforms import to_world
from . import kinect
from .text import read_json
from .track_file import MAX_COORDINATE, Sightings, TrackFile, by_body, check_rows, check_size

PIGRAPHS, AZURE = "PiGraphs JSON", "Azure Kinect JSON"
_SIDES = ("LEFT", "RIGHT")
_ARM = ("CLAVICLE", "SHOULDER", "ELBOW", "WRIST", "HAND", "HANDTIP", "THUMB")
AZURE_JOINTS = (
    *("PELVIS", "SPINE_NAVEL", "SPINE_CHEST", "NECK"),
    *(f"{joint}_{side}" for side in _SIDES for joint in _ARM),
    *(f"{joint}_{side}" for side in _SIDES for joint in ("HIP", "KNEE", "ANKLE", "FOOT")),
    *("HEAD", "NOSE", "EYE_LEFT", "EAR_LEFT", "EYE_RIGHT", "EAR_RIGHT"),
)
CAMERA_STRETCH = 0.1  # how far an alignment made by hand may scale any direction


def read_json_tracks(path: Path) -> TrackFile:
    check_rows(path, rb'"timestamp(?:_usec)?"')
    content = read_json(path)
    if isinstance(content, dict) and "skeletons" in content:
        return _pigraphs(path, content)
    if isinstance(content, dict) and "frames" in content:
        return _azure(path, content)
    raise PiGraphError(f"{path}: is not a track: it has neither `skeletons` (PiGraphs) nor `frames` (Azure Kinect).")


def _pigraphs(path: Path, content: dict[str, Any]) -> TrackFile:
    skeletons, count = _objects(path, content, "skeletons"), len(kinect.JOINTS)
    rated = all("jointConfidences" in skeleton for skeleton in skeletons)
    seen = Sightings(
        kinect.JOINTS,
        _numbers(path, skeletons, "timestamp", ()) * kinect.TICK,
        _numbers(path, skeletons, "jointPositions", (count, 3)),
        [str(skeleton.get("trackingId")) for skeleton in skeletons],
        _numbers(path, skeletons, "jointConfidences", (count,)) if rated else None,
    )
    file = by_body(path, PIGRAPHS, seen, Space.UNKNOWN)
    camera = _camera(path, content)
    if camera is None:
        return file
    placed = (replace(track, positions=to_world(camera, track.positions), space=Space.SCAN) for track in file.tracks)
    return replace(file, tracks=tuple(placed))


def _camera(path: Path, content: dict[str, Any]) -> Floats | None:
    """Sensor space to scan space. None, zeros or the identity leave it to the body to show which space it is in."""
    if not content.get("camera"):
        return None
    camera = _numbers(path, [content], "camera", (4, 4))[0]
    if not camera.any() or np.array_equal(camera, np.eye(4)):
        return None
    if not (np.abs(camera) < MAX_COORDINATE).all() or not np.allclose(camera[3], (0, 0, 0, 1), atol=1e-4):
        raise PiGraphError(f"{path}: `camera` must be a row-major 4 x 4 matrix of numbers that ends in 0, 0, 0, 1.")
    if np.abs(np.linalg.svd(camera[:3, :3])[1] - 1).max() > CAMERA_STRETCH or np.linalg.det(camera) < 0:
        raise PiGraphError(f"{path}: `camera` scales or mirrors the body; it may only turn and move it.")
    return np.asarray(camera)


def _azure(path: Path, content: dict[str, Any]) -> TrackFile:
    frames = _objects(path, content, "frames")
    times = _numbers(path, frames, "timestamp_usec", ()) * 1e-6
    shown = [_objects(path, frame, "bodies") for frame in frames]
    bodies = [body for some in shown for body in some]
    ids = [str(body.get("body_id", place)) for some in shown for place, body in enumerate(some)]
    positions = _numbers(path, bodies, "joint_positions", (len(AZURE_JOINTS), 3))
    seen = Sightings(AZURE_JOINTS, np.repeat(times, [len(some) for some in shown]), positions, ids)
    return by_body(path, AZURE, seen, Space.SENSOR, times)


def _objects(path: Path, owner: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = owner.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise PiGraphError(f"{path}: `{key}` must be a list of objects.")
    check_size(path, len(items))
    return items


def _numbers(path: Path, items: list[dict[str, Any]], key: str, shape: tuple[int, ...]) -> Floats:
    """(len(items), *shape): one key of each, whether flat or nested. A null is NaN."""
    values = np.empty((len(items), *shape))
    for index, item in enumerate(items):
        try:
            values[index] = np.array(item[key], float).reshape(shape)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            wanted = f"{' x '.join(map(str, shape))} numbers" if shape else "a number"
            place = f" of entry {index + 1}" if len(items) > 1 else ""
            raise PiGraphError(f"{path}: `{key}`{place} must be {wanted}.") from error
    return values
