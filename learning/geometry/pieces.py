"""Taking pieces out of a mesh."""

from __future__ import annotations

import numpy as np

from ..arrays import Bools, Ints
from .mesh import Mesh


def by_majority(faces: Ints, vertex_values: Ints) -> Ints:
    """(F,): the value that most of each face's corners have. With three different ones, the greatest."""
    a, b, c = vertex_values[faces].T
    return np.where((a == b) | (a == c), a, np.where(b == c, b, np.maximum(np.maximum(a, b), c)))


def submesh(mesh: Mesh, vertices: Bools, faces: Bools) -> tuple[Mesh, Ints]:
    """The chosen vertices and faces, with the corners that those faces need; and each vertex's old index."""
    corners, kept = mesh.faces.compress(faces, axis=0), vertices.copy()
    kept[corners] = True
    return Mesh(mesh.vertices.compress(kept, axis=0), (np.cumsum(kept) - 1)[corners]), np.flatnonzero(kept)
