"""Fairs a route: the line nearest to it that bends gently, keeps clear, and leaves and arrives as asked.

Each round moves the points sideways only, so that curvature is linear in the moves and the system is banded.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.linalg import solveh_banded

from ..arrays import Floats, Ints, dot, unit
from ..geometry.transforms import wrapped
from .stance import heading_along

SPACING, FEWEST = 0.08, 6  # m between the points that are moved, and their least number
SIDEWAYS = np.linspace(-0.3, 0.3, 61)  # m: the moves that one round considers
ROUNDS, TRIES, SETTLED = 12, 8, 0.003  # and solves in a round; m of movement at which to stop
# Weights, beside that of squared curvature.
SHARP, CLOSE, TOUCHING, ASKEW, DAMPING = 40.0, 1500.0, 3e6, 300.0, 3.0
SPARE = 0.008  # m more than the least clearance, for what lies between the points
WIDENING = 0.3  # m of clearance that each metre from a tight end should gain


@dataclass(frozen=True, eq=False)
class Berth:
    """The room that a route has, and that it needs."""

    clearance: Callable[[Floats], Floats]
    least: float
    comfortable: float
    radius: float  # m, of the tightest bend that is wanted


def lengths_along(points: Floats) -> Floats:
    return np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))


def spaced(points: Floats, spacing: float, fewest: int = 2, curved: bool = False) -> Floats:
    """Evenly along the same line, between the same ends."""
    own = lengths_along(points)
    lengths = np.linspace(0, own[-1], max(round(own[-1] / spacing) + 1, fewest))
    if curved:
        return np.vstack([points[0], CubicSpline(own, points)(lengths[1:-1]), points[-1]])
    return np.column_stack([np.interp(lengths, own, column) for column in points.T])


def curvatures(points: Floats) -> Floats:
    """(N - 2,): 1/m to the left."""
    ways = np.diff(points, axis=0)
    sizes = np.linalg.norm(ways, axis=1)
    bends: Floats = wrapped(np.diff(heading_along(ways))) * 2 / (sizes[1:] + sizes[:-1])
    return bends


def faired(rough: Floats, berth: Berth, leaving: float = np.nan, arriving: float = np.nan) -> Floats:
    """(N, 2), between the same ends. A NaN heading is free."""
    points = spaced(rough, SPACING, FEWEST)
    for _ in range(2):  # corners have no normal
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    for _ in range(ROUNDS):
        points = spaced(points, SPACING, FEWEST)
        lefts = unit(np.gradient(points, axis=0))[:, ::-1] * (-1, 1)
        lengths = lengths_along(points)
        own = lengths_along(rough)
        homes = np.column_stack([np.interp(lengths * own[-1] / lengths[-1], own, column) for column in rough.T])
        moves = _moves(points, dot(homes - points, lefts), _lanes(points, lefts, berth), berth, (leaving, arriving))
        points = points + moves[:, None] * lefts
        if np.abs(moves).max() < SETTLED:
            break
    return spaced(points, SPACING, FEWEST)


def _lanes(points: Floats, lefts: Floats, berth: Berth) -> list[tuple[float, Floats, Floats]]:
    """For the comfortable clearance and for the least: a weight, and the moves between which each point has it.

    Where a point cannot have it, its lane is the middle of the gap.
    """
    across = berth.clearance(points[:, None] + SIDEWAYS[:, None] * lefts[:, None])
    here, lengths = np.full(len(points), len(SIDEWAYS) // 2), lengths_along(points)
    own = across[:, len(SIDEWAYS) // 2]
    low, high = _span(across, here, np.minimum(own, berth.least) - SPARE)
    gains = np.minimum(across, berth.comfortable) - 0.02 * np.abs(SIDEWAYS)
    best = np.where((low[:, None] <= SIDEWAYS) & (high[:, None] >= SIDEWAYS), gains, -np.inf).argmax(axis=1)
    most = across[np.arange(len(points)), best]
    ends = np.minimum(own[0] + WIDENING * lengths, own[-1] + WIDENING * lengths[::-1])
    wishes = (CLOSE, np.minimum(berth.comfortable, most - SPARE)), (TOUCHING, np.minimum(berth.least + SPARE, most))
    return [(weight, *_span(across, best, np.minimum(wish, ends))) for weight, wish in wishes]


def _span(across: Floats, seeds: Ints, wanted: Floats) -> tuple[Floats, Floats]:
    """The ends of the run of SIDEWAYS round each seed that has the clearance."""
    columns, short = np.arange(len(SIDEWAYS)), across < wanted[:, None]
    first = np.where(short & (columns < seeds[:, None]), columns, -1).max(axis=1) + 1
    last = np.where(short & (columns > seeds[:, None]), columns, len(columns)).min(axis=1) - 1
    return SIDEWAYS[first], SIDEWAYS[last]


def _moves(
    points: Floats,
    homes: Floats,
    lanes: list[tuple[float, Floats, Floats]],
    berth: Berth,
    headings: tuple[float, float],
) -> Floats:
    """To the left. Limits act as springs on whatever was beyond them in the solve before."""
    count, step = len(points), float(lengths_along(points)[-1]) / (len(points) - 1)
    bends, moves, sharpest = curvatures(points), np.zeros(count), 0.9 / berth.radius
    askew = wrapped(np.subtract(headings, heading_along(points[[1, -1]] - points[[0, -2]])))
    for _ in range(TRIES):
        diagonal, sums = np.full(count, berth.radius**-4 + DAMPING), homes * berth.radius**-4
        for weight, low, high in lanes:
            beyond = weight * ((moves < low) | (moves > high))
            diagonal, sums = diagonal + beyond, sums + beyond * moves.clip(low, high)
        for at, sign, angle in zip((1, -2), (1, -1), askew, strict=True):
            if not np.isnan(angle):
                diagonal[at] += ASKEW / step**3
                sums[at] += ASKEW / step**2 * sign * angle
        now = bends + np.diff(moves, 2) / step**2
        sharp = SHARP * (np.abs(now) > sharpest)
        weights, wanted = (1 + sharp) / step**4, (sharp * now.clip(-sharpest, sharpest) - (1 + sharp) * bends) / step**2
        bands = np.zeros((3, count))
        bands[0] = diagonal + np.convolve(weights, (1, 4, 1))
        bands[1, :-1], bands[2, :-2] = np.convolve(weights, (-2, -2)), weights
        sums = sums + np.convolve(wanted, (1, -2, 1))
        before, moves = moves, np.zeros(count)
        moves[1:-1] = solveh_banded(bands[:, 1:-1], sums[1:-1], lower=True, check_finite=False)
        if np.abs(moves - before).max() < SETTLED / 10:
            break
    # On the inside of a bend, points that move by more than its radius would cross.
    inwards = float((moves[1:-1] * bends).max())
    scaled: Floats = moves * min(1.0, 0.6 / max(inwards, 1e-9), SIDEWAYS[-1] / max(np.abs(moves).max(), 1e-9))
    return scaled
