"""What a body's tracked points say at once: its size, its axes, and when it stands."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ...arrays import Bools, Floats, dot, unit
from ..joints import SIDES

Points = Mapping[str, Floats]  # (T, 3) by landmark

UP = np.array([0.0, 0.0, 1.0])
LEFT = np.array([1.0, 0.0, 0.0])
# Shares of stature between joint centres: rounded anthropometric means.
LIMB_SHARES = {("thigh", "calf"): 0.24, ("calf", "foot"): 0.24, ("upperarm", "lowerarm"): 0.165}
LIMB_SHARES |= {("lowerarm", "hand"): 0.15}
TRUNK_SHARE = 0.29
HEIGHT_SHARES = {"upperarm_l": 0.3, "upperarm_r": 0.3, "neck_01": 0.33, "head": 0.4, "nose": 0.4}  # from the hips
SHOULDERS_SHARE = 0.21
# Of someone who stands or walks. Trackers that work from video bend the knees of people who do not.
STANDING_LEAN = {"trunk": np.radians(25), "calf": np.radians(33), "foot": np.radians(20)}
ENOUGH_FRAMES = 3  # for a median to mean something


def direction_or(direction: Floats | None, default: Floats, frames: int) -> Floats:
    """(T, 3), also where the direction was not tracked."""
    return np.broadcast_to(default if direction is None else direction, (frames, 3))


def first_of(*options: Floats | None) -> Floats | None:
    return next((option for option in options if option is not None), None)


def middle(points: Points, name: str) -> Floats | None:
    """Half-way between the left and the right one."""
    left, right = (points.get(f"{name}_{side}") for side in SIDES)
    return None if left is None or right is None else (left + right) / 2


def across(points: Points, *names: str) -> Floats | None:
    """The direction to the person's left, from the first of these pairs that is there."""
    pairs = (name for name in names if f"{name}_l" in points and f"{name}_r" in points)
    return next((unit(points[f"{name}_l"] - points[f"{name}_r"]) for name in pairs), None)


def hips(points: Points) -> Floats | None:
    return first_of(middle(points, "thigh"), *map(points.get, ("pelvis", "thigh_l", "thigh_r", "spine_01")))


def trunk_line(points: Points) -> Floats | None:
    """From the hips to the shoulders, or to the next best thing."""
    top = first_of(middle(points, "upperarm"), *map(points.get, ("spine_03", "neck_01", "head", "nose")))
    for side in SIDES:
        if top is None and f"upperarm_{side}" in points and f"thigh_{side}" in points:
            return points[f"upperarm_{side}"] - points[f"thigh_{side}"]
    bottom = hips(points)
    return None if top is None or bottom is None else top - bottom


def typical_length(vectors: Floats) -> float:
    """The median length of the vectors (T, 3) that are known, or zero."""
    lengths = np.linalg.norm(vectors, axis=-1)
    lengths = lengths[np.isfinite(lengths)]
    return float(np.median(lengths)) if len(lengths) else 0.0


def spans(points: Points) -> dict[tuple[str, str], float]:
    """The typical lengths of the limb bones, by the joints at their ends, and of the trunk."""
    pairs = [(f"{start}_{side}", f"{end}_{side}") for start, end in LIMB_SHARES for side in SIDES]
    vectors = {(start, end): points[end] - points[start] for start, end in pairs if start in points and end in points}
    bottom, top = middle(points, "thigh"), middle(points, "upperarm")
    if bottom is not None and top is not None:
        vectors["thigh", "upperarm"] = top - bottom
    return {pair: length for pair, vector in vectors.items() if (length := typical_length(vector)) > 0}


def stature(points: Points) -> float | None:
    """A person's rough height in the track's units. None if no bone has both ends."""
    if lengths := spans(points):
        return sum(lengths.values()) / sum(LIMB_SHARES.get((a[:-2], b[:-2]), TRUNK_SHARE) for a, b in lengths)
    bottom = hips(points)
    for name, share in HEIGHT_SHARES.items():
        if bottom is not None and name in points:
            return typical_length(points[name] - bottom) / share or None
    if "upperarm_l" in points and "upperarm_r" in points:
        return typical_length(points["upperarm_l"] - points["upperarm_r"]) / SHOULDERS_SHARE or None
    return None


def standing(points: Points, up: Floats = UP) -> Bools:
    """(T,): the trunk is upright, and so is the line from the hips to between the knees and between the ankles."""
    bottom = hips(points)
    upright = np.ones(len(next(iter(points.values()))), bool)
    if (line := trunk_line(points)) is not None:
        upright &= dot(unit(line), up) > np.cos(STANDING_LEAN["trunk"])
    for name in ("calf", "foot"):
        if bottom is not None and (low := middle(points, name)) is not None:
            upright &= dot(unit(bottom - low), up) > np.cos(STANDING_LEAN[name])
    return upright


def usual(values: Floats, *choices: Bools) -> Floats:
    """The median over the first choice of frames that has enough of them, or else over all."""
    chosen = next((values[frames] for frames in choices if frames.sum() >= min(ENOUGH_FRAMES, len(values))), values)
    return np.asarray(np.median(chosen, axis=0))
