"""Something to walk to, for a room that has none."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..beat import Action
from ..catalog.library import Catalog
from ..errors import PiGraphError
from ..geometry.free_space import FreeSpace
from ..geometry.room import FLOOR, Part, Placed, Room
from ..geometry.tight_space import TightSpace
from ..geometry.walls import WALL
from ..locomotion.floor_plan import FloorPlan
from ..model import Model
from ..staging import stage
from ..starter import starter_model
from .casting import Actor

APART = 5.0  # m from the last place to a new thing, where the room allows
AISLES = np.array([0.8, 0.4, 0.0])  # m that are left free round it, if they can be
SMALL = 0.5  # m: a thing of no known habits that is shorter stands on a table
SIDEWAYS = 0.5  # the cost of a metre towards or away from a camera that looks along Y
HIDDEN = 1.5  # likewise, of a place behind something high
DRAWS = 300


def some_way_off(plan: FloorPlan, place: Floats, rng: np.random.Generator, apart: float = APART) -> Floats:
    """A free place about so far from this one, rather across the picture than into it."""
    places = plan.free_places(DRAWS, rng, place)
    if not plan.bounded:
        turns = rng.uniform(0, 2 * np.pi, DRAWS // 10)
        ring = place + apart * np.column_stack([np.cos(turns), np.sin(turns)])
        places = np.vstack([places, ring[(plan.grid.beyond(ring) > 0) & (plan.clearance(ring) > plan.comfortable)]])
    ways = places - place
    costs = np.abs(np.linalg.norm(ways, axis=1) - apart) + SIDEWAYS * np.abs(ways[:, 1] + apart / 4)
    lines = place + np.multiply.outer(np.linspace(0.15, 1, 40), ways)
    costs += HIDDEN * (plan.grid.read(plan.high, lines).min(axis=0) < plan.grid.cell)
    chosen: Floats = places[costs.argmin()]
    return chosen


def destination(
    noun: str,
    actor: Actor,
    room: Room,
    near: Floats | None,
    model: Model | None,
    catalog: Catalog,
    rng: np.random.Generator,
) -> list[Placed]:
    """A new thing, after what it stands or hangs on."""
    if noun not in catalog.categories or noun == FLOOR:
        raise PiGraphError(f"{actor.name} cannot go to the {noun}: the scene has none, and there is no model of one.")
    part = _named(catalog.retrieve(noun, rng), room)
    usual = (starter_model().supports | (model.supports if model else {})).get(noun)
    under = max(usual, key=usual.__getitem__) if usual else "table" if np.ptp(part.mesh.bounds) < SMALL else FLOOR
    if under == WALL:  # a snapshot knows how to hang it
        point = None if near is None else (float(near[0]), float(near[1]), room.floor)
        beat = replace(actor.beat, actions=(Action("stand", FLOOR), Action("look", noun)), near=point, chosen=())
        return list(stage([(beat, actor.character)], room, model, catalog).performances[0].added)
    base = _named(catalog.retrieve(under, rng), room) if under in catalog.categories and under != FLOOR else part
    boxes = [base.mesh.bounds + aisle * np.array([(-1, -1, 0), (1, 1, 0)]) for aisle in AISLES]
    space = FreeSpace(room, near)
    if (place := space.inside(boxes)) is None:
        place = TightSpace(space).inside([base.mesh.bounds])
    standing = Placed(base, space.beyond(boxes[0]) if place is None else place)
    if base is part:
        return [standing]
    on_top = standing.transform.copy()
    on_top[2, 3] += base.mesh.bounds[1, 2]
    return [standing, Placed(part, on_top, base.name)]


def _named(part: Part, room: Room) -> Part:
    taken, name = {thing.part.name for thing in room.things}, part.name
    while name in taken:
        name += "'"
    return replace(part, name=name)
