"""Goals that bring the body to things."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...geometry.surfels import Surface
from ..pose import Posed
from ..probes import Probes
from .goal import Terms

REACH = 0.35  # m; a surface further away does not attract
NEAREST = 6  # probes


@dataclass(frozen=True, eq=False)
class Rest:
    """Rest a patch of the body on a surface. Only its nearest probe is pulled, so it may roll and slide."""

    probes: Probes
    surface: Surface
    weight: float  # per metre
    give: float = 0.0  # how far hips would sink into the surface
    each: bool = False  # pull every probe instead, as for fingertips

    def gaps(self, posed: Posed) -> tuple[Floats, Floats]:
        """Each probe's gap (infinite when out of reach), and the surface's normal there."""
        balls = posed.balls(self.probes)
        distance, normal = self.surface.nearest(balls.centres, REACH)
        return distance - balls.radii + self.give * self.probes.loads, normal

    def gap(self, posed: Posed) -> float:
        return float(self.gaps(posed)[0].min())

    def narrowed(self, posed: Posed) -> Rest:
        """The same with only the probes that are nearest in this pose, which is quicker if it changes little."""
        return replace(self, probes=self.probes.where(np.argsort(self.gaps(posed)[0])[:NEAREST]))

    def terms(self, posed: Posed) -> Terms:
        gaps, normals = self.gaps(posed)
        pulled = slice(None) if self.each else slice(nearest := int(gaps.argmin()), nearest + 1)
        rows = posed.rows_of_balls(self.probes.where(pulled), normals[pulled]) * (gaps[pulled, None] < REACH)
        return Terms(np.minimum(gaps[pulled], REACH), rows).times(self.weight)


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
