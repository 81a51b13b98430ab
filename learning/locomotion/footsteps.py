"""Where the feet go, and when, on a short way from one stance to another.

A print is (x, y, heading) of the ball of a foot. The left foot is side 0.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..body.legs import BALLS, THIGHS
from ..body.skeleton import Skeleton
from ..geometry.transforms import wrapped
from .stance import Stance

OUTWARDS = np.array([1.0, -1.0])  # along X, of each side
TOE_OUT = np.radians(8)
APART, BEHIND = 1.0, 0.04  # the ankles of someone standing: in hip widths, and leg lengths behind the pelvis
TIP, HEEL, BREADTH = 0.105, 0.22, 0.135  # leg lengths: of a shoe before and behind its ball, and across, with some air
FORWARDS, BACKWARDS, SIDEWAYS = 0.68, 0.46, 0.46  # leg lengths: a step that is as much trouble as two short ones
OPENED, CLOSED = np.radians(135), np.radians(95)  # likewise, between the feet: toes apart, and toes together
SPACING, FANNING = 0.2, np.radians(27)  # between the places (leg lengths) and the headings that are tried
ASIDE = np.array([(0, 0), (0.1, 0.0), (0.04, 0.13), (0.04, -0.13)])  # leg lengths out and back, likewise
TOUCHING = 60.0  # steps' worth of trouble for each leg length by which the feet overlap
WRONG_FOOT = 5 / 16  # likewise, for setting off with the foot that is on the outside of the turn
GRAIN = 2.0**-10  # of troubles, so that sums are exact, and the same steps in another order tie on every machine
SHIFT, BOTH, SETTLE = 0.17, 0.07, 0.22  # s on both feet: before the first step, between two, and after the last
SWING, PER_LENGTH, PER_RADIAN = 0.25, 0.17, 0.02  # s in the air, and more for each leg length and radian
USUAL_LEG = 0.85  # m, for which those times hold; a pendulum's go with the root of its length


class Step(NamedTuple):
    side: int
    start: Floats
    end: Floats
    lifts: float  # s
    lands: float  # s


def prints_at(skeleton: Skeleton, places: Floats, headings: Floats | float, aside: Floats = ASIDE[0]) -> Floats:
    """(..., 2, 3): of someone who stands at ease at places (..., 2)."""
    length, ball = skeleton.leg_length, -skeleton.offsets[BALLS, 1].mean()
    out = APART * np.abs(skeleton.offsets[THIGHS, 0]).mean() + ball * np.sin(TOE_OUT) + aside[..., :1] * length
    x, y = out * OUTWARDS, (BEHIND + aside[..., 1:]) * length - ball * np.cos(TOE_OUT)
    turn = np.asarray(headings)[..., None]
    cos, sin = np.cos(turn), np.sin(turn)
    columns = places[..., :1] + cos * x - sin * y, places[..., 1:] + sin * x + cos * y, turn + TOE_OUT * OUTWARDS
    return np.stack(np.broadcast_arrays(*columns), axis=-1)


def _between(left: Floats, right: Floats, length: float) -> tuple[Floats, Floats, Floats]:
    """The left print from the right, as the hips see it: leg lengths aside and ahead, and the angle that they open."""
    middle = (left[..., 2] + right[..., 2]) / 2
    cos, sin = np.cos(middle), np.sin(middle)
    x, y = (left[..., 0] - right[..., 0]) / length, (left[..., 1] - right[..., 1]) / length
    return cos * x + sin * y, sin * x - cos * y, left[..., 2] - right[..., 2]


def _overlap(aside: Floats, opening: Floats) -> Floats:
    sine = 2 * np.sin(opening / 2)
    overlap: Floats = BREADTH + np.maximum(HEEL * sine, -TIP * sine) - aside
    return overlap


def overlap(left: Floats, right: Floats, length: float) -> Floats:
    """Leg lengths by which the shoes reach over the line between them; negative if there is room."""
    aside, _, opening = _between(left, right, length)
    return _overlap(aside, opening)


def _troubles(left: Floats, right: Floats, length: float) -> tuple[Floats, Floats]:
    """(L, R) of the left foot's landing beside the right, and (R, L) the other way."""
    aside, ahead, opening = _between(left[:, None].astype(np.float32), right[None].astype(np.float32), length)
    over = _overlap(aside, opening)
    wide = (aside - HEEL * np.sin(opening / 2) - 2 * BREADTH).clip(0) / SIDEWAYS
    shared = wide**2 + np.maximum(opening / OPENED, -opening / CLOSED) ** 2
    strains = [shared + np.maximum(way / FORWARDS, -way / BACKWARDS) ** 2 for way in (ahead, -ahead)]
    lefts, rights = (
        1 + 0.45 * strain + 0.55 * strain * strain * strain + TOUCHING * over.clip(0) for strain in strains
    )
    return lefts, rights.T


def landings(
    skeleton: Skeleton, feet: Floats, ends: Floats, start: Stance, goal: Stance, first: int | None
) -> list[tuple[int, Floats]]:
    """The least troublesome steps, by side and print, from the prints `feet` to `ends`. Each foot takes at least one.

    The headings are unwrapped: the goal's is reached by turning through the difference.
    """
    length, way, turn = skeleton.leg_length, goal.place - start.place, goal.heading - start.heading
    distance = float(np.linalg.norm(way)) / length
    along = np.linspace(0, 1, 1 + min(int(np.ceil(distance / SPACING)), 16))[:, None, None, None]
    round_ = np.linspace(0, 1, 1 + int(np.ceil(abs(turn) / FANNING)))[:, None]
    tried = prints_at(skeleton, start.place + along * way, start.heading + round_ * turn, ASIDE).reshape(-1, 2, 3)
    prints = np.concatenate([[feet, ends], tried])
    found = _troubles(prints[:, 0] - (*start.place, 0), prints[:, 1] - (*start.place, 0), length)
    troubles = [np.round(each / GRAIN) * GRAIN for each in found]
    best, chosen = np.inf, []
    for lead in (0, 1) if first is None else (first,):
        totals, side = troubles[lead][:, 0] + WRONG_FOOT * (turn * OUTWARDS[lead] < 0), lead
        came: list[Ints] = []
        for count in range(2, 7 + int(2 * distance / SIDEWAYS)):
            if count > best:
                break
            if (total := totals[1] + troubles[1 - side][1, 1]) < best:
                path = [1, 1]
                for before in reversed(came):
                    path.insert(0, before[path[0]])
                best, chosen = total, [((lead + n) % 2, prints[at, (lead + n) % 2]) for n, at in enumerate(path)]
            side = 1 - side
            sums = troubles[side] + totals
            came.append(sums.argmin(axis=1))
            totals = sums[np.arange(len(sums)), came[-1]]
    return chosen


def timed(skeleton: Skeleton, feet: Floats, prints: list[tuple[int, Floats]]) -> tuple[list[Step], float]:
    """The steps, and the seconds until the body is at rest."""
    steps, at, tempo = [], list(feet), float(np.sqrt(skeleton.leg_length / USUAL_LEG))
    time = (SHIFT - BOTH) * tempo
    for side, end in prints:
        far = float(np.linalg.norm(end[:2] - at[side][:2])) / skeleton.leg_length
        lifts = time + BOTH * tempo
        time = lifts + tempo * (SWING + PER_LENGTH * min(far, 1.2) + PER_RADIAN * abs(end[2] - at[side][2]))
        steps.append(Step(side, at[side], end, lifts, time))
        at[side] = end
    return steps, time + SETTLE * tempo


def towards(start: Stance, goal: Stance) -> Stance:
    """The goal, with the heading that the shorter turn arrives at."""
    return Stance(np.asarray(goal.place, float), start.heading + float(wrapped(goal.heading - start.heading)))
