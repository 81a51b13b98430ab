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
CREST = 0.12  # of the height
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
    form: Floats  # a unit vector of where in its box the surface lies, and across which axis
    crest: Floats  # (2,): where its top is, as shares of the box. A back or a headboard is behind


def examples(category: str, kin: bool = True) -> list[Example]:
    """None for a category that PiGraph does not know. Those of its `kin` stand in for any that it lacks."""
    kinds = (category, *KIN.get(category, ())) if kin or category not in STYLES else (category,)
    return [example for kind in kinds for example in _examples(kind)]


@cache
def _examples(category: str) -> tuple[Example, ...]:
    meshes = (generate(category, np.random.default_rng(0), style).mesh for style in STYLES.get(category, ()))
    return tuple(described(samples_of(mesh)) for mesh in meshes)


def samples_of(mesh: Mesh) -> Samples:
    areas = np.cumsum(np.linalg.norm(mesh.face_vectors, axis=1))
    faces = np.searchsorted(areas, (np.arange(SAMPLES) + 0.5) / SAMPLES * areas[-1])
    shares = np.random.default_rng(0).dirichlet((1, 1, 1), SAMPLES)
    return Samples(np.einsum("nc,nca->na", shares, mesh.vertices[mesh.faces[faces]]), unit(mesh.face_vectors[faces]))


def described(samples: Samples) -> Example:
    size = np.ptp(samples.points, axis=0)
    shares = (samples.points - samples.points.min(axis=0)) / np.maximum(size, 1e-12)
    cells = np.minimum(shares * CELLS, CELLS - 1).astype(int)
    flat = np.ravel_multi_index(tuple(cells.T), (CELLS,) * 3)
    areas = np.stack([np.bincount(flat, axis**2, CELLS**3) for axis in samples.normals.T]).reshape(3, *[CELLS] * 3)
    # A cell that is filled twice over, as by a hidden face, says no more than one that is filled once.
    form = gaussian_filter(np.minimum(areas / (SAMPLES / CELLS**3), 1.0), (0, 0.7, 0.7, 0.7)).ravel()
    form -= form.mean()
    crest = shares[shares[:, 2] >= shares[:, 2].max() - CREST, :2].mean(axis=0)
    return Example(size, form / np.linalg.norm(form), crest)
