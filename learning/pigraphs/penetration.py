"""How far the body and what it holds cut into things, in metres."""

from __future__ import annotations

import numpy as np

from ..body import joints, regions
from ..body.goals.collision import depths, threaded
from ..body.pose import Posed
from ..body.probes import probes_of
from ..geometry.field import field_of
from ..geometry.room import Room
from ..geometry.scenery import Scenery
from ..geometry.surfels import Shell
from ..geometry.transforms import to_world
from .arm import skin_of
from .rails import pierced
from .setting import Setting

FINGERS = joints.named(*joints.FINGERS)
THROUGH = 0.05  # m: the least that a bone through something counts as


def props_sunk(posed: Posed, setting: Setting) -> float:
    """Metres by which what is held lies in the body. Its walls may be too thin for the probes to tell."""
    if not setting.held:
        return 0.0
    shell = Shell(skin_of(posed, np.ones(len(regions.NAMES), bool))[0])
    things = [setting.things[noun] for noun in setting.held]
    points = np.vstack([to_world(thing.transform, field_of(thing.part).surfels.points[::7]) for thing in things])
    return float(max(-shell.nearest(points, 0.015).distance.min(), 0))


def penetration(posed: Posed, setting: Setting) -> float:
    """Metres by which the body is deeper in the room than cushions allow."""
    probes = probes_of(posed.character)
    cut = threaded(setting.scenery, posed.positions, ~FINGERS & (joints.PARENTS >= 0))
    if scans := tuple(thing for thing in setting.room.things if thing.part.scanned):  # their shreds catch fingers
        cut = cut | threaded(Scenery(Room(scans, -np.inf)), posed.positions, FINGERS)
    sunk = depths(setting.scenery, probes, posed.balls(probes))[0].max()
    return float(max(sunk, THROUGH * float(cut), pierced(setting.scenery, posed)[1].max(initial=0)))
