"""Stools."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..curves import circle
from ..palette import WOOD
from ..pieces import Piece, Style, pieces
from ..shapes import extrusion, leg, tube

LOW_HEIGHT = (0.42, 0.46)  # m, as a chair's seat


def low_round(rng: np.random.Generator) -> Iterator[Piece]:
    """A disc on three or four splayed legs, with spokes between them."""
    wood, height, radius = WOOD.draw(rng), rng.uniform(*LOW_HEIGHT), rng.uniform(0.17, 0.195)
    count, top, foot = int(rng.integers(3, 5)), 0.6 * radius, radius
    yield Piece("seat", extrusion(circle(radius, 48), 0.038, 0.014).at(z=height - 0.019), wood)
    turn = np.pi / 4 if count == 4 else np.pi / 2
    post = leg((top, 0, height - 0.03), (foot, 0, 0), (0.04, 0.026))
    spoke = tube([(0, 0, height / 2), ((top + foot) / 2, 0, height / 2)], 0.01)
    yield from pieces("leg", wood, *post.turned(z=turn).around(count))
    yield from pieces("frame", wood, *spoke.turned(z=turn).around(count))


STYLES: dict[str, Style] = {"low_round": low_round}
