"""What screens show. Each picture lies on z = 0, centred, and its first piece is the `screen` itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..geometry.mesh import Material
from .blocks import prism
from .curves import rectangle
from .marks import bars, card, dashes, disc, skyline, text
from .palette import PIXELS, TINT, shaded
from .pieces import Piece
from .solid import joined

Picture = Callable[[np.random.Generator, float, float], Iterator[Piece]]
WHITE, MIST, SLATE, NIGHT = (PIXELS.named(name) for name in ("White", "Mist", "Slate", "Night"))


def _screen(width: float, height: float, colour: Material) -> Piece:
    reach = 0.006 if height > width else 0.001  # only a phone's has round corners
    return Piece("screen", prism(rectangle(width, height, reach, 5), -0.0006, 0), colour)


def document(rng: np.random.Generator, width: float, height: float) -> Iterator[Piece]:
    """A window with a list at its side, a page of text and a bar chart."""
    w, h, tint = width, height, TINT.draw(rng)
    paper, side, ink = (WHITE, MIST, SLATE) if rng.random() < 0.7 else (NIGHT, SLATE, MIST)
    yield _screen(w, h, paper)
    yield Piece(
        "picture", bars([(-0.41 * w, -0.03 * h, 0.175 * w, 0.93 * h), (0.32 * w, 0.16 * h, 0.28 * w, 0.42 * h)]), side
    )
    columns = [
        ((0.22 + 0.04 * i) * w, (v / 2 - 0.02) * h, 0.026 * w, v * h) for i, v in enumerate(rng.uniform(0.08, 0.35, 6))
    ]
    heads = [(0, 0.465 * h, 0.995 * w, 0.06 * h), (-0.17 * w, 0.35 * h, 0.22 * w, 0.04 * h)]
    yield Piece("picture", bars(heads + columns, 2), tint)
    menu = dashes(
        [
            ((v / 2 - 0.48) * w, (0.37 - 0.06 * i) * h, v * w, 0.016 * h)
            for i, v in enumerate(rng.uniform(0.07, 0.14, 9))
        ],
        2,
    )
    page, caption = text(rng, 0.42 * w, 0.7 * h, 0.047 * h), text(rng, 0.28 * w, 0.28 * h, 0.047 * h)
    yield Piece("picture", joined(menu, page.at(-0.07 * w, -0.07 * h), caption.at(0.32 * w, -0.25 * h)), ink)


def landscape(rng: np.random.Generator, width: float, height: float) -> Iterator[Piece]:
    """A sun over three ranges of hills."""
    moods = [("Blue", "Green"), ("Coral", "Violet"), ("Gold", "Coral"), ("Violet", "Blue")]
    sky, land = (TINT.named(name) for name in moods[rng.integers(len(moods))])
    yield _screen(width, height, sky)
    yield Piece(
        "picture", disc(rng.uniform(-0.3, 0.3) * width, 0.26 * height, 0.1 * min(width, height), sides=40), WHITE
    )
    x = np.linspace(-0.5, 0.5, 33) * width
    for row in range(3):
        waves = np.sin(np.outer(x / width, rng.uniform((4, 11), (8, 19))) + rng.uniform(0, 6, 2)) @ (0.07, 0.025)
        hills = skyline(x, (0.06 - 0.17 * row + waves) * height, -0.5 * height, row + 2)
        yield Piece("picture", hills, shaded(land, f"hills {row + 1}", 0.8 * 0.45**row))


def icons(rng: np.random.Generator, width: float, height: float) -> Iterator[Piece]:
    """A phone's home screen."""
    yield _screen(width, height, shaded(TINT.draw(rng), "wallpaper", 0.25))
    step = width / 4.4
    icon = card(0, 0, 0.72 * step, 0.72 * step, 0.22 * step)
    rows = [0.16 * height - 1.1 * step * row for row in range(3)] + [-0.41 * height]
    places = rng.permutation([((column - 1.5) * step, y) for column in range(4) for y in rows])
    for i, name in enumerate(TINT.colours):
        yield Piece("picture", joined(*(icon.at(*place) for place in places[i :: len(TINT.colours)])), TINT.named(name))
    yield Piece("picture", card(0, 0.335 * height, 3.72 * step, 0.17 * height, 0.25 * step), WHITE)
    yield Piece("picture", text(rng, 3.1 * step, 0.11 * height, 0.036 * height, 2).at(y=0.335 * height), SLATE)


def chat(rng: np.random.Generator, width: float, height: float) -> Iterator[Piece]:
    """Messages, from either side in turn."""
    yield _screen(width, height, WHITE)
    for side, fill, ink in ((-1, MIST, SLATE), (1, TINT.draw(rng), WHITE)):
        bubbles, lines = [], []
        for row in range(3):
            span = rng.uniform(0.45, 0.72) * width
            x, y = side * (0.45 * width - span / 2), (0.29 - 0.25 * row - 0.0625 * side) * height
            bubbles.append(card(x, y, span, 0.1 * height, 0.004))
            lines.append(text(rng, span - 0.007, 0.066 * height, 0.033 * height, 2).at(x, y))
        yield Piece("picture", joined(*bubbles), fill)
        yield Piece("picture", joined(*lines), ink)
    yield Piece("picture", card(0, -0.43 * height, 0.9 * width, 0.055 * height, 0.004), MIST)


def feed(rng: np.random.Generator, width: float, height: float) -> Iterator[Piece]:
    """Two posts, each a photograph over its caption."""
    yield _screen(width, height, WHITE)
    for y in (0.27 * height, -0.19 * height):
        for piece in landscape(rng, 0.88 * width, 0.27 * height):
            yield Piece("picture", piece.solid.at(0, y, 0.0001), piece.material)
        yield Piece("picture", text(rng, 0.88 * width, 0.13 * height, 0.033 * height).at(y=y - 0.215 * height), SLATE)


def printed(picture: Iterator[Piece]) -> Iterator[Piece]:
    """The picture in ink, which gives no light."""
    for piece in picture:
        yield Piece(
            "print", piece.solid, replace(shaded(piece.material, "printed", 0.8), roughness=0.6, finish="plain")
        )
