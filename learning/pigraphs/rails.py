"""Finds rails and posts that have slipped into the body between its probes."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints, within
from ..body import regions
from ..body.pose import Posed
from ..body.probes import probes_of
from ..geometry.field import field_of
from ..geometry.room import PERSON, Placed
from ..geometry.scenery import FIRM, Scenery, give_of
from ..geometry.surfels import Shell
from ..geometry.transforms import to_world
from .arm import skin_of

DEEPEST = 0.05  # m that are looked for
MOST_POINTS = 3000  # of one thing
BULK = (*regions.TRUNK, *regions.LEG)


def pierced(scenery: Scenery, posed: Posed) -> tuple[Ints, Floats]:
    """The vertices of head, trunk and legs with hard furniture under them, and by how much more than flesh gives."""
    centres = posed.balls(probes_of(posed.character).of(*BULK)).centres
    low, high, found = centres.min(axis=0) - DEEPEST, centres.max(axis=0) + DEEPEST, [np.zeros((0, 3))]
    for number, (least, most) in scenery.standing.items():
        thing = scenery.room.things[number]
        if (least < high).all() and (most > low).all() and thing.part.category not in (None, PERSON):
            points = to_world(thing.transform, _hard_points(thing))
            points = points.take(within(points, low, high), 0)
            found.append(points[:: len(points) // MOST_POINTS + 1])
    points = np.vstack(found)
    if not len(points := points[cKDTree(centres).query(points, distance_upper_bound=2 * DEEPEST)[0] < np.inf]):
        return np.zeros(0, int), np.zeros(0)
    skin = skin_of(posed, regions.named(*BULK))[0]
    depths = -Shell(skin).nearest(points, DEEPEST / 2).distance - FIRM
    return skin.sources[skin.locate(points[depths > 0], DEEPEST)[1]], depths[depths > 0]


def _hard_points(thing: Placed) -> Floats:
    """(N, 3), in its frame. What is soft is hard only where it is too thin for an inside, as ironwork is."""
    field = field_of(thing.part)
    if give_of(thing) <= FIRM:
        return field.surfels.points
    return field.surfels.points[~field.one_sided & (field.solid is not None and not thing.part.scanned)]
