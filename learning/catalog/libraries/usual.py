"""What a category's models are usually like. The generators are the examples, so a new one needs no table."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter

from ...arrays import Floats, unit
from ...geometry.mesh import Mesh
from ..generate import STYLES, generate

SAMPLES = 6000  # points on a surface
CELLS = 8  # along each side of a model's box
# Catalogs mix these up, and have no bench of PiGraph's to go by.
KIN = {
    "chair": ("armchair", "stool"),
    "armchair": ("chair",),
    "stool": ("chair",),
    "bench": ("couch", "coffeetable"),
    "table": ("desk", "coffeetable"),
    "desk": ("table",),
}


class Samples(NamedTuple):
    points: Floats  # (N, 3), spread evenly by area
    normals: Floats  # (N, 3), of either sign


class Example(NamedTuple):
    size: Floats  # (3,)
    form: Floats


def examples(category: str) -> list[Example]:
    """None for a category that PiGraph does not know."""
    return [example for kind in (category, *KIN.get(category, ())) for example in _examples(kind)]


@cache
def _examples(category: str) -> tuple[Example, ...]:
    meshes = (generate(category, np.random.default_rng(0), style).mesh for style in STYLES.get(category, ()))
    return tuple(Example(np.ptp(mesh.bounds, axis=0), form_of(samples_of(mesh))) for mesh in meshes)


def samples_of(mesh: Mesh) -> Samples:
    areas = np.cumsum(np.linalg.norm(mesh.face_vectors, axis=1))
    faces = np.searchsorted(areas, (np.arange(SAMPLES) + 0.5) / SAMPLES * areas[-1])
    shares = np.random.default_rng(0).dirichlet((1, 1, 1), SAMPLES)
    return Samples(np.einsum("nc,nca->na", shares, mesh.vertices[mesh.faces[faces]]), unit(mesh.face_vectors[faces]))


def form_of(samples: Samples) -> Floats:
    """A unit vector of where in its box a surface lies, and across which axis. It knows nothing of proportions."""
    low, high = samples.points.min(axis=0), samples.points.max(axis=0)
    cells = np.minimum((samples.points - low) / np.maximum(high - low, 1e-12) * CELLS, CELLS - 1).astype(int)
    flat = np.ravel_multi_index(tuple(cells.T), (CELLS,) * 3)
    areas = np.stack([np.bincount(flat, axis**2, CELLS**3) for axis in samples.normals.T]).reshape(3, *[CELLS] * 3)
    # A cell that is filled twice over, as by a hidden face, says no more than one that is filled once.
    form = gaussian_filter(np.minimum(areas / (SAMPLES / CELLS**3), 1.0), (0, 0.7, 0.7, 0.7)).ravel()
    form -= form.mean()
    return np.asarray(form / np.linalg.norm(form))
