"""What a thing offers to rest on: the upward surfaces of its Contact Surface Graph."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints
from ..geometry.cache import by_content
from ..geometry.field import field_of
from ..geometry.mesh import Mesh
from ..geometry.normals import components
from ..geometry.pieces import submesh
from ..geometry.room import Part, Placed
from ..geometry.scenery import UP
from ..geometry.surface_graph import SurfaceGraph, graph_of
from ..geometry.surface_graph.inscribed import largest_circle
from ..geometry.transforms import to_local, to_world

UPWARD = 0.7  # the least upward share of a node's normal: a deck chair's canvas has it, a backrest does not
LEVEL = 0.8  # and of a voxel's that a foot or a forearm stays on
SLAT_GAP, SLAT_STEP = 0.065, 0.03  # m across and up, between the voxels of surfaces that bear as one
BASE = 0.1  # m; a surface that is lower is what a stool stands on, unless there is no other
HIPS = 0.07  # m: the radius of the least circle that can be sat on
NEARLY_WIDEST = 0.72  # of the radius of a thing's widest surface
SAME_LEVEL = 0.08  # m
ROOM_SIZED = 3.0  # m across a part of which only these metres round the seat are looked at:
CUT_OUT = np.array([(-0.8, -0.8, 0.05), (0.8, 0.8, 0.55)])


class Top(NamedTuple):
    """Surfaces that bear as one, as the slats of a bench do."""

    points: Floats  # (V, 3), in the part's frame
    radius: float  # of the largest inscribed circle
    height: float  # of its centre


def bearing_points(part: Part, radius: float) -> Floats:
    """(N, 3), in the part's frame: where it can carry someone who was seen on a surface with a circle this large.

    So a loft bed is lain on, and not the desk under it. What has no such surface offers all of its upper side.
    """
    tops = [top for top in _tops(part) if top.radius >= HIPS]
    tops = [top for top in tops if top.height > part.mesh.bounds[0, 2] + BASE] or tops
    if not tops:
        return field_of(part).facing(UP).points
    least = min(radius, NEARLY_WIDEST * max(top.radius for top in tops))
    levels = np.array([top.height for top in tops if top.radius >= least])
    return np.vstack([top.points for top in tops if np.abs(levels - top.height).min() < SAME_LEVEL])


def ledges_of_support(thing: Placed, seat: Floats, length: float) -> Floats:
    """(N, 3), in the world: the level voxels of the nodes within a limb's length of the one at `seat`."""
    graph = graph_of(thing.part)
    if (node := graph.node_at(to_local(thing.transform, seat))) < 0:
        return np.zeros((0, 3))
    return to_world(thing.transform, _level_points(graph, graph.within_reach(node, length)))


def ledges_beside(thing: Placed, seat: Floats) -> Floats:
    """The same for a thing that the person is not on, to which no path leads over a surface."""
    part = thing.part
    if np.ptp(part.mesh.bounds, axis=0).max() > ROOM_SIZED:
        part = _cut_out(part.mesh, to_local(thing.transform, seat) + CUT_OUT)
    graph = graph_of(part)
    return to_world(thing.transform, _level_points(graph, np.arange(len(graph.areas))))


def _cut_out(mesh: Mesh, box: Floats) -> Part:
    """The faces that meet a box (2, 3), or the points in it."""
    past_low, short_of_high = mesh.vertices > box[0], mesh.vertices < box[1]
    if not len(mesh.faces):
        return Part("", Mesh(mesh.vertices[(past_low & short_of_high).all(axis=1)], mesh.faces))
    meets = (past_low[mesh.faces].any(axis=1) & short_of_high[mesh.faces].any(axis=1)).all(axis=1)
    return Part("", submesh(mesh, np.zeros(len(mesh.vertices), bool), meets)[0])


def _level_points(graph: SurfaceGraph, nodes: Ints) -> Floats:
    """A round rung is one node or a few, of which only the top is level."""
    level = np.isin(graph.voxel_nodes, nodes[graph.normals[nodes, 2] > 0]) & (graph.voxels.normals[:, 2] > LEVEL)
    points: Floats = graph.voxels.points[level]
    return points


@by_content(maxsize=64)
def _tops(part: Part) -> list[Top]:
    graph = graph_of(part)
    points = graph.voxels.points[np.isin(graph.voxel_nodes, np.flatnonzero(graph.normals[:, 2] > UPWARD))]
    if not len(points):
        return []
    gap = max(SLAT_GAP, 2 * graph.voxels.size)
    pairs = cKDTree(points * (1, 1, SLAT_GAP / SLAT_STEP)).query_pairs(gap, output_type="ndarray")
    groups = components(len(points), *pairs.T)
    large = np.flatnonzero(np.bincount(groups) * graph.voxels.size**2 > HIPS**2)
    circles = ((own := points[groups == group], *largest_circle(own, UP, gap / 2)) for group in large)
    return [Top(own, radius, float(centre[2])) for own, centre, radius in circles]
