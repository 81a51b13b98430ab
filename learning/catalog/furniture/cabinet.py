"""Nightstands and television stands, each with a bare top."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..blocks import panel
from ..palette import (
    METAL,
    PAINT,
    PLASTIC,
    WOOD,
    shaded,
)
from ..pieces import Piece, Style, pieces
from .casework import cabinet, cubby, legs, top, trestles

NIGHTSTAND = ((0.42, 0.36, 0.51), (0.52, 0.42, 0.59))  # m: the least and the greatest size
STAND = ((1.45, 0.43, 0.44), (1.75, 0.47, 0.54))
TOP = 0.022  # m


def chest(rng: np.random.Generator) -> Iterator[Piece]:
    """Painted drawers on short feet."""
    paint, (width, depth, height) = PAINT.draw(rng), rng.uniform(*NIGHTSTAND)
    yield top(width, depth, height, WOOD.draw(rng), TOP)
    size = (width - 0.03, depth - 0.03, height - TOP - 0.058)
    yield from cabinet(0, size, 0.06, (1, int(rng.integers(2, 4))), (paint, paint, METAL.draw(rng)), knobs=True)
    yield from pieces("leg", paint, *legs(width / 2 - 0.045, depth / 2 - 0.055, 0.06, (0.042, 0.03)))


def splayed(rng: np.random.Generator) -> Iterator[Piece]:
    """One drawer on long legs."""
    wood, (width, depth, height) = WOOD.draw(rng), rng.uniform(*NIGHTSTAND)
    yield top(width, depth, height, wood, TOP)
    under = height - TOP - 0.15
    yield from cabinet(
        0, (width - 0.01, depth - 0.01, 0.152), under, (1, 1), (wood, PAINT.draw(rng), METAL.named("Brass")), knobs=True
    )
    yield from pieces("leg", wood, *legs(width / 2 - 0.07, depth / 2 - 0.06, under, (0.038, 0.02), 0.05))


def niche(rng: np.random.Generator) -> Iterator[Piece]:
    """An open shelf over a drawer."""
    wood, (width, depth, height) = WOOD.draw(rng), rng.uniform(*NIGHTSTAND)
    yield top(width, depth, height, wood, TOP)
    yield cubby(0, (width - 0.01, depth - 0.01, height - TOP - 0.296), 0.298, wood)
    yield from cabinet(0, (width - 0.012, depth - 0.012, 0.26), 0.04, (1, 1), (wood, wood, METAL.draw(rng)))
    yield Piece("leg", panel((width - 0.06, depth - 0.08, 0.044)).at(z=0.022), shaded(wood, "plinth", 0.6))


def sideboard(rng: np.random.Generator) -> Iterator[Piece]:
    """An open bay between two cupboards, on splayed legs."""
    wood, (width, depth, height) = WOOD.draw(rng), rng.uniform(*STAND)
    yield top(width, depth, height, wood, TOP)
    size, materials = (width / 3, depth - 0.01, height - TOP - 0.158), (wood, PAINT.draw(rng), METAL.named("Brass"))
    for side in (-1, 1):
        yield from cabinet(side * (width / 3 - 0.004), size, 0.16, (1, 1), materials, knobs=True)
    yield cubby(0, (size[0], size[1] - 0.002, size[2] - 0.001), 0.161, wood)
    yield from pieces("leg", wood, *legs(width / 2 - 0.16, depth / 2 - 0.07, 0.16, (0.046, 0.026), 0.04))


def lowboard(rng: np.random.Generator) -> Iterator[Piece]:
    """Rows of drawers on a plinth."""
    paint, (width, depth, height) = PAINT.draw(rng), rng.uniform(*STAND)
    yield top(width, depth, height, WOOD.draw(rng), TOP)
    size = (width - 0.02, depth - 0.02, height - TOP - 0.048)
    yield from cabinet(0, size, 0.05, (3, 2), (paint, paint, METAL.draw(rng)))
    yield Piece("leg", panel((width - 0.08, depth - 0.1, 0.054)).at(z=0.027), shaded(paint, "plinth", 0.6))


def rack(rng: np.random.Generator) -> Iterator[Piece]:
    """Two boards in a steel frame, with a player on the lower."""
    wood, (width, depth, height) = WOOD.draw(rng), rng.uniform(*STAND)
    yield top(width, depth, height, wood, 0.032)
    yield from pieces("leg", METAL.named("Black"), *trestles(width / 2 - 0.04, depth - 0.02, height - 0.032))
    yield Piece("shelf", panel((width - 0.08, depth - 0.04, 0.026)).at(z=0.15), wood)
    yield Piece("trim", panel((0.42, 0.28, 0.06)).at(rng.uniform(-0.4, 0.4), 0, 0.192), PLASTIC.draw(rng))


NIGHTSTANDS: dict[str, Style] = {"chest": chest, "splayed": splayed, "niche": niche}
TV_STANDS: dict[str, Style] = {"sideboard": sideboard, "lowboard": lowboard, "rack": rack}
