"""Goals that keep the body out of things, and out of itself."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ...arrays import Bools, Floats, Ints, dot, unit
from ...geometry.rays import cast
from ...geometry.scenery import Scenery
from ...geometry.surfels import Surface
from ..joints import PARENTS
from ..pose import Posed
from ..probes import LOADS, Balls, Probes, skin_regions
from .goal import Terms, satisfied

SKIN_REACH = 0.12  # m; half a trunk, the deepest that a limb can be inside a body
FORESEEN = 0.01  # m of gap, within which the solver is told what a step would run into


def depths(scenery: Scenery, probes: Probes, balls: Balls) -> tuple[Floats, Floats]:
    """How much deeper than a cushion allows each ball (..., P) lies in the room, and the way out (..., P, 3)."""
    gaps, normals = _gaps(scenery, probes, balls)
    return np.maximum(-gaps, 0), normals


def _gaps(scenery: Scenery, probes: Probes, balls: Balls) -> tuple[Floats, Floats]:
    touch = scenery.touch(balls.centres.reshape(-1, 3), float(probes.radii.max(initial=0)))
    shape = balls.centres.shape[:-1]
    gaps = touch.distance.reshape(shape) + touch.give.reshape(shape) * probes.loads - balls.radii
    return gaps, touch.normal.reshape(*shape, 3)


def threaded(scenery: Scenery, positions: Floats, ends: Bools) -> Bools:
    """(...): whether a bone that ends at one of these joints passes through something, for positions (..., J, 3).

    A thin backrest can cut a trunk in two and touch few probes, each of which is pushed to its own side.
    """
    starts = positions[..., PARENTS[ends], :]
    bones = (positions[..., ends, :] - starts).reshape(-1, 3)
    lengths = np.linalg.norm(bones, axis=1)
    hits = cast(scenery, starts.reshape(-1, 3), unit(bones), float(lengths.max()))
    return np.asarray((hits.distance < lengths).reshape(starts.shape[:-1]).any(axis=-1))


def sunken_skin(scenery: Scenery, posed: Posed, slack: float, among: Bools | None = None) -> Ints:
    """The vertices of the skin that lie deeper than a cushion allows, by more than `slack`: between the probes.

    `among` (R,) are the regions that are looked at, if not all.
    """
    owners = skin_regions(posed.character)
    tried = np.arange(len(owners)) if among is None else np.flatnonzero(among[owners])
    touch = scenery.touch(posed.skin().vertices.take(tried, 0), 0.0)
    sunken: Ints = tried[touch.distance + touch.give * LOADS[owners[tried]] < -slack]
    return sunken


def _kept_out(posed: Posed, probes: Probes, gaps: Floats, normals: Floats) -> Terms:
    if not len(near := (gaps < FORESEEN).nonzero()[0]):
        return satisfied(posed)
    return Terms(gaps[near], posed.rows_of_balls(probes, normals[near], near), one_sided=True)


@dataclass(frozen=True, eq=False)
class KeepOutOfRoom:
    probes: Probes
    scenery: Scenery
    weight: float = 300.0  # per metre

    def terms(self, posed: Posed) -> Terms:
        gaps, normals = _gaps(self.scenery, self.probes, posed.balls(self.probes))
        return _kept_out(posed, self.probes, gaps, normals).times(self.weight)


@dataclass(frozen=True, eq=False)
class KeepOutOfSkin:
    """Keep a moving limb out of the rest of the body, which stays still."""

    probes: Probes
    skin: Surface
    give: float = 0.012  # m, times each probe's load: sleeves press together, fingers hardly
    weight: float = 250.0  # per metre

    def depths(self, balls: Balls) -> tuple[Floats, Floats]:
        gaps, normals = self._gaps(balls)
        return np.maximum(-gaps, 0), normals

    def terms(self, posed: Posed) -> Terms:
        return _kept_out(posed, self.probes, *self._gaps(posed.balls(self.probes))).times(self.weight)

    def _gaps(self, balls: Balls) -> tuple[Floats, Floats]:
        distance, normal = self.skin.nearest(balls.centres.reshape(-1, 3), SKIN_REACH)
        gaps = distance.reshape(balls.radii.shape) + self.give * self.probes.loads - balls.radii
        return gaps, normal.reshape(balls.centres.shape)


@dataclass(frozen=True, eq=False)
class KeepApart:
    """Keep two moving parts of the body out of each other."""

    one: Probes
    other: Probes
    give: float = 0.008  # m
    weight: float = 150.0  # per metre

    def terms(self, posed: Posed) -> Terms:
        one, other = posed.balls(self.one), posed.balls(self.other)
        if not len(near := _meeting(one, other, FORESEEN - self.give)):
            return satisfied(posed)
        spans = cdist(one.centres[near], other.centres) - other.radii
        gaps, partner = spans.min(axis=1) - one.radii[near] + self.give, spans.argmin(axis=1)
        away = unit(one.centres[near] - other.centres[partner])
        rows = posed.rows_of_balls(self.one, away, near) + posed.rows_of_balls(self.other, -away, partner)
        return Terms(gaps, rows, one_sided=True).times(self.weight)


def _meeting(one: Balls, other: Balls, margin: float) -> Ints:
    """Those of one that are within a margin of another. One product gives |a - b|² - (r + s)² for all the pairs."""
    radii, left, right = one.radii + margin, np.ones((len(one.radii), 5)), np.empty((5, len(other.radii)))
    left[:, :3], left[:, 3] = one.centres, radii
    right[:3], right[3] = -2 * other.centres.T, -2 * other.radii
    right[4] = dot(other.centres, other.centres) - other.radii**2
    meeting: Ints = ((left @ right).min(axis=1) < radii**2 - dot(one.centres, one.centres)).nonzero()[0]
    return meeting
