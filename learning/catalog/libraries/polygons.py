"""Polygons cut into triangles. A fan would fill the hollow of a chair's side that is drawn as one outline."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ...arrays import Floats, Ints
from ...io.surfaces import ranks, triangles

MOST_CORNERS = 500  # of a hollow polygon that is cut with care, which takes the square of their number


def cut(path: Path, points: Floats, lengths: Ints) -> Ints:
    """Triangles (T, 3) as indices into `points`, the polygons' corners end to end. Each gives its length less two."""
    faces = triangles(path, np.arange(len(points)), lengths)
    counts = np.maximum(lengths - 2, 0)
    owners = np.repeat(np.arange(len(lengths)), counts)
    vectors = np.cross(points[faces[:, 1]] - points[faces[:, 0]], points[faces[:, 2]] - points[faces[:, 0]])
    normals = np.stack([np.bincount(owners, axis, len(lengths)) for axis in vectors.T], axis=1)
    folded = (vectors * normals[owners]).sum(axis=1) < -1e-4 * (normals[owners] ** 2).sum(axis=1)
    starts, firsts = np.cumsum(lengths) - lengths, np.cumsum(counts) - counts
    hollow = np.unique(owners[folded])
    quads = hollow[lengths[hollow] == 4]
    rows = np.repeat(firsts[quads], 2) + ranks(counts[quads])
    faces[rows] = (starts[quads, None] + np.array([1, 2, 3, 1, 3, 0])).reshape(-1, 3)  # the other diagonal
    for polygon in hollow[(lengths[hollow] > 4) & (lengths[hollow] <= MOST_CORNERS)]:
        start, first = starts[polygon], firsts[polygon]
        axis = int(np.abs(normals[polygon]).argmax())
        flat = points[start : start + lengths[polygon], [(axis + 1) % 3, (axis + 2) % 3]]
        outline = flat[:, 0] + 1j * np.sign(normals[polygon, axis]) * flat[:, 1]
        faces[first : first + counts[polygon]] = start + np.array(_ears(outline.tolist()))
    return faces


def _ears(outline: list[complex]) -> list[tuple[int, int, int]]:
    """Ear clipping of an anticlockwise outline. One that crosses itself is cut somehow."""

    def left(a: int, b: int, c: int) -> bool:
        return ((outline[b] - outline[a]).conjugate() * (outline[c] - outline[a])).imag > 0

    ring, ears, failures = list(range(len(outline))), [], 0
    while len(ring) > 2:
        a, b, c, *rest = ring
        is_ear = left(a, b, c) and not any(left(a, b, p) and left(b, c, p) and not left(a, c, p) for p in rest)
        if is_ear or failures > len(ring):
            ears.append((a, b, c))
            ring, failures = [c, *rest, a], 0 if is_ear else failures
        else:
            ring, failures = [b, c, *rest, a], failures + 1
    return ears
