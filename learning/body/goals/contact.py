"""Goals that bring the body to things."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...geometry.surfels import Surface
from ..pose import Posed
from ..probes import Probes
from .goal import Terms, satisfied

REACH = 0.35  # m; a surface further away does not attract


@dataclass(frozen=True, eq=False)
class Rest:
    """Rest a patch of the body on a surface. Only its nearest probe is pulled, so it may roll and slide."""

    probes: Probes
    surface: Surface
    weight: float  # per metre
    give: float = 0.0  # how far hips would sink into the surface

    def closest(self, posed: Posed) -> tuple[float, int, Floats]:
        """The gap (infinite when out of reach), the probe that has it, and the surface's normal there."""
        balls = posed.balls(self.probes)
        distance, normal = self.surface.nearest(balls.centres, REACH)
        gaps = distance - balls.radii + self.give * self.probes.loads
        probe = int(gaps.argmin())
        return float(gaps[probe]), probe, normal[probe]

    def terms(self, posed: Posed) -> Terms:
        gap, probe, normal = self.closest(posed)
        if gap > REACH:
            return Terms(np.array([REACH * self.weight]), np.zeros((1, satisfied(posed).jacobian.shape[1])))
        rows = posed.rows_of_balls(self.probes.where(slice(probe, probe + 1)), normal[None])
        return Terms(np.array([gap]), rows).times(self.weight)


@dataclass(frozen=True, eq=False)
class Reach:
    """Bring a point of the body to a place."""

    joint: int
    offset: Floats  # the point, in the joint's frame
    target: Floats
    weights: Floats  # (N, 3): the directions that matter, each as long as its weight per metre

    def terms(self, posed: Posed) -> Terms:
        point, count = posed.point(self.joint, self.offset), len(self.weights)
        rows = posed.rows_of_points(np.full(count, self.joint), np.tile(point, (count, 1)), self.weights)
        return Terms(self.weights @ (point - self.target), rows)
