"""A surface as small discs, for distance queries that work on open, overlapping and badly wound meshes alike."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Bools, Floats, Ints, columns, counted, dot, unit
from .mesh import Mesh

DISC = 0.7  # a disc's radius over the spacing: half the diagonal of a cell, so that the discs leave no holes
SLOPPY = 0.02  # by which a disc that is found may be further than the nearest; far queries are much quicker for it
LEAF = 32  # discs in a leaf of the tree: quicker to build and to ask than with 16 or 64
SHARED = 20_000  # points from which a query is worth a second thread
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
        return cKDTree(self.points, LEAF, balanced_tree=False, compact_nodes=False)

    def where(self, keep: Bools) -> Surfels:
        kept = np.flatnonzero(keep)
        return Surfels(self.points.take(kept, 0), self.normals.take(kept, 0), self.sources[kept], self.spacing)

    def locate(self, points: Floats, reach: float, sloppy: float = SLOPPY) -> tuple[Nearest, Ints]:
        """The distance to the nearest disc, and which that is (-1 for none)."""
        count = len(points)
        if not len(self) or not count:
            return Nearest(np.full(count, np.inf), np.zeros((count, 3))), np.full(count, -1)
        index = self.tree.query(points, 1, sloppy, 2, reach + self.spacing, 1 + (count > SHARED))[1]
        if len(found := (index < len(self)).nonzero()[0]) == count:
            return self._from_discs(points, index), index
        distance, normal = np.full(count, np.inf), np.zeros((count, 3))
        if len(found):
            distance[found], normal[found] = self._from_discs(points.take(found, 0), index[found])
        index[index == len(self)] = -1
        return Nearest(distance, normal), index

    def _from_discs(self, points: Floats, index: Ints) -> Nearest:
        offset, up = points - self.points.take(index, 0), self.normals.take(index, 0)
        across = offset - dot(offset, up)[:, None] * up
        width = np.sqrt(dot(across, across)) + 1e-12
        offset -= across * np.minimum(1, DISC * self.spacing / width)[:, None]
        length = np.sqrt(dot(offset, offset))
        return Nearest(length, offset / (length[:, None] + 1e-12))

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
            signs = np.where(dot(normal, self.surfels.normals.take(index, 0)) < -0.7, -1.0, 1.0)
            return Nearest(distance * signs, normal * signs[:, None])
        return Nearest(distance, normal)


def sample(mesh: Mesh, spacing: float) -> Surfels:
    """About one surfel for each cell of a grid and each way that the surface faces in it."""
    if dot(mesh.face_vectors, mesh.face_vectors).max(initial=0) > SLIVER**2:
        points, sources = cover(mesh.vertices.take(mesh.faces, 0), spacing / SAMPLES_PER_CELL)
        normals = unit(mesh.face_vectors)
    else:
        points, sources, normals = mesh.vertices, np.arange(len(mesh.vertices)), np.zeros_like(mesh.vertices)
    facing = np.concatenate([normals, -normals], axis=1).argmax(axis=1)[sources]  # keeps both sides of a thin board
    cells = (columns(points) - mesh.bounds[0, :, None]) / spacing
    corner = cells.astype(np.int64)
    width = corner.max(axis=1) + 1
    key = ((corner[0] * width[1] + corner[1]) * width[2] + corner[2]) * 6 + facing
    cells -= corner
    cells -= 0.5
    order = np.argsort(key * 16 + (np.einsum("in,in->n", cells, cells) * 20).astype(np.int64), kind="stable")
    first = order[np.diff(key[order], prepend=-1) != 0]
    return Surfels(points[first], normals.take(sources[first], 0), sources[first], spacing)


def cover(triangles: Floats, step: float) -> tuple[Floats, Ints]:
    """Points at most a step apart on triangles (F, 3, 3), in rows along each one's longest edge, and their faces."""
    sides = triangles - np.roll(triangles, -1, axis=1)
    edges, firsts = np.sqrt(dot(sides, sides)), 3 * np.arange(len(triangles))
    longest, corners = edges.argmax(axis=1), columns(triangles.reshape(-1, 3))
    a, b, c = (corners.take(firsts + (longest + turn) % 3, axis=1) for turn in range(3))
    base, along_base, to_tip = edges.ravel()[firsts + longest], b - a, c - a
    height = np.linalg.norm(np.cross(along_base, to_tip, axis=0), axis=0) / (base + 1e-12)
    face, rise = _spread(np.where(height > 1e-9, np.ceil(height / step), 0).astype(int))
    row, along = _spread(np.ceil(base[face] * (1 - rise) / step).astype(int))
    start, span = a.take(face, 1) + rise * to_tip.take(face, 1), (1 - rise) * along_base.take(face, 1)
    points = span.take(row, 1)
    points *= along
    points += start.take(row, 1)
    return points.T, face[row]


def _spread(counts: Ints) -> tuple[Ints, Floats]:
    """For each count, that many evenly spread shares of one: whose each is, and the share."""
    owner, rank = counted(counts)
    return owner, (rank + 0.5) / counts[owner]
