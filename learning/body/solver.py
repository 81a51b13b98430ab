"""Levenberg-Marquardt over a pose. It only adds up what its goals supply; docs/solver.md has the mathematics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .character import Character
from .goals.goal import Goal
from .pose import Freedom, Pose, Posed

LONGEST_SHIFT = 0.03  # m a step; a longer one can jump through a seat
LONGEST_TURN = np.radians(15)  # a step
ENOUGH = 0.01  # the share of the cost that a step must promise to be tried, and gain for another to be worth it
ROUNDS = 4  # in which one step is found again, for what it would run into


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
    model, damping = _Model.of(goals, posed, longest), 1.0
    for number in range(steps):
        step, promised = model.step(damping)
        if number and 0 <= promised < ENOUGH * (model.cost + 1):  # or a pose that follows slow goals would stick
            break
        trial = Posed(character, freedom.stepped(posed.pose, step * longest), freedom)
        tried = _Model.of(goals, trial, longest)
        if (gain := model.cost - tried.cost) > 0:
            posed, model = trial, tried
            if gain < ENOUGH * (model.cost + 1) and damping < 100:
                break
            damping /= 3
        else:
            damping = max(damping * 6, 5.0)
    return posed, model.cost


class _Model(NamedTuple):
    """The goals near a pose, as linear in a step. A step is in units of the longest, so metres count as radians do."""

    errors: Floats  # (N,)
    jacobian: Floats  # (N, D)
    ceilings: Floats  # (N,): zero for a one-sided error, and else infinite
    cost: float

    @classmethod
    def of(cls, goals: Sequence[Goal], posed: Posed, longest: Floats) -> _Model:
        parts, rows, one_sided = zip(*(goal.terms(posed) for goal in goals), strict=True)
        errors, ceilings = np.concatenate(parts), np.where(one_sided, 0, np.inf).repeat([len(part) for part in parts])
        return cls(errors, np.concatenate(rows) * longest, ceilings, _cost(errors, ceilings))

    def step(self, damping: float) -> tuple[Floats, float]:
        """With the gain that it promises. It is held by what it would run into, and free of what it leaves."""
        holding = self.errors < self.ceilings
        for _ in range(ROUNDS):
            step = _least_squares(self.errors[holding], self.jacobian[holding], damping)
            after = self.errors + self.jacobian @ step
            if (holding == (met := after < self.ceilings)).all():
                break
            holding = met
        return step, self.cost - _cost(after, self.ceilings)


def _cost(errors: Floats, ceilings: Floats) -> float:
    counted = np.minimum(errors, ceilings)
    return float(counted @ counted)


def _least_squares(errors: Floats, jacobian: Floats, damping: float) -> Floats:
    normal = jacobian.T @ jacobian
    normal.flat[:: len(normal) + 1] += damping
    step = np.linalg.solve(normal, -errors @ jacobian)
    shortened: Floats = step / max(1.0, float(np.abs(step).max(initial=0)))
    return shortened
