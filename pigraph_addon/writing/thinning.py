"""Which keys a straight line between their neighbours cannot stand in for."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...learning.arrays import Floats, Ints

DISTANCE = 0.0002  # m
ANGLE = np.radians(0.02)
SCALE = 1e-4


def tolerance(path: str, metres: float) -> float:
    """Of a channel, in its own units. `metres` is the length of one unit of its locations."""
    channel = path.rpartition(".")[2]
    return float({"location": DISTANCE / metres, "scale": SCALE, "rotation_quaternion": ANGLE / 2}.get(channel, ANGLE))


def needed(rows: Floats, within: float) -> Ints:
    """Of evenly spaced rows (T, n)."""
    return needed_of_each([rows], [within])[0]


def needed_of_each(channels: Sequence[Floats], within: Sequence[float]) -> list[Ints]:
    """For channels of one length, by Douglas and Peucker's method, with all stretches of them all split at once."""
    if not channels:
        return []
    count, width = len(channels[0]), max(rows.shape[1] for rows in channels)
    series, limits = np.zeros((width, len(channels), count)), np.repeat(within, count)
    for number, rows in enumerate(channels):
        series[: rows.shape[1], number] = rows.T
    series, kept = series.reshape(width, -1), np.zeros(len(limits), bool)
    kept[::count] = kept[count - 1 :: count] = True
    left = np.flatnonzero(~kept)  # the frames of the stretches that may yet be split
    while len(left):
        keys = np.flatnonzero(kept)
        stretch = np.cumsum(kept)[left]
        start, end = keys[stretch - 1], keys[stretch]
        first = series.take(start, 1)
        offsets = (series.take(end, 1) - first) / (end - start) * (left - start) + first - series.take(left, 1)
        misses, starts = np.linalg.norm(offsets, axis=0), np.flatnonzero(np.diff(stretch, prepend=-1))
        worst = np.repeat(np.maximum.reduceat(misses, starts), np.diff(starts, append=len(left)))
        split = worst > limits[left]
        kept[left[split & (misses == worst)]] = True
        left = left[split & (misses < worst)]
    return [np.flatnonzero(own) for own in kept.reshape(-1, count)]
