"""The Script from sitting to lying on one side, or face down."""

from __future__ import annotations

import numpy as np

from ..body.limits import RELAXED, both_sides
from .holds import Holds
from .limbs import ARMS, LEGS
from .poses import Poses
from .script import Hold, Move, Script, Shift, Span

ROLLED, BEGUN = np.radians([50, 8])  # a roll that is a move of its own, and how much of it is made on the way down
ROLLING, LIFT = 1.05, 0.018  # s for a radian of it, and m that the hips rise in it
SUPINE = both_sides(
    {"pelvis": (-84, 0, 0), "spine": (3, 0, 0), "neck": (14, 0, 0), "thigh": (-28, -2, 0), "calf": (42, 0, 0)}
)
FOLDED = both_sides({"upperarm": (-14, -10, -8), "lowerarm": (-115, 0, -20)}) + RELAXED


def roll_over(script: Script, holds: Holds, key: Poses, goal: Poses, down: Span) -> None:
    """Down onto the back with the knees a little up, and then over, legs and trunk as one."""
    skeleton, roll = holds.character.skeleton, float(goal.angles[0, 0, 2])
    hips = np.append(goal.hips[0, :2], max(goal.hips[0, 2], key.hips[0, 2]))
    flat = Poses(hips[None], goal.headings, SUPINE[None].copy())
    flat.angles[0, 0, 2] = BEGUN * np.sign(roll)
    over = Span(down.end - 0.45, down.end - 0.45 + ROLLING * np.sqrt(abs(roll)))
    for leg in LEGS:
        flat.angles[0, leg.end, 0] = holds.character.limits[leg.end, 0, 1] / 2  # the toes drop
    script.shifts += [Shift(flat, down), Shift(goal, over, lift=LIFT)]
    ends = goal.joints(skeleton)[0][0]
    for number, (arm, leg) in enumerate(zip(ARMS, LEGS, strict=True)):
        stretch = down.part(0.1 + 0.35 * number, 0.45 + 0.35 * number)
        script.moves.append(Move(leg, holds.as_in(flat, leg), stretch))
        script.moves.append(Move(leg, Hold(goal.angles[0]), over.part(0.15, 1.1 + 0.15 * number)))
        lower = ends[arm.chain[0], 2] < ends[ARMS[1 - number].chain[0], 2] - 0.1
        script.moves.append(Move(arm, Hold(FOLDED), down.part(0.55, 1.05)))
        script.moves.append(Move(arm, Hold(goal.angles[0]), over.part(0.3 - 0.2 * lower, 1.1)))
