"""Notebooks that lie flat with one page up, begun at its top and ready to write on."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..blocks import panel, plate, prism
from ..curves import circle, level, rectangle
from ..marks import bars, dashes, handwriting
from ..palette import (
    BINDING,
    GLAZE,
    INK,
    METAL,
    PAPER,
    shaded,
)
from ..pieces import Piece, Style
from ..shapes import hoop
from ..solid import Point, Solid, joined

RULING = 0.0085  # m between lines
BOARD = 0.002  # m


def _pad(rng: np.random.Generator, size: Point, paper: Material, cover: Material) -> Iterator[Piece]:
    wide, tall, thick = size
    yield Piece("cover", plate(wide, tall, BOARD, 0.004, 0.0005), cover)
    yield Piece("page", prism(rectangle(wide - 0.003, tall - 0.003, 0.003), BOARD / 2, thick), paper)
    first = tall / 2 - 0.036
    rules = dashes([(0, y, wide - 0.006, 0.0004) for y in np.arange(first, 0.01 - tall / 2, -RULING)])
    yield Piece("print", rules.at(z=thick), shaded(BINDING.named("Sky"), "ruling", 1.3))
    yield Piece("print", bars([(0.026 - wide / 2, 0, 0.0005, tall - 0.006)], 2).at(z=thick), GLAZE.named("Coral"))
    lines = int(rng.integers(4, 7))
    notes = handwriting(rng, wide - 0.045, lines * RULING, RULING, 2)
    yield Piece("print", notes.at(0.008, first - (lines / 2 - 0.85) * RULING, thick), INK.named("Blue"))


def _wire(span: float, thick: float) -> Solid:
    """Rings along Y, which stand on z = 0."""
    ring = hoop(level(circle(1, 9) * (0.007, thick / 2 + 0.0004), 0.0), 0.0006, 4).upright()
    return joined(*(ring.at(0, y, thick / 2 + 0.001) for y in np.linspace(-0.45, 0.45, 18) * span))


def spiral(rng: np.random.Generator) -> Iterator[Piece]:
    """Wire-bound down its left side."""
    wide, tall, thick = rng.uniform((0.16, 0.22, 0.009), (0.2, 0.27, 0.0115))
    yield from _pad(rng, (wide, tall, thick), PAPER.named("White"), BINDING.draw(rng))
    yield Piece("binding", _wire(tall, thick).at(0.003 - wide / 2), METAL.named("Black"))


def legal(rng: np.random.Generator) -> Iterator[Piece]:
    """Yellow sheets, gummed under a strip at the top."""
    wide, tall, thick = rng.uniform((0.19, 0.255, 0.009), (0.209, 0.278, 0.012))
    yield from _pad(rng, (wide, tall, thick), PAPER.named("Yellow"), PAPER.named("Kraft"))
    strip = panel((wide, 0.02, thick + 0.0006), 0.001).at(0, tall / 2 - 0.0095, thick / 2 + 0.0004)
    yield Piece("binding", strip, BINDING.draw(rng))


def reporter(rng: np.random.Generator) -> Iterator[Piece]:
    """Wire-bound at the top, with its cover folded back underneath."""
    wide, tall, thick = rng.uniform((0.15, 0.21, 0.0095), (0.16, 0.23, 0.0115))
    yield from _pad(rng, (wide, tall, thick), PAPER.named("Cream"), BINDING.draw(rng))
    yield Piece("binding", _wire(wide, thick).turned(z=np.pi / 2).at(y=tall / 2 - 0.003), METAL.named("Steel"))


STYLES: dict[str, Style] = {"spiral": spiral, "legal": legal, "reporter": reporter}
