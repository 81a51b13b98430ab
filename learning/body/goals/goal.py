"""What every goal supplies."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ...arrays import Floats
from ..pose import Posed


class Terms(NamedTuple):
    """Weighted errors whose squares the solver minimises. An error of one is as bad as one standard deviation."""

    errors: Floats  # (N,)
    jacobian: Floats  # (N, D)

    def times(self, weight: float) -> Terms:
        return Terms(self.errors * weight, self.jacobian * weight)


class Goal(Protocol):
    def terms(self, posed: Posed) -> Terms: ...


def satisfied(posed: Posed) -> Terms:
    """The terms of a goal that asks for nothing."""
    return Terms(np.zeros(0), np.zeros((0, posed.freedom.moves.shape[1])))


@dataclass(frozen=True)
class During:
    """A goal over a range of seconds, which fades in before it and out after it."""

    goal: Goal
    start: float = -np.inf
    end: float = np.inf
    fade: float = 0.0

    def strength(self, time: float) -> float:
        outside = max(self.start - time, time - self.end, 0)
        share = max(1 - outside / self.fade, 0) if self.fade else float(outside == 0)
        return share * share * (3 - 2 * share)


@dataclass(frozen=True)
class Weakened:
    goal: Goal
    strength: float

    def terms(self, posed: Posed) -> Terms:
        return self.goal.terms(posed).times(self.strength)
