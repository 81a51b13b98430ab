"""Where a new pin goes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..beat import EYES
from ..body.goals import aim
from ..body.pose import Posed
from ..body.skeleton import FORWARD
from ..geometry.field import field_of
from ..geometry.rays import cast
from ..geometry.room import Placed, Room
from ..geometry.scenery import UP, Scenery
from ..geometry.transforms import to_world
from ..pigraphs.gaze import AVERTED
from .look import angle_to
from .pins import Pin

AHEAD = 2.0  # m before the face of someone who watches nothing
LEVEL, OPEN = 0.8, 0.15  # the upward share of the normal of a top, and the metres of air over it
DETOUR = 0.35  # m further that a hand or a foot goes for a top than for a side
INSET = 0.14  # m round the nearest spot, of which the middle is taken, so as to be off the edge
PADDING = 0.008  # m from the surface to the hollow of a palm that lies on it


def point_now(posed: Posed, part: str, eyeline: Floats | None) -> Floats:
    """Where a hand or a foot is, or what the eyes are on."""
    if part != EYES:
        return Pin(part, np.zeros(3)).point(posed)
    if eyeline is not None and angle_to(posed, eyeline) < AVERTED:
        return eyeline
    return posed.point(aim.HEAD, aim.EYES + AHEAD * FORWARD)


def point_on(things: Sequence[Placed], posed: Posed, part: str) -> Floats:
    """For the eyes, the middle of some things. For a hand or a foot, a near spot of their surface, on top if it can."""
    surfels = [(thing, field_of(thing.part).surfels) for thing in things]
    points = np.vstack([to_world(thing.transform, own.points) for thing, own in surfels])
    if part == EYES:
        return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2)
    normals = np.vstack([own.normals @ thing.transform[:3, :3].T for thing, own in surfels])
    pin, scenery = Pin(part, np.zeros(3)), Scenery(Room(tuple(things), float(points[:, 2].min())))
    tops = np.flatnonzero(np.abs(normals[:, 2]) > LEVEL)
    tops = tops[np.isinf(cast(scenery, points[tops] + PADDING * UP, np.tile(UP, (len(tops), 1)), OPEN).distance)]
    is_top = np.isin(np.arange(len(points)), tops)
    start = posed.positions[np.flatnonzero(pin.limb)[1]]  # the elbow or the knee, which the limb reaches from
    nearest = int((np.linalg.norm(points - start, axis=1) + DETOUR * ~is_top).argmin())
    normal = UP if is_top[nearest] else normals[nearest] * np.sign(normals[nearest] @ (start - points[nearest]))
    offsets = points - points[nearest]
    patch = points[(np.linalg.norm(offsets, axis=1) < INSET) & (np.abs(offsets @ normal) < 2 * PADDING)]
    spot: Floats = patch[np.linalg.norm(patch - patch.mean(axis=0), axis=1).argmin()]
    return np.asarray(spot + PADDING * pin.is_hand * normal)
