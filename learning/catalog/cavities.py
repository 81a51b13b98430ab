"""The hollow of a vessel whose axis is upright."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..geometry.mesh import Mesh
from ..geometry.rays import cast
from ..geometry.room import Part, Placed, Room
from ..geometry.scenery import Scenery
from .curves import circle, level

RIM = 0.04  # the share of the height, at the top, that is taken for the rim
WALL = 0.003  # m: assumed of a vessel that is modelled solid, or with its lid on
SHALLOWEST = 0.008  # m: less is a dent, and no hollow
LEVELS, SPOKES = 16, 24


def of_lathe(body: Mesh, sides: int) -> Floats:
    """(N, 2): exactly, of a hollow wall that was spun from a profile which rises outside and descends inside."""
    profile = body.vertices[:-2:sides, ::2]
    inner = profile[int(profile[:, 1].argmax()) :][::-1] * (np.cos(np.pi / sides), 1)
    inner[:, 1] = np.maximum.accumulate(inner[:, 1] + 1e-7 * np.arange(len(inner)))
    return np.asarray(inner)


def axis_of(mesh: Mesh) -> Floats:
    """(2,): the middle of the rim, which a handle does not shift."""
    low, high = mesh.bounds[:, 2]
    rim = mesh.vertices[mesh.vertices[:, 2] >= high - RIM * (high - low), :2]
    # A handle that rises to the rim lengthens it one way, so the circle is fitted again without the outliers.
    middle: Floats = (rim.min(axis=0) + rim.max(axis=0)) / 2
    for _ in range(4):
        radii = np.linalg.norm(rim - middle, axis=1)
        ring = rim[radii <= 1.15 * np.median(radii)]
        middle = (ring.min(axis=0) + ring.max(axis=0)) / 2
    return middle


def measured(part: Part, deep: bool = False) -> Floats:
    """(N, 2): by rays, of any mesh round the Z axis. With `deep`, a hollow that ends in the upper half is a bore."""
    low, high = part.mesh.bounds[:, 2]
    scenery, far = Scenery(Room((Placed(part),), floor=low - 1)), float(np.ptp(part.mesh.bounds, axis=0).max())
    drop = cast(scenery, np.array([(1e-4, 2e-4, high + 0.01)]), np.array([(0.0, 0.0, -1.0)]), far + 0.02).distance[0]
    floor = max(high + 0.01 - drop, low + 0.001)
    hollow = high - floor > ((high - low) / 2 if deep else SHALLOWEST)
    floor = floor if hollow else low + 2 * WALL
    heights = np.linspace(floor + 0.0005, high - min(0.002, (high - floor) / 4), LEVELS)
    outwards = np.tile(level(circle(1, SPOKES), 0.0), (LEVELS, 1))
    middles = np.repeat(heights, SPOKES)[:, None] * np.array([0, 0, 1])
    if hollow:
        radii = cast(scenery, middles, outwards, far).distance
    else:
        radii = far - WALL - cast(scenery, middles + far * outwards, -outwards, far).distance
    radii = np.where(np.isfinite(radii), radii, np.inf).reshape(LEVELS, SPOKES).min(axis=1)
    if not (found := np.isfinite(radii)).any():  # no wall at all: a cloud of points, or a flat card
        radii, found = np.full(LEVELS, np.ptp(part.mesh.bounds[:, :2], axis=0).min() / 2 - WALL), ~found
    radii = np.maximum(np.interp(heights, heights[found], radii[found]), 0.001)
    return np.column_stack([radii, np.append(heights[:-1], high)])
