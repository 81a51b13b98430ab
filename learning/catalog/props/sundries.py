"""What tells one place from another: plants, a rug, a clock, a park's bench and lamp."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..blocks import blocks, panel
from ..furniture.casework import legs, top
from ..palette import DYED, GLAZE, INK, METAL, NEUTRAL, PAINT, PAPER, WOOD, Swatches
from ..pieces import Piece, moved, pieces
from ..shapes import lathe, sweep, tube
from ..solid import Solid, joined

FOLIAGE = Swatches("foliage", {"Fern": 0x587A45, "Laurel": 0x41633F}, 0.7)
BLADE = np.array([(1.0, 0), (0, 0.12), (-1.0, 0), (0, -0.12)])  # across a leaf
BULB = Material("Lantern", (1.0, 0.9, 0.7), finish="lit")


def plant(rng: np.random.Generator) -> Iterator[Piece]:
    """Long leaves that arch out of a pot."""
    yield Piece("pot", lathe([(0.12, 0), (0.17, 0.32), (0.15, 0.32), (0.15, 0.29)], 20), GLAZE.draw(rng))
    along, leaves = np.linspace(0, 1, 7), []
    for number in range(16):
        reach = 0.06 + 0.015 * number
        rise = rng.uniform(0.95, 1.1) - 2 * reach
        path = np.column_stack([0 * along, 0.02 + reach * along**2, 0.28 + rise * np.sin(1.7 * along)])
        leaves.append(sweep(path, BLADE, [0.008, 0.012, 0.03, 0.045, 0.045, 0.03, 0.004]).turned(z=2.4 * number))
    yield Piece("leaf", joined(*leaves), FOLIAGE.draw(rng))


def tree(rng: np.random.Generator) -> Iterator[Piece]:
    """Its crown is over everyone's head."""
    yield Piece("trunk", lathe([(0.22, 0), (0.15, 0.3), (0.12, 3.0)], 10), WOOD.named("Walnut"))
    turns = np.linspace(0.25, np.pi - 0.25, 7)
    ball = np.column_stack([np.sin(turns), -0.85 * np.cos(turns)])
    boughs = [
        lathe(ball * rng.uniform(0.7, 0.9), 12).at(0.7, 0, rng.uniform(3.1, 3.5)).turned(z=1.26 * n) for n in range(5)
    ]
    yield Piece("crown", joined(lathe(ball, 12).at(z=4.0), *boughs), FOLIAGE.draw(rng))


def bench(rng: np.random.Generator) -> Iterator[Piece]:
    wood, half = WOOD.draw(rng), rng.uniform(0.8, 0.9)
    yield Piece(
        "seat", joined(*(panel((2 * half, 0.108, 0.03)).at(0, y, 0.43) for y in np.arange(4) * 0.113 - 0.17)), wood
    )
    slats = joined(*(panel((2 * half, 0.025, 0.11)).at(z=z) for z in (0.14, 0.27, 0.4)))
    yield Piece("back", slats.turned(x=-0.2).at(0, 0.22, 0.43), wood)
    rails = tube([(0, -0.2, 0.4), (0, 0.24, 0.4), (0, 0.335, 0.86)], 0.018, 8).at(half - 0.12).pair()
    yield from pieces("leg", PAINT.named("Slate"), *legs(half - 0.12, 0.18, 0.4, (0.045, 0.04)), *rails)


def lamppost(rng: np.random.Generator) -> Iterator[Piece]:
    iron, height = PAINT.named("Slate"), rng.uniform(2.9, 3.2)
    yield Piece("stem", lathe([(0.11, 0), (0.09, 0.7), (0.045, 0.8), (0.035, height)], 12), iron)
    yield Piece("shade", lathe([(0.09, 0), (0.17, 0.35)], 6).at(z=height), BULB)
    yield Piece("trim", lathe([(0.22, 0.35), (0.02, 0.5)], 6).at(z=height), iron)


def side_table(rng: np.random.Generator) -> Iterator[Piece]:
    wood = WOOD.draw(rng)
    yield top(0.6, 0.7, 0.7, wood)
    yield from pieces("leg", wood, *legs(0.25, 0.3, 0.672, (0.045, 0.03)))


def rug(rng: np.random.Generator) -> Iterator[Piece]:
    """Too thin to matter to a foot."""
    yield Piece("border", blocks((2.4, 1.7, 0.002), (0, 0, 0.001)), DYED.draw(rng))
    yield Piece("top", blocks((2.1, 1.4, 0.002), (0, 0, 0.002)), NEUTRAL.draw(rng))


def clock(rng: np.random.Generator) -> Iterator[Piece]:
    hours = blocks((0.008, 0.025, 0.002), (0, 0.12, 0.021)).around(12)
    hands = [blocks((0.01, n, 0.002), (0, n / 2, 0.022)).turned(z=rng.uniform(0, 2 * np.pi)) for n in (0.07, 0.105)]
    lying = [
        Piece("frame", lathe([(0.165, 0), (0.165, 0.035), (0.15, 0.035), (0.15, 0.015)]), METAL.draw(rng)),
        Piece("face", lathe([(0.15, 0.01), (0.15, 0.02)]), PAPER.named("White")),
        Piece("print", joined(*hours, *hands), INK.named("Black")),
    ]
    return moved(lying, Solid.upright)
