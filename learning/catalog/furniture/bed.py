"""Beds. The foot is the front, and the head is at +Y."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..palette import WOOD
from ..pieces import Piece, Style, pieces
from ..shapes import box, leg
from .bedding import Mattress, bedding

LENGTH = (2.0, 2.08)  # m
TOP = (0.45, 0.49)  # m: the mattress's height; low enough to sit on with the feet down


def double(rng: np.random.Generator) -> Iterator[Piece]:
    """A wooden frame on splayed legs, with a headboard of planks."""
    mattress, wood = _mattress(rng, (1.4, 1.6)), WOOD.draw(rng)
    width, length, deck = mattress.width, mattress.length, mattress.underside
    yield from bedding(rng, mattress, hang=0.16)
    yield Piece("frame", box((width + 0.05, length + 0.05, 0.11), 0.011).at(z=deck - 0.025), wood)
    x, y = width / 2 - 0.08, length / 2 - 0.1
    yield from pieces("leg", wood, *leg((x, y, deck - 0.07), (x + 0.03, y + 0.03, 0), (0.065, 0.036)).four())
    top, head = mattress.top + rng.uniform(0.45, 0.55), length / 2 + 0.012
    post = box((0.07, 0.03, top - deck + 0.04)).at(0.36 * width, head + 0.022, (top + deck - 0.1) / 2)
    pitch = (top - mattress.top + 0.05) / 3
    plank = box((width + 0.08, 0.026, pitch - 0.014), 0.008)
    yield from pieces("frame", wood, *post.pair())
    yield from pieces("headboard", wood, *(plank.at(0, head, top - (i + 0.5) * pitch) for i in range(3)))


def _mattress(rng: np.random.Generator, width: tuple[float, float]) -> Mattress:
    return Mattress(rng.uniform(*width), rng.uniform(*LENGTH), rng.uniform(*TOP))


STYLES: dict[str, Style] = {"double": double}
