"""The graph, and how it is built."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial import cKDTree

from ...arrays import Floats, Ints, dot
from ...errors import PiGraphError
from ..cache import by_content
from ..mesh import Mesh
from ..room import Part
from .air import backwards
from .clustering import cluster
from .distances import distance_table, distances_from, voxel_paths
from .inscribed import Circles, Squares, largest_circle, largest_square
from .objects import floor_voxels, segment
from .voxelization import voxelize
from .voxels import Voxels, distinct, members, sums

ROUNDING = 1e-9  # metres by which two sums of the same lengths may differ
CANDIDATES = 8  # voxels near a point, among which the one that it lies on is looked for


@dataclass(frozen=True, eq=False)
class SurfaceGraph:
    """Contact surfaces in their mesh's own frame, the largest first. Normals point to the open air."""

    voxels: Voxels
    voxel_nodes: Ints  # (V,); -1 for a voxel in no node
    voxel_objects: Ints  # (V,)
    centres: Floats  # (N, 3); that of a ring or of a curved surface is not on it
    normals: Floats  # (N, 3)
    areas: Floats  # (N,), square metres
    objects: Ints  # (N,)

    @cached_property
    def edges(self) -> Ints:
        """(E, 2): the nodes of one object that touch, the lower first."""
        first, second = self.voxel_nodes[self.voxels.pairs.T]
        apart = (first != second) & (first >= 0) & (second >= 0)
        edges = distinct(first[apart], second[apart], len(self.areas))[0]
        return np.asarray(edges[np.equal(*self.objects[edges.T])])

    @cached_property
    def circles(self) -> Circles:
        """The largest that fits in each node."""
        found = [largest_circle(points, normal, self.voxels.size) for points, normal in self._outlines()]
        return Circles(np.reshape([c[0] for c in found], (-1, 3)), np.array([c[1] for c in found]))

    @cached_property
    def squares(self) -> Squares:
        """The largest that fits in each node."""
        found = [largest_square(points, normal, self.voxels.size) for points, normal in self._outlines()]
        centres, sides, axes = ([square[field] for square in found] for field in range(3))
        return Squares(np.array(centres).reshape(-1, 3), np.array(sides), np.array(axes).reshape(-1, 2, 3))

    @cached_property
    def distances(self) -> Floats:
        """(N, N): the shortest path over the surface from each node to each; infinite between objects."""
        return distance_table(self.paths, self.voxel_nodes, self.objects, self.voxel_objects)

    @cached_property
    def paths(self) -> csr_matrix:
        """(V, V): the lengths of the links between the voxels of one object."""
        return voxel_paths(self.voxels, self.voxel_nodes, self.voxel_objects)

    def voxels_of(self, node: int) -> Ints:
        return self._members[node]

    def node_at(self, point: Floats) -> int:
        """The node nearest to a point, however far; -1 if there are none."""
        used = np.flatnonzero(self.voxel_nodes >= 0)
        if not len(used):
            return -1
        near = used[self._tree.query(point, k=list(range(1, min(CANDIDATES, len(used)) + 1)))[1]]
        offsets = point - self.voxels.points[near]
        # A voxel is a disc, or a point on a thin board could be given to its other side.
        heights = dot(offsets, self.voxels.normals[near])
        aside = np.sqrt((dot(offsets, offsets) - heights**2).clip(0))
        return int(self.voxel_nodes[near[(np.hypot(heights, (aside - self.voxels.size / 2).clip(0))).argmin()]])

    def within_reach(self, node: int, length: float) -> Ints:
        """The nodes at most `length` from this one by `distances`, itself among them. The table is not built."""
        if not 0 <= node < len(self.areas):
            raise PiGraphError(f"There is no contact surface {node}: the graph has {len(self.areas)}.")
        if not length >= 0:
            raise PiGraphError(f"A reach of {length} is not a length.")
        found = distances_from(self.paths, self.voxel_nodes, node, len(self.areas), length + ROUNDING)
        return np.flatnonzero(np.isfinite(found))

    @cached_property
    def _members(self) -> list[Ints]:
        return members(self.voxel_nodes, len(self.areas))

    @cached_property
    def _tree(self) -> cKDTree:
        return cKDTree(self.voxels.points[self.voxel_nodes >= 0], balanced_tree=False, compact_nodes=False)

    def _outlines(self) -> list[tuple[Floats, Floats]]:
        return [(self.voxels.points[own], normal) for own, normal in zip(self._members, self.normals, strict=True)]


def surface_graph(mesh: Mesh, floor: float | None = None, size: float | None = None) -> SurfaceGraph:
    """Of a mesh or a bare cloud. With `floor`, a height, the floor is an object of its own and joins no others."""
    voxels = voxelize(mesh, size)
    if not len(voxels.points):
        none = np.zeros(0, int)
        return SurfaceGraph(voxels, none, none, voxels.points, voxels.normals, voxels.areas, none)
    on_floor = floor_voxels(voxels, floor)
    voxel_objects = segment(voxels, on_floor)
    voxel_nodes, normals = cluster(voxels, voxel_objects)
    normals[backwards(voxels, voxel_nodes, normals, on_floor)] *= -1
    used = np.flatnonzero(voxel_nodes >= 0)
    nodes, weights = voxel_nodes[used], voxels.areas[used]
    areas = np.bincount(nodes, weights).astype(float)
    centres = sums(nodes, voxels.points[used] * weights[:, None]) / areas[:, None]
    objects = np.zeros(len(areas), int)
    objects[nodes] = voxel_objects[used]
    turned = voxels.normals.copy()
    turned[used] *= np.copysign(1, dot(turned[used], normals[nodes]))[:, None]
    return SurfaceGraph(replace(voxels, normals=turned), voxel_nodes, voxel_objects, centres, normals, areas, objects)


@by_content(maxsize=64, megabytes=48)
def graph_of(part: Part) -> SurfaceGraph:
    """The graph of one part, in its own frame."""
    return surface_graph(part.mesh)
