"""Phones that lie screen up, with the top towards +Y."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..blocks import plate, prism
from ..curves import rectangle
from ..marks import FILM, card, disc
from ..palette import (
    ALLOY,
    BINDING,
    CASING,
    GLASS,
    shaded,
)
from ..pictures import Picture, chat, feed, icons
from ..pieces import Piece, Style, moved
from ..shapes import box
from ..solid import joined


def _phone(
    rng: np.random.Generator, shell: Material, reach: float, bevel: float, chin: float, picture: Picture
) -> Iterator[Piece]:
    """`chin` is the glass above and below the screen."""
    wide, tall, thick = rng.uniform((0.069, 0.142, 0.008), (0.0745, 0.157, 0.0088))
    yield Piece("body", plate(wide, tall, thick, reach, bevel), shell)
    black = GLASS.named("Black")
    glass = prism(rectangle(wide - 2 * bevel, tall - 2 * bevel, reach - bevel, 6), thick - 0.001, thick + FILM)
    yield Piece("glass", glass, black)
    shown = picture(rng, wide - 2 * bevel - 0.003, tall - 2 * bevel - 2 * chin)
    yield from moved(shown, lambda solid: solid.at(z=thick + 2 * FILM))
    if chin > 0.005:
        marks = [card(0, tall / 2 - 0.008, 0.012, 0.0015, 0.0007, 2), disc(0, bevel + chin / 2 - tall / 2, 0.0042, 2)]
        yield Piece("trim", joined(*marks).at(z=thick), CASING.named("Grey"))
    else:
        yield Piece("trim", card(0, tall / 2 - bevel - 0.0055, 0.016, 0.004, 0.002, 4).at(z=thick), black)
    keys = [
        box((0.002, span, 0.0026), 0.0007).at(x * (wide / 2 - 0.0004), y, thick / 2)
        for x, y, span in ((1, 0.03, 0.015), (-1, 0.042, 0.01), (-1, 0.028, 0.01))
    ]
    yield Piece("button", joined(*keys), shaded(shell, "keys", 0.7))
    # The back shows during a call. Its camera is a film, so that the phone still lies flat.
    x, y = 0.018 - wide / 2, tall / 2 - 0.024
    yield Piece("camera", card(x, y, 0.018, 0.031, 0.008).turned(y=np.pi), shaded(shell, "camera", 0.55))
    yield Piece("camera", joined(*(disc(x, y + dy, 0.0055, 2) for dy in (-0.007, 0.007))).turned(y=np.pi), black)


def slab(rng: np.random.Generator) -> Iterator[Piece]:
    """Flat metal sides, and a screen from edge to edge."""
    return _phone(rng, ALLOY.draw(rng), 0.011, 0.001, 0.0015, icons)


def cased(rng: np.random.Generator) -> Iterator[Piece]:
    """In a soft, coloured case."""
    return _phone(rng, BINDING.draw(rng), 0.013, 0.0028, 0.0015, chat)


def classic(rng: np.random.Generator) -> Iterator[Piece]:
    """With a home button under the screen."""
    return _phone(rng, CASING.draw(rng), 0.01, 0.002, 0.012, feed)


STYLES: dict[str, Style] = {"slab": slab, "cased": cased, "classic": classic}
