"""Finding room for something on the floor."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from .room import FLOOR, Room
from .scenery import Scenery, world_bounds
from .transforms import about_z, upright

STEP = 0.3  # m between the places tried
SEARCHED = 7.5  # m round the middle of the room
LATTICE = 0.16  # m between the points that stand for the box
LOWEST = 0.22  # m above the floor; below it lie rugs and the noise of scans
BATCH = 24


def free_place(room: Room, box: Floats) -> Floats:
    """The transform of the place nearest the room's middle where a box (2, 3) meets nothing.

    It is on the room's own floor if there is space there, and beside everything if there is no space at all.
    """
    scenery = Scenery(room)
    if not scenery.standing:
        return upright(np.array([0, 0, room.floor]), 0.0)
    box = np.array([[*box[0, :2], LOWEST], [*box[1, :2], max(box[1, 2], LOWEST)]])
    axes = [np.linspace(low, high, int((high - low) / LATTICE) + 2) for low, high in box.T]
    lattice = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3)
    for heading, places in _places(room, lattice):
        for batch in np.array_split(places, len(places) // BATCH + 1):
            points = batch[:, None] + lattice @ about_z(heading).T
            blocked = scenery.nearest(points.reshape(-1, 3), LATTICE).distance < 0.75 * LATTICE
            if (free := np.flatnonzero(~blocked.reshape(points.shape[:2]).any(axis=1))).size:
                return upright(batch[free[0]], heading)
    edge = max(bounds[1, 0] for bounds in scenery.standing.values())
    return upright(np.array([edge - box[0, 0] + STEP, 0, room.floor]), 0.0)


def _places(room: Room, lattice: Floats) -> list[tuple[float, Floats]]:
    """Headings, each with its places (N, 3), best first."""
    grounds = [
        world_bounds(thing)
        for thing in room.things
        if thing.part.category in (FLOOR, None) and len(thing.part.mesh.vertices)
    ]
    grounds = [bounds for bounds in grounds if np.ptp(bounds, axis=0)[:2].min() > 2 and bounds[0, 2] < room.floor + 0.2]
    steps = np.arange(-SEARCHED, SEARCHED + STEP / 2, STEP)
    grid = np.stack(np.meshgrid(steps, steps, [room.floor]), axis=-1).reshape(-1, 3)
    grid = grid[np.argsort(np.hypot(grid[:, 0], 1.6 * grid[:, 1]), kind="stable")]  # beside things, not before them
    if not grounds:
        return [(0.0, grid)]
    low, high = max(grounds, key=lambda bounds: np.ptp(bounds, axis=0)[:2].prod())[:, :2]
    grid[:, :2] += (low + high) / 2
    found = []
    for heading in (0.0, np.pi / 2):
        outline = (lattice @ about_z(heading).T)[:, :2]
        within = ((grid[:, :2] + outline.min(axis=0) > low) & (grid[:, :2] + outline.max(axis=0) < high)).all(axis=1)
        found.append((heading, grid[within]))
    return [*found, (0.0, grid)]
