"""The voxels of a triangle mesh."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Ints, dot, unit
from ..mesh import Mesh
from ..normals import facing_out, welded
from ..surfels import _cover
from .exposure import open_sides
from .voxels import Voxels, cell_keys, no_voxels, sums, touching

SAMPLES_PER_CELL = 1.3  # along each edge of a cell; fewer leave cells empty on slanted faces
BACK_TO_BACK = -0.5  # the cosine below which two voxels are the two sides of something


def triangle_voxels(mesh: Mesh, size: float) -> Voxels:
    """Only what the open air touches. The plane of a voxel is the mean of its faces, weighted by area."""
    mesh = facing_out(welded(mesh)[0])
    points, faces = _cover(mesh.vertices[mesh.faces], size / SAMPLES_PER_CELL)
    if not len(faces):
        return no_voxels(size)
    normals = unit(mesh.face_vectors)
    shares = np.linalg.norm(mesh.face_vectors, axis=1) / np.bincount(faces, minlength=len(normals)).clip(1)
    keys = cell_keys(points, mesh.bounds[0], size) << 3 | _facing(normals)[faces]
    keys, voxels = np.unique(keys, return_inverse=True)
    weights = shares[faces]
    moments = sums(voxels, (np.vstack([points.T, normals.take(faces, axis=0).T, np.ones(len(faces))]) * weights).T)
    # A mean position may lie under a curved surface, so rays start from a sample.
    probes = np.empty(len(keys), int)
    probes[voxels] = np.arange(len(voxels))
    sides = open_sides(mesh, points[probes], normals[faces[probes]])
    moments[:, 3:6] *= sides[:, None]
    return _gathered(keys[sides != 0] >> 3, moments[sides != 0], size) if sides.any() else no_voxels(size)


def _facing(normals: Floats) -> Ints:
    """Which of the six axis directions each normal is nearest to."""
    return np.asarray(np.concatenate([normals, -normals], axis=1).argmax(axis=1))


def _gathered(cells: Ints, moments: Floats, size: float) -> Voxels:
    """From area times position, area times normal, and area (N, 7). What was turned over may now face as another."""
    keys, voxels = np.unique(cells << 3 | _facing(moments[:, 3:6]), return_inverse=True)
    moments = sums(voxels, moments)
    areas = moments[:, 6]
    points, normals = moments[:, :3] / areas[:, None], unit(moments[:, 3:6])
    pairs = touching(keys >> 3)
    first, second = pairs.T
    opposed = np.flatnonzero(dot(normals.take(first, axis=0), normals.take(second, axis=0)) < BACK_TO_BACK)
    a, b = first[opposed], second[opposed]
    through = opposed[dot(points[b] - points[a], normals[a] - normals[b]) < 0]
    return Voxels(size, points, normals, areas, np.delete(pairs, through, axis=0), True)
