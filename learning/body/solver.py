"""Levenberg-Marquardt over a pose. It only adds up what its goals supply; docs/solver.md has the mathematics."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats
from .character import Character
from .goals.goal import Goal, Terms
from .pose import Freedom, Pose, Posed

LONGEST_SHIFT = 0.03  # m a step; a longer one can jump through a seat
LONGEST_TURN = np.radians(15)  # a step
ENOUGH = 0.01  # the share of the cost that a step must gain for another to be worth taking


def freedom_of(character: Character, joints: Bools, root: bool = False) -> Freedom:
    """The angles of these joints (J,) that can turn at all, on bones that the Character has."""
    present = np.array([bone is not None for bone in character.bones])
    return Freedom(root, (joints & present)[:, None] & (np.ptp(character.limits, axis=-1) > 0))


def solve(
    character: Character, start: Pose, goals: Sequence[Goal], freedom: Freedom, steps: int = 20
) -> tuple[Posed, float]:
    """The pose near `start` that best meets the goals, and its cost: the sum of their squared errors."""
    longest = np.concatenate([np.full(freedom.shifts, LONGEST_SHIFT), np.full(len(freedom.owners), LONGEST_TURN)])
    posed = Posed(character, start, freedom)
    terms, damping = _terms(goals, posed), 1.0
    cost = float(terms.errors @ terms.errors)
    for _ in range(steps):
        trial = Posed(character, freedom.stepped(posed.pose, _step(terms, damping, longest)), freedom)
        tried = _terms(goals, trial)
        gain = cost - float(tried.errors @ tried.errors)
        if gain > 0:
            posed, terms, cost = trial, tried, cost - gain
            if gain < ENOUGH * (cost + 1) and damping < 100:
                break
            damping /= 3
        else:
            damping = max(damping * 6, 5.0)
    return posed, cost


def _terms(goals: Sequence[Goal], posed: Posed) -> Terms:
    errors, jacobians = zip(*(goal.terms(posed) for goal in goals), strict=True)
    return Terms(np.concatenate(errors), np.concatenate(jacobians))


def _step(terms: Terms, damping: float, longest: Floats) -> Floats:
    """Damping is in units of the longest step, so that metres and radians are held back alike."""
    scaled = terms.jacobian * longest
    normal = scaled.T @ scaled
    normal.flat[:: len(longest) + 1] += damping
    step = np.linalg.solve(normal, -terms.errors @ scaled)
    shortened: Floats = step / max(1.0, float(np.abs(step).max(initial=0))) * longest
    return shortened
