"""Bringing tracks into metres with Z up, from what the body shows of its size and of gravity."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats, dot, unit
from .. import joints
from ..rotations import between
from ..track import Space, Track
from .frames import trusted_points
from .measures import ENOUGH_FRAMES, UP, Points, across, first_of, hips, middle, standing, stature, trunk_line

METRIC_UNITS = (1.0, 0.01, 0.001)
OTHER_UNITS = (0.0254, 0.0254 / 0.45, 0.1)  # inches, the unit of CMU's skeletons, decimetres
ANY_STATURE, ADULT_STATURE, USUAL_STATURE = (0.8, 2.4), (1.45, 2.05), 1.72  # metres
NEAR_ZERO = (-0.15, 0.45)  # metres: the lowest joint over a floor at zero; ankles tracked from video hover
ON_FLOOR, LYING_HIPS = (-0.05, 0.1), (0.05, 0.25)  # metres: the lowest joint and the hips of someone on the floor
BED_TOP = 1.3  # metres: all of someone who lies on furniture is lower
MAX_TILT = np.cos(np.radians(50))  # of a camera; a body that is further from its up axis is not upright
ANKLE_SHARE, HIP_SHARE = 0.04, 0.52  # of stature, above the floor when standing
LEAN_DOUBT = 0.25  # metres: feet that wander this far say as much about the floor's slope as the body's lean does
MIRRORED_KNEES = -0.1  # the mean sine of the knees' forward bend, below which left and right are exchanged
MAX_SAMPLES = 2000  # frames that are looked at
_AXES = np.concatenate([np.eye(3), -np.eye(3)])
# Points in each axis's favour.
_USUAL_UP = {
    Space.STAGE: (0, 0.6, 0.3, 0, 0, 0),
    Space.UNKNOWN: (0, 0.2, 0.4, 0, 0.1, 0),
    Space.SENSOR: (-9, 1, -9, -9, 0.8, -9),  # a camera's Y is up or down
}


def in_world(tracks: Sequence[Track]) -> tuple[Track, ...]:
    """The tracks of one file in metres with Z up, all moved alike. Those that are so already do not move."""
    main = max(tracks, key=lambda track: len(track.times))
    if main.space in (Space.SCAN, Space.FLOOR):
        return tuple(tracks)
    points = _sample(main)
    scale = _unit_of(points)
    axis = _up_axis(_moved(points, np.eye(3) * scale), main.space)
    linear = between(axis, UP).round() * scale
    if main.rig is None and _is_mirrored(points):
        if axis[2] > 0:
            tracks = [_sides_exchanged(track) for track in tracks]
        else:
            linear[1] *= -1
    points = _moved(points, linear)
    in_room = axis[2] > 0 or NEAR_ZERO[0] < np.percentile(_lowest(points, UP), 10) < NEAR_ZERO[1]
    if main.space is Space.UNKNOWN and scale in METRIC_UNITS and in_room:
        return tuple(_transformed(track, linear, 0.0, Space.SCAN) for track in tracks)
    level = np.eye(3) if main.space is Space.STAGE else between(_true_up(points), UP)
    floor = floor_under(_moved(points, level))
    return tuple(_transformed(track, level @ linear, -floor, Space.FLOOR) for track in tracks)


def floor_under(points: Points) -> float:
    """The height of the floor below points with Z up. Someone whose feet were not seen is taken to stand."""
    size, bottom = stature(points) or USUAL_STATURE, hips(points)
    if any(name.startswith(("foot", "ball", "heel")) for name in points):
        above_soles = {name: point for name, point in points.items() if not name.startswith(("ball", "heel"))}
        return float(np.nanpercentile(_lowest(above_soles or points, UP), 20)) - ANKLE_SHARE * size
    if bottom is not None:
        return float(np.nanpercentile(bottom[:, 2], 80)) - HIP_SHARE * size
    return float(np.nanpercentile(-_lowest(points, -UP), 80)) - 0.9 * size


def _sample(track: Track) -> Points:
    """The body's main points in some of the frames where most of them were seen."""
    points = trusted_points(track)
    points = {name: point for name, point in points.items() if not name.startswith(joints.FINGERS)} or points
    counts = np.sum([np.isfinite(point[:, 0]) for point in points.values()], axis=0)
    frames = np.flatnonzero(counts >= np.median(counts[counts > 0]))
    frames = frames[:: len(frames) // MAX_SAMPLES + 1]
    return {name: point[frames] for name, point in points.items() if np.isfinite(point[frames]).any()}


def _moved(points: Points, linear: Floats) -> Points:
    return {name: point @ linear.T for name, point in points.items()}


def _transformed(track: Track, linear: Floats, rise: float, space: Space) -> Track:
    scale, rig = float(np.linalg.norm(linear[0])), track.rig
    if rig:
        rig = replace(rig, rest=rig.rest * scale, turns=linear / scale @ rig.turns)
    return replace(track, positions=track.positions @ linear.T + UP * rise, space=space, rig=rig)


def _sides_exchanged(track: Track) -> Track:
    names = list(track.names)
    for name, joint in track.landmarks.items():
        names[joint] = track.names[track.landmarks.get(joints.other_side(name), joint)]
    return replace(track, names=tuple(names))


def _unit_of(points: Points) -> float:
    """Metres a unit: a known one if it gives a person's height, or else whatever gives the usual height."""
    size = stature(points)
    if size is None:
        return 1.0
    options = [(scale, ANY_STATURE) for scale in METRIC_UNITS] + [(scale, ADULT_STATURE) for scale in OTHER_UNITS]
    return next((scale for scale, (least, most) in options if least < size * scale < most), USUAL_STATURE / size)


def _lowest(points: Points, up: Floats) -> Floats:
    return np.asarray(np.fmin.reduce([point @ up for point in points.values()]))


def _known(values: Floats) -> Floats:
    """The rows without NaN, or one row of zeros."""
    known = values[np.isfinite(values.reshape(len(values), -1)).all(axis=1)]
    return known if len(known) else np.zeros((1, *values.shape[1:]))


def _body_line(points: Points) -> Floats | None:
    """Directions from the feet to the shoulders, or along as much of that as was tracked."""
    bottom, top = hips(points), first_of(*map(points.get, ("head", "nose", "neck_01")))
    feet, shoulders = first_of(middle(points, "foot"), middle(points, "calf")), middle(points, "upperarm")
    lines = [trunk_line(points), None if feet is None or bottom is None else bottom - feet]
    if known := [line for line in lines if line is not None]:
        return unit(np.sum(known, axis=0))
    return None if top is None or shoulders is None else unit(top - shoulders)


def _up_axis(points: Points, space: Space) -> Floats:
    """People are mostly upright, their lowest point keeps its height, and that height is often zero."""
    line = _body_line(points)
    scores = np.array(_USUAL_UP[space]) + (0 if line is None else 1.5 * _AXES @ _known(line).mean(axis=0))
    on_zero = np.zeros(len(_AXES), bool)
    for index, axis in enumerate(_AXES):
        low, high = np.percentile(_lowest(points, axis), (5, 95))
        on_zero[index] = NEAR_ZERO[0] < low < NEAR_ZERO[1]
        scores[index] += 0.5 * on_zero[index] - min(high - low, 2.0)
    best = int(scores.argmax())
    customary = _AXES[1] if space is Space.STAGE else UP
    on_bed = space is not Space.SENSOR and not on_zero[best] and _lies(points, customary)
    on_floor = space is Space.STAGE and _lies_on_floor(points, customary)
    return customary if on_bed or on_floor else np.asarray(_AXES[best])


def _lies_on_floor(points: Points, up: Floats) -> bool:
    """Someone who stands at the origin is as flat along their depth, but reaches to both sides of zero."""
    bottom, low = hips(points), np.percentile(_lowest(points, up), 50)
    if bottom is None or not ON_FLOOR[0] < low < ON_FLOOR[1]:
        return False
    return bool(
        LYING_HIPS[0] < np.median(_known(bottom) @ up) < LYING_HIPS[1] and -_lowest(points, -up).min() < BED_TOP
    )


def _lies(points: Points, up: Floats) -> bool:
    """Whether this could be someone who lies on a bed throughout, rather than stands along another axis."""
    left, line = across(points, "thigh", "upperarm"), trunk_line(points)
    if left is None or line is None:
        return False
    face_down = _known(np.cross(left, unit(line)) @ up).mean() < -0.5  # as someone facing a camera would be
    return bool(_lowest(points, up).min() > NEAR_ZERO[0] and -_lowest(points, -up).min() < BED_TOP and not face_down)


def _is_mirrored(points: Points) -> bool:
    """Knees bend one way only, so they tell left-handed axes from right-handed ones."""
    left = across(points, "thigh")
    legs = [[points.get(f"{name}_{side}") for name in ("thigh", "calf", "foot")] for side in joints.SIDES]
    bends = [
        dot(np.cross(unit(knee - hip), unit(ankle - knee)), left)
        for hip, knee, ankle in legs
        if left is not None and hip is not None and knee is not None and ankle is not None
    ]
    return bool(bends) and bool(_known(np.concatenate(bends)).mean() < MIRRORED_KNEES)


def _true_up(points: Points) -> Floats:
    """Gravity in a camera's frame: along the standing body, and square to the floor that the feet cover."""
    line = _body_line(points)
    if line is None:
        return UP
    upright = line[:, 2] > MAX_TILT
    if not upright.any():
        return UP
    up = unit(np.median(line[upright], axis=0))
    trunk = trunk_line(points)
    straight = upright & standing(points, line)
    if straight.sum() >= ENOUGH_FRAMES:
        up = unit(np.median(line[straight], axis=0))
    elif trunk is not None:  # seated throughout: only the trunk is near the vertical
        return unit(np.median(_known(unit(trunk[upright])), axis=0))
    if "foot_l" not in points or "foot_r" not in points:
        return up
    frame = between(up, UP)
    left, right = (points[f"foot_{side}"][straight] @ frame.T for side in joints.SIDES)
    ankles = _known(np.where(left[:, 2:] < right[:, 2:], left, right))
    spread = np.cov(ankles.T, bias=True)
    slope = np.linalg.solve(spread[:2, :2] + LEAN_DOUBT**2 * np.eye(2), spread[:2, 2])
    return unit(np.append(-slope, 1.0) @ frame)
