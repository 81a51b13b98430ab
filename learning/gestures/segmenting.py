"""Where a captured hand's strokes begin and end."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from scipy import ndimage, signal

from ..arrays import Floats, Ints, dot, unit
from ..body import joints
from ..body.character import Character
from ..body.motion import Motion
from .forms import is_loop
from .places import Body, arm_length

SMOOTHING, AROUND = 0.025, 0.06  # s; and s on each side of a frame, over which a turn is seen
STROKE, DIP = 0.3, 0.22  # arm lengths a second: the least peak of a stroke's speed, and the least dip between two
STILL, HOLD = 0.16, 0.2  # arm lengths a second under which a hand is held, and s for which it must be
LEAST, RAISED = 0.05, 0.72  # arm lengths: of a stroke; and under the shoulders, above which a hand gestures
QUICK = 2.5  # s of a to and fro, at most


def trail(body: Body, side: str) -> Floats:
    """(T, 3): the wrist in the chest's frame."""
    return body.local(body.positions[:, joints.INDEX[f"hand_{side}"]])


def body_of(character: Character, motion: Motion) -> Body:
    return Body(character, motion, np.arange(len(motion)))


def boundaries_of(character: Character, motion: Motion) -> dict[str, list[int]]:
    """The frames between segments, for each side whose hand gestures. A hold is a segment too."""
    body = body_of(character, motion)
    found = {side: _boundaries(trail(body, side) / arm_length(character), motion.fps) for side in joints.SIDES}
    return {side: frames for side, frames in found.items() if frames}


def _boundaries(points: Floats, fps: float) -> list[int]:
    if len(points) < 4 or points[:, 2].max() < -RAISED or np.ptp(points, axis=0).max() < 4 * LEAST:
        return []
    points = ndimage.gaussian_filter1d(points, SMOOTHING * fps, axis=0, mode="nearest")
    speeds = np.linalg.norm(np.gradient(points, axis=0), axis=1) * fps
    peaks = signal.find_peaks(np.pad(speeds, 1), height=STROKE, prominence=DIP)[0] - 1
    cuts: list[int] = []
    for low, high in pairwise([0, *peaks.tolist(), len(points) - 1]):
        slow = low + np.flatnonzero(speeds[low : high + 1] < STILL)
        held = len(slow) and slow[-1] - slow[0] >= HOLD * fps
        cuts += slow[[0, -1]].tolist() if held else [low + int(speeds[low : high + 1].argmin())]
    near = np.abs(np.subtract.outer(turns := _reversals(points, fps), cuts)).min(axis=1)
    cuts = sorted({*cuts, *turns[near > AROUND * fps].tolist()})
    pieces = [each for each in pairwise(cuts) if _counts(points[each[0] : each[1] + 1])]
    return _paired(sorted({frame for piece in pieces for frame in piece}), points, fps) if pieces else []


def _reversals(points: Floats, fps: float) -> Ints:
    """Where the hand turns back, which on a curve it can do without slowing much."""
    span, frames = max(round(AROUND * fps), 1), np.arange(len(points))
    before, after = points - points[(frames - span).clip(0)], points[(frames + span).clip(max=len(points) - 1)] - points
    moving = np.minimum(dot(before, before), dot(after, after)) > (STILL * AROUND) ** 2
    return np.asarray(signal.find_peaks(-dot(unit(before), unit(after)) * moving, height=0.01, distance=span)[0])


def _counts(piece: Floats) -> bool:
    """Whether it is a stroke, and not the swing of an arm that hangs."""
    return bool(np.linalg.norm(piece - piece[0], axis=1).max() > LEAST and piece[:, 2].max() > -RAISED)


def _paired(cuts: list[int], points: Floats, fps: float) -> list[int]:
    """A stroke and its way back are one segment, which can be repeated. The pairs are chosen to close best."""
    best = [(0.0, cuts[:1]), (0.0, cuts[:2])]
    for first, middle, last in zip(cuts, cuts[1:], cuts[2:], strict=False):
        piece, halves = points[first : last + 1], (points[first : middle + 1], points[middle : last + 1])
        options = [(best[-1][0], [*best[-1][1], last])]
        strokes = all(_counts(half) and not is_loop(half) for half in halves)
        if strokes and is_loop(piece) and piece[0, 2] > -RAISED and len(piece) < QUICK * fps:
            gap = np.linalg.norm(piece[-1] - piece[0]) / np.linalg.norm(piece - piece[0], axis=1).max()
            options.append((best[-2][0] + 1 - float(gap), [*best[-2][1], last]))
        best.append(max(options))
    return best[-1][1]
