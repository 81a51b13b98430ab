"""Goals that bring the body to things."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from ...arrays import Floats, Ints, cross
from ...geometry.surfels import Surface
from ..pose import Posed
from ..probes import Probes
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
        rows = posed.rows_of_balls(self.probes, normals[pulled], pulled) * (gaps[pulled, None] < REACH)
        return Terms(np.minimum(gaps[pulled], REACH), rows).times(self.weight)


@dataclass(frozen=True, eq=False)
class Rests:
    """The terms of several Rests, each of which pulls its nearest probe. Together they take far less time."""

    rests: Sequence[Rest]

    @cached_property
    def _probes(self) -> Probes:
        return Probes(*(np.concatenate([getattr(r.probes, each.name) for r in self.rests]) for each in fields(Probes)))

    @cached_property
    def _spans(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise(accumulate((len(rest.probes) for rest in self.rests), initial=0))]

    @cached_property
    def _surfaces(self) -> dict[Surface, Ints]:
        """The probes that seek each, so that the hips and both thighs ask a seat once."""
        seekers: dict[Surface, list[int]] = {}
        for rest, span in zip(self.rests, self._spans, strict=True):
            seekers.setdefault(rest.surface, []).extend(range(span.start, span.stop))
        return {surface: np.array(own, int) for surface, own in seekers.items()}

    @cached_property
    def _sinking(self) -> Floats:
        return np.concatenate([rest.give * rest.probes.loads for rest in self.rests])

    def terms(self, posed: Posed) -> Terms:
        if not self.rests:
            return satisfied(posed)
        centres, radii, _ = posed.balls(self._probes)
        distances, normals = np.empty_like(radii), np.empty_like(centres)
        for surface, own in self._surfaces.items():
            distances[own], normals[own] = surface.nearest(centres.take(own, axis=0), REACH)
        gaps = distances - radii + self._sinking
        chosen = np.array([span.start + gaps[span].argmin() for span in self._spans])
        gaps, weights = gaps[chosen], np.array([rest.weight for rest in self.rests])
        rows = posed.rows_of_balls(self._probes, normals[chosen], chosen) * (weights * (gaps < REACH))[:, None]
        return Terms(np.minimum(gaps, REACH) * weights, rows)


@dataclass(frozen=True, eq=False)
class Reach:
    """Bring a point of the body to a place."""

    joint: int
    offset: Floats  # the point, in the joint's frame
    target: Floats
    weights: Floats  # (N, 3): the directions that matter, each as long as its weight per metre

    def terms(self, posed: Posed) -> Terms:
        point = posed.point(self.joint, self.offset)
        rows = posed.rows_of_points(self.joint, point, self.weights)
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
