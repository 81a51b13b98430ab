"""A skinned, coloured triangle mesh, and the few edits that tailoring needs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...learning.arrays import Bools, Floats, Ints
from ...learning.geometry.mesh import Mesh

SLIVER = 0.04  # a cut keeps this share of an edge away from its ends, so that no triangle is flat


@dataclass(frozen=True, eq=False)
class Surface:
    vertices: Floats  # (V, 3)
    faces: Ints  # (F, 3)
    weights: Floats  # (V, B): the standard joints first, then the bones of any other rig
    paint: NDArray[Any]  # (F,): material names

    @cached_property
    def normals(self) -> Floats:
        return Mesh(self.vertices, self.faces).vertex_normals

    @cached_property
    def edges(self) -> Ints:
        """(3F, 2), directed as the faces are wound."""
        return np.stack([self.faces, np.roll(self.faces, -1, axis=1)], axis=2).reshape(-1, 2)

    def moved(self, vertices: Floats) -> Surface:
        return replace(self, vertices=vertices)

    def painted(self, material: str, where: Bools | bool = True) -> Surface:
        return replace(self, paint=np.where(where, material, self.paint))

    def only(self, faces: Bools) -> Surface:
        """These faces, and the vertices that they use."""
        used, corners = np.unique(self.faces[faces], return_inverse=True)
        return Surface(self.vertices[used], corners.reshape(-1, 3), self.weights[used], self.paint[faces])

    def cut(self, field: Floats) -> tuple[Surface, Bools]:
        """The surface with new edges where the field (V,) is zero, and which of its faces lie where it is positive."""
        inside = (field > 0)[self.faces]
        crossed = inside.any(axis=1) & ~inside.all(axis=1)
        majority = inside[crossed].sum(axis=1) == 2
        first = (inside[crossed] != majority[:, None]).argmax(axis=1)
        lone, b, c = np.take_along_axis(self.faces[crossed], (first[:, None] + np.arange(3)) % 3, axis=1).T
        pairs = np.sort(np.concatenate([np.c_[lone, b], np.c_[lone, c]]), axis=1)
        edges, which = np.unique(pairs, axis=0, return_inverse=True)
        start, end = edges.T
        share = np.clip(field[start] / (field[start] - field[end]), SLIVER, 1 - SLIVER)[:, None]
        vertices, weights = (
            np.concatenate([values, values[start] + share * (values[end] - values[start])])
            for values in (self.vertices, self.weights)
        )
        p, q = which.reshape(2, -1) + len(self.vertices)
        faces = np.concatenate([self.faces[~crossed], np.c_[lone, p, q], np.c_[p, b, c], np.c_[p, c, q]])
        paint = np.concatenate([self.paint[~crossed], np.tile(self.paint[crossed], 3)])
        positive = np.concatenate([inside[~crossed, 0], ~majority, majority, majority])
        return Surface(vertices, faces, weights, paint), positive

    def stained(self, material: str, field: Floats, over: str | None = None) -> Surface:
        """The surface painted, with a clean border, where the field is positive; only `over` one material if given."""
        surface, positive = self.cut(field)
        return surface.painted(material, positive if over is None else positive & (surface.paint == over))

    def around(self, values: Floats) -> Floats:
        """(V, n): the mean of the values (V, n) at each vertex's neighbours."""
        start, end = self._neighbours
        firsts = np.flatnonzero(np.diff(start, prepend=-1))
        means: Floats = np.add.reduceat(values[end], firsts) / np.bincount(start)[:, None]
        return means

    def smoothed(self, values: Floats, rounds: int, strength: Floats | float = 1.0) -> Floats:
        """Values (V, n) blurred along the edges, with a strength from 0 to 1 at each vertex."""
        for _ in range(rounds):
            values = values + 0.6 * np.reshape(strength, (-1, 1)) * (self.around(values) - values)
        return values

    @cached_property
    def _neighbours(self) -> Ints:
        return np.unique(np.concatenate([self.edges, self.edges[:, ::-1]]), axis=0).T


def from_quads(vertices: Floats, quads: Ints, weights: Floats, material: str) -> Surface:
    """Quads split along diagonals that mirror left and right."""
    turned = np.where((vertices[quads, 0].mean(axis=1) < 0)[:, None], np.roll(quads, 1, axis=1), quads)
    faces = np.concatenate([turned[:, :3], turned[:, [0, 2, 3]]])
    return Surface(vertices, faces, weights, np.full(len(faces), material)).only(np.ones(len(faces), bool))
