"""A surface as small discs, for distance queries that work on open, overlapping and badly wound meshes alike."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Bools, Floats, Ints, dot, unit
from .mesh import Mesh

DISC = 0.7  # a disc's radius over the spacing: half the diagonal of a cell, so that the discs leave no holes
SLOPPY = 0.02  # by which a disc that is found may be further than the nearest; far queries are much quicker for it
SHARED = 1500  # points from which a query is worth a second thread
SLIVER = 1e-9  # square metres; a mesh with no larger face counts as its vertices
SAMPLES_PER_CELL = 1.3  # along each edge of a cell; fewer leave cells empty on slanted faces


class Nearest(NamedTuple):
    """What lies nearest to each of N points."""

    distance: Floats  # (N,), negative inside; infinite where nothing is within reach
    normal: Floats  # (N, 3): the direction in which the distance grows


class Surface(Protocol):
    def nearest(self, points: Floats, reach: float) -> Nearest:
        """For points (N, 3). What is further than `reach` outside may be ignored."""
        ...


@dataclass(frozen=True, eq=False)
class Surfels:
    """A Surface whose distance is never negative."""

    points: Floats  # (S, 3)
    normals: Floats  # (S, 3)
    sources: Ints  # (S,): the face that each lies on, or the vertex that it is
    spacing: float

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def tree(self) -> cKDTree:
        return cKDTree(self.points, balanced_tree=False, compact_nodes=False)

    def where(self, keep: Bools) -> Surfels:
        return Surfels(self.points[keep], self.normals[keep], self.sources[keep], self.spacing)

    def locate(self, points: Floats, reach: float) -> tuple[Nearest, Ints]:
        """The distance to the nearest disc, and which that is (-1 for none)."""
        distance, normal = np.full(len(points), np.inf), np.zeros((len(points), 3))
        if not len(self) or not len(points):
            return Nearest(distance, normal), np.full(len(points), -1)
        workers = 1 + (len(points) > SHARED)
        index = self.tree.query(points, eps=SLOPPY, distance_upper_bound=reach + self.spacing, workers=workers)[1]
        found = index < len(self)
        offset, up = points[found] - self.points[index[found]], self.normals[index[found]]
        across = offset - dot(offset, up)[:, None] * up
        width = np.sqrt(dot(across, across)) + 1e-12
        offset -= across * np.minimum(1, DISC * self.spacing / width)[:, None]
        length = np.sqrt(dot(offset, offset))
        distance[found], normal[found] = length, offset / (length[:, None] + 1e-12)
        return Nearest(distance, normal), np.where(found, index, -1)

    def nearest(self, points: Floats, reach: float) -> Nearest:
        return self.locate(points, reach)[0]


@dataclass(frozen=True, eq=False)
class Shell:
    """A Surface for surfels whose normals can be trusted to point outwards, such as a posed skin."""

    surfels: Surfels

    def nearest(self, points: Floats, reach: float) -> Nearest:
        (distance, normal), index = self.surfels.locate(points, reach)
        if len(self.surfels):
            # Only what lies squarely behind a disc is inside; what is beside one has merely passed an open edge.
            inside = dot(normal, self.surfels.normals[index]) < -0.7
            distance[inside] *= -1
            normal[inside] *= -1
        return Nearest(distance, normal)


def sample(mesh: Mesh, spacing: float) -> Surfels:
    """About one surfel for each cell of a grid and each way that the surface faces in it."""
    if np.linalg.norm(mesh.face_vectors, axis=1).max(initial=0) > SLIVER:
        points, sources = cover(mesh.vertices[mesh.faces], spacing / SAMPLES_PER_CELL)
        normals = unit(mesh.face_vectors)
    else:
        points, sources, normals = mesh.vertices, np.arange(len(mesh.vertices)), np.zeros_like(mesh.vertices)
    facing = np.concatenate([normals, -normals], axis=1).argmax(axis=1)[sources]  # keeps both sides of a thin board
    cells = (points - mesh.bounds[0]) / spacing
    corner = cells.astype(np.int64)
    width = corner.max(axis=0) + 1
    key = ((corner[:, 0] * width[1] + corner[:, 1]) * width[2] + corner[:, 2]) * 6 + facing
    off_centre = cells - corner - 0.5
    order = np.argsort(key * 16 + (dot(off_centre, off_centre) * 20).astype(np.int64), kind="stable")
    first = order[np.diff(key[order], prepend=-1) != 0]
    return Surfels(points[first], normals[sources[first]], sources[first], spacing)


def cover(triangles: Floats, step: float) -> tuple[Floats, Ints]:
    """Points at most a step apart on triangles (F, 3, 3), in rows along each one's longest edge, and their faces."""
    edges = np.linalg.norm(triangles - np.roll(triangles, -1, axis=1), axis=2)
    order = (edges.argmax(axis=1)[:, None] + np.arange(3)) % 3
    a, b, c = np.take_along_axis(triangles, order[..., None], axis=1).transpose(1, 0, 2)
    base = edges.max(axis=1)
    height = np.linalg.norm(np.cross(b - a, c - a), axis=1) / (base + 1e-12)
    face, rise = _spread(np.where(height > 1e-9, np.ceil(height / step), 0).astype(int))
    row, along = _spread(np.ceil(base[face] * (1 - rise) / step).astype(int))
    start, span = a[face] + rise[:, None] * (c - a)[face], (1 - rise)[:, None] * (b - a)[face]
    return start[row] + along[:, None] * span[row], face[row]


def _spread(counts: Ints) -> tuple[Ints, Floats]:
    """For each count, that many evenly spread shares of one: whose each is, and the share."""
    owner = np.repeat(np.arange(len(counts)), counts)
    rank = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
    return owner, (rank + 0.5) / counts[owner]
