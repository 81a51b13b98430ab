"""The heat map of an action, and its best places."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..body.character import Character
from ..geometry.transforms import wrapped
from ..pigraphs.completion import completed
from ..pigraphs.pigraph import PiGraph
from ..pigraphs.posture import Posture
from .likelihood import Trial
from .space import Space

HEADINGS = np.radians(np.arange(0, 360, 22.5))
POSTURES = 4  # of each PiGraph
SIZE_SPREAD = 0.1  # m of leg length, by which those of a like body are preferred
WARMTH = 6.0  # the cost at which the heat has fallen to 1 / e
COLD = 20.0  # the cost of a level at which no posture is tried
MOST_PLACES = 4000  # that are tried for each posture; a wide floor is tried at every few cells
BORNE, SAME_LEVEL = 0.2, 0.06  # m round a place that the body covers, and m of height within which it does
APART = 0.55  # m between two best places
WORTH_TELLING, MOST_TOLD = 0.1, 12  # the least heat of a best place, and their number
_NEIGHBOURS = np.array(list(itertools.product((-1, 0, 1), (-1, 0, 1), (0,))))


@dataclass(frozen=True, eq=False)
class Place:
    position: Floats  # (3,), in the world: the point on which the person is borne
    heading: float
    heat: float
    pigraph: PiGraph
    trial: Trial
    thing: int  # that carries the person, into the room's things; -1 for the floor


@dataclass(frozen=True, eq=False)
class HeatMap:
    space: Space
    heat: Floats  # (X, Y), 0 to 1, on the top of each cell of the space's relief
    places: tuple[Place, ...]  # the best first

    def at(self, points: Floats) -> Floats:
        """On points (N, 3) of surfaces in the world. One that lies under another is cold."""
        around = points[:, None] + self.space.relief.cell * _NEIGHBOURS  # a cell at a step shows only its higher side
        on_top = np.abs(self.space.height(around) + self.space.room.floor - around[..., 2]) < SAME_LEVEL
        heat: Floats = (self.heat[self.space.relief.cells_of(around)] * on_top).max(axis=1)
        return heat


def heat_map(space: Space, pigraphs: Sequence[PiGraph], character: Character, by_shape: bool = True) -> HeatMap:
    """Each place has the heat of the posture and the heading that suit it best."""
    heights = space.relief.heights
    costs, headings, winners = np.full(heights.shape, np.inf), np.zeros(heights.shape), np.zeros(heights.shape, int)
    trials = [
        (pigraph, Trial(space, character, completed(posture), [a.noun for a in pigraph.actions], by_shape))
        for pigraph in pigraphs
        for posture in _typical(pigraph, character)
    ]
    for number, (_, trial) in enumerate(trials):
        levels = trial.level_costs()
        cells = _thinned(np.argwhere(levels < COLD))
        index = tuple(cells.T)
        places = np.c_[space.relief.centres(cells), heights[index]]
        each = np.array([trial.costs(places, heading) for heading in HEADINGS]) + levels[index]
        better = each.min(axis=0) < costs[index]
        index = tuple(cells[better].T)
        costs[index], headings[index], winners[index] = each.min(axis=0)[better], _best_heading(each[:, better]), number
    heat, places_told = np.exp(-costs / WARMTH), []
    for cell in _peaks(heat * _roominess(space), APART / space.relief.cell):
        position = np.append(space.relief.centres(cell), heights[*cell] + space.room.floor)
        thing = int(space.owners[*cell]) if heights[*cell] > SAME_LEVEL else -1
        pigraph, trial = trials[winners[*cell]]
        places_told.append(Place(position, float(headings[*cell]), float(heat[*cell]), pigraph, trial, thing))
    return HeatMap(space, _spread(heat, heights, BORNE / space.relief.cell) * space.ground, tuple(places_told))


def _typical(pigraph: PiGraph, character: Character) -> list[Posture]:
    def cost(posture: Posture) -> float:
        unlike = (posture.leg_length - character.skeleton.leg_length) / SIZE_SPREAD
        return float(unlike**2 / 2 - np.log(posture.weight))

    return sorted(pigraph.postures, key=cost)[:POSTURES]


def _thinned(cells: Ints) -> Ints:
    step = int(np.ceil(np.sqrt(max(len(cells), 1) / MOST_PLACES)))
    kept: Ints = cells[~(cells % step).any(axis=1)]
    return kept


def _best_heading(costs: Floats) -> Floats:
    """(N,), from costs (headings, N): the mean of the headings round the best, each by its likelihood."""
    turns = wrapped(HEADINGS[:, None] - (best := HEADINGS[costs.argmin(axis=0)]))
    weights = np.exp((costs.min(axis=0) - costs) / 2) * (np.abs(turns) < np.pi / 3)
    return wrapped(best + (weights * turns).sum(axis=0) / weights.sum(axis=0))


def _roominess(space: Space) -> Floats:
    """(X, Y), just under one: of places that are equally good, that is best which is furthest from everything."""
    return 1.0 - 0.01 / (1.0 + space.gaps[..., space.gaps.shape[2] // 2])


def _peaks(heat: Floats, apart: float) -> list[Ints]:
    cells = np.argwhere(heat >= max(WORTH_TELLING, heat.max() / 3))
    cells, peaks = cells[np.argsort(-heat[tuple(cells.T)], kind="stable")], list[Ints]()
    while len(cells) and len(peaks) < MOST_TOLD:
        peaks.append(cells[0])
        cells = cells[np.hypot(*(cells - cells[0]).T) > apart]
    return peaks


def _spread(heat: Floats, heights: Floats, radius: float) -> Floats:
    """A place warms all of its own level that the body would cover there, a little less towards the rim."""
    reach = int(radius) + 1
    around, levels, spread = np.pad(heat, reach), np.pad(heights, reach), heat.copy()
    for x, y in itertools.product(range(2 * reach + 1), repeat=2):
        if (out := np.hypot(x - reach, y - reach) / reach) <= 1:
            window = np.s_[x : x + heat.shape[0], y : y + heat.shape[1]]
            spread = np.maximum(
                spread, around[window] * (1 - out**2 / 4) * (np.abs(levels[window] - heights) < SAME_LEVEL)
            )
    return spread
