"""Books, with the spine along Y: open on their backs in a shallow V, or closed with the spine at -X."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...geometry.mesh import Material
from ..blocks import blocks, panel, prism
from ..curves import arc
from ..marks import FILM, dashes, disc, strokes, text, title
from ..palette import (
    BINDING,
    INK,
    LEATHER,
    PAPER,
)
from ..pictures import landscape, printed
from ..pieces import Piece, Style, moved, pieces
from ..shapes import box, loft
from ..solid import Solid, joined

RAISED = np.radians(12)  # each half of an open book
GUTTER = 0.024  # m: how far from the spine the pages take to rise
MARGIN = 0.018  # m
# Of a book that opens: the thickness of its boards, how far they stand out, and what covers them.
BINDINGS = {
    "hardback": (0.0026, 0.003, BINDING),
    "paperback": (0.0009, 0.0003, BINDING),
    "leather": (0.0034, 0.0045, LEATHER),
}


def _jacket(rng: np.random.Generator, wide: float, tall: float, board: float) -> Solid:
    """What is printed on a front cover: a border and a small device on boards, or a bold shape on card."""
    lines = [(0.62, 0.008, 0.3), (0.45, 0.008, 0.235), (0.4, 0.0035, -0.34)]
    words = [title(rng, span * wide, size).at(y=y * tall) for span, size, y in lines]
    if board < 0.001:
        return joined(*words, disc(0, -0.06 * tall, 0.26 * wide, sides=rng.choice([4, 6, 40])))
    border = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) * (wide / 2 - 0.012, tall / 2 - 0.012)
    return joined(*words, strokes(border, 0.001), strokes(arc(0.018, 0, 360, rng.choice([5, 7, 25])), 0.0015))


def _print(rng: np.random.Generator, wide: float, tall: float, pitch: float, head: str) -> Iterator[Piece]:
    """One page's type area. Its `head` is a `plate`, a `chapter` title, or `none`."""
    above = tall * {"plate": rng.uniform(0.3, 0.5), "chapter": 0.22, "none": 0.0}[head]
    marks = [text(rng, wide, tall - above, pitch).at(y=-above / 2), dashes([(0, -0.008 - tall / 2, 0.004, 0.002)])]
    if head == "chapter":
        marks.append(title(rng, 0.5 * wide, 0.0035).at(y=(tall - above) / 2))
    yield Piece("print", joined(*marks), INK.named("Black"))
    if head == "plate":
        picture = printed(landscape(rng, wide, above - pitch))
        yield from moved(picture, lambda solid: solid.at(0, (tall - above + pitch) / 2, FILM))


def _open(
    rng: np.random.Generator, board: float, squares: float, pitch: float, heads: tuple[str, str]
) -> Iterator[Piece]:
    """`board` is the cover's thickness, and `squares` how far it stands out beyond the pages."""
    half, tall, thick = rng.uniform((0.136, 0.195, 0.011), (0.158, 0.228, 0.017))
    wide, high = half - squares, tall - 2 * squares
    rise = [(GUTTER * share, thick * (1 - 0.55 * (1 - share) ** 2.5)) for share in np.linspace(0, 1, 7) ** 1.5]
    # The block is lofted across the page, since its section cannot be filled from one point.
    stations = [*rise, (wide - 0.004, thick), (wide - 0.003, thick), (wide, board + 0.001)]
    ends = [(-1, False), (1, False), (1, True), (-1, True)]
    block = loft(np.array([[(x, y * high / 2, z if up else board / 2) for y, up in ends] for x, z in stations]))
    leaf = panel((half, tall, board), board / 3).at(half / 2, 0, board / 2)
    spine = box((0.016, tall, board), board / 3).at(z=board / 2)
    yield Piece("cover", joined(*leaf.turned(y=-RAISED).pair(), spine), BINDING.draw(rng))
    right, left = block.turned(y=-RAISED).pair()
    # The halves overlap in the gutter, where faces in one plane would be rendered black.
    yield from pieces("page", PAPER.named("White" if "plate" in heads else "Cream"), right, left.at(y=FILM / 2))
    jacket = _jacket(rng, half - 0.008, tall, board).turned(y=np.pi).at(-half / 2 - 0.004)
    yield Piece("print", jacket.turned(y=RAISED), PAPER.named("Cream"))
    column = wide - MARGIN - 0.8 * GUTTER
    for side, head in zip((-1, 1), heads, strict=True):
        for piece in _print(rng, column, high - 2 * MARGIN, pitch, head):
            laid = piece.solid.at(side * (wide - MARGIN - column / 2), 0, thick).turned(y=-side * RAISED)
            yield replace(piece, solid=laid)


def _closed(rng: np.random.Generator, board: float, squares: float, cover: Material, ink: Material) -> Iterator[Piece]:
    wide, tall, thick = rng.uniform((0.135, 0.195, 0.021), (0.154, 0.228, 0.031))
    leaves = [panel((wide - 0.003, tall, board), board / 3).at(0.0015, 0, z) for z in (board / 2, thick - board / 2)]
    back = arc(1, 90, 270, 9) * (0.001 + 1.2 * squares, thick / 2)
    spine = prism(back, -tall / 2, tall / 2).upright().at(0.004 - wide / 2, 0, thick / 2)
    yield Piece("cover", joined(*leaves, spine), cover)
    block = blocks((wide - squares - 0.003, tall - 2 * squares, thick - board), (0.0015 - squares / 2, 0, thick / 2))
    yield Piece("page", block, PAPER.named("Cream"))
    yield Piece("print", _jacket(rng, wide, tall, board).at(0.002, 0, thick), ink)


def halves(rng: np.random.Generator, style: str) -> tuple[list[Piece], list[Piece], Floats]:
    """A closed book as its lower and its upper half, and the point of the spine about which it opens flat."""
    board, squares, covers = BINDINGS[style]
    wide, tall, thick = rng.uniform((0.135, 0.195, 0.021), (0.154, 0.228, 0.031))
    cover, top, fore = covers.draw(rng), thick / 2 - 5 * FILM, wide - squares
    leaf = panel((wide, tall, board), board / 3).at(wide / 2, 0, board / 2)
    spine = blocks((0.001, tall - FILM, thick / 2 - board / 2), (0.0005, 0, thick / 4 + board / 4))
    rise = [(0.0005 + 0.6 * GUTTER * share, top - 0.002 * (1 - share) ** 2.5) for share in np.linspace(0, 1, 6) ** 1.5]
    ends = [(-1, False), (1, False), (1, True), (-1, True)]
    stations = [*rise, (fore - 0.001, top), (fore, top)]
    block = loft(
        np.array([[(x, y * (tall / 2 - squares), z if up else board / 2) for y, up in ends] for x, z in stations])
    )
    column = fore - MARGIN - 0.8 * GUTTER

    def half(side: int, head: str) -> Iterator[Piece]:
        """As it lies when the book is open, with the spine at x = 0."""
        for label, solid, material in (("cover", joined(leaf, spine), cover), ("page", block, PAPER.named("Cream"))):
            yield Piece(label, solid if side > 0 else solid.mirrored(), material)
        page = _print(rng, column, tall - 2 * (squares + MARGIN), 0.0064, head)
        yield from moved(page, lambda solid: solid.at(side * (fore - MARGIN - column / 2), 0, top))

    lower = list(half(1, "none"))
    upper = list(moved(half(-1, rng.choice(["chapter", "plate"])), lambda solid: solid.turned(y=np.pi).at(z=thick)))
    upper.append(Piece("print", _jacket(rng, wide, tall, board).at(wide / 2, 0, thick), PAPER.named("Cream")))
    lower, upper = (list(moved(made, lambda solid: solid.at(-wide / 2))) for made in (lower, upper))
    return lower, upper, np.array([-wide / 2, 0, (thick + FILM) / 2])


def open_hardback(rng: np.random.Generator) -> Iterator[Piece]:
    return _open(rng, 0.0026, 0.004, 0.0062, ("chapter", "none"))


def open_paperback(rng: np.random.Generator) -> Iterator[Piece]:
    return _open(rng, 0.0009, 0.0005, 0.007, ("none", "none"))


def open_illustrated(rng: np.random.Generator) -> Iterator[Piece]:
    return _open(rng, 0.0026, 0.003, 0.0066, ("plate", "chapter"))


def closed_hardback(rng: np.random.Generator) -> Iterator[Piece]:
    return _closed(rng, 0.0026, 0.003, BINDING.draw(rng), PAPER.named("Cream"))


def closed_paperback(rng: np.random.Generator) -> Iterator[Piece]:
    return _closed(rng, 0.0009, 0.0003, BINDING.draw(rng), PAPER.named(rng.choice(["White", "Yellow"])))


def closed_leather(rng: np.random.Generator) -> Iterator[Piece]:
    return _closed(rng, 0.0034, 0.0045, LEATHER.draw(rng), BINDING.named("Mustard"))


STYLES: dict[str, Style] = {
    style.__name__: style
    for style in (open_hardback, open_paperback, open_illustrated, closed_hardback, closed_paperback, closed_leather)
}
