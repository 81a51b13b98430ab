"""The looks of models that were made elsewhere: pictures, glass and vertex colours."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial import KDTree

from ...arrays import Floats
from ...geometry.mesh import Look, Material
from ..palette import linear

MOST_COLOURS = 16  # materials made from one model's vertex colours
COLOUR_STEPS = 8  # to each channel, when like colours are gathered


@dataclass(frozen=True)
class Painted(Material):
    """A material that may show a picture, which its colour then tints."""

    picture: bytes = field(default=b"", repr=False)  # an image file's content; only Blender decodes it
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Mapped(Look):
    uvs: Floats | None = None  # (F, 3, 2): where each face's corners are in its picture


def coloured(name: str, colours: Floats) -> Look:
    """Materials of the commonest of the faces' sRGB colours (F, 3). Each face takes the nearest."""
    steps = np.rint(colours * (COLOUR_STEPS - 1)) @ COLOUR_STEPS ** np.arange(3)
    kinds, counts = np.unique(steps, return_counts=True)
    means = np.array([colours[steps == kind].mean(axis=0) for kind in kinds[np.argsort(-counts)[:MOST_COLOURS]]])
    return Look(tuple(Material(name, linear(mean)) for mean in means), KDTree(means).query(colours)[1])
