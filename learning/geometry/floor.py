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
BELOW = 0.15  # metres under a level, from where on...
MOST_BELOW = 0.03  # ...no more than this share of the scan may lie. Under a table top there are legs
STRAY_SHARE = 0.002  # of a scan, the most that is taken for stray points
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
    if height is None or areas[heights < height - BELOW].sum() > MOST_BELOW * areas.sum():
        return None
    on = level & (np.abs(heights - height) <= THICKNESS)
    tilt = np.arccos(min(1.0, unit(areas[on] @ normals[on])[2]))
    return Floor(quantile(points[on, 2], areas[on], 0.5), float(tilt))


def bottom(mesh: Mesh) -> float:
    """The lowest height in a mesh, stray points aside."""
    heights = mesh.vertices[mesh.faces.ravel(), 2] if len(mesh.faces) else mesh.vertices[:, 2]
    return float(np.quantile(heights, STRAY_SHARE, method="lower"))


def patches(mesh: Mesh) -> tuple[Floats, Floats, Floats]:
    """Centres (N, 3), normals of either sign (N, 3) and areas (N,) of a mesh's faces, or of a cloud's points."""
    if len(mesh.faces):
        vectors = mesh.face_vectors
        return mesh.vertices[mesh.faces].mean(axis=1), unit(vectors), np.linalg.norm(vectors, axis=1)
    points = mesh.vertices[:: len(mesh.vertices) // MOST_POINTS + 1]
    _, normals, areas = neighbourhoods(points)
    # A stray point is far from all others, and would stand for a vast area.
    return points, normals, np.minimum(areas, np.quantile(areas, 0.9))


def quantile(values: Floats, weights: Floats, share: float) -> float:
    """The least value with that share of the weight at or under it."""
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(totals, share * totals[-1])]])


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
    return quantile(heights[start : ends[start]], areas[start : ends[start]], 0.5)
