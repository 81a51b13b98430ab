"""A scan reduced to a few thousand evenly spread points, whatever its units, density and strays."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull, cKDTree

from ..arrays import Floats
from .mesh import Mesh
from .normals import neighbourhoods

DRAWN = 24_000  # points taken from the scan
KEPT = 4_000  # about as many are left of them
FEWEST = 100  # fewer points show no shape
BULK = 0.9  # the share of a scan that lies within its radius
FAR = 2.5  # radii from the middle, past which a point is a stray
LONELY = 0.07  # radii: so is a point with fewer than COMPANY others this near, unless the whole cloud is as sparse
COMPANY = 4
FLAT = 0.004  # radii: the hull is given this thickness, so that a bare plane has one


class Sketch(NamedTuple):
    """Lengths are in radii from the middle."""

    middle: Floats  # (3,), in the scan's coordinates
    radius: float  # in the scan's units
    points: Floats  # (N, 3)
    normals: Floats  # (N, 3), of either sign
    spacing: float  # each point stands for about its square of surface
    depths: Floats  # (N,), inside the convex hull
    hull_normals: Floats  # (H, 3), outwards
    hull_areas: Floats  # (H,)


def sketch_of(mesh: Mesh) -> Sketch | None:
    """None if there is too little to see."""
    rng = np.random.default_rng(0)
    points = drawn_points(mesh, DRAWN, rng)
    middle = np.median(points, axis=0)
    distances = np.linalg.norm(points - middle, axis=1)
    radius = float(np.quantile(distances, BULK))
    if len(points) < FEWEST or not radius:
        return None
    points, spacing = _evened((points[distances < FAR * radius] - middle) / radius)
    if len(points) < FEWEST or np.linalg.eigvalsh(np.cov(points.T))[1] < FLAT**2:  # or they lie on a line
        return None
    hull = ConvexHull(points + rng.uniform(-FLAT / 2, FLAT / 2, points.shape), qhull_options="QJ")
    areas = np.linalg.norm(Mesh(points, hull.simplices).face_vectors, axis=1)
    planes = hull.equations[np.argsort(-areas)[:200]]  # the small facets change no depth by much
    depths = -(points @ planes[:, :3].T + planes[:, 3]).max(axis=1)
    normals = neighbourhoods(points).normals
    return Sketch(middle, radius, points, normals, spacing, depths, hull.equations[:, :3], areas)


def drawn_points(mesh: Mesh, count: int, rng: np.random.Generator) -> Floats:
    """Points at random on a mesh's faces, or at most that many of a cloud's."""
    areas = np.linalg.norm(mesh.face_vectors, axis=1) if len(mesh.faces) else np.zeros(0)
    if not areas.any():
        points: Floats = mesh.vertices[rng.choice(len(mesh.vertices), min(count, len(mesh.vertices)), replace=False)]
        return points
    corners = mesh.vertices[mesh.faces[rng.choice(len(areas), count, p=areas / areas.sum())]]
    return np.asarray(np.einsum("nc,nci->ni", rng.dirichlet(np.ones(3), count), corners))


def _evened(points: Floats) -> tuple[Floats, float]:
    """The mean of each cell of a grid, which also calms noise, and the size of the cells."""
    spacing, wanted = 0.05, min(KEPT, len(points) / 2)
    for _ in range(2):
        spacing = max(FLAT, spacing * np.sqrt(len(np.unique(_cells(points, spacing))) / wanted))
    _, cells, counts = np.unique(_cells(points, spacing), return_inverse=True, return_counts=True)
    means = np.stack([np.bincount(cells, axis) for axis in points.T], axis=1) / counts[:, None]
    reach = max(LONELY, 2 * spacing)
    company = cKDTree(means).query(means, k=[COMPANY + 1], distance_upper_bound=reach)[0][:, 0]
    return means[np.isfinite(company)], float(spacing)


def _cells(points: Floats, size: float) -> Floats:
    side = np.ceil(2 * FAR / size) + 1
    return np.asarray(np.floor((points + FAR) / size) @ [1, side, side * side])
