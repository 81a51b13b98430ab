"""Cuts a surface where it bends: Felzenszwalb and Huttenlocher's graph segmentation, on normals."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Bools, Floats, Ints, dot
from .mesh import Mesh
from .normals import components, facing_out, neighbourhoods, welded

# The algorithm's k: larger gives larger segments. The PiGraphs program's 0.001 suits people who group segments by hand,
# but shatters floors and desk tops; at 0.05 a soft couch's seat starts to run into its back.
SCALE = 0.02
# The defaults of that program.
LEAST_VERTICES = 15
LEAST_DIAGONAL = 0.15  # metres

CLOUD_LINKS = 7  # nearest points, itself included, that a point of a cloud is joined to: about as many as in a mesh
STRAY = 3.0  # a point is not joined to one whose own links are this many times shorter


def cut(mesh: Mesh) -> Ints:
    """Each vertex's segment, from 0 with no gaps. Coincident vertices share one."""
    mesh, index = welded(mesh)
    edges, costs = _mesh_graph(facing_out(mesh)) if len(mesh.faces) else _cloud_graph(mesh.vertices)
    edges, costs = edges[order := np.argsort(costs, kind="stable")], costs[order]
    segments = _absorb_small(mesh.vertices, edges, merge(len(mesh.vertices), edges, costs, SCALE))
    if len(mesh.faces):
        segments = _adopt_loose(mesh, segments)
    return np.unique(segments, return_inverse=True)[1][index]


def merge(count: int, edges: Ints, costs: Floats, scale: float) -> Ints:
    """The segment of each of `count` nodes. `edges` (E, 2) are in order of rising cost.

    Two segments join when the edge between them costs no more than the dearest edge inside each, plus scale / size.
    """
    parents, sizes, limits = list(range(count)), [1] * count, [scale] * count
    for a, b, cost in zip(edges[:, 0].tolist(), edges[:, 1].tolist(), costs.tolist(), strict=True):
        while a != parents[a]:
            parents[a] = a = parents[parents[a]]
        while b != parents[b]:
            parents[b] = b = parents[parents[b]]
        if a != b and cost <= limits[a] and cost <= limits[b]:
            if sizes[a] < sizes[b]:
                a, b = b, a
            parents[b] = a
            sizes[a] += sizes[b]
            limits[a] = cost + scale / sizes[a]
    return components(count, np.arange(count), np.array(parents))


def _mesh_graph(mesh: Mesh) -> tuple[Ints, Floats]:
    """Edges cost one minus their normals' dot product; squared where convex, since things meet at concave edges."""
    ends = np.sort(np.stack([mesh.faces.ravel(), mesh.faces[:, [1, 2, 0]].ravel()], axis=1), axis=1).astype(np.int64)
    a, b = np.divmod(np.unique(ends[:, 0] * len(mesh.vertices) + ends[:, 1]), len(mesh.vertices))
    normals = mesh.vertex_normals
    costs = 1 - dot(normals[a], normals[b])
    convex = dot(normals[b] - normals[a], mesh.vertices[b] - mesh.vertices[a]) > 0
    return np.stack([a, b], axis=1), np.where(convex, costs**2, costs)


def _cloud_graph(points: Floats) -> tuple[Ints, Floats]:
    """A cloud's normals have no sign, so convex and concave cost the same."""
    neighbours, normals, _ = neighbourhoods(points)
    links = neighbours[:, 1:CLOUD_LINKS]
    lengths = np.linalg.norm(points[links] - points[:, None], axis=-1)
    a, column = np.nonzero(lengths <= STRAY * lengths.max(axis=1, initial=0)[links])
    b = links[a, column]
    return np.stack([a, b], axis=1), 1 - np.abs(dot(normals[a], normals[b]))


def _absorb_small(points: Floats, edges: Ints, segments: Ints) -> Ints:
    """Joins each small segment to a neighbour across its cheapest edge, until only islands are small."""
    while True:
        edges = edges[segments[edges[:, 0]] != segments[edges[:, 1]]]
        ends = segments[edges]
        touched, cheapest = np.unique(ends.ravel(), return_index=True)
        joins = ends[cheapest[_small(points, segments)[touched]] // 2]
        if not len(joins):
            return segments
        segments = components(int(segments.max()) + 1, joins[:, 0], joins[:, 1])[segments]


def _small(points: Floats, segments: Ints) -> Bools:
    counts = np.bincount(segments)
    grouped, starts = points[np.argsort(segments, kind="stable")], np.cumsum(counts) - counts
    diagonals = np.linalg.norm(np.maximum.reduceat(grouped, starts) - np.minimum.reduceat(grouped, starts), axis=1)
    return np.asarray((counts < LEAST_VERTICES) | (diagonals < LEAST_DIAGONAL))


def _adopt_loose(mesh: Mesh, segments: Ints) -> Ints:
    """A vertex in no face takes the segment of a near one that is in a face. A stray stays alone."""
    used = np.bincount(mesh.faces.ravel(), minlength=len(mesh.vertices)) > 0
    if not used.all():
        distances, nearest = cKDTree(mesh.vertices[used]).query(mesh.vertices[~used])
        segments[~used] = np.where(distances < LEAST_DIAGONAL, segments[used][nearest], segments[~used])
    return segments
