"""A track's landmarks at an even rate, with its holes filled."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from ...arrays import Bools, Floats, Ints
from .. import joints
from ..track import Track
from .measures import LEFT, LIMB_SHARES, UP, Points, across, direction_or, trunk_line
from .turns import upright_frame, within

SELDOM = 0.1  # share of frames; a limb's joint that is tracked in fewer is only the sensor's guess
LONG_GAP = 0.5  # seconds; across a longer one the nearest frame is held, since a blend would fold the body
NEAR_FRAME = 0.75  # frames: a sample this near counts as seen at that frame
QUIET = 0.002  # metres of noise below which a track is left as it is
SMOOTHING = 0.035  # seconds: the deviation of the Gaussian that takes out a sensor's jitter
ADDED_POSE = 0.15  # metres: a jump after the first frame that marks it as an exporter's T-pose
_CORE = ("pelvis", "thigh_l", "thigh_r", "upperarm_l", "upperarm_r", "spine_03")
_GUESSED = ("calf", "foot", "ball", "lowerarm", "hand", "thumb")


@dataclass(frozen=True, eq=False)
class Frames:
    points: Points  # (T, 3) each, with no NaN
    present: Bools  # (T,)
    fps: float
    noise: float = 0.0  # metres
    bone_lengths: Floats | None = None  # (T, J)
    turns: dict[str, Floats] = field(default_factory=dict)  # (T, 3, 3) by landmark, if the track has rotations
    # (3,) by landmark, likewise; `foot_l.end` is the middle of what it carries
    rest: Points = field(default_factory=dict)


def trusted_points(track: Track) -> dict[str, Floats]:
    """The landmarks, without limb joints that the sensor hardly ever saw."""
    points = track.points()
    if track.confidence is None:
        return points
    tracked = (track.confidence > 0.5).mean(axis=0)
    seldom = {name for name in points if tracked[track.landmarks[name]] < SELDOM * tracked.max()}
    for side in joints.SIDES:
        if f"calf_{side}" in seldom:
            seldom |= {f"foot_{side}", f"ball_{side}"}
    return {name: point for name, point in points.items() if name not in seldom or not name.startswith(_GUESSED)}


def even_frames(track: Track) -> Frames:
    """Frames from the file's time zero to its end."""
    points = trusted_points(track)
    seen = _seen(track, points)
    times = track.times[seen]
    points = {name: point[seen] for name, point in points.items() if np.isfinite(point[seen]).any()}
    grid = np.arange(round(track.duration * track.fps) + 1) / track.fps
    before, after, share = _neighbours(times, grid, max(LONG_GAP, 2.5 / track.fps))
    nearest = np.where(share < 0.5, before, after)
    present = np.abs(times[nearest] - grid) < NEAR_FRAME / track.fps
    even = {
        name: point[before] + (point[after] - point[before]) * share[:, None]
        for name, point in _filled(points, times).items()
    }
    if track.rig:
        frames = np.flatnonzero(seen)[nearest]
        turns = {name: track.rig.turns[frames, track.landmarks[name]] for name in points}
        ends = _ends(track)
        even |= {name: track.positions[frames][:, ends[name]].mean(axis=1) for name in ends if name.startswith("foot")}
        rest = {name: track.rig.rest[track.landmarks[name]] for name in points}
        rest |= {name: track.rig.rest[leaves].mean(axis=0) for name, leaves in ends.items()}
        return Frames(even, present, track.fps, turns=turns, rest=rest)
    noise = _noise(points)
    if noise > QUIET:
        even = {name: _smoothed(point, track.fps) for name, point in even.items()}
    lengths = np.where(present[:, None], _bone_lengths(points)[nearest], np.nan)
    return Frames(even, present, track.fps, noise, lengths)


def _seen(track: Track, points: Points) -> Bools:
    """(T,): the frames that show enough of the person."""
    counts = np.sum([np.isfinite(point[:, 0]) for point in points.values()], axis=0)
    seen: Bools = counts >= np.median(counts[counts > 0]) / 2
    seen[0] &= not has_added_pose(track)
    return seen


def has_added_pose(track: Track) -> bool:
    """Whether the first frame is an exporter's T-pose."""
    if track.rig is None or len(track.times) < 3:
        return False
    first, second = np.linalg.norm(np.diff(track.positions[:3], axis=0), axis=-1).max(axis=1)
    return bool(first > ADDED_POSE and first > 5 * second)


def _neighbours(times: Floats, wanted: Floats, longest: float) -> tuple[Ints, Ints, Floats]:
    """For each wanted time the samples on either side, and the share of the later one."""
    after = np.minimum(np.searchsorted(times, wanted), len(times) - 1)
    before = np.maximum(after - 1, 0)
    gap = times[after] - times[before]
    share = np.clip((wanted - times[before]) / np.maximum(gap, 1e-9), 0, 1)
    return before, after, np.where(gap > longest, share.round(), share)


def _bridged(values: Floats, times: Floats) -> Floats:
    known = np.isfinite(values[:, 0])
    if known.all() or not known.any():
        return np.nan_to_num(values)
    return np.stack([np.interp(times, times[known], column) for column in values[known].T], axis=1)


def _filled(points: Points, times: Floats) -> Points:
    """A joint that is lost for a while travels and turns with the trunk."""
    holes = {name: int(np.isnan(point[:, 0]).sum()) for name, point in points.items()}
    if not any(holes.values()):
        return points
    core = [name for name in _CORE if name in points] or list(points)
    anchor = _bridged(points[min(core, key=holes.__getitem__)], times)
    filled = {name: anchor + _bridged(points[name] - anchor, times) for name in core}
    left = direction_or(across(filled, "thigh", "upperarm"), LEFT, len(times))
    frame = upright_frame(direction_or(trunk_line(filled), UP, len(times)), left)
    for name in [name for name in points if name not in filled]:
        filled[name] = anchor + np.einsum("tab,tb->ta", frame, _bridged(within(frame, points[name] - anchor), times))
    return filled


def _smoothed(point: Floats, fps: float) -> Floats:
    if SMOOTHING * fps < 0.5:  # at so few frames a second, smoothing would take out the motion too
        return point
    smooth: Floats = gaussian_filter1d(
        median_filter(point, (3, 1), mode="nearest"), min(SMOOTHING * fps, 50), 0, mode="nearest"
    )
    return smooth


def _ends(track: Track) -> dict[str, list[int]]:
    """The tips of what the head, the hands, the feet and the fingers carry."""
    parents = track.rig.parents if track.rig else ()
    wanted = {joint: f"{name}.end" for name, joint in track.landmarks.items()}
    ends: dict[str, list[int]] = {}
    for leaf in sorted(set(range(len(parents))) - set(parents)):
        joint = leaf
        while (joint := parents[joint]) >= 0:
            if joint in wanted:
                ends.setdefault(wanted[joint], []).append(leaf)
    return ends


def _bone_lengths(points: Points) -> Floats:
    """(T, J). A source's spine and head points are not where the standard joints are, so those stay NaN."""
    lengths = np.full((len(next(iter(points.values()))), joints.COUNT), np.nan)
    for joint in np.flatnonzero(joints.named("thigh", "calf", "foot", "ball", "lowerarm", "hand")):
        name, parent = joints.NAMES[joint], joints.NAMES[joints.PARENTS[joint]]
        if name in points and parent in points:
            lengths[:, joint] = np.linalg.norm(points[name] - points[parent], axis=1)
    return lengths


def _noise(points: Points) -> float:
    """Both ends of a bone stray, so its length varies by root two times as much as a joint does."""
    limbs = _bone_lengths(points)[:, joints.named(*(end for _, end in LIMB_SHARES))]
    limbs = limbs[:, np.isfinite(limbs).any(axis=0)]
    if not limbs.size:
        return 0.0
    deviation = 1.4826 * np.nanmedian(np.abs(limbs - np.nanmedian(limbs, axis=0)))  # of a Gaussian with that median
    return float(deviation / np.sqrt(2))
