"""Furniture that goes together, and the floor that it needs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..geometry.mesh import Mesh
from ..geometry.room import FLOOR, Part, Placed
from ..geometry.scenery import FLAT, world_bounds
from ..geometry.transforms import upright
from ..geometry.walls import WALL
from .habits import CARRIERS, FREE_STANDING, HUNG
from .making import Workshop

AISLE = 0.9  # m
OFF_THE_WALL = 0.015  # m, which clears a skirting
TUCKED = 0.02  # m from a table's edge to the front of its chair
SHINS = 0.62  # m between a couch and its table, where someone can still walk
UNIT = 1.35  # m: the width of a generated counter beside a stove, so that the fridge fits on their wall
LEDGE = 0.08  # m from a top's front edge to an appliance


@dataclass(frozen=True)
class Group:
    """It faces -Y. One that is `backed` has a wall on y = 0. Its parts' names are its own, and may be supports."""

    things: tuple[Placed, ...]
    aisles: tuple[Floats, ...] = ()  # rectangles (2, 2) to keep free. The middle of each must be reached
    backed: bool = True


def size_of(part: Part) -> Floats:
    size: Floats = np.ptp(part.mesh.bounds, axis=0)
    return size


def at(part: Part, x: float = 0, y: float = 0, heading: float = 0, z: float = 0, support: str = FLOOR) -> Placed:
    return Placed(part, upright(np.array([x, y, z], float), heading), support)


def _backed(part: Part, x: float = 0) -> Placed:
    return at(part, x, -part.mesh.bounds[1, 1] - OFF_THE_WALL)


def _on(part: Part, under: Placed, x: float = 0) -> Placed:
    """Near the front of a top, or in its middle if that is too shallow."""
    (_, front, _), (_, back, height) = world_bounds(under)
    y = min(front + LEDGE - part.mesh.bounds[0, 1], (front + back) / 2)
    return at(part, under.transform[0, 3] + x, y, z=height, support=under.part.name)


def _box(things: Sequence[Placed]) -> Floats:
    boxes = [world_bounds(t) for t in things if t.support == FLOOR and world_bounds(t)[1, 2] > FLAT] or [
        np.zeros((2, 3))
    ]
    return np.array([np.vstack(boxes).min(axis=0), np.vstack(boxes).max(axis=0)])[:, :2]


def _sides(*things: Placed) -> tuple[Floats, ...]:
    """The aisles before, behind, and at -X and +X of some things."""
    (left, front), (right, back) = _box(things)
    corners = [
        (left, front - AISLE, right, front),
        (left, back, right, back + AISLE),
        (left - AISLE, front, left, back),
        (right, front, right + AISLE, back),
    ]
    return tuple(np.reshape(each, (2, 2)) for each in corners)


def _row(*parts: Part) -> list[Placed]:
    """Side by side along a wall."""
    widths = np.array([size_of(part)[0] + 0.004 for part in parts])
    middles = np.cumsum(widths) - widths / 2 - widths.sum() / 2
    return [_backed(part, x) for part, x in zip(parts, middles, strict=True)]


def alone(part: Part) -> Group:
    if part.category in FREE_STANDING:
        return Group((at(part),), _sides(at(part))[:2] * (part.category != "rug"), backed=False)
    return Group((_backed(part),), _sides(_backed(part))[:1])


def carried(shop: Workshop, noun: str, name: str = "") -> Group:
    """An appliance, with what it stands on."""
    under = _backed(shop.make(CARRIERS[noun]))
    return Group((under, _on(shop.make(noun, name), under)), _sides(under)[:1])


def kitchen_run(shop: Workshop) -> Group:
    counter, cupboard = shop.make("counter"), shop.make("wallcupboard")
    if not counter.credit:
        counter = replace(
            counter, mesh=Mesh(counter.mesh.vertices * (UNIT / size_of(counter)[0], 1, 1), counter.mesh.faces)
        )
    fridge, *row = _row(shop.make("fridge"), counter, shop.make("stove"), replace(counter, name=f"{counter.name}.001"))
    height, back = HUNG["wallcupboard"] - size_of(cupboard)[2] / 2, -cupboard.mesh.bounds[1, 1]
    hung = [at(cupboard, unit.transform[0, 3], back, z=height, support=WALL) for unit in row[::2]]
    return Group((fridge, *row, _on(shop.make("microwave"), row[2]), *hung), (_sides(fridge)[0], _sides(*row)[0]))


def table_for(shop: Workshop, chairs: int, style: str | None = None) -> Group:
    """Chairs at its ends, and then behind it, so that those who sit are seen from the front."""
    table, chair = shop.make("table", style=style), shop.make("chair")
    (x, y, _), out = size_of(table) / 2, TUCKED - chair.mesh.bounds[0, 1]
    places = [(-x - out, 0, np.pi / 2), (x + out, 0, -np.pi / 2), (-0.36, y + out, 0), (0.36, y + out, 0)]
    things = (at(table), *(at(chair, *place) for place in places[:chairs]))
    return Group(things, _sides(*things), backed=False)


def workstation(shop: Workshop, name: str = "", style: str | None = "office") -> Group:
    """Whoever sits at it faces -Y, over the desk."""
    desk, chair = shop.make("desk", name), shop.make("chair", style or "", style)
    things = (at(desk, heading=np.pi), at(chair, 0, size_of(desk)[1] / 2 + TUCKED - chair.mesh.bounds[0, 1]))
    return Group(things, _sides(*things)[:2], backed=False)


def wall_desk(shop: Workshop, name: str = "") -> Group:
    """It takes less floor than a workstation."""
    desk, chair = _backed(shop.make("desk", name)), shop.make("chair", "office", "office")
    seat = at(chair, 0, world_bounds(desk)[0, 1] - TUCKED + chair.mesh.bounds[0, 1], np.pi)
    return Group((desk, seat), _sides(seat)[:1])


def school_desk(shop: Workshop) -> Group:
    return workstation(shop, style=None)


def lounge(shop: Workshop) -> Group:
    couch, side = _row(shop.make("couch"), shop.make("sidetable"))
    side, table = _backed(side.part, side.transform[0, 3] + 0.04), shop.make("coffeetable")
    x, front = couch.transform[0, 3], world_bounds(couch)[0, 1]
    low = at(table, x, front - SHINS - size_of(table)[1] / 2 - 0.1)
    rug = at(shop.make("rug"), x, low.transform[1, 3] + 0.05)
    shins = np.array([(world_bounds(couch)[0, 0], front - SHINS), (world_bounds(couch)[1, 0], front)])
    return Group((couch, side, low, rug), (_sides(side)[0], shins - (0, 0.05), _sides(low)[0]))


def bedside(shop: Workshop) -> Group:
    stand = shop.make("nightstand")
    left, bed, right = _row(stand, shop.make("bed"), replace(stand, name=f"{stand.name}.001"))
    x, y = left.transform[:2, 3]
    lamp = at(shop.make("desklamp", style="urn"), x, y, z=size_of(stand)[2], support=stand.name)
    beside = [aisle - [(0, 0), (0, 0.6)] for aisle in _sides(bed)[2:]]
    return Group((bed, right, left, lamp), (*beside, _sides(bed)[0]))


def bar(shop: Workshop) -> Group:
    """Stools before one half of a long counter. The other half is for standing at."""
    counter, stool = shop.make("counter"), shop.make("stool", "bar", "bar")
    row = _row(counter, counter)
    front = world_bounds(row[0])[0, 1] - size_of(stool)[1] / 2 - 0.25
    stools = [at(stool, row[0].transform[0, 3] + x, front, np.pi) for x in (-0.55, 0.45)]
    return Group((*row[::-1], *stools), (_sides(row[1])[0], _sides(*stools)[0]))
