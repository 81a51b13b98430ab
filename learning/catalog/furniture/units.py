"""Kitchen appliances and cupboards."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..blocks import blocks, panel, plate
from ..curves import filleted
from ..palette import ALLOY, CASING, GLASS, METAL, PAINT, PLASTIC, WOOD, shaded
from ..pieces import Piece
from ..shapes import lathe, tube
from ..solid import Point, Solid, joined
from .casework import cabinet, top
from .counter import DEPTH, HEIGHT

STEEL, WHITE = METAL.named("Steel"), CASING.named("White")


def _bar(start: Point, end: Point) -> Solid:
    """A handle that stands off a front between two of its points."""
    ends = np.array([start, end])
    return tube(filleted([ends[0], *(ends - (0, 0.045, 0)), ends[1]], 0.015, 3), 0.009, 8)


def fridge(rng: np.random.Generator) -> Iterator[Piece]:
    """A door over a freezer's."""
    (width, height), depth, split = rng.uniform((0.62, 1.72), (0.7, 1.85)), 0.58, 0.68
    shell, tall = WHITE if rng.random() < 0.6 else ALLOY.named("Silver"), height - split
    yield Piece("body", panel((width, depth, height)).at(z=height / 2), shell)
    front, grip = -depth / 2 - 0.052, width / 2 - 0.06
    yield Piece("drawer", panel((width, 0.05, split - 0.07), 0.01).at(0, front + 0.025, split / 2 + 0.025), shell)
    yield Piece("trim", _bar((grip, front, split - 0.3), (grip, front, split - 0.08)), STEEL)
    yield Piece("door", panel((width, 0.05, tall), 0.01).at(0, front + 0.025, split + tall / 2), shell)
    yield Piece("handle", _bar((grip, front, 0.95), (grip, front, 1.3)), STEEL)


def stove(rng: np.random.Generator) -> Iterator[Piece]:
    """Four rings over an oven."""
    shell, front, black = WHITE if rng.random() < 0.5 else ALLOY.named("Silver"), 0.045 - DEPTH / 2, PLASTIC.draw(rng)
    yield Piece("body", panel((0.6, DEPTH - 0.045, HEIGHT)).at(0, 0.0225, HEIGHT / 2), shell)
    yield Piece("door", panel((0.57, 0.02, 0.56)).at(0, front, 0.45), shell)
    yield Piece("glass", blocks((0.42, 0.026, 0.3), (0, front, 0.43)), GLASS.named("Black"))
    yield Piece("handle", _bar((-0.22, front, 0.67), (0.22, front, 0.67)), STEEL)
    knob, ring = lathe([(0.02, 0), (0.017, 0.025)], 12).upright(), lathe([(0.085, 0), (0.085, 0.012)], 20)
    yield Piece("switch", joined(*(knob.at(x, front, 0.81) for x in np.linspace(-0.21, 0.21, 5))), black)
    yield Piece("ring", joined(*ring.at(0.14, 0.125).four()).at(0, 0.02, HEIGHT - 0.002), black)


def sink(rng: np.random.Generator) -> Iterator[Piece]:
    """The rim, the drainer and the tap, to lie on a worktop."""
    width, depth = rng.uniform(0.8, 0.9), 0.46
    yield Piece("rim", plate(width, depth, 0.008, 0.04, 0.002), ALLOY.named("Silver"))
    yield Piece(
        "basin", plate(0.42, 0.33, 0.011, 0.06, 0.001).at(0.25 - width / 2, -0.03), shaded(STEEL, "basin", 0.25)
    )
    yield Piece(
        "trim", blocks((0.26, 0.012, 0.006), [(width / 2 - 0.18, y, 0.01) for y in np.linspace(-0.16, 0.1, 5)]), STEEL
    )
    spout = filleted([(0, 0.19, 0.004), (0, 0.19, 0.3), (0, 0.02, 0.3), (0, 0.02, 0.22)], 0.07, 5)
    valves = lathe([(0.018, 0.004), (0.022, 0.06)], 10).at(0.09, 0.19).pair()
    yield Piece("tap", joined(tube(spout, 0.012, 8), *valves).at(0.25 - width / 2), STEEL)


def cupboard(rng: np.random.Generator) -> Iterator[Piece]:
    """To hang over a counter."""
    paint = PAINT.named("Chalk")
    return cabinet(0, (1.2, 0.3, 0.62), 0, (3, 1), (paint, paint, METAL.draw(rng)), knobs=True)


def wardrobe(rng: np.random.Generator) -> Iterator[Piece]:
    wood, width, metal = WOOD.draw(rng), rng.uniform(1.0, 1.2), METAL.draw(rng)
    yield from cabinet(0, (width, 0.56, 0.42), 0, (1, 2), (wood, wood, metal))
    yield from cabinet(0, (width, 0.56, 0.95), 0.42, (2, 1), (wood, wood, metal))
    yield from cabinet(0, (width, 0.56, 0.6), 1.37, (2, 1), (wood, wood, metal), knobs=True)
    yield top(width + 0.04, 0.58, 2.0, wood, 0.032)


def filing_cabinet(rng: np.random.Generator) -> Iterator[Piece]:
    steel = CASING.named(rng.choice(["Grey", "Putty"]))
    return cabinet(0, (0.92, 0.5, 1.3), 0, (2, 4), (steel, steel, STEEL))


def sideboard(rng: np.random.Generator) -> Iterator[Piece]:
    wood, width = WOOD.draw(rng), rng.uniform(1.35, 1.55)
    yield top(width, 0.5, 0.86, wood)
    yield from cabinet(0, (width - 0.03, 0.45, 0.735), 0.1, (3, 1), (wood, wood, METAL.draw(rng)), knobs=True)
    yield Piece("leg", blocks((width - 0.12, 0.34, 0.104), (0, 0.04, 0.052)), shaded(wood, "plinth", 0.5))
