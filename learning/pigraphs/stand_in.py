"""Learning when the scan lacks what the person rests on, or there is no scan."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..body import regions
from ..body.probes import probes_of
from ..geometry.mesh import Mesh
from ..geometry.room import Part, Placed, Room
from ..geometry.transforms import to_local, upright
from .activation import touching_distance
from .frames import Frames

LEVEL = 0.05  # m; a part of the trunk this near the height of the hips lies on the same surface
OFF_THE_FLOOR = 0.2  # m; lower hips are on the floor itself
USUAL_HEIGHT = 0.48  # m, of a seat or a bed


def with_stand_in(room: Room, frames: Frames) -> Room | None:
    """The room with a nameless slab under the hips, or None if the person stands or is on a scanned floor."""
    if not len(seated := np.flatnonzero(~frames.standing)):
        return None
    frame = seated[np.argsort(frames.root[seated, 2])[len(seated) // 2]]
    kinds = probes_of(frames.character).regions
    centres, bottoms = frames.balls.centres[frame], frames.balls.centres[frame, :, 2] - frames.balls.radii[frame]
    height = float(bottoms[kinds == regions.INDEX["hips"]].min())
    if height < room.floor + OFF_THE_FLOOR:
        if room.things:
            return None
        room = replace(room, floor=height - USUAL_HEIGHT)  # the floor was guessed from feet that are up on it too
    level = np.abs(bottoms - height) < LEVEL + touching_distance(frames.noise)
    lying = (level & regions.named("chest", "heel")[kinds]).any()
    transform = upright(np.append(frames.root[frame, :2], height), float(frames.headings[frame]))
    outline = to_local(transform, centres[level & (regions.named("hips")[kinds] | lying)])
    (x0, y0, _), (x1, y1, _) = outline.min(axis=0) - LEVEL, outline.max(axis=0) + LEVEL
    slab = Mesh(np.array([(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)]), np.array([(0, 1, 2), (0, 2, 3)]))
    return room.having(Placed(Part("stand-in", slab), transform))
