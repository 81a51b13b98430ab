"""How feet roll off their prints, swing round each other and land, in short steps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, dot
from ..body.legs import BALLS, FEET, Legs
from ..body.rotations import from_vectors
from ..body.skeleton import Skeleton
from ..geometry.transforms import about_z
from .easing import ease
from .feet import HEEL
from .footsteps import OUTWARDS, Step, overlap
from .stance import Ground, ahead_of

ROLL = 0.15  # s that a heel takes to rise before a step, and a foot to lie flat after one
PEEL, PUSH = np.radians(13), np.radians(24)  # the pitch at lifting, and more for each leg length forwards
TOES_FIRST, HEEL_FIRST = np.radians(9), np.radians(-13)  # the pitch at landing: aside or back, and well forwards
LIFT, HIGHER = 0.018, 0.022  # leg lengths by which a ball clears the floor, and more for each leg length of the step
DETOURS = np.linspace(0, 0.3, 16)  # leg lengths outwards that are tried, to pass the standing foot


class Feet(NamedTuple):
    ankles: Floats  # (..., 2, 3)
    turns: Floats  # (..., 2, 3, 3)


def feet_on(skeleton: Skeleton, prints: Floats, pitches: Floats, heights: Floats) -> Feet:
    """Feet over prints (..., 2, 3), rolled onto the ball by a positive pitch and onto the heel by a negative one."""
    ball = skeleton.offsets[BALLS]
    heel = np.column_stack([-HEEL * ball[:, :2], -skeleton.heads[FEET, 2]])
    pivots, flats = np.where(pitches[..., None] > 0, ball, heel), about_z(prints[..., 2])
    turns = flats @ from_vectors(pitches[..., None] * (1, 0, 0))
    balls = np.concatenate([prints[..., :2], (heights + skeleton.heads[BALLS, 2])[..., None]], axis=-1)
    return Feet(balls + dot(flats, (pivots - ball)[..., None, :]) - dot(turns, pivots[..., None, :]), turns)


def footwork(
    skeleton: Skeleton, start: Legs, prints: Floats, steps: Sequence[Step], times: Floats, ground: Ground
) -> tuple[Floats, Feet, Bools, Floats]:
    """At each time: the prints under the feet, the feet, whether each bears, and how its toes bend.

    However the feet lie at the start, they keep that until they step.
    """
    length, count = skeleton.leg_length, len(times)
    track, heights = np.tile(prints, (count, 1, 1)), np.tile(ground(prints[:, :2]), (count, 1))
    tilts = np.arctan2(start.feet[0, :, 2, 1], start.feet[0, :, 2, 2])
    stepping = np.isin((0, 1), [step.side for step in steps])
    pitches, lifts = tilts * (1 - stepping * ease(times / (2 * ROLL))[:, None]), np.zeros((count, 2))
    kept, bearing, at = np.ones((count, 2)), np.ones((count, 2), bool), prints.copy()
    for step in steps:
        side, way, other = step.side, step.end - step.start, at[1 - step.side].copy()
        shares = ((times - step.lifts) / (step.lands - step.lifts)).clip(0, 1)
        aloft = (shares > 0) & (shares < 1)
        track[:, side, :2] += np.outer(ease(shares), way[:2])
        track[:, side, 2] += way[2] * ease((times - step.lifts + ROLL / 2) / (step.lands - step.lifts + ROLL / 2))
        track[aloft, side] = _round(track[aloft, side], other, side, shares[aloft], length)
        rise = float(np.diff(ground(np.array([step.start[:2], step.end[:2]])))[0])
        heights[:, side] += rise * ease(1.6 * shares - 0.6 * (rise < 0))
        far = min(float(np.linalg.norm(way[:2])) / length, 1.0)
        lifts[:, side] += (LIFT + HIGHER * far) * length * np.sin(np.pi * shares**0.85) ** 1.5
        pitches[:, side] += _pitches(step, other, times, length)
        kept[:, side] *= 1 - ease(shares)
        bearing[aloft, side], at[side] = False, step.end
    ankles, turns = feet_on(skeleton, track, pitches, heights + lifts)
    tipped = turns[0].swapaxes(1, 2) @ start.feet[0]
    rolls = (
        np.stack(
            [tipped[:, 2, 1] - tipped[:, 1, 2], tipped[:, 0, 2] - tipped[:, 2, 0], tipped[:, 1, 0] - tipped[:, 0, 1]], 1
        )
        / 2
    )
    feet = Feet(ankles + kept[..., None] * (start.ankles[0] - ankles[0]), turns @ from_vectors(kept[..., None] * rolls))
    own = tilts.clip(0) * (1 - stepping * ease(times / (2 * ROLL))[:, None])
    return track, feet, bearing, -(pitches.clip(0) - own).clip(0) * np.exp(-((lifts / length / 0.04) ** 2))


def _pitches(step: Step, other: Floats, times: Floats, length: float) -> Floats:
    """The heel peels off, more from far behind; the foot lands on its heel ahead, and else on its ball."""
    behind = float((other - step.start)[:2] @ ahead_of(step.start[2])) / length
    before = float((step.end - other)[:2] @ ahead_of(step.end[2])) / length
    forwards = float((step.end - step.start)[:2] @ ahead_of(step.end[2])) / length
    off = np.interp(behind, (-0.3, 0, 1), (0, PEEL, PEEL + 2 * PUSH))
    on = np.interp(min(before, forwards), (-0.4, 0, 0.1, 0.4), (2 * TOES_FIRST, TOES_FIRST, 0, HEEL_FIRST))
    top = step.lifts + 0.15 * (step.lands - step.lifts)
    rising = ease((times - step.lifts + ROLL) / (top - step.lifts + ROLL))
    pitches: Floats = off * rising + (on - off) * ease((times - top) / (step.lands - top))
    return pitches - on * ease((times - step.lands) / ROLL)


def _round(swing: Floats, other: Floats, side: int, shares: Floats, length: float) -> Floats:
    """The swing (N, 3), bowed outwards as little as keeps it off the other foot."""
    middle = (swing[:, 2] + other[2]) / 2
    out = OUTWARDS[side] * np.column_stack([np.cos(middle), np.sin(middle), 0 * middle])
    tried = swing + (length * np.outer(DETOURS, np.sin(np.pi * shares) ** 1.5))[..., None] * out
    overlaps = overlap(other, tried, length) if side else overlap(tried, other, length)
    chosen: Floats = tried[((overlaps.clip(0) * np.sin(np.pi * shares)).max(axis=1) + 0.1 * DETOURS).argmin()]
    return chosen
