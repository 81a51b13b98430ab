"""Retrieval: a model of a category from the user's library, or else a generated one."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Floats
from ..errors import PiGraphError, unknown
from ..geometry.mesh import Look, Material, Mesh
from ..geometry.room import Part
from ..io.scans import read_scan
from .generate import STYLES, generate
from .listing import list_models
from .palette import CLOTH, WOOD, linear
from .pieces import grounded

LONGEST = 12.0  # m: no furniture is longer, and a mug measured in millimetres is
UPHOLSTERED = frozenset({"couch", "armchair", "bed"})  # shown in cloth when the file has no colours; others in wood
MOST_COLOURS = 16  # materials made from one model's vertex colours
COLOUR_STEPS = 8  # to each channel, when like colours are gathered


class Catalog:
    """All that can be put into a room. A library's files are listed at once, and read when they are retrieved."""

    def __init__(self, folder: Path | None = None) -> None:
        self._models = {} if folder is None else list_models(folder)
        self.categories: tuple[str, ...] = tuple(sorted({*STYLES, *self._models}))

    def retrieve(self, category: str, rng: np.random.Generator) -> Part:
        """A random model, standing on z = 0, centred in x and y and facing -Y."""
        if paths := self._models.get(category):
            return _read_model(paths[rng.integers(len(paths))], category, rng)
        if category not in STYLES:
            raise unknown("category", category, self.categories)
        return generate(category, rng)


def _read_model(path: Path, category: str, rng: np.random.Generator) -> Part:
    scan = read_scan(path)
    if not len(scan.mesh.faces):
        raise PiGraphError(f"{path}: has only points, and a model needs faces.")
    used, faces = np.unique(scan.mesh.faces, return_inverse=True)  # a stray vertex would lift it off the floor
    mesh = Mesh(grounded(scan.mesh.vertices[used].astype(float)), faces.reshape(-1, 3))
    if (longest := np.ptp(mesh.bounds, axis=0).max()) > LONGEST:
        raise PiGraphError(f"{path}: is {longest:,.0f} units long, so it is not in metres.")
    if scan.colours is None:
        look = Look(((CLOTH if category in UPHOLSTERED else WOOD).draw(rng),), np.zeros(len(mesh.faces), np.intp))
    else:
        look = _coloured(path.stem, scan.colours[scan.mesh.faces].mean(axis=1))
    labels = scan.labels and replace(scan.labels, vertex_pieces=scan.labels.vertex_pieces[used])
    return Part(category.capitalize(), mesh, category, labels, look)


def _coloured(name: str, colours: Floats) -> Look:
    """Materials of the commonest of the faces' sRGB colours (F, 3). Each face takes the nearest."""
    steps = np.rint(colours * (COLOUR_STEPS - 1)) @ COLOUR_STEPS ** np.arange(3)
    kinds, counts = np.unique(steps, return_counts=True)
    means = np.array([colours[steps == kind].mean(axis=0) for kind in kinds[np.argsort(-counts)[:MOST_COLOURS]]])
    return Look(tuple(Material(name, linear(mean)) for mean in means), KDTree(means).query(colours)[1])
