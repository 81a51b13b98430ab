"""Closes a hand on the actual thing, and opens it enough to come and go."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, dot, unit
from ..body.hand import DIGITS, PALM, THUMB, Hand
from ..body.rotations import from_vectors
from ..geometry.transforms import to_world
from ..pigraphs.close_fingers import CHANGES
from .grasps import Grasp, anchor_of
from .paths import carried
from .things import Things

SQUEEZE, DEPTH_SPREAD = 0.0008, 0.0012  # m by which a finger is flattened, and deeper for one standard deviation
GAP, HUG = 0.0016, 0.012  # m that cost one: under a fingertip, and under the rest of a finger that wraps
MISSES = 0.012  # m of gap past which a ring or little finger is free
CURL_SPREAD, SHIFT_SPREAD, TILT_SPREAD = np.radians(24), 0.016, np.radians(16)
ASKEW = 9.0  # the cost of pushing at right angles to the way that a grasp needs
TRIED = 9  # places of the palm at which every finger is closed
FINER = 0.3  # of the first changes, in the second round
ROOM, SWEEP = 0.007, np.array([0, 0.012, 0.03, 0.055])  # m that an open finger keeps clear, along so much of its way
_FINGERS = np.arange(THUMB, len(DIGITS))


class Closed(NamedTuple):
    frame: Floats
    shape: Floats
    cost: float
    sunk: float  # m of the deepest ball in anything
    loose: float  # m: the wider of the thumb's gap and the nearest finger's


def _nudges() -> tuple[Floats, Floats]:
    """(N, 4, 4) about the anchor in the hand's axes, and the cost of each."""
    shifts = np.mgrid[-0.018:0.019:0.006, -0.014:0.015:0.014, -0.02:0.021:0.01].reshape(3, -1).T
    tilts = np.radians(14) * np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])
    nudges = np.tile(np.eye(4), (len(shifts), len(tilts), 1, 1))
    nudges[..., :3, :3], nudges[..., :3, 3] = from_vectors(tilts), shifts[:, None]
    costs = dot(shifts, shifts)[:, None] / SHIFT_SPREAD**2 + dot(tilts, tilts) / TILT_SPREAD**2
    return nudges.reshape(-1, 4, 4), costs.ravel()


NUDGES, NUDGE_COSTS = _nudges()


def closed(hand: Hand, grasp: Grasp, frame: Floats, pushes: Floats | None, thing: Things, others: Things) -> Closed:
    """The place near a frame, and the fingers near the grasp's, with which it touches `thing` and cuts nothing."""
    shapes, centres, radii = _ways(hand, grasp)
    pivot = np.eye(4)
    pivot[:3, 3] = anchor_of(hand, grasp)
    frames, palm = frame @ pivot @ NUDGES @ np.linalg.inv(pivot), hand.digits == PALM
    some = palm | hand.tips
    gaps, sunk = _measured(carried(frames, centres[0, some]), radii[0, some], thing, others)[1:]
    costs = NUDGE_COSTS + _deep(sunk[:, palm[some]]) + grasp.touching[PALM] * gaps[:, palm[some]].min(axis=1) / GAP / 2
    tips = [np.abs(gaps[:, hand.digits[some] == d].min(axis=1, initial=1)) for d in _FINGERS if grasp.touching[d]]
    best = np.argsort(costs + np.sum(tips, axis=0) / HUG + sunk.max(axis=1) / HUG, kind="stable")[:TRIED]
    points = carried(frames[best], centres[:, ~palm].reshape(-1, 3)).reshape(TRIED, len(shapes), -1, 3)
    digits = _digit_costs(hand, grasp, shapes, pushes, *_measured(points, radii[:, ~palm], thing, others))
    winner = int((costs[best] + digits.min(axis=1).sum(axis=1)).argmin())
    frame, shapes = frames[best[winner]], _changed(hand, _picked(shapes, digits[winner]), FINER)
    centres, radii, _ = hand.balls(shapes)
    points = to_world(frame, centres[:, ~palm])
    digits = _digit_costs(hand, grasp, shapes, pushes, *_measured(points, radii[:, ~palm], thing, others))
    shape = _picked(shapes, digits)
    centres, radii, _ = hand.balls(shape)
    gaps, sunk = _measured(to_world(frame, centres), radii, thing, others)[1:]
    groups = [hand.digits > THUMB, *([hand.digits == THUMB] if grasp.touching[THUMB] and not grasp.both else [])]
    loose = max(gaps[group].min(initial=1) if group.any() else 0.0 for group in groups)
    return Closed(frame, shape, float(costs[best[winner]] + digits.min(axis=0).sum()), float(sunk.max()), loose)


def opened(hand: Hand, frame: Floats, shape: Floats, away: Floats, things: Things) -> Floats:
    """The shape nearest to this one in which the hand comes and goes that way with room to spare."""
    shapes = _changed(hand, shape, 0.8)
    centres, radii, _ = hand.balls(shapes)
    points = to_world(frame, centres) + SWEEP[:, None, None, None] * unit(away)
    lack = np.maximum(ROOM + radii - things.gaps(points), 0)
    costs = (lack / ROOM * 2) ** 2 + (np.maximum(lack - ROOM, 0) / DEPTH_SPREAD) ** 2
    digits = np.stack([costs[..., hand.digits == d].max(axis=2, initial=0).sum(axis=0) for d in _FINGERS], axis=-1)
    return _picked(shapes, digits + _bent(shapes, 0.75 * shape))


@lru_cache(maxsize=128)
def _ways(hand: Hand, grasp: Grasp) -> tuple[Floats, Floats, Floats]:
    """Shapes (K, 15, 3) round the grasp's own, which is the first, and their balls."""
    shapes = _changed(hand, grasp.shape_of(hand.side), 1.0)
    return shapes, *hand.balls(shapes)[:2]


def _changed(hand: Hand, shape: Floats, scale: float) -> Floats:
    limits = hand.character.limits[hand.fingers]
    changes = scale * CHANGES * (1, 1 if hand.side == "l" else -1, 1)
    shapes: Floats = np.clip(shape + changes, limits[..., 0], limits[..., 1])
    return shapes


def _measured(points: Floats, radii: Floats, thing: Things, others: Things) -> tuple[Floats, Floats, Floats]:
    """For balls: the way from the thing, the gap to it, and the depth in anything."""
    offsets = thing.offsets(points)
    gaps = np.sqrt(dot(offsets, offsets)) - radii
    return offsets, gaps, np.maximum(np.maximum(-gaps, radii - others.gaps(points)), 0)


def _deep(sunk: Floats) -> Floats:
    costs: Floats = (np.maximum(sunk.max(axis=-1, initial=0) - SQUEEZE, 0) / DEPTH_SPREAD) ** 2
    return costs


def _bent(shapes: Floats, wish: Floats) -> Floats:
    """(K, 5)."""
    costs: Floats = (((shapes - wish) / CURL_SPREAD) ** 2).reshape(len(shapes), len(_FINGERS), -1).sum(axis=-1)
    return costs


def _digit_costs(
    hand: Hand, grasp: Grasp, shapes: Floats, pushes: Floats | None, offsets: Floats, gaps: Floats, sunk: Floats
) -> Floats:
    """(..., K, 5), from the balls (..., K, B) of the fingers."""
    digits, tips = (each[hand.digits != PALM] for each in (hand.digits, hand.tips))
    costs = np.zeros((*gaps.shape[:-1], len(_FINGERS))) + _bent(shapes, grasp.shape_of(hand.side))
    for digit in _FINGERS:
        own = digits == digit
        costs[..., digit - THUMB] += _deep(sunk[..., own])
        if not grasp.touching[digit] or not (own & tips).any():
            continue
        nearest = gaps[..., own & tips].argmin(axis=-1)[..., None]
        apart = np.take_along_axis(gaps[..., own & tips], nearest, axis=-1)[..., 0].clip(0) / GAP
        if pushes is not None:
            way = unit(np.take_along_axis(offsets[..., own & tips, :], nearest[..., None], axis=-2)[..., 0, :])
            apart = apart + ASKEW * (1 + way @ unit(pushes[int(digit > THUMB)]))
        if grasp.touching[PALM] and (own & ~tips).any():
            apart = apart + gaps[..., own & ~tips].clip(0).mean(axis=-1) / HUG * 2
        costs[..., digit - THUMB] += np.minimum(apart, MISSES / GAP) if digit > THUMB + 2 else apart
    return costs


def _picked(shapes: Floats, costs: Floats) -> Floats:
    """(15, 3): each digit of the shape that costs (K, 5) it least."""
    shape: Floats = shapes[np.repeat(costs.argmin(axis=0), 3), np.arange(15)]
    return shape
