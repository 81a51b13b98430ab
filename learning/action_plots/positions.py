"""The terms of equation 4: where things of a class stand, where they stand from others, and how fast they go."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import logsumexp

from ..arrays import Floats
from .actions import RULES, kind_of, things_of
from .plot import Plot
from .rules import after, named

COMPONENTS = (2, 3, 4)  # as in the paper; the Bayesian information criterion picks one
BLUR = 0.04  # m, added to each component's spread, so that a few examples do not make a spike
LEAST_SPEED_SPREAD = 0.04  # m/s
ROUNDS = 25  # of expectation and maximization


@dataclass(frozen=True, eq=False)
class Mixture:
    shares: Floats  # (K,)
    means: Floats  # (K, 2)
    covariances: Floats  # (K, 2, 2)

    def __post_init__(self) -> None:
        """A model file may hold anything."""
        count = len(self.shares)
        if (self.shares.shape, self.means.shape, self.covariances.shape) != ((count,), (count, 2), (count, 2, 2)):
            raise ValueError("a mixture of the wrong shape")
        (a, b), (_, c) = np.moveaxis(self.covariances, 0, -1)
        if not (np.isfinite(self.means).all() and (np.minimum(np.minimum(self.shares, a), a * c - b * b) > 0).all()):
            raise ValueError("a mixture that is no distribution")

    def log_terms(self, points: Floats) -> Floats:
        """(..., K): each component's share times its density at points (..., 2)."""
        x, y = np.moveaxis(points[..., None, :] - self.means, -1, 0)
        a, b, c = self.covariances[:, 0, 0], self.covariances[:, 0, 1], self.covariances[:, 1, 1]
        size = a * c - b * b
        squares = (c * x * x - 2 * b * x * y + a * y * y) / size
        terms: Floats = np.log(self.shares / (2 * np.pi * np.sqrt(size))) - squares / 2
        return terms

    def density(self, points: Floats) -> Floats:
        values: Floats = np.exp(self.log_terms(points)).sum(-1)
        return values


@dataclass(frozen=True, eq=False)
class PositionModel:
    places: dict[str, Mixture] = field(default_factory=dict)  # by noun
    offsets: dict[str, Mixture] = field(default_factory=dict)  # by `NOUN OTHER`: the first's place less the other's
    speeds: dict[str, tuple[float, ...]] = field(default_factory=dict)  # by noun: the mean and the spread, in m/s


def learn_positions(plots: Iterable[Plot], rng: np.random.Generator) -> PositionModel:
    """From where things start, and where a hand puts them down."""
    places, offsets, speeds = defaultdict(list), defaultdict(list), defaultdict(list)
    for plot in plots:
        items = plot.items
        seen = [(item, items) for item in items]
        for step in plot.steps:
            before, items = items, after(items, step)
            if step.position and things_of(step) and not RULES[step.action].by_itself:
                was = named(before, step.objects[0])
                seen.append((named(items, was.name), items))
                if was.position and step.duration:
                    speeds[kind_of(was.noun)].append(math.dist(was.position, step.position) / step.duration)
        for item, others in seen:
            if item.position and not item.inside:
                places[kind_of(item.noun)].append(item.position)
                for other in others:
                    if other.position and not other.inside and other is not item:
                        pair = f"{kind_of(item.noun)} {kind_of(other.noun)}"
                        offsets[pair].append(np.subtract(item.position, other.position))
    return PositionModel(
        {noun: fit_mixture(np.array(points), rng) for noun, points in sorted(places.items())},
        {pair: fit_mixture(np.array(points), rng) for pair, points in sorted(offsets.items())},
        {noun: (float(np.mean(v)), max(float(np.std(v)), LEAST_SPEED_SPREAD)) for noun, v in sorted(speeds.items())},
    )


def fit_mixture(points: Floats, rng: np.random.Generator) -> Mixture:
    def criterion(mixture: Mixture) -> float:
        fit = logsumexp(mixture.log_terms(points), axis=-1).sum()
        return float((6 * len(mixture.shares) - 1) * np.log(len(points)) - 2 * fit)

    return min((_fitted(points, min(count, len(points)), rng) for count in COMPONENTS), key=criterion)


def _fitted(points: Floats, count: int, rng: np.random.Generator) -> Mixture:
    means = points[[rng.integers(len(points))]]
    while len(means) < count:  # k-means++
        far = ((points[:, None] - means) ** 2).sum(-1).min(1) + 1e-12
        means = np.vstack([means, points[rng.choice(len(points), p=far / far.sum())]])
    mixture = Mixture(np.full(count, 1 / count), means, np.tile(np.eye(2) * (2 * BLUR) ** 2, (count, 1, 1)))
    for _ in range(ROUNDS):
        terms = mixture.log_terms(points)
        owed = np.exp(terms - terms.max(1, keepdims=True)) + 1e-12
        owed /= owed.sum(1, keepdims=True)
        totals = owed.sum(0)
        means = owed.T @ points / totals[:, None]
        away = points[:, None] - means
        spreads = np.einsum("nk,nki,nkj->kij", owed, away, away) / totals[:, None, None]
        mixture = Mixture(totals / totals.sum(), means, spreads + np.eye(2) * BLUR**2)
    return mixture
