"""Chooses the size of the voxels, and makes them from triangles or from points."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import Floats
from ...errors import PiGraphError
from ..mesh import Mesh
from ..surfels import SLIVER
from .clouds import cloud_voxels
from .triangles import triangle_voxels
from .voxels import Voxels, no_voxels

FINEST = 0.004  # metres; the smallest thing that touches a surface is a fingertip
FURNITURE = 0.02  # metres; fine enough for a rung
CELLS_ACROSS = 70  # the diagonal of a thing for which that is too coarse
USUAL_VOXELS = 60_000  # a larger surface, such as a room's, gets coarser voxels
MOST_VOXELS = 5_000_000  # of a size that the caller chose
POINTS_PER_VOXEL = 2.5  # where a cloud is sparse; with fewer, chance leaves holes in its surfaces
SPARSE = 0.8  # the share of a cloud that is denser than that
NOISES_PER_VOXEL = 2.5  # standard deviations; in finer voxels a surface is a slab, with no normal
MOST_POINTS, PROBES, NEIGHBOURS = 50_000, 1000, 20  # from which a cloud's density and noise are estimated
SMOOTH = 0.3  # the share of neighbourhoods that are taken to show noise alone
THICK = 0.25  # of its radius: a neighbourhood this thick lies within the noise, and wider ones are tried
STRAY = 0.02  # the share of a cloud at either end of an axis that does not count towards its extent


def voxelize(mesh: Mesh, size: float | None = None) -> Voxels:
    """The surface of a mesh or a bare cloud. `size` is in metres, and by default suits extent, density and noise."""
    if size is not None and not 0 < size < np.inf:
        raise PiGraphError(f"A voxel size of {size} is not a length above zero.")
    mesh = _finite(mesh)
    area = float(np.linalg.norm(mesh.face_vectors, axis=1).sum()) if len(mesh.faces) else 0.0
    if area > SLIVER:
        if size and area / size**2 > MOST_VOXELS:
            raise PiGraphError(f"A voxel size of {size} m is too fine for {area:.3g} square metres of surface.")
        return triangle_voxels(mesh, size or _size_for(np.ptp(mesh.bounds, axis=0), area))
    if len(mesh.vertices) < NEIGHBOURS:
        return no_voxels(size or FURNITURE)
    return cloud_voxels(mesh.vertices, size or _cloud_size(mesh.vertices))


def _finite(mesh: Mesh) -> Mesh:
    """Scanners write what they did not see as not-a-number."""
    if np.isfinite(mesh.vertices).all():
        return mesh
    kept = np.isfinite(mesh.vertices).all(axis=1)
    return Mesh(mesh.vertices[kept], (np.cumsum(kept) - 1)[mesh.faces[kept[mesh.faces].all(axis=1)]])


def _size_for(extent: Floats, area: float) -> float:
    return float(max(np.clip(np.linalg.norm(extent) / CELLS_ACROSS, FINEST, FURNITURE), np.sqrt(area / USUAL_VOXELS)))


def _cloud_size(points: Floats) -> float:
    # Scanners write in rows, with which an even stride could fall in step.
    chosen = np.random.default_rng(0).choice(len(points), min(len(points), MOST_POINTS), replace=False)
    some = points[chosen].astype(float)
    for count in (len(some), len(some) // 4, len(some) // 16):
        radii, noise = _probed(some[:count])
        if noise < THICK * np.median(radii) or count < 4 * PROBES:
            break
    shares = np.pi * radii**2 / NEIGHBOURS * count / len(points)  # square metres a point
    extent = np.ptp(np.quantile(some, [STRAY, 1 - STRAY], axis=0), axis=0)
    by_extent = _size_for(extent, float(np.median(shares)) * len(points))
    return float(max(by_extent, np.sqrt(POINTS_PER_VOXEL * np.quantile(shares, SPARSE)), NOISES_PER_VOXEL * noise))


def _probed(points: Floats) -> tuple[Floats, float]:
    """The radii of some neighbourhoods, and how thick the smoother ones are. The rest are edges and clutter."""
    distances, near = cKDTree(points, balanced_tree=False).query(points[:PROBES], k=NEIGHBOURS)
    offsets = points[near] - points[near].mean(axis=1, keepdims=True)
    variances = np.linalg.eigvalsh(offsets.transpose(0, 2, 1) @ offsets)[:, 0] / NEIGHBOURS
    return distances[:, -1], float(np.sqrt(np.quantile(variances.clip(0), SMOOTH)))
