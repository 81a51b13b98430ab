"""What every goal supplies."""

from __future__ import annotations

from typing import NamedTuple, Protocol

import numpy as np

from ...arrays import Floats
from ..pose import Posed


class Terms(NamedTuple):
    """Weighted errors whose squares the solver minimises. An error of one is as bad as one standard deviation."""

    errors: Floats  # (N,)
    jacobian: Floats  # (N, D)
    one_sided: bool = False  # only negative errors count. A positive one is room left, which a step should not overrun

    def times(self, weight: float) -> Terms:
        return Terms(self.errors * weight, self.jacobian * weight, self.one_sided)


class Goal(Protocol):
    def terms(self, posed: Posed) -> Terms: ...


def satisfied(posed: Posed) -> Terms:
    """The terms of a goal that asks for nothing."""
    return Terms(np.zeros(0), np.zeros((0, posed.freedom.moves.shape[1])))
