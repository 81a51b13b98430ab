"""Takes out the vertices that show least: slivers left by cuts, and the finest mesh of nails, ears and lids."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...learning.arrays import Floats, Ints, dot, unit
from .surface import Surface

LONGEST = 0.006  # metres; longer edges stay, since even a flat place needs them to bend
LEAST_COSINE = 0.8  # of the angle through which a collapse may turn a face
EVENNESS = 0.01  # the cost of an edge's length, against that of leaving the surface


def thinned(surface: Surface, count: int) -> Surface:
    """A closed surface with `count` vertices, by Garland and Heckbert's edge collapses, keeping colour borders."""
    while len(surface.vertices) > count:
        merges = _cheapest_merges(surface, len(surface.vertices) - count)
        if not len(merges):
            break
        target = np.arange(len(surface.vertices))
        target[merges[:, 0]] = merges[:, 1]
        faces = target[surface.faces]
        surface = replace(surface, faces=faces).only((faces != np.roll(faces, 1, axis=1)).all(axis=1))
    return surface


def _cheapest_merges(surface: Surface, most: int) -> Ints:
    """Pairs of a vertex and the neighbour that it joins, so far apart that they do not affect each other."""
    start, end = surface.edges.T
    steps = surface.vertices[end] - surface.vertices[start]
    costs = np.einsum("ea,eab,eb->e", steps, _quadrics(surface)[start], steps) + EVENNESS * dot(steps, steps)
    short = np.flatnonzero(dot(steps, steps) < LONGEST**2)
    order, firsts = np.argsort(start, kind="stable"), np.r_[0, np.cumsum(np.bincount(start))]
    rings = np.c_[end, np.roll(surface.faces, 1, axis=1).ravel()][order]  # the far edge of each face at a vertex
    locked: set[int] = set()
    merges: list[tuple[int, int]] = []
    for gone, kept in surface.edges[short[np.argsort(costs[short], kind="stable")[: len(short) // 5]]].tolist():
        if gone in locked or kept in locked or len(merges) == most:
            continue
        ring, other = (rings[firsts[vertex] : firsts[vertex + 1]] for vertex in (gone, kept))
        neighbours = set(ring[:, 0].tolist())
        pinches = len(neighbours.intersection(other[:, 0].tolist())) != 2
        if not pinches and not _turns_a_face(surface.vertices, ring, gone, kept):
            merges.append((gone, kept))
            locked |= neighbours | {gone}
    return np.array(merges)


def _turns_a_face(vertices: Floats, ring: Ints, gone: int, kept: int) -> bool:
    a, b = vertices[ring[(ring != kept).all(axis=1)].T]
    before, after = unit(np.cross(a - vertices[[gone, kept], None], b - a))
    return bool(dot(before, after).min() < LEAST_COSINE)


def _quadrics(surface: Surface) -> Floats:
    """(V, 3, 3): the squared distance of a step from a vertex's faces, and from the colour borders through it."""
    start, end = surface.edges.T
    a, b, c = surface.vertices[surface.faces].transpose(1, 0, 2)
    normals = np.repeat(unit(np.cross(b - a, c - a)), 3, axis=0)
    keys = np.sort(surface.edges, axis=1) @ (len(surface.vertices), 1)
    one, twin = np.argsort(keys, kind="stable").reshape(-1, 2).T
    border = np.c_[one, twin][surface.paint[one // 3] != surface.paint[twin // 3]].ravel()
    across = 2 * unit(np.cross(normals[border], surface.vertices[end[border]] - surface.vertices[start[border]]))
    planes, quadrics = np.concatenate([normals, across]), np.zeros((len(surface.vertices), 3, 3))
    np.add.at(quadrics, np.concatenate([start, start[border]]), planes[:, :, None] * planes[:, None])
    return quadrics
