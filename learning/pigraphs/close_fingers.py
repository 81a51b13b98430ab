"""Closes each finger on the actual thing. A solver would push it out through the wrong side of a cup or a page."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..body.hand import DIGITS, PALM, THUMB, Hand
from ..body.pose import Posed
from ..geometry.surfels import Surface
from .handling import Grip

DEPTH_SPREAD, FAR = 0.0012, 0.03  # m
WRAPPING, ALIGHTING = 0.0013, 0.008  # m of gap that cost one: for a finger round a thing, and for its tip on one
MISSES, CASCADE = 0.007, 0.2  # m of gap past which a finger curls instead by this much more than the one before it
CURL_SPREAD = np.radians(22)
HUG = 0.3  # the worth of a finger's middle lying on the thing too, if the palm does


def _changes() -> Floats:
    """(K, 15, 3): ways to change all five digits at once. They do not affect each other, so each takes its best."""
    first, second, third = np.radians(np.mgrid[-30:31:15, -30:31:15, -24:25:16].reshape(3, -1))
    changes = np.zeros((len(first), 5, 3, 3))
    changes[:, 0, 0, 0], changes[:, 0, 0, 1] = first, second
    changes[:, 0, 1:, :2] = third[:, None, None] * (0.7, 0.7)
    knuckle, rest = np.radians(np.mgrid[-40:51:10, -40:51:10].reshape(2, -1))
    changes[:, 1:, :, 1] = np.column_stack([knuckle, rest, 0.7 * rest])[:, None]
    return np.concatenate([np.zeros((1, 15, 3)), changes.reshape(-1, 15, 3)])


CHANGES = _changes()
SLIGHT = np.abs(CHANGES[:, 3:]).max(axis=(1, 2)) < np.radians(25)  # those for fingertips that only come down


def closed(hand: Hand, posed: Posed, grip: Grip, thing: Surface, obstacles: Surface) -> Floats:
    """(15, 3): the shape nearest the grip's in which nothing is cut, and the digits that should touch do.

    `obstacles` are all but the thing.
    """
    limits, wraps = hand.character.limits[hand.fingers], grip.touching[PALM] or not grip.normal.any()
    changes = CHANGES if wraps else CHANGES[SLIGHT]
    shapes = np.clip(grip.shape + changes * (1, 1 if hand.side == "l" else -1, 1), limits[..., 0], limits[..., 1])
    moving = hand.digits >= THUMB
    centres, radii, _ = hand.balls(shapes)
    points = (centres[:, moving] @ posed.turns[hand.joint].T + posed.positions[hand.joint]).reshape(-1, 3)
    radii, digits, tips = radii[:, moving], hand.digits[moving], hand.tips[moving]
    gaps = thing.nearest(points, FAR).distance.reshape(radii.shape) - radii
    others = obstacles.nearest(points, float(radii.max(initial=0))).distance.reshape(radii.shape) - radii
    sunk, gaps = np.maximum(-np.minimum(gaps, others), 0), np.clip(gaps, 0, FAR)
    shape = grip.shape.copy()
    for digit in range(THUMB, len(DIGITS)):
        own, bones = digits == digit, slice(3 * digit - 3, 3 * digit)
        clear = (sunk[:, own].max(axis=1, initial=0) / DEPTH_SPREAD) ** 2
        costs, apart = clear + _bent(shapes[:, bones], grip.shape[bones]), gaps[:, own & tips].min(axis=1, initial=FAR)
        if grip.touching[digit]:
            costs += apart / (WRAPPING if wraps else ALIGHTING)
            costs += HUG * gaps[:, own & ~tips].mean(axis=1) / WRAPPING if wraps and (own & ~tips).any() else 0
        if wraps and digit > THUMB + 1 and apart[costs.argmin()] > MISSES:  # as a little finger under a cup does
            costs = clear + _bent(shapes[:, bones, 1:], (1 + CASCADE) * shape[bones.start - 3 : bones.start, 1:])
        shape[bones] = shapes[costs.argmin(), bones]
    return shape


def _bent(shapes: Floats, wish: Floats) -> Floats:
    costs: Floats = (((shapes - wish) / CURL_SPREAD) ** 2).sum(axis=(1, 2))
    return costs
