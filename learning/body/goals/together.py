"""The goal that keeps one part of the body with another."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ..pose import Posed
from .goal import Terms

SPAN = 0.1  # m between the points by which a turn is felt


@dataclass(frozen=True, eq=False)
class KeepTogether:
    """Keep points that two joints carry on each other, as two hands on one book are."""

    one: int
    other: int
    offsets: Floats  # (2, N, 3): the points in the frame of each
    weight: float  # per metre

    @classmethod
    def as_in(cls, posed: Posed, one: int, other: int, point: Floats, weight: float) -> KeepTogether:
        """The two joints as they are to each other in a pose, about a point of the world."""
        points = point + SPAN * (np.eye(3) - 1 / 3)
        return cls(one, other, np.array([(points - posed.positions[j]) @ posed.turns[j] for j in (one, other)]), weight)

    def terms(self, posed: Posed) -> Terms:
        one, other = (self._carried(posed, *each) for each in zip((self.one, self.other), self.offsets, strict=True))
        return Terms(one.errors - other.errors, one.jacobian - other.jacobian).times(self.weight)

    @staticmethod
    def _carried(posed: Posed, joint: int, offsets: Floats) -> Terms:
        points = posed.positions[joint] + offsets @ posed.turns[joint].T
        axes = np.tile(np.eye(3), (len(points), 1))
        return Terms(points.ravel(), posed.rows_of_points(joint, points.repeat(3, axis=0), axes))
