"""Low tables with a bare top. The long side is the front."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..blocks import panel
from ..curves import rectangle
from ..palette import (
    METAL,
    WOOD,
)
from ..pieces import Piece, Style, pieces
from ..shapes import extrusion
from .casework import legs, top, trestles

SIZE = ((0.95, 0.5, 0.385), (1.2, 0.62, 0.445))  # m: the least and the greatest


def shelved(rng: np.random.Generator) -> Iterator[Piece]:
    """Square legs, with a shelf between them."""
    wood, (width, depth, height) = WOOD.draw(rng), rng.uniform(*SIZE)
    yield top(width, depth, height, wood, 0.034)
    x, y = width / 2 - 0.045, depth / 2 - 0.045
    yield from pieces("leg", wood, *legs(x, y, height - 0.034, (0.05, 0.044)))
    yield Piece("shelf", panel((2 * x, 2 * y, 0.018)).at(z=0.13), wood)


def oval(rng: np.random.Generator) -> Iterator[Piece]:
    """A round-ended top on splayed legs."""
    wood, (width, depth, height) = WOOD.draw(rng), rng.uniform(*SIZE)
    yield Piece("top", extrusion(rectangle(width, depth, 0.48 * depth, 14), 0.024, 0.009).at(z=height - 0.012), wood)
    yield from pieces("leg", wood, *legs(0.31 * width, 0.27 * depth, height - 0.024, (0.046, 0.024), 0.07))


def industrial(rng: np.random.Generator) -> Iterator[Piece]:
    """A thick board on two loops of steel."""
    width, depth, height = rng.uniform(*SIZE)
    yield top(width, depth, height, WOOD.draw(rng), 0.04)
    yield from pieces("leg", METAL.named("Black"), *trestles(width / 2 - 0.08, depth - 0.03, height - 0.04, 0.024))


STYLES: dict[str, Style] = {"shelved": shelved, "oval": oval, "industrial": industrial}
