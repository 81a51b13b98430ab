"""Which keys a straight line between their neighbours cannot stand in for."""

from __future__ import annotations

import numpy as np

from ..learning.arrays import Floats, Ints

DISTANCE = 0.0002  # m
ANGLE = np.radians(0.02)
SCALE = 1e-4


def tolerance(path: str, metres: float) -> float:
    """Of a channel, in its own units. `metres` is the length of one unit of its locations."""
    channel = path.rpartition(".")[2]
    return float({"location": DISTANCE / metres, "scale": SCALE, "rotation_quaternion": ANGLE / 2}.get(channel, ANGLE))


def needed(rows: Floats, within: float) -> Ints:
    """Of evenly spaced rows (T, n), by Douglas and Peucker's method, with all stretches split at once."""
    frames = np.arange(len(rows))
    kept = np.unique([0, len(rows) - 1])
    while True:
        lines = np.column_stack([np.interp(frames, kept, column) for column in rows[kept].T])
        misses = np.linalg.norm(rows - lines, axis=1)
        worst = np.repeat(np.maximum.reduceat(misses, kept), np.diff(kept, append=len(rows)))
        if not len(more := np.flatnonzero((misses > within) & (misses == worst))):
            return kept
        kept = np.union1d(kept, more)
