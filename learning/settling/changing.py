"""The Script from one pose to another on the same seat."""

from __future__ import annotations

import numpy as np

from ..body.legs import CALVES, FEET
from ..locomotion.stance import ahead_of
from .limbs import LEGS
from .poses import Poses, lies
from .script import Move, Script, Shift, Span
from .sitting import LEAN, STEP_SECONDS, SWIVEL, Sitting

CROSSED = 0.1  # leg lengths between the knees, or the ankles, under which one leg lies on the other


def changed(sitting: Sitting) -> Script:
    """From a start that is on the seat already. Someone who lies sits up before they move along it."""
    key, skeleton = sitting.script.start, sitting.holds.character.skeleton
    sitting.time = _uncrossed(sitting, key) + 0.3
    if lies(skeleton, key):
        key, sitting.time = sitting.upright(key.hips[:, :2], float(key.headings[0]), LEAN), sitting.manner.reclining
        sitting.script.shifts.append(Shift(key, Span(0, sitting.time)))
    elif abs(sitting.goal.headings[0] - key.headings[0]) > SWIVEL:  # along the edge first, while the feet are down
        left, goal = ahead_of(key.headings[0] + np.pi / 2), sitting.goal
        place = key.hips[:, :2] + left * ((goal.hips - key.hips)[0, :2] @ left)
        sitting.goal = sitting.upright(place, float(key.headings[0]))
        key, sitting.goal = sitting.scooted(key), goal
    sitting.back(sitting.scooted(key))
    return sitting.script


def _uncrossed(sitting: Sitting, key: Poses) -> float:
    """A leg that lies over the other comes off it first. Returns when it has."""
    positions = key.joints(sitting.holds.character.skeleton)[0][0]
    across = positions[np.array([CALVES, FEET]), :2] @ ahead_of(key.headings[0] + np.pi / 2)
    if (across[:, 0] - across[:, 1]).min() > CROSSED * sitting.holds.character.skeleton.leg_length:
        return 0.0
    upright, time = sitting.upright(key.hips[:, :2], float(key.headings[0])), 0.0
    for leg in sorted(LEGS, key=lambda leg: -positions[leg.chain[1:], 2].sum()):
        span = Span(time, time := time + 1.6 * STEP_SECONDS)
        sitting.script.moves.append(Move(leg, sitting.holds.foothold(leg, upright, sitting.seat), span))
    return time - 0.3
