"""Where the floor is among modelled things, which, unlike scans, have slabs with an underside."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...learning.geometry.boxes import upright_boxes
from ...learning.geometry.floor import LEAST_AREA, floor_height, patches
from ...learning.geometry.mesh import Mesh
from ...learning.geometry.room import FLOOR, Placed
from ...learning.geometry.scan import ZERO_IS_GROUND
from ...learning.geometry.scenery import world_bounds
from ...learning.recognition.objects import LARGEST
from .nouns import FURNITURE

SHEET = (0.1, 3.9)  # an unnamed thing this thin (m) and this large (m2) is a floor: Blender's default plane is one
ROOM_AREA = 7.0  # square metres: an unnamed thing that covers more may be a room or a slab; a double bed covers 4.5
SLAB = 0.5  # metres: the thickest floor under an unnamed room
LOW_WALL = 1.2  # metres: what is thicker than a slab and lower than this is no room, but perhaps a corner couch
UNDER = 0.3  # metres: a level with furniture standing lower than this beneath it is a ceiling or a platform


def find_floor(things: Sequence[Placed]) -> float | None:
    """The height of the floor that the things include, if they do. Of several storeys, the furnished one."""
    levels = [level for thing in things if thing.part.category == FLOOR and (level := _level(thing)) is not None]
    feet = _furniture_feet(things)
    if not levels:
        levels = [level for thing in things if _may_be_floor(thing) and (level := _level(thing)) is not None]
        levels = [level for level in levels if feet is None or level < feet + UNDER]
    if not levels:
        return None
    return min(levels) if feet is None else min(levels, key=lambda level: abs(level - feet))


def assumed_floor(things: Sequence[Placed]) -> float:
    """Where a floor belongs in a scene without one: under the furniture, or else on Blender's grid."""
    if (feet := _furniture_feet(things)) is not None:
        return feet
    lowest = min((float(world_bounds(thing)[0, 2]) for thing in things), default=0.0)
    return 0.0 if lowest <= ZERO_IS_GROUND[1] else lowest


def _furniture_feet(things: Sequence[Placed]) -> float | None:
    return min((float(world_bounds(t)[0, 2]) for t in things if t.part.category in FURNITURE), default=None)


def _may_be_floor(thing: Placed) -> bool:
    mesh = thing.part.mesh
    if thing.part.category is not None or np.ptp(mesh.bounds, axis=0)[:2].prod() < SHEET[1]:
        return False
    # Its own box, since the one along the axes grows as a bed is turned.
    width, depth, height = upright_boxes(mesh.vertices, np.zeros(len(mesh.vertices), np.intp)).sizes[0]
    furniture = SLAB < height < LOW_WALL and max(width, depth) < LARGEST
    return bool(width * depth >= (SHEET[1] if height <= SHEET[0] else ROOM_AREA) and not furniture)


def _level(thing: Placed) -> float | None:
    """The top of a thing's floor, in the world. Its frame is upright, so only its height counts."""
    mesh, named = thing.part.mesh, thing.part.category == FLOOR
    found = floor_height(mesh)
    if found is None and not named:
        return None
    top = _top(mesh, np.inf if named or found is None else found + SLAB)
    if top is None:
        top = float(np.median(mesh.vertices[:, 2])) if found is None else found
    return top + float(thing.transform[2, 3])


def _top(mesh: Mesh, below: float) -> float | None:
    """The highest dead level surface under a height that is at least half as large as the largest there."""
    points, normals, areas = patches(mesh)
    level = (np.abs(normals[:, 2]) > 1 - 1e-6) & (points[:, 2] < below)
    heights, which = np.unique(points[level, 2].round(4), return_inverse=True)
    sizes = np.bincount(which, areas[level])
    if not len(sizes) or sizes.max() < min(LEAST_AREA, areas.sum() / 4):
        return None
    return float(heights[sizes >= sizes.max() / 2][-1])
