"""Tables to sit at. The long side is the front."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..curves import rectangle
from ..palette import WOOD
from ..pieces import Piece, Style, pieces
from ..shapes import box, extrusion, leg

HEIGHT = (0.73, 0.76)  # m; with the rails under the top, this leaves at least 0.63 m for the knees


def dining(rng: np.random.Generator) -> Iterator[Piece]:
    """A rectangle on four tapered legs, joined by an apron."""
    wood, height = WOOD.draw(rng), rng.uniform(*HEIGHT)
    width, depth, under = rng.uniform(1.3, 1.8), rng.uniform(0.8, 0.92), height - 0.03
    yield Piece("top", extrusion(rectangle(width, depth, 0.02, 5), 0.03, 0.006).at(z=height - 0.015), wood)
    x, y = width / 2 - 0.08, depth / 2 - 0.07
    yield from pieces("leg", wood, *leg((x, y, under + 0.005), (x + 0.01, y + 0.01, 0), (0.068, 0.04), True).four())
    rails = [*box((2 * x, 0.022, 0.07)).at(y=y).around(2), *box((0.022, 2 * y, 0.07)).at(x).pair()]
    yield from pieces("frame", wood, *(rail.at(z=under - 0.031) for rail in rails))


STYLES: dict[str, Style] = {"dining": dining}
