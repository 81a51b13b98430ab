"""Goals on the joint angles themselves."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ..pose import Posed
from .goal import Terms


@dataclass(frozen=True, eq=False)
class StayNear:
    """Keep each angle near a mean, in proportion to how little it varies."""

    angles: Floats  # (J, 3)
    spreads: Floats  # (J, 3), radians

    def terms(self, posed: Posed) -> Terms:
        free = posed.freedom.angles
        scales = 1 / self.spreads[free]
        return Terms((posed.pose.angles - self.angles)[free] * scales, posed.rows_of_angles(scales))


@dataclass(frozen=True)
class ObeyLimits:
    """Keep each angle within the Character's range."""

    weight: float = 100.0  # per radian

    def terms(self, posed: Posed) -> Terms:
        angles, limits = posed.pose.angles[posed.freedom.angles], posed.character.limits[posed.freedom.angles]
        below, above = angles - limits[:, 0], limits[:, 1] - angles
        rows = posed.rows_of_angles(np.where(below < above, self.weight, -self.weight))
        return Terms(np.minimum(below, above) * self.weight, rows, one_sided=True)
