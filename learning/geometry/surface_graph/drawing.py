"""A Contact Surface Graph as coloured meshes."""

from __future__ import annotations

import colorsys

import numpy as np

from ...arrays import Floats, Ints
from ..mesh import Look, Material, Mesh
from .graph import SurfaceGraph
from .voxels import tangents

HUES = 12
_HUES = 0.06 + 0.84 * (5 * np.arange(HUES) % HUES) / HUES  # far apart from one to the next, and none is red
MATERIALS = (
    *(Material(f"Surface {n + 1}", colorsys.hsv_to_rgb(hue, 0.85, 0.8)) for n, hue in enumerate(_HUES.tolist())),
    Material("Surface out of reach", (0.35, 0.35, 0.35)),
    Material("Surface in contact", (1.0, 0.0, 0.0)),
    Material("Surface mark", (0.01, 0.01, 0.01)),
    Material("Surface edge", (1.0, 1.0, 1.0)),
)
GREY, RED, BLACK, WHITE = range(HUES, HUES + 4)
LIFT = 0.25  # voxels above the surface, which would otherwise show through
TILE = 1.3  # voxels; their points are not evenly spaced
SEGMENTS = 24  # of a circle
LINE, DOT, ARROW = 0.14, 0.4, 3.0  # voxels: half the width of a line and of a centre, and the length of a normal


def drawings(graph: SurfaceGraph, nodes: Ints, start: int | None = None) -> dict[str, tuple[Mesh, Look]]:
    """The voxels, the marks on these nodes, and the graph between them. Other nodes are grey, and `start` is red."""
    size, colours = graph.voxels.size, np.full(len(graph.areas) + 1, GREY)  # the last is for the voxels of no node
    colours[nodes] = _colours(graph)[nodes]
    if start is not None:
        colours[start] = RED
    centres, normals = graph.centres[nodes], graph.normals[nodes]
    middles = np.array([_over(graph, node) for node in nodes])
    edges = graph.edges[np.isin(graph.edges, nodes).all(axis=1)]
    return {
        "Surfaces": _mesh((_tiles(graph), colours[graph.voxel_nodes])),
        "Circles and normals": _mesh(
            (_rods(*_rings(middles, normals, graph.circles.radii[nodes]), LINE * size), BLACK),
            (_rods(middles, middles + ARROW * size * normals, LINE * size), BLACK),
        ),
        "Graph": _mesh(
            (_rods(centres - DOT * size * normals, centres + DOT * size * normals, DOT * size), BLACK),
            (_rods(graph.centres[edges[:, 0]], graph.centres[edges[:, 1]], LINE * size / 2), WHITE),
        ),
    }


def _colours(graph: SurfaceGraph) -> Ints:
    """(N,): for each node the next hue that none of its larger neighbours has, while there is one."""
    colours = np.arange(len(graph.areas)) % HUES
    for node in range(len(colours)):
        taken = colours[graph.edges[graph.edges[:, 1] == node, 0]]
        hues = (colours[node] + np.arange(HUES)) % HUES
        colours[node] = hues[np.isin(hues, taken).argmin()]
    return colours


def _over(graph: SurfaceGraph, node: int) -> Floats:
    """The centre of a node's circle, raised so that a soft surface does not bury its rim."""
    centre, normal, size = graph.circles.centres[node], graph.normals[node], graph.voxels.size
    offsets = graph.voxels.points[graph.voxels_of(node)] - centre
    rim = np.abs(np.linalg.norm(offsets, axis=1) - graph.circles.radii[node]) < size
    return np.asarray(centre + ((offsets[rim] @ normal).max(initial=0) + 2 * LIFT * size) * normal)


def _tiles(graph: SurfaceGraph) -> Floats:
    """(V, 4, 3): a square on each voxel."""
    voxels = graph.voxels
    across, along = tangents(voxels.normals)
    corners = np.stack([across + along, along - across, -across - along, across - along], axis=1) * TILE / 2
    return np.asarray(voxels.points[:, None] + voxels.size * (corners + LIFT * voxels.normals[:, None]))


def _rings(centres: Floats, normals: Floats, radii: Floats) -> tuple[Floats, Floats]:
    """The two ends of each segment of each circle."""
    angles = np.linspace(0, 2 * np.pi, SEGMENTS + 1)[:, None, None]
    across, along = tangents(normals)
    points = centres + radii[:, None] * (np.cos(angles) * across + np.sin(angles) * along)
    return points[:-1].reshape(-1, 3), points[1:].reshape(-1, 3)


def _rods(starts: Floats, ends: Floats, radius: float) -> Floats:
    """(4 R, 4, 3): the sides of square rods, since the solid viewport cannot colour loose edges."""
    across, along = tangents(ends - starts)
    around = radius * np.array([across, along, -across, -along])
    after = np.roll(around, -1, axis=0)
    sides: Floats = np.stack([starts + around, starts + after, ends + after, ends + around], axis=2)
    return sides.reshape(-1, 4, 3)


def _mesh(*groups: tuple[Floats, Ints | int]) -> tuple[Mesh, Look]:
    """From quadrilaterals (Q, 4, 3), each group with its materials."""
    corners = np.concatenate([quads for quads, _ in groups])
    materials = np.concatenate([np.broadcast_to(colours, len(quads)) for quads, colours in groups])
    faces = 4 * np.arange(len(corners))[:, None, None] + np.array([[0, 1, 2], [0, 2, 3]])
    return Mesh(corners.reshape(-1, 3), faces.reshape(-1, 3)), Look(MATERIALS, materials.repeat(2))
