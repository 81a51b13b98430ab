"""Finds the floor of a scan whose up axis is roughly Z."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, unit
from .mesh import Mesh
from .normals import neighbourhoods

MOST_TILT = np.radians(25)  # a surface that slopes more is no floor
LEVEL = np.radians(12)  # how far a patch of a scanned floor may lean from the floor's own normal
THICKNESS = 0.08  # metres: the patches of one level lie within a slab this thick
LEAST_AREA = 1.0  # square metres: room for one person to stand and turn
LEAST_SHARE = 0.15  # of the largest level's area. A ceiling is whole, while furniture hides much of a floor
BELOW = 0.15  # metres under a level, from where on a surface counts against it: under a table top there are legs
MOST_BELOW = 0.03  # as a share of the surface near the level
NEAR = 1.5  # metres above or below a level. What is farther may be a spike drawn out to a stray point
STRAY_SHARE = 0.002  # of a scan, the most that is taken for stray points
STRAY_SPACING = 10  # a point of a cloud this many times farther from its neighbours than most is a stray
MOST_POINTS = 60_000  # of a cloud, that are looked at


class Floor(NamedTuple):
    height: float  # metres, at its middle
    tilt: float  # radians from level


def floor_height(mesh: Mesh) -> float | None:
    """The height of the lowest large level surface with next to nothing under it, or None."""
    floor = find_floor(mesh)
    return floor.height if floor else None


def find_floor(mesh: Mesh) -> Floor | None:
    points, normals, areas = patches(mesh)
    normals = normals * np.sign(normals[:, 2:])
    up = np.array([0.0, 0.0, 1.0])
    for cone in (MOST_TILT, LEVEL, LEVEL):
        level = normals @ up > np.cos(cone)
        up = unit(areas[level] @ normals[level])
    if areas[level].sum() < LEAST_AREA:
        return None
    heights = points @ up
    height = _lowest_level(heights[level], areas[level])
    if height is None:
        return None
    near = np.abs(heights - height) < NEAR
    if areas[near & (heights < height - BELOW)].sum() > MOST_BELOW * areas[near].sum():
        return None
    on = level & (np.abs(heights - height) <= THICKNESS)
    tilt = np.arccos(min(1.0, unit(areas[on] @ normals[on])[2]))
    return Floor(_median(points[on, 2], areas[on]), float(tilt))


def bottom(mesh: Mesh) -> float:
    """The lowest height in a mesh, stray points aside."""
    heights = mesh.vertices[mesh.faces.ravel(), 2] if len(mesh.faces) else patches(mesh)[0][:, 2]
    return float(np.quantile(heights, STRAY_SHARE, method="lower"))


def patches(mesh: Mesh) -> tuple[Floats, Floats, Floats]:
    """Centres (N, 3), normals of either sign (N, 3) and areas (N,) of a mesh's faces, or of a cloud's points."""
    if len(mesh.faces):
        vectors = mesh.face_vectors
        return mesh.centres, unit(vectors), np.linalg.norm(vectors, axis=1)
    points = mesh.vertices[:: len(mesh.vertices) // MOST_POINTS + 1]
    _, normals, areas = neighbourhoods(points)
    kept = areas <= STRAY_SPACING**2 * np.median(areas)
    return points[kept], normals[kept], areas[kept]


def _median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(totals, totals[-1] / 2)]])


def _lowest_level(heights: Floats, areas: Floats) -> float | None:
    """The middle of the fullest slab near the lowest one that is large enough."""
    order = np.argsort(heights)
    heights, areas = heights[order], areas[order]
    totals = np.append(0, np.cumsum(areas))
    ends = np.searchsorted(heights, heights + THICKNESS, side="right")
    slabs = totals[ends] - totals[:-1]
    large = np.flatnonzero(slabs >= max(LEAST_AREA, LEAST_SHARE * slabs.max()))
    if not len(large):
        return None
    start = large[0] + slabs[large[0] : ends[large[0]]].argmax()
    return _median(heights[start : ends[start]], areas[start : ends[start]])
