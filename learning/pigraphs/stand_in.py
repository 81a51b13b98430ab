"""Learning from a track that has no scan."""

from __future__ import annotations

import numpy as np

from ..beat import Action
from ..body import regions
from ..body.probes import probes_of
from ..geometry.mesh import Mesh
from ..geometry.room import FLOOR, Part, Placed, Room
from ..geometry.scenery import Scenery
from ..geometry.transforms import to_local, upright
from .activation import touching_distance
from .frames import Frames

LEVEL = 0.05  # m; a part of the trunk this near the height of the hips lies on the same surface
OFF_THE_FLOOR = 0.2  # m; lower hips are on the floor itself


def with_stand_in(room: Room, frames: Frames, actions: tuple[Action, ...]) -> Room:
    """An empty room gets a nameless slab under someone who is neither standing nor on the floor."""
    if Scenery(room).standing or frames.standing.all() or all(action.noun == FLOOR for action in actions):
        return room
    seated = np.flatnonzero(~frames.standing)
    frame = seated[np.argsort(frames.root[seated, 2])[len(seated) // 2]]
    kinds = probes_of(frames.character).regions
    centres, bottoms = frames.balls.centres[frame], frames.balls.centres[frame, :, 2] - frames.balls.radii[frame]
    height = bottoms[kinds == regions.INDEX["hips"]].min()
    if height < room.floor + OFF_THE_FLOOR:
        return room
    level = np.abs(bottoms - height) < LEVEL + touching_distance(frames.noise)
    lying = (level & regions.named("chest")[kinds]).any()
    transform = upright(np.append(frames.root[frame, :2], height), float(frames.headings[frame]))
    outline = to_local(transform, centres[level & (regions.named("hips")[kinds] | lying)])
    (x0, y0, _), (x1, y1, _) = outline.min(axis=0) - LEVEL, outline.max(axis=0) + LEVEL
    slab = Mesh(np.array([(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)]), np.array([(0, 1, 2), (0, 2, 3)]))
    return room.having(Placed(Part("stand-in", slab), transform))
