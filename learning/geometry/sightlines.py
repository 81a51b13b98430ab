"""Straight lines through what a picture shows, in metres."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, columns, unit
from .cache import by_content
from .mesh import Mesh
from .rays import RayScene, ray_scene
from .room import Part

NOTHING = -1  # the number of the mesh that a free line meets
GRAIN = 0.03  # metres: finer detail hides nothing, and takes most of the time
LEAST_CELLS = 16  # along a small thing
LEAST_CLOUD, CLOUD_CELL = 1000, 0.06  # loose points that are a scan and no guide; and metres that each then covers
STRAY = 0.3  # of the usual number of points in a cell; one with fewer holds only noise
LARGE = 20_000  # faces; such a mesh, a scan for one, is made ready for rays once and kept
ANY = -2  # the owner of a mark that is inside a body, and on no mesh


@dataclass(frozen=True, eq=False)
class Marks:
    """Points that should be seen."""

    points: Floats  # (n, 3)
    weights: Floats  # (n,): the cost of hiding each
    depths: Floats  # (n,): a surface this near does not hide it, as the skin does not hide a knuckle
    owners: Ints  # (n,): nor does this mesh, so the back of a thing counts with its front


def marks_at(points: Floats, weight: float, depth: float = GRAIN, owner: int = ANY) -> Marks:
    """Points that share one weight between them."""
    count = len(points)
    return Marks(points, np.full(count, weight / max(count, 1)), np.full(count, depth), np.full(count, owner))


def together(marks: Sequence[Marks]) -> Marks:
    return Marks(*(np.concatenate(columns) for columns in zip(*(vars(each).values() for each in marks), strict=True)))


class Blockers:
    """Meshes in the world, made ready for thousands of lines at once."""

    def __init__(self, meshes: Sequence[Mesh]) -> None:
        small = [number for number, mesh in enumerate(meshes) if 0 < len(mesh.faces) < LARGE]
        self._scenes = [(ray_scene([meshes[number] for number in small]), small)] if small else []
        self._scenes += [(_kept_scene(Part("", m)), [n]) for n, m in enumerate(meshes) if len(m.faces) >= LARGE]

    def first(self, starts: Floats, directions: Floats) -> tuple[Floats, Ints]:
        """How far each ray (..., 3) goes, which may be for ever, and the number of the mesh that stops it."""
        starts, directions = np.broadcast_arrays(starts, directions)
        rays = [each.reshape(-1, 3).astype(np.float32) for each in (starts, directions)]
        reach, met = np.full(len(rays[0]), np.inf), np.full(len(rays[0]), NOTHING)
        for scene, numbers in self._scenes:
            found = scene.run(*rays, output=1)
            hit = (found["primID"] >= 0) & (found["tfar"] < reach)
            reach[hit], met[hit] = found["tfar"][hit], np.array(numbers)[found["geomID"][hit]]
        return reach.reshape(starts.shape[:-1]), met.reshape(starts.shape[:-1])

    def hidden(self, marks: Marks, places: Floats) -> Floats:
        """(P,): the weight of the marks that cannot be seen from each place (P, 3)."""
        lines = marks.points - places[:, None]
        reach, met = self.first(places[:, None], unit(lines))
        blocked: Bools = (reach < np.linalg.norm(lines, axis=2) - marks.depths) & (met != marks.owners)
        return blocked @ marks.weights


@by_content(maxsize=8)
def _kept_scene(part: Part) -> RayScene:
    return ray_scene([part.mesh])


def coarse(mesh: Mesh) -> Mesh:
    """One vertex stands for all those in its cell of a grid. A mesh that would vanish is left as it is."""
    if not len(mesh.faces) and len(mesh.vertices) >= LEAST_CLOUD:
        return _opaque(Part("", mesh))
    kept, faces = thinned(mesh)
    return Mesh(mesh.vertices[kept], faces) if len(faces) else mesh


def thinned(mesh: Mesh) -> tuple[Ints, Ints]:
    """The vertices that `coarse` keeps, and the faces between them."""
    size = np.abs(mesh.bounds - mesh.vertices[0]).max()
    kept, merged = grid_cells(mesh.vertices, float(np.clip(size / LEAST_CELLS, 1e-6, GRAIN)))
    a, b, c = (faces := merged[mesh.faces]).T
    return kept, faces.compress((a != b) & (b != c) & (c != a), axis=0)


@by_content(maxsize=4)
def _opaque(cloud: Part) -> Mesh:
    """A cloud is a wall to a camera and a lamp, though no line meets a point: three crossed triangles a cell."""
    corners = CLOUD_CELL * np.array([(1.4, 0, 0), (-0.7, 1.2, 0), (-0.7, -1.2, 0)])
    crossed = np.vstack([np.roll(corners, turn, axis=1) for turn in range(3)])
    firsts, cells = grid_cells(cloud.mesh.vertices, CLOUD_CELL)
    counts = np.bincount(cells)
    vertices = (cloud.mesh.vertices[firsts[counts > STRAY * np.median(counts)], None] + crossed).reshape(-1, 3)
    return Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3))


def grid_cells(points: Floats, size: float) -> tuple[Ints, Ints]:
    """One point of each cell of a grid, and each point's cell."""
    x, y, z = np.rint((columns(points) - points[0, :, None]) / size).astype(np.int64)
    return np.unique(x + (y << 20) + (z << 40), return_index=True, return_inverse=True)[1:]
