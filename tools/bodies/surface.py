"""A skinned, painted triangle mesh, and how it is cut."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...learning.arrays import Bools, Floats, Ints, dot
from ...learning.body import joints
from ...learning.geometry.mesh import Mesh

SLIVER = 0.03  # a cut keeps this share of an edge away from its ends, so that no triangle is flat

Field = Callable[["Surface"], Floats]  # a value at each vertex, positive inside a region


@dataclass(frozen=True, eq=False)
class Surface:
    vertices: Floats  # (V, 3)
    faces: Ints  # (F, 3)
    weights: Floats  # (V, B): the standard joints first, then the lids, then the bones of any other rig
    chart: Floats  # (V, 3): the place on the base mesh, in mm from between the eyes, so one drawing fits every face
    paint: NDArray[Any]  # (F,): material names

    @cached_property
    def normals(self) -> Floats:
        return Mesh(self.vertices, self.faces).vertex_normals

    @cached_property
    def edges(self) -> Ints:
        """(3F, 2), directed as the faces are wound."""
        return self.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)

    def carried_by(self, *prefixes: str, side: str = "") -> Floats:
        """(V,): how much of each vertex these standard joints carry."""
        shares: Floats = self.weights[:, : joints.COUNT] @ joints.named(*prefixes, side=side)
        return shares

    def moved(self, vertices: Floats) -> Surface:
        return replace(self, vertices=vertices)

    def painted(self, material: str, where: Bools | bool = True) -> Surface:
        return replace(self, paint=np.where(where, material, self.paint))

    def only(self, faces: Bools) -> Surface:
        """These faces, and the vertices that they use."""
        used, corners = np.unique(self.faces[faces], return_inverse=True)
        return replace(
            self._with_vertices(lambda values: values[used]), faces=corners.reshape(-1, 3), paint=self.paint[faces]
        )

    def refined(self, where: Bools) -> Surface:
        """Every edge that touches these vertices, halved."""
        return self._split(where[self.edges].any(axis=1), lambda start, _: np.full(len(start), 0.5))[0]

    def region(self, *fields: Field) -> tuple[Surface, Bools]:
        """The surface with edges round the place where all the fields are positive, and the faces in that place.

        Each field is cut in turn, so corners stay sharp however coarse the mesh is.
        """
        surface, inside = self, np.ones(len(self.faces), bool)
        for field in fields:
            inside &= (field(self)[self.faces] > 0).any(axis=1)
        for field in fields:
            surface, inside = surface._cut(field(surface), inside)
        return surface, inside

    def trimmed(self, *fields: Field) -> Surface:
        surface, inside = self.region(*fields)
        return surface.only(inside)

    def stained(self, material: str, *fields: Field) -> Surface:
        surface, inside = self.region(*fields)
        return surface.painted(material, inside)

    def raised(self, material: str, height: float, *fields: Field) -> Surface:
        """A region painted and lifted along the normals, with a wall round it: a patch, or a sunken panel."""
        surface, inside = self.region(*fields)
        count, within = len(surface.vertices), np.repeat(inside, 3)
        inner, outer = surface.edges[within], surface.edges[~within]
        a, b = inner[np.isin(inner @ (count, 1), outer @ (1, count))].T
        walls = np.concatenate([np.c_[a, b, b + count], np.c_[a, b + count, a + count]])
        lifted = surface.vertices + height * surface.smoothed(surface.normals, 2)
        wall_paint = np.full(len(walls), material if height > 0 else surface.paint[inside][0])
        doubled = replace(
            surface._with_vertices(lambda values: np.concatenate([values, values])),
            vertices=np.concatenate([surface.vertices, lifted]),
            faces=np.concatenate([surface.faces + count * inside[:, None], walls]),
            paint=np.concatenate([surface.painted(material, inside).paint, wall_paint]),
        )
        return doubled.only(np.ones(len(doubled.faces), bool))

    def reached(self, seed: Floats, allowed: Bools | bool = True) -> Bools:
        """(V,): the vertices joined, through allowed ones, to the one nearest to a point of the chart."""
        found = np.arange(len(self.chart)) == np.linalg.norm(self.chart - seed, axis=1).argmin()
        start, end = self._neighbours
        while True:
            count = found.sum()
            found[end[found[start]]] = True
            found &= allowed
            if found.sum() == count:
                return np.asarray(found)

    def smoothed(self, values: Floats, rounds: int, strength: Floats | float = 1.0) -> Floats:
        """Values (V, n) blurred along the edges, with a strength up to one at each vertex."""
        start, end = self._neighbours
        firsts, counts = np.flatnonzero(np.diff(start, prepend=-1)), np.bincount(start)[:, None]
        for _ in range(rounds):
            values = values + 0.6 * np.reshape(strength, (-1, 1)) * (
                np.add.reduceat(values[end], firsts) / counts - values
            )
        return values

    def hit(self, origins: Floats, directions: Floats) -> tuple[Floats, Floats, Floats]:
        """Where rays (N, 3) from inside first leave the surface, and the normals and weights there."""
        a, b, c = self.vertices[self.faces].transpose(1, 0, 2)
        normals, offsets, rays = np.cross(b - a, c - a), a - origins[..., None, :], directions[:, None]
        facing = np.maximum(directions @ normals.T, 1e-18)
        across = np.cross(rays, offsets)
        u, v = -dot(across, c - a) / facing, dot(across, b - a) / facing
        reach = dot(offsets, normals) / facing
        reach = np.where((np.minimum(u, v) > -1e-9) & (u + v < 1 + 1e-9) & (reach > 0), reach, np.inf)
        first = np.arange(len(reach)), reach.argmin(axis=1)
        shares, corners = np.c_[1 - u[first] - v[first], u[first], v[first]][..., None], self.faces[first[1]]
        places, normals, weights = (
            (shares * values[corners]).sum(axis=1) for values in (self.vertices, self.normals, self.weights)
        )
        return places, normals, weights

    @cached_property
    def _neighbours(self) -> Ints:
        count = len(self.vertices)
        return np.array(np.divmod(np.union1d(self.edges @ (count, 1), self.edges @ (1, count)), count))

    def _with_vertices(self, change: Callable[[Floats], Floats]) -> Surface:
        return replace(self, vertices=change(self.vertices), weights=change(self.weights), chart=change(self.chart))

    def _cut(self, values: Floats, among: Bools) -> tuple[Surface, Bools]:
        """Split some faces where the values pass zero, and say which of the pieces are on the positive side."""
        signs = np.where(values > 0, 1, -1)
        crossed = (signs[self.edges].sum(axis=1) == 0) & np.repeat(among, 3)
        surface, parents = self._split(crossed, lambda start, end: values[start] / (values[start] - values[end]))
        signs = np.pad(signs, (0, len(surface.vertices) - len(signs)))
        return surface, among[parents] & (signs[surface.faces].sum(axis=1) > 0)

    def _split(self, chosen: Bools, shares: Callable[[Ints, Ints], Floats]) -> tuple[Surface, Ints]:
        """A new vertex on each chosen edge (3F,), and the face that each new face was part of."""
        count = len(self.vertices)
        keys = np.sort(self.edges, axis=1) @ (count, 1)
        split = np.unique(keys[chosen])
        start, end = np.divmod(split, count)
        share = np.clip(shares(start, end), SLIVER, 1 - SLIVER)[:, None]
        grown = self._with_vertices(lambda old: np.concatenate([old, old[start] + share * (old[end] - old[start])]))
        middles = np.where(np.isin(keys, split), np.searchsorted(split, keys) + count, -1).reshape(-1, 3)
        faces, parents = _subdivided(self.faces, middles)
        return replace(grown, faces=faces, paint=self.paint[parents]), parents


def _subdivided(faces: Ints, middles: Ints) -> tuple[Ints, Ints]:
    """Triangles for faces with a new vertex (or -1) on each edge, and the face that each came from."""
    marked = middles >= 0
    first = (marked & ~np.roll(marked, 1, axis=1)).argmax(axis=1)
    order = (first[:, None] + np.arange(3)) % 3
    points = np.hstack([np.take_along_axis(faces, order, axis=1), np.take_along_axis(middles, order, axis=1)])
    patterns = (
        [(0, 1, 2)],
        [(0, 3, 2), (3, 1, 2)],
        [(3, 1, 4), (0, 3, 4), (0, 4, 2)],
        [(0, 3, 5), (3, 1, 4), (4, 2, 5), (3, 4, 5)],
    )
    groups = [(np.flatnonzero(marked.sum(axis=1) == count), pattern) for count, pattern in enumerate(patterns)]
    pieces = [(points[rows][:, corners], rows) for rows, pattern in groups for corners in pattern]
    return np.concatenate([piece for piece, _ in pieces]), np.concatenate([rows for _, rows in pieces])


def ramp(values: Floats, start: float, end: float) -> Floats:
    """A smooth step from zero at `start` to one at `end`, which may be the lesser."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))
