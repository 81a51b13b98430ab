"""Finds which side of a mesh's surface the open air touches, by casting rays."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints, cross, dot, unit
from ..mesh import Mesh
from .air import is_room

LIFT = 2e-4  # metres off the surface, from where a ray starts
SLANT = 0.4  # the rise of a slanting ray over its run, low enough to leave a shelf
THICKEST = 1.0  # metres: in a room, the back of a face that is further off is not the inside of a solid


def open_sides(mesh: Mesh, points: Floats, normals: Floats) -> Ints:
    """For points on a mesh that is wound outwards as far as is known: 1 in front, -1 behind, 0 for neither side."""
    rays = _Rays(mesh)
    ahead, faces = rays.cast(points, normals, normals)
    if is_room(mesh.bounds):
        # No ray leaves a closed room, so its winding has to be trusted.
        return np.where((ahead < THICKEST) & (dot(mesh.face_vectors[faces], normals) > 0), 0, 1)
    sides = np.isinf(ahead).astype(int)
    blocked = np.flatnonzero(sides == 0)
    sides[blocked] = rays.slip_out(points[blocked], normals[blocked])
    shut = np.flatnonzero(sides == 0)
    behind = rays.cast(points[shut], -normals[shut], -normals[shut])[0]
    sides[shut[np.isinf(behind)]] = -1
    roomier = shut[np.isfinite(behind) & (behind > 2 * ahead[shut]) & (ahead[shut] > 0)]
    sides[roomier[rays.slip_out(points[roomier], -normals[roomier])]] = -1
    return sides


class _Rays:
    def __init__(self, mesh: Mesh) -> None:
        from embreex import mesh_construction, rtcore_scene

        self.origin = mesh.bounds.mean(axis=0)  # Embree has single precision
        self.scene: Any = rtcore_scene.EmbreeScene()
        vertices = (mesh.vertices - self.origin).astype(np.float32)
        mesh_construction.TriangleMesh(self.scene, vertices, mesh.faces.astype(np.int32))

    def cast(self, points: Floats, normals: Floats, directions: Floats) -> tuple[Floats, Ints]:
        """How far each ray runs, which is infinite if it gets out, and the face that it hits."""
        starts = (points - self.origin + LIFT * normals).astype(np.float32)
        found = self.scene.run(starts, directions.astype(np.float32), output=1)
        return np.where(found["primID"] >= 0, found["tfar"], np.inf), found["primID"]

    def slip_out(self, points: Floats, normals: Floats) -> Bools:
        """Whether a slanting ray gets out. None goes down a wall, since many solids have no bottom."""
        level = np.abs(normals[:, 2:]) > 0.7
        across = unit(cross(normals, np.where(level, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))))
        along = cross(across, normals)
        out = np.zeros(len(points), bool)
        for tangents, tried in ((along, True), (across, True), (-across, True), (-along, level[:, 0])):
            left = np.flatnonzero(~out & tried)
            out[left] = np.isinf(self.cast(points[left], normals[left], tangents[left] + SLANT * normals[left])[0])
        return out
