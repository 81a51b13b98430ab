"""Stochastic search of a motion graph over a floor: many scouts play random edges, and each says where it could stop.

They move as the synthesis does, with its costs and within its cap on warping, so the cheapest scout that stops at a
place took about as long as the synthesized motion will. Lengths and times are the reference body's.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.transforms import wrapped
from .search import BEND, MOST_BEND, MOST_STRETCH, STRETCH, costs_of
from .stance import ahead_of
from .strides import Strides

SCOUTS, CHILDREN = 1500, 4  # that go on from one round, and the edges that each tries
PATCH, SECTORS = 0.2, 24  # m and headings within which scouts compete
TOLERANCE = 1.5  # the cost by which a scout may be worse than the best that was there, and go on
SWERVING = 6.0  # likewise, than the best of any heading
HORIZON, SWEEPS = 2.0, 60  # m over which a node's prospects count; rounds of value iteration
DARING = 1.0  # the cost at which an edge is tried 1 / e as often as the best
HALT = 15.0  # the cost of a stop on the way to turn, which the synthesis makes only where it must
MOST_ROUNDS = 600


@dataclass(frozen=True, eq=False)
class Terrain:
    """Functions of places (N, 2)."""

    toll: Callable[[Floats], Floats]  # the further cost of a metre; infinite where no one can be
    outwards: Callable[[Floats], Floats]  # the heading that leads on, away from the start
    turning: Callable[[Floats], Floats]  # of angles: the seconds that such a turn on the spot takes


class Stops(NamedTuple):
    """Where scouts could come to stand."""

    places: Floats  # (N, 2)
    seconds: Floats
    costs: Floats
    teams: Ints


class _Outlook(NamedTuple):
    costs: Floats  # of each edge
    values: Floats  # of each node: the discounted cost of going on from it
    odds: Floats  # of each edge: its source, plus the chance of it or an earlier edge of that source
    stops: Floats  # (nodes, 3): the cost, seconds and length of the cheapest stop


# The columns of a scout.
NODE, X, Y, HEADING, SECONDS, COST, STRETCHED, TEAM = range(8)


def scouted(strides: Strides, terrain: Terrain, starts: Floats, rng: np.random.Generator) -> Stops:
    """From the origin. A row of `starts` (N, 3) is a heading, the seconds already spent, and a team, 0 or 1.

    Scouts compete only within their team.
    """
    outlook, count = _outlook(strides), SCOUTS * CHILDREN
    scouts, nodes = np.zeros((count, 8)), np.unique(strides.source[strides.stands[strides.source]])
    odds = np.exp((outlook.values[nodes].min() - outlook.values[nodes]) / DARING)
    scouts[:, NODE] = rng.choice(nodes, count, p=odds / odds.sum())
    scouts[:, (HEADING, SECONDS, TEAM)] = rng.choice(starts, count)
    scouts[:, STRETCHED] = rng.normal(0, STRETCH, count).clip(-MOST_STRETCH, MOST_STRETCH)
    scouts[:, COST] = (scouts[:, STRETCHED] / STRETCH) ** 2
    records, found = _Records(), []
    for _ in range(MOST_ROUNDS):
        scouts = _played(strides, outlook, terrain, scouts, rng)
        if not len(scouts):
            break
        found.append(stopped := _stopped(outlook, terrain, scouts))
        tries = stopped[~strides.stands[stopped[:, NODE].astype(int)]][:: 4 * CHILDREN]
        scouts = np.vstack([scouts, _turned(tries, terrain, nodes[outlook.values[nodes].argmin()])])
        scouts = np.repeat(records.fittest(scouts, outlook, rng), CHILDREN, axis=0)
    stops = np.concatenate([np.zeros((0, 8)), *found])
    return Stops(stops[:, (X, Y)], stops[:, SECONDS], stops[:, COST], stops[:, TEAM].astype(int))


def _played(strides: Strides, outlook: _Outlook, terrain: Terrain, scouts: Floats, rng: np.random.Generator) -> Floats:
    """Each after one more edge, but for those that hit something."""
    count, nodes = len(scouts), scouts[:, NODE]
    edges = np.searchsorted(outlook.odds, nodes + rng.uniform(1e-6, 1 - 1e-6, count)).clip(0, len(outlook.odds) - 1)
    seconds, lengths = strides.seconds[edges], strides.lengths[edges] * (1 + scouts[:, STRETCHED])
    # Chance alone would seldom thread a door, so most make up a share of their angle to the way onwards.
    askew = wrapped(terrain.outwards(scouts[:, (X, Y)]) - scouts[:, HEADING] - strides.turns[edges])
    bends = rng.uniform(-0.3, 0.8, count).clip(0) * askew / seconds + rng.normal(0, BEND, count) * rng.random(count)
    bends = bends.clip(-MOST_BEND, MOST_BEND)
    turns = strides.turns[edges] + bends * seconds
    ways = lengths[:, None] * ahead_of(scouts[:, HEADING] + turns / 2)
    tolls = sum(terrain.toll(scouts[:, (X, Y)] + share * ways) for share in (1 / 3, 2 / 3, 1)) / 3
    fine = np.isfinite(tolls) & (strides.source[edges] == nodes)
    scouts = scouts.copy()
    scouts[:, NODE] = strides.target[edges]
    scouts[:, X : COST + 1] += np.c_[ways, turns, seconds, outlook.costs[edges] + (bends / BEND) ** 2 * seconds]
    scouts[:, COST] += np.where(fine, tolls, 0) * lengths
    return np.compress(fine, scouts, axis=0)


def _stopped(outlook: _Outlook, terrain: Terrain, scouts: Floats) -> Floats:
    """Each after its cheapest stop, straight on, if there is room for that. Its node stays as it was."""
    costs, seconds, lengths = outlook.stops[scouts[:, NODE].astype(int)].T
    ways = (lengths * (1 + scouts[:, STRETCHED]))[:, None] * ahead_of(scouts[:, HEADING])
    tolls = sum(terrain.toll(scouts[:, (X, Y)] + share * ways) for share in (0.25, 0.5, 0.75, 1)) / 4
    fine, scouts = np.isfinite(tolls + costs), scouts.copy()
    scouts[:, (X, Y, SECONDS, COST)] += np.c_[ways, seconds, costs + np.where(fine, tolls, 0) * lengths]
    return np.compress(fine, scouts, axis=0)


def _turned(stopped: Floats, terrain: Terrain, node: int) -> Floats:
    scouts, headings = stopped.copy(), terrain.outwards(stopped[:, (X, Y)])
    scouts[:, SECONDS] += terrain.turning(wrapped(headings - scouts[:, HEADING]))
    scouts[:, NODE], scouts[:, HEADING], scouts[:, COST] = node, headings, scouts[:, COST] + HALT
    return scouts


class _Records:
    """The best score so far in each patch and sector."""

    def __init__(self) -> None:
        self.best: dict[int, float] = {}

    def fittest(self, scouts: Floats, outlook: _Outlook, rng: np.random.Generator) -> Floats:
        nodes = scouts[:, NODE].astype(int)
        scores = scouts[:, COST] + outlook.values[nodes]
        x, y = np.floor(scouts[:, (X, Y)].T / PATCH).astype(np.int64)
        sectors = np.floor(scouts[:, HEADING] / (2 * np.pi) * SECTORS).astype(int) % SECTORS
        patches = (x * 2**20 + y) * 2 + scouts[:, TEAM].astype(int)
        keys, order = patches * SECTORS + sectors, np.argsort(scores, kind="stable")
        kept = order[np.sort(np.unique(keys[order], return_index=True)[1])]
        kept = kept[scores[kept] < self._improved(patches[kept], scores[kept]) + SWERVING]
        kept = kept[scores[kept] < self._improved(~keys[kept], scores[kept]) + TOLERANCE]
        fittest: Floats = scouts[kept if len(kept) <= SCOUTS else rng.choice(kept, SCOUTS, replace=False)]
        return fittest

    def _improved(self, keys: Ints, scores: Floats) -> Floats:
        """The records under these keys, now that they have these scores, which rise."""
        best = self.best
        for key, score in zip(keys.tolist(), scores.tolist(), strict=True):
            if score < best.get(key, np.inf):
                best[key] = score
        return np.array([best[key] for key in keys.tolist()])


@lru_cache(maxsize=8)
def _outlook(strides: Strides) -> _Outlook:
    costs, (nodes, firsts) = costs_of(strides), np.unique(strides.source, return_index=True)
    values, fading = np.full(len(strides.stands), 1e6), np.exp(-strides.lengths / HORIZON)
    values[nodes] = 0
    stops = np.zeros((len(values), 3))
    stops[~strides.stands, 0] = np.inf
    moving: Bools = ~strides.stands[nodes]
    own = np.c_[costs, strides.seconds, strides.lengths]
    for _ in range(SWEEPS):
        values[nodes] = np.minimum.reduceat(costs + fading * values[strides.target], firsts)
        through = costs + stops[strides.target, 0]
        least = np.repeat(np.minimum.reduceat(through, firsts), np.diff(firsts, append=len(costs)))
        best = np.maximum.reduceat(np.where(through == least, np.arange(len(costs)), 0), firsts)[moving]
        stops[nodes[moving]] = own[best] + stops[strides.target[best]]
    worse = costs + fading * values[strides.target]
    counts = np.diff(firsts, append=len(costs))
    odds = np.exp((np.repeat(np.minimum.reduceat(worse, firsts), counts) - worse) / DARING)
    sums = np.cumsum(odds / np.repeat(np.add.reduceat(odds, firsts), counts))
    return _Outlook(costs, values, strides.source + sums - np.repeat(np.arange(len(nodes)), counts), stops)
