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

HEIGHT = (0.73, 0.755)  # m
DEPTH = (0.68, 0.76)  # m


def writing(rng: np.random.Generator) -> Iterator[Piece]:
    """Four tapered legs and a shallow apron."""
    wood, (width, depth, height) = WOOD.draw(rng), rng.uniform(*zip((1.22, 1.45), DEPTH, HEIGHT, strict=True))
    yield top(width, depth, height, wood, 0.024)
    x, y, under = width / 2 - 0.08, depth / 2 - 0.065, height - 0.024
    yield from pieces("leg", wood, *legs(x, y, under, (0.052, 0.028), 0.045))
    rails = [*box((2 * x, 0.02, 0.04)).at(y=y).around(2), *box((0.02, 2 * y, 0.04)).at(x).pair()]
    yield Piece("frame", joined(*rails).at(z=under - 0.018), wood)


def pedestal(rng: np.random.Generator) -> Iterator[Piece]:
    """A stack of drawers on each side."""
    wood, (width, depth, height) = WOOD.draw(rng), rng.uniform(*zip((1.56, 1.7), DEPTH, HEIGHT, strict=True))
    yield top(width, depth, height, wood)
    body = wood if rng.random() < 0.5 else PAINT.draw(rng)
    materials, x = (body, body, METAL.draw(rng)), width / 2 - 0.19
    for side in (-x, x):
        yield from cabinet(side, (0.34, depth - 0.06, height - 0.086), 0.06, (1, 3), materials)
    yield from pieces("leg", shaded(body, "plinth", 0.6), *panel((0.31, depth - 0.14, 0.064)).at(x, 0.02, 0.032).pair())
    yield Piece("frame", panel((2 * x, 0.018, 0.4)).at(0, depth / 2 - 0.06, height - 0.226), body)


def studio(rng: np.random.Generator) -> Iterator[Piece]:
    """A board on two loops of steel."""
    width, depth, height = rng.uniform(*zip((1.3, 1.6), DEPTH, HEIGHT, strict=True))
    yield top(width, depth, height, WOOD.draw(rng))
    steel, x = PAINT.named(rng.choice(["Slate", "Chalk"])), width / 2 - 0.05
    yield from pieces("leg", steel, *(joined(*trestles(x, depth - 0.05, height - 0.028)[side::2]) for side in (0, 1)))
    yield Piece("frame", box((2 * x, 0.022, 0.05), 0.002).at(0, depth / 2 - 0.039, height - 0.052), steel)


STYLES: dict[str, Style] = {"writing": writing, "pedestal": pedestal, "studio": studio}
