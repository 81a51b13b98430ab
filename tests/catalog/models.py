"""Generated models, and ways to measure them."""

from functools import cache

import numpy as np
import pytest
import trimesh

from pigraph.learning.catalog.generate import STYLES, generate

SEEDS = range(4)


def styles(*categories):
    return pytest.mark.parametrize(("category", "style"), [(c, s) for c in categories for s in STYLES[c]])


@cache
def model(category, style, seed):
    return generate(category, np.random.default_rng(seed), style)


def solids(part, *labels):
    """Each piece with one of these labels, or every piece."""
    owners = part.labels.vertex_pieces[part.mesh.faces[:, 0]]
    found = []
    for piece, name in enumerate(part.labels.names):
        if not labels or name.partition(":")[2] in labels:
            found.append(trimesh.Trimesh(part.mesh.vertices, part.mesh.faces[owners == piece], process=False))
            found[-1].remove_unreferenced_vertices()
    return found


def surface(part, *labels):
    return trimesh.util.concatenate(solids(part, *labels))


def hits(mesh, origins, direction):
    origins = np.atleast_2d(origins)
    return mesh.ray.intersects_location(origins, np.tile(direction, (len(origins), 1)), multiple_hits=False)[0]


def bounds(part, *labels):
    """(2, 3): the box round the pieces with these labels."""
    return surface(part, *labels).bounds


def models(category, style):
    return [model(category, style, seed) for seed in SEEDS]
