"""Compares two rules for contact on takes of the starter's scripts, whose contacts are known.

The paper activates a segment within 10 cm of a joint; PiGraph measures from the skin. A contact is true if the exact
distance from the region's vertices to the furniture's triangles, or to the floor, is under 1.5 cm, and false past 4.
"""

from __future__ import annotations

from typing import Any

import bpy  # noqa: F401 (mathutils needs it first)
import numpy as np
from mathutils.bvhtree import BVHTree

from ..learning.arrays import Floats
from ..learning.body import regions
from ..learning.body.probes import skin_regions
from ..learning.geometry.room import Room
from ..learning.geometry.transforms import to_world
from ..learning.pigraphs.activation import contacts
from ..learning.pigraphs.frames import Frames
from ..learning.starter.perform import perform
from ..learning.starter.script import read_scripts

PAPERS_RADIUS, TRUE, FALSE = 0.10, 0.015, 0.04  # m


def distances(points: Floats, room: Room) -> Floats:
    found = points[:, 2] - room.floor
    for thing in room.things:
        mesh = thing.part.mesh
        tree: Any = BVHTree.FromPolygons(to_world(thing.transform, mesh.vertices).tolist(), mesh.faces.tolist())
        nearest = [tree.find_nearest(point, 0.2)[3] for point in points.tolist()]
        found = np.minimum(found, [np.inf if each is None else each for each in nearest])
    return found


def main() -> None:
    rows = []
    for number, script in enumerate(read_scripts()):
        if (performed := perform(script, 100 + number)) is None:
            continue
        posed, setting = performed.fit.posed, performed.setting
        skin, owners = distances(posed.skin().vertices, setting.room), skin_regions(posed.character)
        by_joint = distances(posed.positions, setting.room) < PAPERS_RADIUS
        by_skin = contacts(Frames.of(posed.character, posed.pose.motion()), setting.scenery).node
        for region in range(len(regions.NAMES)):
            if not TRUE < (gap := skin[owners == region].min()) < FALSE:
                rows.append((gap <= TRUE, by_joint[region == regions.OF_JOINT].any(), region in by_skin))
    true, *rules = np.array(rows).T
    for name, found in zip(("within 10 cm of a joint", "from the skin"), rules, strict=True):
        hits = (found & true).sum()
        print(
            f"{name:24} precision {hits / found.sum():.2f}   recall {hits / true.sum():.2f}   of {true.sum()} contacts"
        )


if __name__ == "__main__":
    main()
