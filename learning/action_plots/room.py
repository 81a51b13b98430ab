"""Where on the table a thing has room."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import PiGraphError
from .plot import Item, Position
from .rules import Items
from .table import CELLS, Table

GIVE = 0.01  # m by which boxes may overlap at a place that was asked for: few things fill their corners


class Footprint(NamedTuple):
    """A thing's box from above, turned to its heading."""

    middle: Position  # from the thing's position
    half: Position  # along its own axes
    heading: float
    height: float

    def reach(self, angle: float) -> float:
        """How far it goes from its middle, in a direction."""
        return self.half[0] * abs(math.cos(angle - self.heading)) + self.half[1] * abs(math.sin(angle - self.heading))


def footprint(table: Table, item: Item) -> Footprint:
    return _footprint(table, item.name, item.heading, item.state > 0 and item.name in table.opened)


def standing(items: Items, table: Table, but: str = "") -> list[tuple[Item, Position]]:
    """The things that take up room on the table, and where."""
    return [(i, i.position) for i in items if i.position and not i.inside and i.name != but and i.name in table.boxes]


def cell_of(table: Table, position: Position) -> tuple[int, int]:
    """It may lie outside the grid."""
    return math.floor(position[0] / table.cell + CELLS / 2), math.floor(position[1] / table.cell)


def place_of(table: Table, x: int, y: int) -> Position:
    return round((int(x) + 0.5 - CELLS / 2) * table.cell, 4), round((int(y) + 0.5) * table.cell, 4)


def room_for(items: Items, table: Table, item: Item, gap: float) -> Bools:
    """(CELLS, CELLS): where its box is on the bare top, and `gap` from every other thing's."""
    own = footprint(table, item)
    room = on_top(table, own, gap).copy()
    for other, position in standing(items, table, item.name):
        block(room, table, own, footprint(table, other), position, gap)
    return room


def block(room: Bools, table: Table, own: Footprint, other: Footprint, position: Position, gap: float) -> None:
    """Clears the cells at which no axis separates two boxes by `gap`."""
    window, apart = _blocked(table, own, other, position, gap)
    room[window] &= apart


@lru_cache(maxsize=512)
def _blocked(
    table: Table, own: Footprint, other: Footprint, position: Position, gap: float
) -> tuple[tuple[slice, slice], Bools | bool]:
    """The cells round the other, and which of them are free all the same. Most things stay put for many steps."""
    x, y = position[0] + other.middle[0] - own.middle[0], position[1] + other.middle[1] - own.middle[1]
    wide, deep = (own.reach(angle) + other.reach(angle) + gap for angle in (0, math.pi / 2))
    half = table.cell / 2
    low, high = cell_of(table, (x - wide + half, y - deep + half)), cell_of(table, (x + wide + half, y + deep + half))
    window = slice(max(low[0], 0), max(high[0], 0)), slice(max(low[1], 0), max(high[1], 0))
    apart: Bools | bool = False
    for heading in {own.heading, other.heading} - {0.0}:
        xs, ys = axes(table)
        for angle in (heading, heading + math.pi / 2):
            along = (xs[window[0]] - x) * math.cos(angle) + (ys[:, window[1]] - y) * math.sin(angle)
            apart = apart | (np.abs(along) >= own.reach(angle) + other.reach(angle) + gap)
    return window, apart


def obstacle(items: Items, table: Table, item: Item, only_new: Items = ()) -> str | None:
    """Why a thing cannot stand where it is. What it already overlapped in `only_new` is let be."""
    if item.position is None:
        return None
    x, y = cell_of(table, item.position)
    if not (0 <= x < CELLS and 0 <= y < CELLS and table.free[x, y]):
        return f"({item.position[0]:g}, {item.position[1]:g}) is not on the free part of the table."
    was = next((each for each in only_new if each.name == item.name), None)
    if not (other := in_the_way(items, table, item, was)):
        return None
    return f"{other.name} is in the way of {'opening ' * bool(was and was.state < item.state)}{item.name}."


def in_the_way(items: Items, table: Table, item: Item, was: Item | None) -> Item | None:
    """Something that it overlaps, and did not as it `was`."""
    for other, position in standing(items, table, item.name):
        if _overlap(table, item, other, position) and not (was and _overlap(table, was, other, position)):
            return other
    return None


def is_on_top(table: Table, item: Item) -> bool:
    x, y = cell_of(table, item.position) if item.position else (-1, -1)
    return 0 <= x < CELLS and 0 <= y < CELLS and bool(on_top(table, footprint(table, item), 0.0)[x, y])


def in_reach(table: Table, position: Position) -> bool:
    x, y = cell_of(table, position)
    return 0 <= x < CELLS and 0 <= y < CELLS and bool(table.within_reach[x, y])


@lru_cache(maxsize=4)
def axes(table: Table) -> tuple[Floats, Floats]:
    """The cells' x (CELLS, 1) and y (1, CELLS)."""
    places = table.places
    return places[:, :1, 0].copy(), places[:1, :, 1].copy()


@lru_cache(maxsize=256)
def on_top(table: Table, own: Footprint, gap: float) -> Bools:
    """Where a box is on the bare top, with half a gap to its edges and its clutter."""
    sums, bounds = _taken_sums(table), []
    for axis, angle in enumerate((0, math.pi / 2)):
        low = own.middle[axis] - own.reach(angle)
        first = np.arange(CELLS) + math.floor(0.5 + low / table.cell)
        last = np.arange(CELLS) + math.floor(0.5 + (low + 2 * own.reach(angle)) / table.cell) + 1
        extra = int(gap / 2 / table.cell)
        ends = np.clip(first - extra, 0, CELLS), np.clip(last + extra, 0, CELLS)
        bounds.append((*ends, (first >= 0) & (last <= CELLS)))
    (left, right, across), (near, far, along) = bounds
    strips = sums[right] - sums[left]
    clear: Bools = (strips[:, far] == strips[:, near]) & across[:, None] & along
    return clear


@lru_cache(maxsize=4)
def _taken_sums(table: Table) -> Ints:
    return np.pad((~table.free).cumsum(0).cumsum(1), (1, 0))


@lru_cache(maxsize=256)
def _footprint(table: Table, name: str, heading: float, is_open: bool) -> Footprint:
    if name not in table.boxes:
        raise PiGraphError(f"The size of {name} is not known.")
    low, high = (table.opened[name].box if is_open else table.boxes[name]).tolist()
    x, y, cos, sin = (low[0] + high[0]) / 2, (low[1] + high[1]) / 2, math.cos(heading), math.sin(heading)
    half = (high[0] - low[0]) / 2, (high[1] - low[1]) / 2
    return Footprint((x * cos - y * sin, x * sin + y * cos), half, heading, high[2] - low[2])


def _overlap(table: Table, item: Item, other: Item, position: Position) -> bool:
    a, b = footprint(table, item), footprint(table, other)
    x, y = ((item.position or position)[i] + a.middle[i] - position[i] - b.middle[i] for i in range(2))
    angles = (heading + turn for heading in (a.heading, b.heading) for turn in (0, math.pi / 2))
    return all(abs(x * math.cos(t) + y * math.sin(t)) < a.reach(t) + b.reach(t) - GIVE for t in angles)
