"""The few numbers by which a model is chosen: its box, the surfaces that can carry something, and room for knees."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.rays import cast
from ...geometry.room import Part, Placed, Room
from ...geometry.scenery import Scenery

RAYS = 64  # along each side
LEVEL_STEP, LEVEL_SPREAD = 0.01, 0.06  # m between the heights tried, and within which a surface is one level
FLAT = np.cos(np.radians(35))  # a steeper face carries nothing
BROAD = 0.3  # of the largest level's area
MOST_LEVELS = 3
UNEVEN = 0.13  # m by which a cushion or a pillow may rise and still be lain on; an armrest rises more
KNEE_HEIGHTS, KNEE_DEPTH = (0.3, 0.45, 0.56), 0.3  # m


class Level(NamedTuple):
    """An upper side that is open to the sky. Its width and depth are what lies clear between arms and backs."""

    height: float
    width: float
    depth: float


@dataclass(frozen=True)
class Measures:
    size: tuple[float, ...]  # (3,)
    levels: tuple[Level, ...]  # the largest first
    knees: float  # m: the width of the widest opening for them in its front


def measure(part: Part) -> Measures:
    """Of a model that stands on z = 0. Rays need neither a closed mesh nor consistent normals."""
    scenery, (low, high) = Scenery(Room((Placed(part),), floor=-1.0)), part.mesh.bounds
    size = high - low
    xs, ys, _ = (low + size * (np.arange(RAYS)[:, None] + 0.5) / RAYS).T
    above = np.stack(np.meshgrid(xs, ys, [high[2] + 0.1], indexing="ij"), axis=-1).reshape(-1, 3)
    hits = cast(scenery, above, np.tile((0.0, 0.0, -1.0), (len(above), 1)), size[2] + 0.2)
    vectors = part.mesh.face_vectors[hits.face]
    flat = np.isfinite(hits.distance) & (np.abs(vectors[:, 2]) > FLAT * np.linalg.norm(vectors, axis=1))
    heights = above[:, 2] - hits.distance
    levels = tuple(_level(height, heights.reshape(RAYS, RAYS), size) for height in _broad(heights[flat]))
    before = np.stack(np.meshgrid(xs, [low[1] - 0.01], KNEE_HEIGHTS, indexing="ij"), axis=-1).reshape(-1, 3)
    blocked = np.isfinite(cast(scenery, before, np.tile((0.0, 1.0, 0.0), (len(before), 1)), KNEE_DEPTH).distance)
    knees = _run(~blocked.reshape(RAYS, -1).any(axis=1)[None]) * size[0] / RAYS
    return Measures(tuple(size.round(4).tolist()), levels, round(float(knees), 3))


def _broad(heights: Floats) -> list[float]:
    found: list[tuple[float, int]] = []
    while len(heights) and len(found) < MOST_LEVELS:
        tried = np.arange(heights.min(), heights.max() + LEVEL_STEP, LEVEL_STEP)
        within = np.abs(heights - tried[:, None]) < LEVEL_SPREAD / 2
        best = within[within.sum(axis=1).argmax()]
        found.append((float(np.median(heights[best])), int(best.sum())))
        heights = heights[np.abs(heights - found[-1][0]) > LEVEL_SPREAD]
    return [height for height, count in found if count >= BROAD * found[0][1]]


def _level(height: float, heights: Floats, size: Floats) -> Level:
    near = np.abs(heights - height) < UNEVEN
    width, depth = _run(near.T) * size[0] / RAYS, _run(near) * size[1] / RAYS
    return Level(round(height, 3), round(float(width), 3), round(float(depth), 3))


def _run(rows: Bools) -> float:
    """The longest stretch in a row, of the longer rows. Gaps of a cell or two, as between slats, do not end it."""
    longest = []
    for row in rows[rows.any(axis=1)]:
        cells = np.flatnonzero(row)
        longest.append(max(np.ptp(run) + 1 for run in np.split(cells, np.flatnonzero(np.diff(cells) > 3) + 1)))
    return float(np.quantile(longest, 0.75)) if longest else 0.0
