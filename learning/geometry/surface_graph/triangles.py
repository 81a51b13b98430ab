"""The voxels of a triangle mesh."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Ints, counted, dot, unit
from ..mesh import Mesh
from ..normals import facing_out, welded
from .exposure import open_sides
from .voxels import Voxels, cell_keys, no_voxels, sums, touching

SAMPLES_PER_CELL = 1.3  # along each edge of a cell; fewer leave cells empty on slanted faces
SLIVER = 1e-12  # square metres; a face this small has no normal
BACK_TO_BACK = -0.5  # the cosine below which two voxels are the two sides of something


def triangle_voxels(mesh: Mesh, size: float) -> Voxels:
    """Only what the open air touches. The plane of a voxel is the mean of its faces, weighted by area."""
    mesh = facing_out(_single(welded(mesh)[0]))
    points, areas, faces = _samples(mesh, size / SAMPLES_PER_CELL)
    if not len(faces):
        return no_voxels(size)
    normals = unit(mesh.face_vectors)
    keys = cell_keys(points.T, mesh.bounds[0], size) << 3 | _facing(normals)[faces]
    keys, voxels = np.unique(keys, return_inverse=True)
    moments = sums(voxels, np.vstack([points * areas, normals.T.take(faces, axis=1) * areas, areas]).T)
    # A mean position may lie under a curved surface, so rays start from a sample: the one that stands for most.
    most = np.zeros(len(keys))
    np.maximum.at(most, voxels, areas)
    largest, probes = np.flatnonzero(areas == most[voxels]), np.empty(len(keys), int)
    probes[voxels[largest]] = largest
    sides = open_sides(mesh, points.T[probes], normals[faces[probes]])
    moments[:, 3:6] *= sides[:, None]
    return _gathered(keys[sides != 0] >> 3, moments[sides != 0], size) if sides.any() else no_voxels(size)


def _single(mesh: Mesh) -> Mesh:
    """A welded mesh with each face once. Many exporters write both sides."""
    corners = np.sort(mesh.faces, axis=1)
    order = np.lexsort(corners.T)
    return Mesh(mesh.vertices, np.delete(mesh.faces, order[1:][~np.diff(corners[order], axis=0).any(axis=1)], axis=0))


def _samples(mesh: Mesh, step: float) -> tuple[Floats, Floats, Ints]:
    """Points (3, S) at most a step apart, the area that each stands for, and its face.

    They stand in columns on each face's longest edge, so that even a sliver is covered from tip to tip.
    """
    areas = np.sqrt(dot(mesh.face_vectors, mesh.face_vectors))
    corners = mesh.vertices.take(mesh.faces, axis=0)
    edges = np.roll(corners, -1, axis=1) - corners
    own, longest = np.arange(len(areas)), dot(edges, edges).argmax(axis=1)
    start, base, side = corners[own, longest], edges[own, longest], -edges[own, longest - 1]
    length = np.sqrt(dot(base, base)) + SLIVER
    foot = (dot(side, base) / length**2).clip(SLIVER, 1 - SLIVER)  # of the apex, as a share of the base
    columns = np.where(areas > SLIVER, np.ceil(length / step), 0).astype(int)
    faces, ranks = counted(columns)
    along = (ranks + 0.5) / columns[faces]
    tall = np.minimum(along / foot[faces], (1 - along) / (1 - foot[faces]))  # as a share of the apex's height
    rows = np.ceil(tall * (2 * areas / length / step)[faces]).astype(int)
    shares = tall / rows * areas[faces] / np.bincount(faces, tall)[faces]
    bottoms = start.T.take(faces, axis=1) + along * base.T.take(faces, axis=1)
    rises = (side - foot[:, None] * base).T.take(faces, axis=1) * (tall / rows)
    column, ranks = counted(rows)
    return bottoms.take(column, axis=1) + (ranks + 0.5) * rises.take(column, axis=1), shares[column], faces[column]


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
    cosines = sum(axis[first] * axis[second] for axis in normals.T.astype(np.float32, order="C"))
    opposed = np.flatnonzero(cosines < BACK_TO_BACK)
    a, b = first[opposed], second[opposed]
    through = opposed[dot(points[b] - points[a], normals[a] - normals[b]) < 0]
    return Voxels(size, points, normals, areas, np.delete(pairs.T, through, axis=1).T, True)
