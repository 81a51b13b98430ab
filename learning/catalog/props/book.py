"""Books, with the spine along Y: open on their backs in a shallow V, or closed with the spine at -X."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...geometry.mesh import Material
from ..blocks import blocks, panel, prism
from ..curves import arc
from ..marks import FILM, bars, disc, strokes, text
from ..palette import (
    BINDING,
    INK,
    LEATHER,
    METAL,
    PAPER,
    shaded,
)
from ..pictures import landscape
from ..pieces import Piece, Style, pieces
from ..shapes import box, loft
from ..solid import joined

RAISED = np.radians(12)  # each half of an open book
GUTTER = 0.009  # m: how far from the spine the pages take to rise


def _open(rng: np.random.Generator, board: float, squares: float, pitch: float, plates: bool) -> Iterator[Piece]:
    """`board` is the cover's thickness, and `squares` how far it stands out beyond the pages."""
    half, tall, thick = rng.uniform(0.136, 0.158), rng.uniform(0.195, 0.228), rng.uniform(0.011, 0.017)
    paper, wide, high = PAPER.named("White" if plates else "Cream"), half - squares, tall - 2 * squares
    across = np.append(0.045 * np.linspace(0, 1, 8) ** 2, wide - 0.004)
    top = thick * (1 - 0.55 * np.exp(-across / GUTTER))
    # The block is lofted across the page, since its section is not convex enough to be filled from a point.
    stations = [*zip(across, top, strict=True), (wide, board + 0.001)]
    ends = np.array([(-1, 0), (1, 0), (1, 1), (-1, 1)])
    block = loft(np.array([[(x, y * high / 2, z if up else board / 2) for y, up in ends] for x, z in stations]))
    leaf = panel((half, tall, board), board / 3).at(half / 2, 0, board / 2)
    spine = box((0.016, tall, board), board / 3).at(z=board / 2)
    yield Piece("cover", joined(*leaf.turned(y=-RAISED).pair(), spine), BINDING.draw(rng))
    yield from pieces("page", paper, *block.turned(y=-RAISED).pair())
    column, middle = wide - 0.04, wide / 2 + 0.004
    for side in (-1, 1):
        share = rng.uniform(0.3, 0.5) if plates else 0.22 * (side < 0)  # of the page, above the text
        lines = text(rng, column, (high - 0.04) * (1 - share), pitch).at(y=-(high - 0.04) * share / 2)
        made = [Piece("print", joined(lines, bars([(0, 0.01 - high / 2, 0.004, 0.002)])), INK.named("Black"))]
        if plates:
            size = (high - 0.04) * share - 0.006
            for i, piece in enumerate(landscape(rng, column, size)):
                sheet = (
                    piece.solid if i else bars([(x, 0, column / 8, size) for x in column * (np.arange(8) - 3.5) / 8])
                )
                ink = replace(shaded(piece.material, "printed", 0.8), roughness=0.6, finish="plain")
                made.append(Piece("print", sheet.at(0, high / 2 - 0.02 - size / 2, FILM * bool(i)), ink))
        elif share:
            made.append(Piece("print", bars([(0, high / 2 - 0.042, 0.4 * column, 0.0045)]), INK.named("Black")))
        for piece in made:
            flat = piece.solid.at(side * middle)
            laid = flat.warped(lambda x, y, z: (x, y, z + np.interp(np.abs(x), across, top)))
            yield replace(piece, solid=laid.turned(y=-side * RAISED))


def _closed(rng: np.random.Generator, board: float, squares: float, cover: Material, ink: Material) -> Iterator[Piece]:
    wide, tall, thick = rng.uniform(0.135, 0.155), rng.uniform(0.195, 0.228), rng.uniform(0.021, 0.031)
    leaves = [panel((wide - 0.003, tall, board), board / 3).at(0.0015, 0, z) for z in (board / 2, thick - board / 2)]
    back = arc(1, 90, 270, 9) * (0.001 + 1.2 * squares, thick / 2)
    spine = prism(back, -tall / 2, tall / 2).upright().at(0.004 - wide / 2, 0, thick / 2)
    yield Piece("cover", joined(*leaves, spine), cover)
    block = blocks((wide - squares - 0.003, tall - 2 * squares, thick - board), (0.0015 - squares / 2, 0, thick / 2))
    yield Piece("page", block, PAPER.named("Cream"))
    title = [
        (0, 0.3 * tall, 0.6 * wide, 0.009),
        (0, 0.23 * tall, 0.42 * wide, 0.009),
        (0, -0.34 * tall, 0.36 * wide, 0.004),
    ]
    if squares > 0.001:
        border = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) * (wide / 2 - 0.012, tall / 2 - 0.012)
        emblem = joined(strokes(border, 0.001), strokes(arc(0.018, 0, 360, rng.choice([5, 7, 25])), 0.0015))
    else:
        emblem = disc(0, -0.06 * tall, 0.26 * wide, sides=rng.choice([4, 6, 40]))
    yield Piece("print", joined(bars(title), emblem).at(0.002, 0, thick), ink)


def open_hardback(rng: np.random.Generator) -> Iterator[Piece]:
    return _open(rng, 0.0026, 0.004, 0.0062, plates=False)


def open_paperback(rng: np.random.Generator) -> Iterator[Piece]:
    return _open(rng, 0.0009, 0.0005, 0.007, plates=False)


def open_illustrated(rng: np.random.Generator) -> Iterator[Piece]:
    return _open(rng, 0.0026, 0.003, 0.0066, plates=True)


def closed_hardback(rng: np.random.Generator) -> Iterator[Piece]:
    return _closed(rng, 0.0026, 0.003, BINDING.draw(rng), PAPER.named("Cream"))


def closed_paperback(rng: np.random.Generator) -> Iterator[Piece]:
    return _closed(rng, 0.0009, 0.0003, BINDING.draw(rng), PAPER.named(rng.choice(["White", "Yellow"])))


def closed_leather(rng: np.random.Generator) -> Iterator[Piece]:
    return _closed(rng, 0.0034, 0.0045, LEATHER.draw(rng), METAL.named("Brass"))


STYLES: dict[str, Style] = {
    style.__name__: style
    for style in (open_hardback, open_paperback, open_illustrated, closed_hardback, closed_paperback, closed_leather)
}
