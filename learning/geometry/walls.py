"""Gives a wall that was modelled as a plain slab a front, on the side of the room."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from .mesh import Mesh
from .room import FLOOR, Placed, Room
from .scenery import world_bounds
from .transforms import to_local, upright

WALL = "wall"
OFF_CENTRE = 0.3  # m from the room's middle; a wall that is nearer has the room on both sides


def with_walls_facing_in(room: Room) -> Room:
    """The same geometry. Only the frames of unlabelled walls turn."""
    solid = [thing for thing in room.things if len(thing.part.mesh.vertices)]
    if not (walls := [thing for thing in solid if thing.part.category == WALL and thing.part.labels is None]):
        return room
    corners = np.vstack([world_bounds(thing) for thing in [t for t in solid if t.part.category == FLOOR] or solid])
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    return replace(room, things=tuple(_facing(thing, middle) if thing in walls else thing for thing in room.things))


def _facing(wall: Placed, middle: Floats) -> Placed:
    bounds = wall.part.mesh.bounds
    thin = int(np.ptp(bounds, axis=0)[:2].argmin())
    behind = (to_local(wall.transform, middle) - bounds.mean(axis=0))[thin] > OFF_CENTRE
    if not (turn := np.pi * behind - np.pi / 2 * (thin == 0)):
        return wall
    inner = upright(np.zeros(3), turn)
    mesh = Mesh(to_local(inner, wall.part.mesh.vertices), wall.part.mesh.faces)
    return replace(wall, part=replace(wall.part, mesh=mesh), transform=wall.transform @ inner)
