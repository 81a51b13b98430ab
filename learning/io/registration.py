"""Whether a track and its scan share one space. A model learned from a pair that does not has people sit on air."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..geometry.room import FLOOR, Room
from ..geometry.scenery import world_bounds
from ..recording import Capture

TALLEST = 30.0  # m: no room is as tall, and a stool in centimetres is taller
STRAYS = 2.0  # percent of a scan's points that may lie far above it, and as many below
UPRIGHT_FLOOR = 3.0  # a floor that is this many times as tall as it is deep stands on edge
NEAR = 2.0  # m from the hips to the box round a scan: further than anyone reaches


def mismatch(people: Sequence[Capture], room: Room) -> str | None:
    """What is wrong with the scan, as the end of a sentence about it."""
    if not room.things:
        return None
    heights = np.concatenate([thing.part.mesh.vertices[:, 2] + thing.transform[2, 3] for thing in room.things])
    if (height := np.ptp(np.percentile(heights, (STRAYS, 100 - STRAYS)))) > TALLEST:
        return f"is {height:,.0f} units tall, so it is not in metres"
    floors = [np.ptp(world_bounds(thing), axis=0) for thing in room.things if thing.part.category == FLOOR]
    if any(size[2] > UPRIGHT_FLOOR * size[:2].min() for size in floors):
        return "has a floor that stands on edge, so Z is not up in it"
    corners = np.concatenate([world_bounds(thing) for thing in room.things])
    hips = np.concatenate([person.motion.root[person.present] for person in people])
    outside = hips - np.clip(hips, corners.min(axis=0), corners.max(axis=0))
    if (gap := np.linalg.norm(outside, axis=1).min()) > NEAR:
        return f"is never nearer than {gap:,.1f} m to anyone, so the two are not in the same coordinates"
    return None
