"""Stools."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ..curves import arc, circle, level
from ..palette import CLOTH, DYED, LEATHER, METAL, WOOD
from ..pieces import Piece, Style, pieces, piped
from ..shapes import box, cushion, extrusion, hoop, lathe, leg, tube

LOW_HEIGHT = (0.42, 0.46)  # m, as a chair's seat
BAR_HEIGHT = (0.7, 0.76)  # m, for a counter about a metre high
RUNG_DROP = 0.44  # m from a bar stool's seat to its rung: the seat height of a chair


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


def square(rng: np.random.Generator) -> Iterator[Piece]:
    """A cushion on a joined wooden frame."""
    wood, height = WOOD.draw(rng), rng.uniform(*LOW_HEIGHT)
    width, depth, top = rng.uniform(0.42, 0.52), rng.uniform(0.37, 0.42), height - 0.075
    yield from piped("seat", CLOTH.draw(rng), cushion((width, depth, 0.1), 0.018, 0.018).at(z=height - 0.05))
    x, y = width / 2 - 0.034, depth / 2 - 0.034
    yield from pieces("leg", wood, *leg((x, y, top), (x + 0.004, y + 0.004, 0), (0.044, 0.028), square=True).four())
    rails = [*box((2 * x, 0.022, 0.055)).at(y=y).around(2), *box((0.022, 2 * y, 0.055)).at(x).pair()]
    stretchers = [*box((0.018, 2 * y, 0.028)).at(x).pair(), box((2 * x, 0.018, 0.024))]
    yield from pieces("frame", wood, *(one.at(z=top - 0.025) for one in rails), *(one.at(z=0.14) for one in stretchers))


def pouf(rng: np.random.Generator) -> Iterator[Piece]:
    """A fluted, padded drum on a low plinth."""
    height, radius, flutes = rng.uniform(0.405, 0.44), rng.uniform(0.21, 0.25), int(rng.integers(14, 21))
    shoulder = arc(0.06, 0, 80, 6, (radius - 0.06, height - 0.072))
    dome = [(0.5 * radius, height - 0.005), (0.2 * radius, height - 0.001), (0.01, height)]
    drum = lathe(np.vstack([arc(0.025, -90, 0, 4, (radius - 0.025, 0.06)), shoulder, dome]), 6 * flutes)

    def flute(x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
        groove = (1 - np.abs(np.sin(flutes * np.arctan2(y, x) / 2))) * (np.hypot(x, y) / radius) ** 2
        return x * (1 - 0.06 * groove), y * (1 - 0.06 * groove), z - 0.008 * groove * z / height

    yield Piece("seat", drum.warped(flute), DYED.draw(rng))
    yield Piece("frame", extrusion(circle(radius - 0.025, 40), 0.045).at(z=0.0225), METAL.named("Brass"))


def bar(rng: np.random.Generator) -> Iterator[Piece]:
    """A tall stool with a leather pad, and a ring for the feet."""
    wood, height, radius = WOOD.draw(rng), rng.uniform(*BAR_HEIGHT), rng.uniform(0.175, 0.195)
    yield from piped("seat", LEATHER.draw(rng), extrusion(circle(radius, 40), 0.06, 0.022).at(z=height - 0.03))
    yield Piece("frame", extrusion(circle(radius - 0.012, 40), 0.03).at(z=height - 0.07), wood)
    top, foot, under, rung = 0.125, 0.26, height - 0.075, height - RUNG_DROP - 0.011
    yield from pieces("leg", wood, *leg((top, 0, under), (foot, 0, 0), (0.042, 0.027)).turned(z=np.pi / 4).around(4))
    ring = circle(foot + (top - foot) * rung / under + 0.02, 40)
    yield Piece("rung", hoop(level(ring, rung), 0.011), METAL.draw(rng))


STYLES: dict[str, Style] = {"low_round": low_round, "square": square, "pouf": pouf, "bar": bar}
