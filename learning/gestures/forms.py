"""The form of a stroke: points (N, 3) in the chest's frame, evenly spaced in time."""

from __future__ import annotations

import numpy as np
from scipy.interpolate import CubicSpline

from ..arrays import Floats, cross, unit
from ..body.rotations import between, from_vectors, to_vectors
from ..locomotion.easing import least_jerk
from ..locomotion.fairing import lengths_along

SAMPLES = 49
BULGES = {"low": 0.12, "mid": 0.26, "high": 0.5}  # of the chord; the last is a half circle
LOOP = 0.6  # of its extent: a form whose ends are nearer comes back to where it began
STRETCH = 2.5  # the most by which a snippet is made larger or smaller as a whole
QUICKEST, PER_ROOT_METRE = 0.16, 0.68  # s of any stroke, and for the root of its length
RAMP = 0.3  # of one loop, in which it gets up to speed
RIGHT, FORWARD, UP = np.eye(3)


def human_time(length: float) -> float:
    """Seconds for a stroke of so many metres. A longer one is faster, so the time grows only as the root."""
    return QUICKEST + PER_ROOT_METRE * float(np.sqrt(length))


def at(rows: Floats, shares: Floats) -> Floats:
    """Between samples (N, ...), at shares of their time."""
    return np.asarray(CubicSpline(np.linspace(0, 1, len(rows)), rows)(np.clip(shares, 0, 1)))


def is_loop(form: Floats) -> bool:
    return bool(np.linalg.norm(form[-1] - form[0]) < LOOP * np.linalg.norm(form - form[0], axis=1).max())


def arc(start: Floats, end: Floats, bulge: Floats | None = None, rhythmic: bool = False) -> Floats:
    """Part of a circle, whose middle is `bulge` off the chord's. To and fro, a hand swings and does not rest."""
    times = np.linspace(0, 1, SAMPLES)[:, None]
    shares = (1 - np.cos(np.pi * times)) / 2 if rhythmic else least_jerk(times)
    if bulge is None or (half := 2 * np.arctan2(2 * np.linalg.norm(bulge), np.linalg.norm(end - start))) < 1e-6:
        return np.asarray(start + shares * (end - start))
    angles = half * (2 * shares - 1)
    rises = (np.cos(angles) - np.cos(half)) / (1 - np.cos(half))
    return np.asarray((start + end) / 2 + np.sin(angles) / np.sin(half) * (end - start) / 2 + rises * bulge)


def bulge_of(chord: Floats, curvature: str, longitude: float) -> Floats:
    """Upwards at longitude zero, or to the right if the chord is upright. It turns clockwise, seen along the chord."""
    along = unit(chord)
    zero = RIGHT if abs(along[2]) > np.sqrt(0.75) else UP
    way = from_vectors(along * np.radians(longitude)) @ unit(zero - along * (zero @ along))
    return np.asarray(BULGES[curvature] * np.linalg.norm(chord) * way)


def loops(start: Floats, far: Floats, bulge: Floats, clockwise: bool, count: int) -> Floats:
    """Round an ellipse and back. The sense is as seen by whoever draws it, from above, or from their right."""
    views = np.array([FORWARD, -UP, -RIGHT]) @ cross(bulge, far - start)
    bulge = bulge if (views[np.abs(views).argmax()] > 0) == clockwise else -bulge
    times = np.linspace(0, count, count * SAMPLES)
    speeds = least_jerk(np.minimum(times, count - times) / RAMP)
    angles = np.append(0, np.cumsum(speeds[1:] + speeds[:-1]))[:, None]
    angles *= 2 * np.pi * count / angles[-1]
    return np.asarray(start + (1 - np.cos(angles)) * (far - start) / 2 + np.sin(angles) * bulge)


def edited(form: Floats, start: Floats, end: Floats) -> Floats:
    """A captured form between other ends, with its profile of speed.

    As far as it goes anywhere, it is turned and scaled as a whole, which keeps that profile exactly. What is then left
    is spread along its length, so that a hand that was still stays still.
    """
    old, new, lengths = form[-1] - form[0], end - start, lengths_along(form)
    chord, moved = float(np.linalg.norm(old)), form - form[0]
    if chord > 1e-4 and new.any():
        direct = float(least_jerk(np.array((chord / np.linalg.norm(moved, axis=1).max() - LOOP) / (1 - LOOP))))
        turn = from_vectors(direct * to_vectors(between(old, new)))
        moved = np.clip(np.linalg.norm(new) / chord, 1 / STRETCH, STRETCH) ** direct * moved @ turn.T
    shares = lengths / lengths[-1] if lengths[-1] > 1e-3 else least_jerk(np.linspace(0, 1, len(form)))
    return np.asarray(start + moved + np.outer(shares, new - moved[-1]))
