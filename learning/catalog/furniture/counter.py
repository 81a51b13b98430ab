"""Kitchen units with a bare worktop, and room for the toes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..blocks import panel
from ..palette import (
    METAL,
    PAINT,
    WOOD,
    Swatches,
    shaded,
)
from ..pieces import Piece, Style
from .casework import cabinet, top

HEIGHT, DEPTH, WORKTOP, KICK = 0.9, 0.6, 0.036, 0.1  # m
STONE = Swatches("stone", {"Quartz": 0xE0DDD6, "Granite": 0x45474B, "Sand": 0xC9BDA8}, 0.3, "leather")
FRONT = DEPTH - 0.05  # m: the carcass's depth, which keeps the handles under the worktop's edge
TALL = HEIGHT - WORKTOP - KICK + 0.002


def _shell(width: float, worktop: Material, body: Material) -> Iterator[Piece]:
    yield top(width, DEPTH, HEIGHT, worktop, WORKTOP)
    yield Piece(
        "leg",
        panel((width - 0.04, FRONT - 0.08, KICK + 0.004)).at(0, 0.035, KICK / 2 + 0.002),
        shaded(body, "plinth", 0.5),
    )


def cupboards(rng: np.random.Generator) -> Iterator[Piece]:
    """Painted doors under a row of drawers and a wooden top."""
    width, paint = rng.uniform(1.25, 1.7), PAINT.draw(rng)
    yield from _shell(width, WOOD.draw(rng), paint)
    materials = (paint, paint, METAL.draw(rng))
    yield from cabinet(0, (width - 0.02, FRONT, TALL - 0.16), KICK, (4, 1), materials, knobs=True)
    yield from cabinet(0, (width - 0.021, FRONT, 0.162), KICK + TALL - 0.162, (2, 1), materials, knobs=True)


def drawers(rng: np.random.Generator) -> Iterator[Piece]:
    """Wide wooden drawers under stone."""
    width, wood = rng.uniform(1.25, 1.8), WOOD.draw(rng)
    yield from _shell(width, STONE.draw(rng), wood)
    yield from cabinet(0, (width - 0.02, FRONT, TALL), KICK, (2, 3), (wood, wood, METAL.draw(rng)))


def mixed(rng: np.random.Generator) -> Iterator[Piece]:
    """Two doors beside a stack of drawers."""
    width, paint = rng.uniform(1.3, 1.7), PAINT.draw(rng)
    yield from _shell(width, STONE.draw(rng), paint)
    materials, third = (paint, paint, METAL.draw(rng)), (width - 0.02) / 3
    yield from cabinet(-third / 2, (2 * third, FRONT, TALL), KICK, (2, 1), materials)
    yield from cabinet(third, (third, FRONT, TALL), KICK, (1, 4), materials)


STYLES: dict[str, Style] = {"cupboards": cupboards, "drawers": drawers, "mixed": mixed}
