"""Desks with a bare top, and room for the knees in the middle of the front."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..blocks import panel
from ..palette import (
    METAL,
    PAINT,
    WOOD,
    shaded,
)
from ..pieces import Piece, Style, pieces
from ..shapes import box
from ..solid import joined
from .casework import cabinet, legs, top, trestles

LEAST, MOST = (0.68, 0.73), (0.76, 0.755)  # m: depth and height


def writing(rng: np.random.Generator) -> Iterator[Piece]:
    """Four tapered legs and a shallow apron."""
    wood, (width, depth, height) = WOOD.draw(rng), rng.uniform((1.22, *LEAST), (1.45, *MOST))
    yield top(width, depth, height, wood, 0.024)
    x, y, under = width / 2 - 0.08, depth / 2 - 0.065, height - 0.024
    yield from pieces("leg", wood, *legs(x, y, under, (0.052, 0.028), 0.045))
    rails = [*box((2 * x, 0.02, 0.04)).at(y=y).around(2), *box((0.02, 2 * y, 0.04)).at(x).pair()]
    yield Piece("frame", joined(*rails).at(z=under - 0.018), wood)


def pedestal(rng: np.random.Generator) -> Iterator[Piece]:
    """A stack of drawers on each side."""
    wood, (width, depth, height) = WOOD.draw(rng), rng.uniform((1.56, *LEAST), (1.7, *MOST))
    yield top(width, depth, height, wood)
    body = wood if rng.random() < 0.5 else PAINT.draw(rng)
    materials, x = (body, body, METAL.draw(rng)), width / 2 - 0.19
    for side in (-x, x):
        yield from cabinet(side, (0.34, depth - 0.06, height - 0.086), 0.06, (1, 3), materials)
    yield from pieces("leg", shaded(body, "plinth", 0.6), *panel((0.31, depth - 0.14, 0.064)).at(x, 0.02, 0.032).pair())
    yield Piece("frame", panel((2 * x, 0.018, 0.4)).at(0, depth / 2 - 0.06, height - 0.226), body)


def studio(rng: np.random.Generator) -> Iterator[Piece]:
    """A board on two loops of steel."""
    width, depth, height = rng.uniform((1.3, *LEAST), (1.6, *MOST))
    yield top(width, depth, height, WOOD.draw(rng))
    steel, x = PAINT.named(rng.choice(["Slate", "Chalk"])), width / 2 - 0.05
    yield from pieces("leg", steel, *trestles(x, depth - 0.05, height - 0.028))
    yield Piece("frame", box((2 * x, 0.022, 0.05), 0.002).at(0, depth / 2 - 0.039, height - 0.052), steel)


STYLES: dict[str, Style] = {"writing": writing, "pedestal": pedestal, "studio": studio}
