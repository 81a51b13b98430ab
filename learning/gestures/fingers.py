"""Poses and motions of the fingers. A shape is the angles (15, 3) of a left hand, the thumb's first."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from ..arrays import Bools, Floats
from ..body import joints
from ..body.limits import RELAXED
from .schema import DIGITS

_STRAIGHT_THUMB = ((-4, -14, 6), (0, 0, 0), (0, 0, 0))
_OUT_THUMB = ((-8, -20, 0), (0, -3, 0), (-2, -3, 0))
_CLOSED_THUMB = ((-2, 14, -8), (60, 11, 0), (60, -5, 0))
_FIST = (78, 92, 58)


def _shape(thumb: tuple[tuple[int, ...], ...], *curls: tuple[int, ...], fan: float = 0) -> Floats:
    """Degrees: each finger's three bends, and by how much the outer ones fan out. The last finger serves the rest."""
    angles = np.zeros((5, 3, 3))
    angles[0], angles[1:, :, 1] = thumb, [*curls, *curls[-1:] * (4 - len(curls))]
    angles[1:, 0, 0] = fan * np.array([-0.8, -0.1, 0.55, 1.25])
    return np.radians(angles).reshape(15, 3)


POSES = {
    "relaxed": RELAXED[joints.named(*joints.FINGERS, side="l")],
    "straight": _shape(_OUT_THUMB, (0, 2, 1), fan=9),
    "flat": _shape(((16, -12, 6), (6, 0, 0), (0, 0, 0)), (1, 2, 1)),
    "spread": _shape(_OUT_THUMB, (-2, 5, 3), (0, 6, 4), (3, 7, 4), (4, 8, 5), fan=13),
    "cupped": _shape(_STRAIGHT_THUMB, (10, 12, 7), (14, 15, 9), (17, 17, 10), (19, 18, 11), fan=5),
    "hooked": _shape(_STRAIGHT_THUMB, (18, 72, 42), (30, 80, 46), (40, 84, 48), (48, 84, 48)),
    "fist": _shape(_CLOSED_THUMB, _FIST),
    "point": _shape(_CLOSED_THUMB, (6, 2, 1), (68, 90, 54), _FIST),
    "thumb-up": _shape(((-30, -14, 0), (-14, -6, 0), (-18, -10, 0)), _FIST),
    "pinch": _shape(((4, 16, -18), (10, 8, 0), (12, 10, 0)), (42, 44, 24), (22, 24, 14), (14, 18, 12), (8, 14, 10)),
}
_CURLED = _shape(_CLOSED_THUMB, (52, 82, 46))
_TAPPING = _shape(((16, 12, 0), (8, 0, 0), (8, 0, 0)), (32, 8, 4))
LAG = {"curl": -0.035, "wiggle": -0.22, "tap": 0.0}  # of a cycle, from one finger to the next
SECONDS = {"curl": 0.5, "wiggle": 0.45, "tap": 0.3}  # of a cycle


def mask_of(digits: Collection[str]) -> Bools:
    """(15, 1)."""
    return np.repeat([digit in digits for digit in DIGITS], 3)[:, None]


def moving(shapes: Floats, motion: str, mask: Bools, cycles: Floats, count: int) -> Floats:
    """Shapes (T, 15, 3), at times (T,) that are counted in cycles. Each digit begins and ends as it was."""
    lags = LAG[motion] * np.repeat(np.arange(5), 3)
    lags -= lags.min()
    own = ((cycles[:, None] * (count + lags.max()) / count) - lags).clip(0, count)
    shares = (np.sin(np.pi * own) ** 2)[..., None] * mask
    return np.asarray(shapes + shares * (_CURLED - shapes if motion == "curl" else _TAPPING))
