"""Triangle meshes, and how they look."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, bounds_of, columns, unit


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in metres. Nothing may assume that they are closed or consistently wound."""

    vertices: Floats  # (V, 3)
    faces: Ints  # (F, 3); empty for a point cloud

    @cached_property
    def bounds(self) -> Floats:
        """(2, 3): the least and the greatest corner."""
        return bounds_of(self.vertices)

    @cached_property
    def digest(self) -> bytes:
        """Equal for meshes of equal content. SHA-1 is the quickest that Python has, and nothing here is secret."""
        digest = hashlib.sha1(repr(self.vertices.shape).encode(), usedforsecurity=False)
        for array in (self.vertices, self.faces):
            digest.update(np.ascontiguousarray(array).ravel().data)
        return digest.digest()

    @cached_property
    def face_vectors(self) -> Floats:
        """(F, 3): each face's normal times its area."""
        axes = columns(self.vertices)
        a, b, c = (axes.take(corner, axis=1) for corner in self.faces.T)
        (ux, uy, uz), (vx, vy, vz) = b - a, c - a
        vectors: Floats = np.stack([uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx], axis=1) / 2
        return vectors

    @cached_property
    def centres(self) -> Floats:
        """(F, 3): the middle of each face."""
        a, b, c = (self.vertices.take(corner, axis=0) for corner in self.faces.T)
        centres: Floats = (a + b + c) / 3
        return centres

    @cached_property
    def vertex_normals(self) -> Floats:
        """(V, 3), weighted by area; zero for a vertex in no face."""
        corners, count = self.faces.ravel(), len(self.vertices)
        sums = [np.bincount(corners, np.repeat(axis, 3), count) for axis in self.face_vectors.T]
        return unit(np.stack(sums, axis=1).astype(float))


def joined(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes])
    faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)]
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(faces))


@dataclass(frozen=True)
class Material:
    name: str
    colour: tuple[float, float, float]  # linear RGB
    roughness: float = 0.6
    metallic: float = 0.0
    finish: str = "plain"  # or a fine grain (fabric, leather, wood, skin, hair), or lit: a screen or bulb that glows


@dataclass(frozen=True, eq=False)
class Look:
    """How a mesh is shown. Faces are shaded smooth, except across edges that bend more than `crease`."""

    materials: tuple[Material, ...]
    face_materials: Ints  # (F,), into materials
    crease: float = np.radians(40)
