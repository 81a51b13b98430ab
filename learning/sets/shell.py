"""A generated room before it is furnished: floor, walls, door, window, the corridor behind, and its lamps."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..catalog.blocks import blocks
from ..catalog.fittings import building
from ..catalog.fittings.building import THICK, Opening
from ..catalog.fittings.surfaces import CONCRETE, EMULSION, SIDE, SLAB
from ..catalog.generate import generate
from ..catalog.palette import WOOD, linear, shaded
from ..catalog.pieces import Piece, gathered
from ..geometry.mesh import Material, Mesh
from ..geometry.room import FLOOR, Part, Placed, Room
from ..geometry.walls import WALL
from ..locomotion.stance import Stance
from .groups import at
from .habits import HUNG
from .making import Workshop
from .places import KINDS, Place
from .setting import Entrance, Lamp
from .site import Site, plan_for, site_of
from .walls import hung_at

HEIGHT = 2.8  # m
DOORWAY, LINTEL, CORNER = 1.1, 2.1, 0.9  # m: its width and height, and from its middle to the side wall
WINDOW, SILL, HEAD = 1.6, 1.05, 2.25  # m
UPSTAGE = 0.45  # m from the middle of its wall to the window's
CORRIDOR = 2.0  # m wide, so that one can pass those who wait
FIRST_WING, NEXT_WING, FEWEST_WINGS = 2.3, 0.9, 4  # m from the doorway, and apart
STEPS_IN, SWITCH = 1.2, 0.3  # m into the room, and from the doorway's side to the light switch
LARGER = 0.3  # m by which the seed may add to a room's width and depth
GROUND = 200.0  # m across, outdoors
LIFT = 0.001  # m by which the floor covers one that the artist has
SKIES = {"day": (0.8, 0.89, 0.97), "dusk": (0.93, 0.72, 0.55), "night": (0.1, 0.14, 0.25)}  # sRGB
# The colour of the light, and the watts for each square metre of floor: from overhead, and from the window.
LIGHT = {
    "day": ((1.0, 0.97, 0.93), 11.0, (0.92, 0.96, 1.0), 3.0),
    "dusk": ((1.0, 0.88, 0.74), 8.5, (1.0, 0.7, 0.45), 2.5),
    "night": ((1.0, 0.82, 0.62), 7.0, (0.5, 0.62, 1.0), 0.5),
}
SUN = {
    "day": ((1.0, 0.97, 0.92), 60_000.0),
    "dusk": ((1.0, 0.72, 0.5), 35_000.0),
    "night": ((0.55, 0.66, 1.0), 12_000.0),
}


class Shell(NamedTuple):
    site: Site
    half: Floats  # (2,): of its size. X is negative if the plan is mirrored
    threshold: Stance  # in the doorway, facing in
    entrance: Entrance
    lamps: tuple[Lamp, ...]


def shell_of(place: Place, room: Room, shop: Workshop, cast: int) -> Shell:
    rng = shop.draws("shell")
    half = ((KINDS[place.kind].size + LARGER * rng.random(2)) / 2).round(2) * (rng.choice([-1, 1]), 1)
    return (_outdoors if place.kind == "outdoors" else _indoors)(place, room, shop, half, cast)


def _part(name: str, category: str, made: Iterable[Piece]) -> Part:
    return replace(gathered(category, made), name=name)


def _slab(name: str, size: tuple[float, float], material: Material) -> Part:
    return _part(name, FLOOR, [Piece("top", blocks((*size, SLAB), (0, 0, SLAB / 2)), material)])


def _floor(style: str, size: Floats, shop: Workshop) -> Part:
    part = generate(FLOOR, shop.draws(FLOOR), style)
    return replace(part, mesh=Mesh(part.mesh.vertices * (*(size / SIDE), 1), part.mesh.faces))


def _site(room: Room, things: list[Placed], half: Floats, origin: Floats) -> Site:
    for thing in things:
        thing.transform[2, 3] += room.floor
    taken = {thing.part.name for thing in room.things}
    things = [replace(t, part=replace(t.part, name=t.part.name + ".001" * (t.part.name in taken))) for t in things]
    bare = Room(tuple(things), room.floor)
    site = site_of(bare, (np.abs(plan_for(bare).grid.places) < np.abs(half)).all(axis=-1), origin, given=False)
    site.room, site.added = room.having(*things), things
    return site


def _indoors(place: Place, room: Room, shop: Workshop, half: Floats, cast: int) -> Shell:
    rng, side, (x, y) = shop.draws("walls"), float(np.sign(half[0])), np.abs(half)
    paint, door, back = EMULSION.draw(rng), side * (x - CORNER), y + THICK + CORRIDOR
    sky = Material(f"{place.hour.capitalize()} sky", linear(np.array(SKIES[place.hour])), finish="lit")
    waits = door - side * (FIRST_WING + NEXT_WING * np.arange(max(cast, FEWEST_WINGS)))
    start, end = side * x, -side * max(x, -side * waits[-1] + 0.6)

    def wall(name: str, length: float, opening: Opening | None = None, colour: Material = paint) -> Part:
        return _part(name, WALL, building.wall(length, HEIGHT, colour, opening))

    hall, long, middle = shaded(paint, "corridor", 0.8), abs(end - start) + 2 * THICK, (start + end) / 2
    things = [
        at(_floor(KINDS[place.kind].floor, 2 * np.abs(half) + 2 * THICK, shop), z=LIFT - SLAB),
        at(wall("Side wall", 2 * y), side * x, 0, -side * np.pi / 2),
        at(wall("Back wall", 2 * (x + THICK), Opening(door, DOORWAY, 0, LINTEL)), 0, y),
        at(wall("Window wall", 2 * y, Opening(side * UPSTAGE, WINDOW, SILL, HEAD)), -side * x, 0, side * np.pi / 2),
        at(wall("Front wall", 2 * (x + THICK)), 0, -y, np.pi),
        at(_part("Door", "door", building.door(DOORWAY, LINTEL, side, WOOD.draw(rng))), door, y, support="Back wall"),
        at(
            _part("Window", "window", building.window(WINDOW, HEAD - SILL, sky)),
            -side * x,
            UPSTAGE,
            side * np.pi / 2,
            SILL,
            "Window wall",
        ),
        at(
            _slab("Corridor floor", (long, CORRIDOR + THICK), CONCRETE.draw(rng)),
            middle,
            back - (CORRIDOR - THICK) / 2,
            z=LIFT - SLAB,
        ),
        at(wall("Corridor wall", long, colour=hall), middle, back),
        at(wall("Corridor start", CORRIDOR, colour=hall), start, back - CORRIDOR / 2, -side * np.pi / 2),
        at(wall("Corridor end", CORRIDOR, colour=hall), end, back - CORRIDOR / 2, side * np.pi / 2),
    ]
    if (beyond := abs(end) - x) > 0:
        things.append(
            at(wall("Corridor screen", beyond, colour=hall), end + side * (beyond / 2 - THICK), y + THICK, np.pi)
        )
    inside = Stance(np.array([door - side * 0.15, y - STEPS_IN]), -side * 0.3)
    site = _site(room, things, half, inside.place)
    _fit_door_and_window(site, place, shop, half, door)
    wings = tuple(Stance(np.array([wait, back - 0.5]), side * np.pi / 2) for wait in waits[:cast])
    lamps = _indoor_lamps(place.hour, half, np.array([door - side * 0.5, back - CORRIDOR / 2]), room.floor)
    return Shell(site, half, Stance(np.array([door, y]), 0.0), Entrance(inside, wings, True), lamps)


def _fit_door_and_window(site: Site, place: Place, shop: Workshop, half: Floats, door: float) -> None:
    """Keep the floor before them clear, and hang the curtain and the light switch."""
    side, (x, y) = float(np.sign(half[0])), np.abs(half)
    site.kept |= site.cells_in(site["Door"].transform, np.array([(-CORNER, -STEPS_IN - 0.6), (CORNER, 0)]))
    site.low_only |= site.cells_in(
        site["Window"].transform, np.array([(-WINDOW / 2 - 0.1, -0.5), (WINDOW / 2 + 0.1, 0)])
    )
    if KINDS[place.kind].curtains:
        curtain = shop.make("curtain")
        hung_at(
            site,
            curtain,
            Stance(np.array([-side * x, UPSTAGE]), side * np.pi / 2),
            HUNG["curtain"],
            site["Window wall"],
            False,
        )
    foot = Stance(np.array([door - side * (DOORWAY / 2 + SWITCH), y]), 0.0)
    hung_at(site, shop.make("lightswitch"), foot, HUNG["lightswitch"], site["Back wall"])


def _indoor_lamps(hour: str, half: Floats, corridor: Floats, floor: float) -> tuple[Lamp, ...]:
    """Four overhead, one by the window, and one over a place in the corridor."""
    side, (x, y) = float(np.sign(half[0])), np.abs(half)
    warm, overhead, cool, daylight = LIGHT[hour]
    lamps = [
        *(
            Lamp(np.array([u * x, v * y, 3.3]), overhead * x * y, warm, 0.6)
            for u in (-0.45, 0.45)
            for v in (-0.55, 0.25)
        ),
        Lamp(np.array([side * (0.9 - x), UPSTAGE, 2.3]), daylight * x * y, cool),
        Lamp(np.append(corridor, 2.9), 9 * overhead, warm),
    ]
    return tuple(lamp._replace(place=np.add(lamp.place, (0, 0, floor))) for lamp in lamps)


def _outdoors(place: Place, room: Room, shop: Workshop, half: Floats, cast: int) -> Shell:
    side, earth = float(np.sign(half[0])), Material("Ground", linear(np.array([0.56, 0.6, 0.48])), 0.95)
    things = [
        at(_floor(KINDS[place.kind].floor, np.abs(half) * (2.4, 1.0), shop), z=2 * LIFT - SLAB),
        at(_slab("Ground", (GROUND, GROUND), earth), z=LIFT - SLAB),
    ]
    threshold = Stance(np.array([half[0] * 0.9, 0.0]), -side * np.pi / 2)
    inside = threshold._replace(place=threshold.place - (side * 1.5, 0))
    site = _site(room, things, half, inside.place)
    site.keep(inside.place, 1.6)
    colour, watts = SUN[place.hour]
    lamps = (
        Lamp(np.array([-side * 14, -18, room.floor + 22]), watts, colour, 2.0),
        Lamp(np.array([side * 22, -8, room.floor + 18]), watts / 4, (0.8, 0.88, 1.0), 8.0),
    )
    return Shell(site, half, threshold, Entrance(inside, (threshold,) * cast, False), lamps)
