"""Tables to sit at. The long side is the front."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..curves import circle, filleted, rectangle
from ..palette import PAINT, WOOD
from ..pieces import Piece, Style, pieces
from ..shapes import box, extrusion, lathe, leg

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


def pedestal(rng: np.random.Generator) -> Iterator[Piece]:
    """A round top on one flared stem."""
    height, radius = rng.uniform(*HEIGHT), rng.uniform(0.48, 0.6)
    yield Piece("top", extrusion(circle(radius, 72), 0.028, 0.011).at(z=height - 0.014), WOOD.draw(rng))
    foot, under = 0.52 * radius, height - 0.026
    corners = [(foot, 0.012), (0.05, 0.05), (0.036, under - 0.02), (0.17, under)]
    yield Piece("leg", lathe(np.vstack([(foot, 0), filleted(corners, [0, 0.3, 0.2, 0], 10)]), 40), PAINT.draw(rng))


def trestle(rng: np.random.Generator) -> Iterator[Piece]:
    """Thick planks on two trestles, with a beam between them."""
    wood, height = WOOD.draw(rng), rng.uniform(*HEIGHT)
    width, depth, under = rng.uniform(1.6, 2.0), rng.uniform(0.84, 0.94), height - 0.042
    plank = box((width, depth / 4 + 0.002, 0.042))
    yield from pieces("top", wood, *(plank.at(0, (i - 1.5) * depth / 4, height - 0.021) for i in range(4)))
    x, reach = width / 2 - 0.24, depth / 2 - 0.09
    outline = filleted(
        [(reach, -0.04), (reach, 0), (0.1, 0.04), (-0.1, 0.04), (-reach, 0), (-reach, -0.04)], 0.012, 3, True
    )
    runner = extrusion(outline, 0.075).upright().turned(z=np.pi / 2)
    post = box((0.055, 0.2, under - 0.1), 0.006, (1, 1, 10))
    post = post.warped(lambda x, y, z: (x, y * (0.65 + 0.35 * (2 * z / (under - 0.1)) ** 2), z))
    yield from pieces("leg", wood, *runner.at(x, 0, 0.04).pair(), *post.at(x, 0, under / 2).pair())
    cleat = runner.turned(x=np.pi).at(x, 0, under - 0.038)
    yield from pieces("frame", wood, *cleat.pair(), box((2 * x + 0.16, 0.035, 0.09), 0.006).at(z=0.32))


def oval(rng: np.random.Generator) -> Iterator[Piece]:
    """A thin, round-ended top on splayed legs."""
    wood, height = WOOD.draw(rng), rng.uniform(*HEIGHT)
    width, depth, under = rng.uniform(1.45, 1.8), rng.uniform(0.88, 1.0), height - 0.024
    ring = circle(1, 80)
    outline = ring / (np.abs(ring) ** 2.8).sum(axis=1, keepdims=True) ** (1 / 2.8) * (width / 2, depth / 2)
    yield Piece("top", extrusion(outline, 0.024, 0.01).at(z=height - 0.012), wood)
    x, y = 0.3 * width, 0.26 * depth
    yield from pieces("leg", wood, *leg((x, y, under + 0.005), (x + 0.11, y + 0.08, 0), (0.062, 0.03)).four())
    rails = [*box((2 * x, 0.022, 0.055)).at(y=y).around(2), *box((0.022, 2 * y, 0.055)).at(x).pair()]
    yield from pieces("frame", wood, *(rail.at(z=under - 0.024) for rail in rails))


STYLES: dict[str, Style] = {"dining": dining, "pedestal": pedestal, "trestle": trestle, "oval": oval}
