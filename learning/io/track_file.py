"""What every track reader returns, and the checks that they share."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..body.bone_words import read_name
from ..body.track import MAX_FRAMES, MAX_JOINTS, Space, Track, frame_rate
from ..errors import PiGraphError
from .table import ROW, TITLE_LINES
from .text import holds_more

MAX_COORDINATE = 1e12  # in any unit; sensors write the largest float for a joint that they lost
REPEATED_SHARE = 0.1  # of rows; a clock may stall now and then, but more than this is several people under one id
HEADER_BYTES = 1 << 21  # enough for the most joints allowed, so that a header is judged before the rest is read
FPS_RANGE = (0.1, 10_000)  # outside it, the times are in another unit than the format's


@dataclass(frozen=True, eq=False)
class TrackFile:
    """A file's tracks in its own units and axes, one a body."""

    format: str
    frames: int  # as in the file, with or without a body
    fps: float
    tracks: tuple[Track, ...]


@dataclass(frozen=True, eq=False)
class Sightings:
    """One row for each body in each frame, in any order."""

    names: tuple[str, ...]
    times: Floats  # (S,) seconds
    positions: Floats  # (S, N, 3)
    bodies: Sequence[Hashable] | None = None  # (S,) ids; None if there is only one
    confidence: Floats | None = None  # (S, N): 1 tracked, 0.5 inferred, 0 lost


def check_size(path: Path, frames: float = 0, joints: int = 0) -> None:
    """Refuse a track that is, or claims to be, past the limits."""
    if frames > MAX_FRAMES:
        raise PiGraphError(f"{path}: has more frames than the limit of {MAX_FRAMES:,}.")
    if joints > MAX_JOINTS:
        raise PiGraphError(f"{path}: has more joints than the limit of {MAX_JOINTS:,}.")


def check_rows(path: Path, start: bytes = ROW) -> None:
    """Where no header states the frames, what starts each is counted before the file is held."""
    if holds_more(path, start, MAX_FRAMES + TITLE_LINES):
        check_size(path, MAX_FRAMES + 1)


def check_rate(path: Path, fps: float) -> None:
    if not FPS_RANGE[0] <= fps <= FPS_RANGE[1]:
        raise PiGraphError(f"{path}: its times give {fps:.3g} frames a second; check their unit.")


def numbers(path: Path, words: list[str], what: str) -> tuple[float, ...]:
    """Words as numbers, with a point or a comma. `what` says where they stand, for the message."""
    try:
        values = tuple(float(word.replace(",", ".")) for word in words)
    except ValueError:
        values = (np.nan,)
    if not all(abs(value) < MAX_COORDINATE for value in values):
        raise PiGraphError(f"{path}: {what} has {' '.join(words)[:60]!r} in place of numbers.")
    return values


def by_body(path: Path, kind: str, seen: Sightings, space: Space, frame_times: Floats | None = None) -> TrackFile:
    """Sightings sorted into tracks. `frame_times` lists the frames where some of them show nobody."""
    frame_times = np.unique(seen.times if frame_times is None else frame_times)
    if not len(frame_times):
        raise PiGraphError(f"{path}: has no frames.")
    if not (np.abs(frame_times) < MAX_COORDINATE).all():
        raise PiGraphError(f"{path}: a frame's time is missing or out of range.")
    fps, duration = frame_rate(frame_times), float(frame_times[-1] - frame_times[0])
    check_rate(path, fps)
    if duration * fps > MAX_FRAMES:
        raise PiGraphError(f"{path}: its times span {duration:.6g} s, which is more than {MAX_FRAMES:,} frames.")
    positions = _without_lost(seen)
    rows: dict[Hashable, list[int]] = {}
    for row in np.flatnonzero(np.isfinite(positions).any(axis=(1, 2))).tolist():
        rows.setdefault(None if seen.bodies is None else seen.bodies[row], []).append(row)
    tracks = []
    for own in rows.values():
        times, first, frame = np.unique(seen.times[own] - frame_times[0], return_index=True, return_inverse=True)
        kept = np.array(own)[first]
        if len(kept) < len(own):
            differs = (np.abs(positions[own] - positions[kept[frame]]) > 0).any(axis=(1, 2))
            if differs.mean() > REPEATED_SHARE:
                raise PiGraphError(
                    f"{path}: has different poses for one time, first at {times[frame[differs.argmax()]]:.6g} s. Give"
                    " the times more digits, or each person an id of their own (in a table, a `body` column)."
                )
        confidence = None if seen.confidence is None else seen.confidence[kept]
        tracks.append(Track(str(path), seen.names, times, positions[kept], fps, duration, space, confidence))
    return TrackFile(kind, len(frame_times), fps, tuple(tracks))


def _without_lost(seen: Sightings) -> Floats:
    lost = ~(np.abs(seen.positions) < MAX_COORDINATE).all(axis=-1)
    zero = (seen.positions == 0).all(axis=-1)
    # Many trackers give every joint relative to the pelvis, which is then at zero without being lost.
    origin = zero.all(axis=0)
    if origin.sum() == 1 and (word := read_name(seen.names[origin.argmax()])) and word.kind == "pelvis":
        zero[:, origin] = (zero | lost).all(axis=1, keepdims=True)
    lost |= zero
    if seen.confidence is not None:
        lost |= seen.confidence <= 0
    return np.where(lost[..., None], np.nan, seen.positions)
