"""Goals that bring the body to things."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints, cross
from ...geometry.surfels import Surface
from ..pose import Posed
from ..probes import Balls, Probes
from .goal import Terms, satisfied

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
        return self.gaps_of(posed.balls(self.probes))

    def gaps_of(self, balls: Balls) -> tuple[Floats, Floats]:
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
class Rests:
    """The terms of several Rests, each of which pulls its nearest probe. Together they take half the time."""

    rests: Sequence[Rest]

    @cached_property
    def _probes(self) -> Probes:
        return Probes(*(np.concatenate([getattr(r.probes, each.name) for r in self.rests]) for each in fields(Probes)))

    def terms(self, posed: Posed) -> Terms:
        if not self.rests:
            return satisfied(posed)
        balls, start, pulled = posed.balls(self._probes), 0, []
        for rest in self.rests:
            gaps, normals = rest.gaps_of(Balls(*(column[start : start + len(rest.probes)] for column in balls)))
            pulled.append((start + (nearest := gaps.argmin()), gaps[nearest], normals[nearest], rest.weight))
            start += len(rest.probes)
        chosen, gaps, normals, weights = map(np.array, zip(*pulled, strict=True))
        rows = posed.rows_of_balls(self._probes.where(chosen), normals) * (weights * (gaps < REACH))[:, None]
        return Terms(np.minimum(gaps, REACH) * weights, rows)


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


@dataclass(frozen=True, eq=False)
class Align:
    """Bring the frames of several joints onto others, as of a hand that holds something."""

    joints: Ints  # (N,)
    frames: Floats  # (N, 4, 4)
    weights: Floats  # (N,), per metre
    lever: float = 0.1  # m: a turn by one radian is about as bad as a shift by this much

    def terms(self, posed: Posed) -> Terms:
        carriers, axes = np.repeat(self.joints, 9), np.tile(np.eye(3), (3 * len(self.joints), 1))
        turns = posed.turns[self.joints] - self.frames[:, :3, :3]
        errors = np.stack([posed.positions[self.joints] - self.frames[:, :3, 3], turns[..., 0], turns[..., 2]], axis=1)
        carried = np.stack([posed.positions[self.joints], *posed.turns[self.joints].transpose(2, 0, 1)[::2]], axis=1)
        is_point = np.tile(np.repeat([True, False, False], 3), len(self.joints))
        rows = posed.rows(carriers, cross(np.repeat(carried.reshape(-1, 3), 3, axis=0), axes), axes * is_point[:, None])
        scales = np.repeat(self.weights, 9) * np.where(is_point, 1, self.lever)
        return Terms(errors.ravel() * scales, rows * scales[:, None])
