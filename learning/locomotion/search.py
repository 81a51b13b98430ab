"""The path through a motion graph that best follows a route, from standing to standing.

The motion is later laid exactly along the route, so no error adds up, and a state is only a node and how far along it
is. The search is then dynamic programming over that distance.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..arrays import Floats, Ints
from .fairing import lengths_along, spaced
from .stance import heading_along
from .strides import Strides

MOST_BEND, MOST_STRETCH = np.radians(70), 0.12  # the cap on warping: radians a second, and the share of the length
BEND, STRETCH = np.radians(22), 0.035  # likewise, that cost one: each second, and once
MOST_SLACK = 0.4  # m by which the recorded length may differ
TIME, HASTE = 0.5, 0.2  # the cost of a second; and the share of the usual pace by which to exceed it costs one a second
BIN, IDLING = 0.1, 30  # m of the route; and further rounds, for edges that get nowhere
BEAM = 1500  # states
SPACING, ROUNDING = 0.02, 0.07  # m between the points of a Course, and over which its heading is smoothed
WHIM = 0.15  # the cost by which chance favours an edge


@dataclass(frozen=True, eq=False)
class Course:
    """A route, by the length along it."""

    points: Floats  # (N, 2), evenly spaced
    lengths: Floats  # (N,)

    @cached_property
    def headings(self) -> Floats:
        ways = np.unwrap(heading_along(np.gradient(self.points, axis=0)))
        headings: Floats = gaussian_filter1d(ways, ROUNDING / SPACING, mode="nearest")
        return headings

    @property
    def length(self) -> float:
        return float(self.lengths[-1])

    def at(self, lengths: Floats) -> tuple[Floats, Floats]:
        """Places and headings."""
        x, y, headings = (np.interp(lengths, self.lengths, each) for each in (*self.points.T, self.headings))
        return np.stack([x, y], axis=-1), headings


def course_of(points: Floats) -> Course:
    even = spaced(points, SPACING)
    return Course(even, np.linspace(0, lengths_along(points)[-1], len(even)))


def _costs(strides: Strides) -> Floats:
    """(E,): of each edge, before any bending."""
    hurry = np.maximum(strides.lengths / strides.seconds / strides.pace - 1, 0) / HASTE
    costs: Floats = strides.costs + (TIME + hurry**2) * strides.seconds
    return costs


def search(strides: Strides, course: Course, size: float, rng: np.random.Generator, cap: float) -> Ints | None:
    """The edges, or None if none bends under `cap`. `size` is that of the body, beside the reference's."""
    lengths, total = course.lengths / size, course.length / size
    slack, rounds = min(total * MOST_STRETCH / (1 + MOST_STRETCH), MOST_SLACK), int(total / BIN) + IDLING
    fixed = _costs(strides) + WHIM * rng.exponential(size=len(strides.costs)) * strides.seconds
    # A row is a node, its length along the route, its cost, the edge that led there, and the row that that left.
    nodes = np.unique(strides.source[strides.stands[strides.source]])
    waiting: list[list[Floats]] = [[] for _ in range(rounds)]
    waiting[0].append(np.c_[nodes, np.zeros(len(nodes)), strides.unease[nodes], np.full((len(nodes), 2), -1)])
    done, count = [], 0
    for number, own in enumerate(waiting):
        if not own:
            continue
        rows = _fittest(np.concatenate(own))
        edges, owners = strides.out_of(rows[:, 0].astype(int))
        start = rows[owners, 1]
        end, seconds = start + strides.lengths[edges], strides.seconds[edges]
        wanted = np.interp(end, lengths, course.headings) - np.interp(start, lengths, course.headings)
        bends = np.abs(wanted - strides.turns[edges]) / seconds
        costs = rows[owners, 2] + fixed[edges] + (bends / BEND) ** 2 * seconds
        bins = np.maximum(end / BIN, number + 1).astype(int)
        new, fine = np.c_[strides.target[edges], end, costs, edges, owners + count], bends < cap
        fine &= (end < total + slack) & (bins < rounds) & ~(strides.stands[strides.target[edges]] & (end < BIN / 2))
        for each in np.unique(bins[fine]):
            waiting[each].append(new.compress(fine & (bins == each), axis=0))
        done.append(rows)
        count += len(rows)
        own.clear()
    return _traced(np.concatenate(done), strides, total, slack)


def _fittest(rows: Floats) -> Floats:
    """The cheapest of each node."""
    nodes, costs = rows[:, 0].astype(int), rows[:, 2]
    least = np.full(nodes.max(initial=0) + 1, np.inf)
    np.minimum.at(least, nodes, costs)
    rows = rows.compress(costs == least[nodes], axis=0)
    rows = rows[np.argsort(rows[:, 2], kind="stable")]
    fittest: Floats = rows[np.sort(np.unique(rows[:, 0], return_index=True)[1])[:BEAM]]
    return fittest


def _traced(rows: Floats, strides: Strides, total: float, slack: float) -> Ints | None:
    ends = strides.stands[rows[:, 0].astype(int)] & (np.abs(rows[:, 1] - total) < slack)
    if not ends.any():
        return None
    misses = (rows[:, 1] - total) / min(STRETCH * total, MOST_SLACK / 3)
    row, edges = (
        rows[np.where(ends, rows[:, 2] + misses**2 + strides.unease[rows[:, 0].astype(int)], np.inf).argmin()],
        [],
    )
    while row[3] >= 0:
        edges.append(int(row[3]))
        row = rows[int(row[4])]
    return np.array(edges[::-1])
