"""Whiteboards and posters. Each is drawn lying on its back, and then stood up with that back at +Y."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..blocks import blocks, panel
from ..curves import arc, rectangle
from ..marks import FILM, bars, disc, handwriting, patch, strokes, text, title
from ..palette import (
    ALLOY,
    BINDING,
    INK,
    PAPER,
    PLASTIC,
    WOOD,
)
from ..pictures import Picture, landscape, printed
from ..pieces import Piece, Style, moved
from ..shapes import loft
from ..solid import Solid, joined

ENAMEL = Material("Whiteboard", (0.88, 0.89, 0.9), 0.25)
BOARD = 0.012  # m


def _frame(width: float, height: float, bar: float, depth: float) -> Solid:
    """Four mitred bars, inside this size."""
    section = rectangle(bar, depth, 0.002, 3) + np.array([bar, depth]) / 2
    corners = [(1, 1), (-1, 1), (-1, -1), (1, -1)]
    rings = [[(x * (width / 2 - inset), y * (height / 2 - inset), z) for inset, z in section] for x, y in corners]
    return loft(np.array(rings), closed=True)


def _chart(rng: np.random.Generator, size: float) -> Solid:
    """A graph, or boxes joined by lines, in a square about the origin."""
    if rng.random() < 0.5:
        curve = np.column_stack([np.linspace(-0.42, 0.48, 7), np.linspace(-0.3, 0.3, 7) + rng.uniform(-0.14, 0.14, 7)])
        paths = [np.array([(-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)]), curve]
    else:
        square = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) * (0.2, 0.12)
        paths = [square + centre for centre in ((0, 0.36), (-0.3, -0.3), (0.3, -0.3))]
        paths.append(np.array([(-0.3, -0.18), (0, 0.24), (0.3, -0.18)]))
    return joined(*(strokes(size * (path + rng.normal(0, 0.008, path.shape)), 0.006, 2) for path in paths))


def _whiteboard(
    rng: np.random.Generator, frame: Material, bar: float, tray: float, board: Material = ENAMEL
) -> Iterator[Piece]:
    """`tray` is the share of the width that the tray takes. The marks leave the lower middle free to write on."""
    width, height = rng.uniform((1.25, 0.92), (1.78, 1.18))
    side, ledge = rng.choice([-1, 1]), 0.006 - height / 2
    notes = handwriting(rng, 0.36 * width, 0.35, 0.07, 2).at(side * 0.24 * width, height / 2 - 0.27, BOARD)
    chart = _chart(rng, 0.32).at(-side * 0.26 * width, height / 2 - 0.28, BOARD)
    ink = INK.named(rng.choice(["Red", "Green"]))
    lip = panel((tray * width, 0.018, 0.004)).at(0, ledge + 0.003, 0.053)
    lying = [
        Piece("board", blocks((width - bar, height - bar, BOARD), (0, 0, BOARD / 2)), board),
        Piece("frame", _frame(width, height, bar, BOARD + 0.006), frame),
        Piece("tray", joined(panel((tray * width, 0.008, 0.052)).at(0, ledge, 0.028), lip), frame),
        Piece("print", notes, INK.named(rng.choice(["Black", "Blue"]))),
        Piece("print", chart, ink),
        Piece(
            "trim", panel((0.11, 0.024, 0.028), 0.004).at(0.3 * tray * width, ledge + 0.015, 0.035), PLASTIC.draw(rng)
        ),
    ]
    return moved(lying, Solid.upright)


def aluminium(rng: np.random.Generator) -> Iterator[Piece]:
    return _whiteboard(rng, ALLOY.named("Silver"), 0.018, 0.5)


def wooden(rng: np.random.Generator) -> Iterator[Piece]:
    return _whiteboard(rng, WOOD.draw(rng), 0.04, 0.98)


def glass(rng: np.random.Generator) -> Iterator[Piece]:
    return _whiteboard(rng, PLASTIC.draw(rng), 0.007, 0.3, Material("Glass board", (0.76, 0.86, 0.83), 0.15))


def _poster(rng: np.random.Generator, art: Picture, frame: Material | None) -> Iterator[Piece]:
    width = rng.uniform(0.52, 0.69)
    height, thick = width * rng.uniform(1.36, 1.43), 0.004
    lying = [
        Piece(
            "sheet",
            blocks((width - 0.004, height - 0.004, thick), (0, 0, thick / 2)),
            PAPER.named(rng.choice(["White", "Cream"])),
        )
    ]
    if frame:
        lying.append(Piece("frame", _frame(width, height, 0.016, 0.018), frame))
    wide, tall = width - 0.11, height - 0.22
    lying += moved(art(rng, wide, tall), lambda solid: solid.at(0, 0.055, thick + FILM))
    caption = joined(title(rng, 0.8 * wide, 0.022).at(y=0.125), text(rng, wide, 0.036, 0.018).at(y=0.07))
    lying.append(Piece("print", caption.at(0, -height / 2, thick + FILM), INK.named("Black")))
    return moved(lying, Solid.upright)


def _inks(rng: np.random.Generator) -> list[Material]:
    return [BINDING.named(name) for name in rng.permutation(list(BINDING.colours))]


def _tiles(rng: np.random.Generator, width: float, height: float) -> Iterator[Piece]:
    """A grid of quarter circles."""
    step, quarter = min(width / 3, height / 4), np.vstack([(0, 0), arc(1, 0, 90, 13)]) - 0.5
    cells = rng.permutation([((column - 1) * step, (row - 1.5) * step) for column, row in np.ndindex(3, 4)])
    for ink, some in zip(_inks(rng)[:4], np.split(cells, 4), strict=True):
        shapes = (patch(quarter * step).turned(z=np.pi / 2 * rng.integers(4)).at(*cell) for cell in some)
        yield Piece("print", joined(*shapes), ink)


def _orbits(rng: np.random.Generator, width: float, height: float) -> Iterator[Piece]:
    """Discs, each inside the last, on a coloured ground."""
    ground, *inks = _inks(rng)
    yield Piece("print", bars([(0, 0, width, height)]), ground)
    drift = rng.uniform(-0.05, 0.05, 2) * width
    for i, ink in enumerate([PAPER.named("Cream"), *inks[:3]]):
        x, y = i * drift
        yield Piece("print", disc(x, y, (0.44 - 0.1 * i) * width, 2 + i, 56), ink)


def _scenery(rng: np.random.Generator, width: float, height: float) -> Iterator[Piece]:
    return printed(landscape(rng, width, height))


def bauhaus(rng: np.random.Generator) -> Iterator[Piece]:
    return _poster(rng, _tiles, PLASTIC.draw(rng))


def travel(rng: np.random.Generator) -> Iterator[Piece]:
    return _poster(rng, _scenery, WOOD.draw(rng))


def concert(rng: np.random.Generator) -> Iterator[Piece]:
    return _poster(rng, _orbits, None)


WHITEBOARDS: dict[str, Style] = {"aluminium": aluminium, "wooden": wooden, "glass": glass}
POSTERS: dict[str, Style] = {"bauhaus": bauhaus, "travel": travel, "concert": concert}
