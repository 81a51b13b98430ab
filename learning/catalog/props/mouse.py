"""Computer mice, with the buttons towards +Y."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...geometry.mesh import Material
from ..curves import arc, circle, ease, level
from ..palette import (
    ALLOY,
    BINDING,
    CASING,
    PLASTIC,
)
from ..pieces import Piece, Style
from ..shapes import extrusion, loft, tube
from ..solid import Points, Solid, joined


def _mouse(size: Floats, shell: Material, square: float, hump: float, waist: float) -> Iterator[Piece]:
    """A dome. `square` is its outline's power, `hump` how far its nose drops, and `waist` how its sides are pinched."""
    wide, long, high = size.tolist()
    ring = circle(1, 40)
    ring /= (np.abs(ring) ** square).sum(axis=1, keepdims=True) ** (1 / square)
    dome = arc(1, 0, 84, 9) * (1, 0.8) + (0, 0.2)

    def shape(x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
        narrowed = 1 - 0.05 * y - waist * np.exp(-4 * (y - 0.15) ** 2)
        dropped: Floats = 1 - hump * ease(y, -0.4, 1.2)
        return x * narrowed * wide / 2, y * long / 2, z * high * dropped

    def skin(profile: Points) -> Solid:
        return loft(np.array([level(ring * scale, z) for scale, z in profile])).warped(shape)

    yield Piece("body", skin([(0.88, 0), (0.97, 0.08), *dome]), shell)
    dark = PLASTIC.named("Graphite")
    yield Piece("trim", skin([(0.9, 0.01), (0.985, 0.08), (1.012, 0.19)]), dark)
    reach, heights = dome[:, 0], dome[:, 1]
    seam = np.column_stack(shape(0 * reach, reach, heights))
    over = np.vstack([dome * (-1, 1), dome[::-1]])
    across = np.column_stack(shape(over[:, 0], np.zeros(len(over)), over[:, 1]))
    seams = tube(np.vstack([seam, across[len(dome)] * (0, 0, 1)]), 0.0005, 4), tube(across, 0.0005, 4)
    yield Piece("trim", joined(*seams), dark)
    _, y, z = seam[6]
    wheel = extrusion(circle(0.009, 16), 0.006, 0.0015).turned(y=np.pi / 2).at(0, y, z - 0.006)
    yield Piece("wheel", wheel, CASING.named("Grey"))


def rounded(rng: np.random.Generator) -> Iterator[Piece]:
    return _mouse(rng.uniform((0.058, 0.1, 0.035), (0.064, 0.112, 0.039)), CASING.draw(rng), 2.3, 0.3, 0.02)


def flat(rng: np.random.Generator) -> Iterator[Piece]:
    return _mouse(rng.uniform((0.056, 0.105, 0.024), (0.06, 0.114, 0.028)), ALLOY.draw(rng), 3.2, 0.1, 0.0)


def sculpted(rng: np.random.Generator) -> Iterator[Piece]:
    return _mouse(rng.uniform((0.066, 0.115, 0.04), (0.072, 0.124, 0.043)), BINDING.draw(rng), 2.7, 0.4, 0.13)


STYLES: dict[str, Style] = {"rounded": rounded, "flat": flat, "sculpted": sculpted}
