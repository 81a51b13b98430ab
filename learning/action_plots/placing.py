"""Equation 4 on the table's cells, and places drawn from it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..arrays import Bools, Floats
from ..errors import PiGraphError
from .actions import facts_of, kind_of
from .binding import bound
from .model import PlotModel
from .opening import Ground, grounds
from .plot import Item, Position, Step
from .positions import Mixture
from .reserving import reserving
from .room import axes, cell_of, footprint, place_of, room_for, standing
from .rules import Items, check_items, counted, named
from .table import CELLS, Table

GAPS = (0.07, 0.045, 0.025, 0.01)  # m between boxes: room for fingers, and less and less on a crowded table
LAYOUTS = 8  # tries with each gap
STRAY = 0.02  # per square metre, added to each density: the artist's table is not the one that was learned on
SHORTEST_MOVE = 0.07  # m: less would look like a fumble
TALL = 0.13  # m: a hand must go round a thing that is higher
LANE = 0.09  # m to either side of the line from the person to a thing
PERSON = (0.0, -0.15)  # m: where that line starts
IN_THE_WAY = 3.0  # off the log-likelihood of a place behind a tall thing, or before another if it is tall itself
TOO_AWKWARD = 3.5  # a tighter fit elsewhere is better than such a place
ROOMIER, EASIER = 0.02, 0.01  # m further from a measured place: for each wider gap, and each unit of awkwardness
SHUNNED = 0.06  # m round a place that has failed
SINGLE = np.float32


def position_heat(
    model: PlotModel, items: Items, table: Table, name: str, duration: float | None = None, tight: bool = True
) -> Floats:
    """(CELLS, CELLS), by x and y: the chance that a thing is put in each cell. All zero if it has room nowhere."""
    item = named(items, name)
    for gap in _gaps(tight) if facts_of(item.noun).on_table else ():
        if (room := _room(items, table, item, gap, duration is not None)).any():
            return _heat(model, items, table, item, duration, room)
    return np.zeros((CELLS, CELLS))


def drawn(heat: Floats, table: Table, rng: np.random.Generator) -> Position | None:
    """The row first and then the cell, which is quicker than one draw among them all."""
    rows = heat.sum(1)
    if not rows.any():
        return None
    x = draw(rows, rng)
    return place_of(table, x, draw(heat[x], rng))


def draw(weights: Floats, rng: np.random.Generator) -> int:
    sums = weights.cumsum(dtype=float)
    return int(sums.searchsorted(rng.random() * sums[-1], "right"))


def lay_out(
    model: PlotModel, items: Items, table: Table, rng: np.random.Generator, given: Sequence[Step] = ()
) -> Items:
    """Gives a place to each thing that has none, the largest first, and leaves room for the given steps if it can."""
    check_items(items)
    items = counted(items)
    steps = bound(items, given)
    *better, last = grounds(table, reserving(table, items, steps), steps)
    for ground in better:
        with suppress(PiGraphError):
            return _laid_out(model, items, ground, rng)
    return _laid_out(model, items, last, rng)


def nearest_place(
    items: Items, table: Table, name: str, wish: Position, failed: Sequence[Position] = (), tight: bool = True
) -> Position | None:
    """Where it has room. A place gives way to one that is a little further off, but roomier or easier to get at."""
    item, costs = named(items, name), np.full((CELLS, CELLS), np.inf)
    for rank, gap in enumerate(_gaps(tight)):
        costs = np.minimum(costs, np.where(_room(items, table, item, gap, False), rank * ROOMIER, np.inf))
    costs += distances(table, wish) + EASIER * np.asarray(table.awkward.get(name, 0))
    for place in failed:
        costs[distances(table, place) < SHUNNED] = np.inf
    x, y = np.unravel_index(costs.argmin(), costs.shape)
    return place_of(table, int(x), int(y)) if np.isfinite(costs.min()) else None


def eased(items: Items, table: Table, given: Sequence[Step], loosely: bool = False) -> Items:
    """Measured things, each at the nearest place that has room: those first that the steps use.

    One that has none is left without a place, for `lay_out`. `loosely` keeps room for the steps too.
    """
    used = [name for step in given for name in step.objects]
    laid = tuple(replace(item, position=None) for item in items)
    steps = [replace(step, position=None) for step in bound(items, given)]
    table = grounds(table, table, steps)[0].table if loosely else table
    for item in sorted(items, key=lambda item: item.name not in used):
        if item.position and not item.inside and item.name in table.boxes:
            place = nearest_place(laid, table, item.name, item.position, tight=not loosely)
            laid = tuple(replace(each, position=place) if each.name == item.name else each for each in laid)
    return laid


def _gaps(tight: bool) -> tuple[float, ...]:
    return GAPS if tight else GAPS[:-1]


def _laid_out(model: PlotModel, items: Items, ground: Ground, rng: np.random.Generator) -> Items:
    table = ground.table
    loose = [item for item in items if not item.position and not item.inside and facts_of(item.noun).on_table]
    loose.sort(key=lambda item: -math.prod(footprint(table, item).half))
    for gap in _gaps(ground.tight):
        for attempt in range(LAYOUTS):
            laid = items
            for item in loose:
                if not (room := _room(laid, table, item, gap, False)).any():
                    break
                heat = _heat(model, laid, table, item, None, room)
                if attempt >= LAYOUTS // 2:
                    heat = _packed(heat, room, table)
                placed = replace(item, position=drawn(heat, table, rng))
                laid = tuple(placed if each is item else each for each in laid)
            else:
                return tuple(replace(i, position=named(laid, i.inside).position) if i.inside else i for i in laid)
    raise PiGraphError(f"There is no room within reach on the table for {item.name}.")


@lru_cache(maxsize=64)
def usual_places(mixture: Mixture | None, table: Table) -> Floats:
    """(CELLS, CELLS): the logarithm of a class's own term."""
    density = mixture.density(table.places) if mixture else np.zeros((CELLS, CELLS))
    logarithm: Floats = np.log(STRAY + density).astype(SINGLE)
    return logarithm


@lru_cache(maxsize=16)
def distances(table: Table, position: Position) -> Floats:
    xs, ys = axes(table)
    lengths: Floats = np.sqrt(((xs - position[0]) ** 2).astype(SINGLE) + ((ys - position[1]) ** 2).astype(SINGLE))
    return lengths


def _room(items: Items, table: Table, item: Item, gap: float, moving: bool) -> Bools:
    room = room_for(items, table, item, gap) & table.within_reach
    if gap > GAPS[-1] and item.name in table.awkward:
        room &= table.awkward[item.name] < TOO_AWKWARD
    return room & (distances(table, item.position) >= SHORTEST_MOVE) if moving and item.position else room


def _heat(model: PlotModel, items: Items, table: Table, item: Item, duration: float | None, room: Bools) -> Floats:
    known, noun, others = model.positions, kind_of(item.noun), standing(items, table, item.name)
    fit, tall = np.zeros((CELLS, CELLS), SINGLE), footprint(table, item).height > TALL
    for other, position in others:
        x, y = cell_of(table, position)
        if 0 <= x < CELLS and 0 <= y < CELLS and (pair := known.offsets.get(f"{noun} {kind_of(other.noun)}")):
            fit += _offsets(pair, table.cell)[CELLS - x : 2 * CELLS - x, CELLS - y : 2 * CELLS - y]
    # The pairs all repeat what the class's own term says, so their plain product would leave one spot.
    fit /= max(len(others), 1)
    fit += _alone(known.places.get(noun), table, item.name)
    for other, position in others:
        if (hides := footprint(table, other).height > TALL) or tall:
            fit -= _lane(table, position, hides, tall)
    if duration and item.position and noun in known.speeds:
        mean, spread = known.speeds[noun]
        fit -= np.minimum(((distances(table, item.position) / duration - mean) / spread) ** 2 / 2, 30)
    heat: Floats = np.exp(np.maximum(fit, -60)) * room
    heat /= heat.sum()
    return heat


@lru_cache(maxsize=64)
def _alone(mixture: Mixture | None, table: Table, name: str) -> Floats:
    fit: Floats = (usual_places(mixture, table) - table.awkward.get(name, 0)).astype(SINGLE)
    return fit


def _packed(heat: Floats, room: Bools, table: Table) -> Floats:
    """Only the outermost places, which leaves the rest of a crowded table in one piece."""
    away = distances(table, PERSON) * room
    return np.where(away >= away.max() - 2 * table.cell, heat, 0)


@lru_cache(maxsize=256)
def _offsets(mixture: Mixture, cell: float) -> Floats:
    """A pair's term at every offset between two cells, so that for any place of the other it is a slice."""
    offsets = np.moveaxis(np.indices((CELLS, CELLS)), 0, -1) * 2 - CELLS + 0.5  # smooth enough for every second cell
    coarse: Floats = np.log(STRAY + mixture.density(offsets * cell)).astype(SINGLE)
    return coarse.repeat(2, 0).repeat(2, 1)


@lru_cache(maxsize=128)
def _lane(table: Table, position: Position, behind: bool, before: bool) -> Floats:
    """The cost of the cells behind a thing, before it, or both, as the person sees it."""
    xs, ys = axes(table)
    x, y = (xs - PERSON[0]).astype(SINGLE), (ys - PERSON[1]).astype(SINGLE)
    u, v = position[0] - PERSON[0], position[1] - PERSON[1]
    own, squares = u * u + v * v, x * x + y * y
    in_line = (x * v - y * u) ** 2 < LANE**2 * np.maximum(squares, own)
    if behind != before:
        in_line &= (squares > own) == behind
    cost: Floats = in_line * SINGLE(IN_THE_WAY)
    return cost
