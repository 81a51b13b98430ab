"""Finds which side of a mesh's surface the open air touches, by casting rays."""

from __future__ import annotations

import numpy as np

from ...arrays import Bools, Floats, Ints, cross, dot, unit
from ..mesh import Mesh
from ..rays import ray_scene
from .air import is_room

LIFT = 2e-4  # metres off the surface, from where a ray starts
SLANT = 0.4  # the rise of a slanting ray over its run, low enough to leave a shelf
LEVEL = 0.7  # the cosine within which a surface is a top or an underside, and no wall
TURNS = ((1, 0), (0, 1), (0, -1), (-1, 0))  # of the slanting rays: ahead, and aside


def open_sides(mesh: Mesh, points: Floats, normals: Floats) -> Ints:
    """For points on a mesh that is wound outwards as far as is known: 1 in front, -1 behind, 0 for neither side."""
    rays = _Rays(mesh)
    ahead, inside = rays.cast(points, normals, normals)
    sides = np.ones(len(points), int)
    if is_room(mesh.bounds):
        # No ray leaves a closed room, so its winding is trusted, and only what sees nothing but backs is hidden.
        left = np.flatnonzero(inside)
        for turn in TURNS:
            left = left[rays.cast(points[left], normals[left], _slanting(normals[left], turn))[1]]
        sides[left] = 0
        return sides
    blocked = np.flatnonzero(np.isfinite(ahead))
    shut = blocked[~rays.slip_out(points[blocked], normals[blocked], inside[blocked])]
    behind, backed = rays.cast(points[shut], -normals[shut], -normals[shut])
    sides[shut] = np.where(np.isinf(behind), -1, 0)
    roomier = np.isfinite(behind) & (behind > ahead[shut]) & ~(backed & inside[shut])
    turned = shut[roomier]
    sides[turned[rays.slip_out(points[turned], -normals[turned], backed[roomier])]] = -1
    return sides


def _slanting(normals: Floats, turn: tuple[int, int]) -> Floats:
    """Directions (N, 3) low over each surface. None goes down a wall, since many solids have no bottom."""
    ahead, aside = turn
    level = np.abs(normals[:, 2:]) > LEVEL
    across = unit(cross(normals, np.where(level, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))))
    return SLANT * normals + (aside * across if aside else np.where(level, ahead, 1) * cross(across, normals))


class _Rays:
    def __init__(self, mesh: Mesh) -> None:
        self.origin = mesh.bounds.mean(axis=0)  # Embree has single precision
        self.vectors = mesh.face_vectors
        self.scene = ray_scene([Mesh(mesh.vertices - self.origin, mesh.faces)])

    def cast(self, points: Floats, normals: Floats, directions: Floats) -> tuple[Floats, Bools]:
        """How far each ray runs, which is infinite if it gets out, and whether it hits the back of a face."""
        starts = (points - self.origin + LIFT * normals).astype(np.float32)
        found = self.scene.run(starts, directions.astype(np.float32), output=1)
        hit = found["primID"] >= 0
        from_behind = dot(self.vectors.take(found["primID"], axis=0), directions) > 0
        return np.where(hit, found["tfar"], np.inf), hit & from_behind

    def slip_out(self, points: Floats, normals: Floats, inside: Bools) -> Bools:
        """Whether a slanting ray gets out. A point that seems `inside` a solid is given up if one more agrees."""
        left, out = np.arange(len(points)), np.zeros(len(points), bool)
        for turn in TURNS:
            own = normals.take(left, axis=0)
            run, backed = self.cast(points.take(left, axis=0), own, _slanting(own, turn))
            out[left] = np.isinf(run)
            left = left[np.isfinite(run) & ~(backed & inside[left])]
        return out
