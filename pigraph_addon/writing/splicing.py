"""Reading F-curves without playing the scene, and replacing a stretch of one so that the rest keeps its shape."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from bpy.types import Object
from scipy.spatial.transform import Rotation

from ...learning.arrays import Floats, unit
from ...learning.body.rotations import from_quaternions, from_vectors
from ..scene import scene, values
from .keys import LINEAR, curves_of, values_of
from .thinning import SCALE, needed

Curve: TypeAlias = Any  # the stubs leave much of an F-curve optional
Curves: TypeAlias = dict[tuple[str, int], Curve]  # by data path and index
SAME = 0.02  # frames within which Blender takes two keys for one


def live_curves(owner: Object) -> Curves:
    curves = (curve for curve in curves_of(owner) if len(curve.keyframe_points) and not curve.mute)
    return {(curve.data_path, curve.array_index): curve for curve in curves}


def channel_at(owner: Object, curves: Mapping[tuple[str, int], Curve], path: str, frames: Floats) -> Floats:
    """(T, n). What has no curve stays as it is now."""
    rows = np.tile(np.array(values_of(owner, path), float), (len(frames), 1))
    for index in range(rows.shape[1]):
        if curve := curves.get((path, index)):
            rows[:, index] = _values_at(curve, frames)
    return rows


def turns_of(rows: Floats, mode: str) -> Floats:
    """(T, 3, 3), from the values of a rotation's channel."""
    if mode == "QUATERNION":
        return from_quaternions(unit(rows))
    if mode == "AXIS_ANGLE":
        return from_vectors(rows[:, :1] * unit(rows[:, 1:]))
    return np.asarray(Rotation.from_euler(mode.lower(), rows[:, ["XYZ".index(axis) for axis in mode]]).as_matrix())


def splice(curve: Curve, keys: Floats) -> Floats:
    """Put straight lines through keys (n, 2) that begin and end on the curve. Returns keys that would undo it."""
    (first, last), points = keys[[0, -1], 0], curve.keyframe_points
    if curve.modifiers or curve.extrapolation != "CONSTANT":
        whole = _sampled(curve, min(scene().frame_start, first), max(scene().frame_end, last))
        for modifier in list(curve.modifiers):
            curve.modifiers.remove(modifier)
        curve.extrapolation = "CONSTANT"
        points.clear()
        add_keys(curve, whole)
    old = values(points, "co", 2).astype(float)
    if _is_straight(curve):
        ends = np.c_[(first, last), np.interp((first, last), *old.T)]
        points.clear()
        add_keys(curve, np.vstack([old[old[:, 0] < first - SAME], keys, old[old[:, 0] > last + SAME]]))
        return np.vstack([ends[0], old[(old[:, 0] > first + SAME) & (old[:, 0] < last - SAME)], ends[1]])
    # Between the stretch and the artist's nearest keys, their curve is traced.
    times, under = old[:, 0], _sampled(curve, first, last)
    low, high = max(times[times <= first], default=first), min(times[times >= last], default=last)
    new = np.vstack([_sampled(curve, low, first)[:-1], keys, _sampled(curve, last, high)[1:]])
    for number in np.flatnonzero((times == low) | (times == high)).tolist():
        points[number].handle_left_type = points[number].handle_right_type = "FREE"
        points[number].interpolation = "LINEAR" if times[number] == low else points[number].interpolation
    for number in np.flatnonzero((times > low) & (times < high))[::-1].tolist():
        points.remove(points[number], fast=True)
    add_keys(curve, new[~np.isin(new[:, 0], values(points, "co", 2)[:, 0])])
    return under


def add_keys(curve: Curve, keys: Floats) -> None:
    """Linear ones (n, 2), beside those that it has."""
    points = curve.keyframe_points
    old, kinds = values(points, "co", 2), values(points, "interpolation", kind=np.int32)
    points.add(len(keys))
    points.foreach_set("co", np.vstack([old, keys]).astype(np.float32).ravel())
    points.foreach_set("interpolation", np.r_[kinds, np.full(len(keys), LINEAR)].astype(np.int32))
    curve.update()


def _is_straight(curve: Curve) -> bool:
    plain = not curve.modifiers and curve.extrapolation == "CONSTANT"
    return plain and bool((values(curve.keyframe_points, "interpolation", kind=np.int32) == LINEAR).all())


def _values_at(curve: Curve, frames: Floats) -> Floats:
    if _is_straight(curve):
        return np.asarray(np.interp(frames, *values(curve.keyframe_points, "co", 2).T))
    return np.array([curve.evaluate(frame) for frame in frames.tolist()])


def _sampled(curve: Curve, first: float, last: float) -> Floats:
    """Keys (n, 2) that stand in for the curve at both ends and at each whole frame between."""
    frames = np.unique(np.r_[first, np.arange(np.floor(first) + 1, last), last])
    rows = _values_at(curve, frames)
    return np.asarray(np.c_[frames, rows][needed(rows[:, None], SCALE)])
