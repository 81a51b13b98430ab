"""Normals for geometry that cannot be trusted: unwelded, wound either way, or bare points."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from ..arrays import Bools, Floats, Ints, dot
from .mesh import Mesh

WELD = 1e-5  # metres: vertices on one point of a grid this fine are one vertex
NEIGHBOURS = 12  # points that a plane is fitted to in a cloud
OPEN_SHARE = 0.2  # a surface is open if up-facing and down-facing areas differ by this share of their sum
ROOM_HEIGHT = 2.0  # metres: a closed surface this high...
ROOM_AREA = 3.0  # square metres: ...and with this much floor is a room, and is seen from inside


class Neighbourhoods(NamedTuple):
    neighbours: Ints  # (V, k), the point itself among them
    normals: Floats  # (V, 3), of either sign
    areas: Floats  # (V,), square metres of surface that each point stands for


def neighbourhoods(points: Floats) -> Neighbourhoods:
    """The plane through each point's nearest neighbours."""
    count = min(NEIGHBOURS, len(points))
    # In the tree's own order each point is near the last, which makes a shuffled cloud twice as quick.
    tree = cKDTree(points, balanced_tree=False)
    distances, neighbours = np.empty((len(points), count)), np.empty((len(points), count), np.intp)
    distances[tree.indices], neighbours[tree.indices] = tree.query(points[tree.indices], list(range(1, count + 1)))
    offsets = points.take(neighbours, axis=0)
    offsets -= np.einsum("vki->vi", offsets)[:, None] / count
    normals = np.linalg.eigh(offsets.transpose(0, 2, 1) @ offsets)[1][..., 0]
    return Neighbourhoods(neighbours, normals, np.pi * distances[:, -1] ** 2 / count)


def components(count: int, first: Ints, second: Ints) -> Ints:
    """The connected component of each of `count` nodes, given the two ends of each edge."""
    graph = coo_matrix((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.intp)


def welded(mesh: Mesh) -> tuple[Mesh, Ints]:
    """The mesh with coincident vertices made one, and the new index of each old vertex."""
    cells = np.round(mesh.vertices / WELD)
    order = np.lexsort(cells.T)
    first = np.append(True, np.diff(cells[order], axis=0).any(axis=1))
    index = np.empty(len(order), np.intp)
    index[order] = np.cumsum(first) - 1
    return Mesh(mesh.vertices[order[first]].astype(float), index[mesh.faces]), index


def facing_out(mesh: Mesh) -> Mesh:
    """A welded mesh with each face wound towards the open air, however it was wound before."""
    sheets, backwards = _sheets(mesh)
    vectors = np.where(backwards[:, None], -mesh.face_vectors, mesh.face_vectors)
    flip = backwards ^ _inside_out(mesh.vertices[mesh.faces].mean(axis=1), vectors, sheets)[sheets]
    return Mesh(mesh.vertices, np.where(flip[:, None], mesh.faces[:, ::-1], mesh.faces))


def _sheets(mesh: Mesh) -> tuple[Ints, Bools]:
    """Each face's connected sheet, and whether it must be turned to agree with the rest of that sheet."""
    count = len(mesh.faces)
    start, end = mesh.faces.ravel(), mesh.faces[:, [1, 2, 0]].ravel()
    keys = np.minimum(start, end).astype(np.int64) * len(mesh.vertices) + np.maximum(start, end)
    order = np.argsort(keys)
    same = np.concatenate([[False], np.diff(keys[order]) == 0, [False]])
    # Only an edge of exactly two faces says how they are wound.
    pairs = np.flatnonzero(same[1:-1] & ~same[:-2] & ~same[2:])
    a, b = order[pairs], order[pairs + 1]
    clash = start[a] == start[b]
    # Node f is a face's front and f + count its back; a sheet's two sides are two components.
    first = np.concatenate([a // 3, a // 3 + count])
    second = np.concatenate([b // 3 + count * clash, b // 3 + count * ~clash])
    front, back = components(2 * count, first, second).reshape(2, count)
    return np.unique(np.minimum(front, back), return_inverse=True)[1], back < front


def _inside_out(centres: Floats, vectors: Floats, sheets: Ints) -> Bools:
    """For each sheet. An open one was scanned from above; a closed one is a thing, or a room if large enough."""
    upward, level = np.bincount(sheets, vectors[:, 2]), np.bincount(sheets, np.abs(vectors[:, 2]))
    middles = np.stack([np.bincount(sheets, axis) for axis in centres.T], axis=1) / np.bincount(sheets)[:, None]
    volume = np.bincount(sheets, dot(centres - middles[sheets], vectors)) / 3
    # Furniture and clutter take up some of a room's volume, hence the half.
    is_room = (level / 2 > ROOM_AREA) & (np.abs(volume) > level / 2 * ROOM_HEIGHT / 2)
    return np.asarray(np.where(np.abs(upward) > OPEN_SHARE * level, upward < 0, (volume < 0) != is_room))
