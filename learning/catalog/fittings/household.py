"""Fixtures and machines that a script may name. All are rigid."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..blocks import blocks, panel
from ..palette import ALLOY, CASING, DYED, GLASS, METAL, PAINT, PAPER, PLASTIC, WOOD
from ..pieces import Piece, Style
from ..shapes import box, lathe, tube
from ..solid import joined
from .surfaces import BRICK

DARK, STEEL = PLASTIC.named("Graphite"), METAL.named("Steel")
SILVERED = Material("Mirror", (0.8, 0.84, 0.86), 0.05, 1.0)


def _knob(x: float, y: float, z: float, radius: float = 0.012) -> Piece:
    return Piece("switch", lathe([(radius, -0.002), (radius, 0.012)], 14).upright().at(x, y, z), STEEL)


def curtain(rng: np.random.Generator, width: float = 1.6) -> Iterator[Piece]:
    """A pair that is drawn back from a window of this width, on a rod whose brackets end on y = 0."""
    folds = [lathe([(0.032, 0), (0.026, 1.42)], 8).at(width / 2 + 0.055 * n, -0.07) for n in range(6)]
    yield Piece("cloth", joined(*joined(*folds).pair()), DYED.draw(rng))
    reach = width / 2 + 0.34
    brackets = blocks((0.015, 0.07, 0.015), (reach - 0.02, -0.035, 1.42)).pair()
    yield Piece("rod", joined(tube([(-reach, -0.07, 1.42), (reach, -0.07, 1.42)], 0.012, 8), *brackets), DARK)


def mirror(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("frame", panel((0.6, 0.025, 0.9)), WOOD.draw(rng))
    yield Piece("glass", blocks((0.52, 0.004, 0.82), (0, -0.012, 0)), SILVERED)


def waste_bin(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("body", lathe([(0.13, 0), (0.16, 0.5), (0.152, 0.5), (0.124, 0.01)], 20), CASING.draw(rng))


def radiator(rng: np.random.Generator) -> Iterator[Piece]:
    white, half = PAINT.named("Chalk"), rng.uniform(0.4, 0.5)
    yield Piece(
        "body", joined(*(box((0.04, 0.11, 0.6), 0.015).at(x, 0, 0.4) for x in np.linspace(-half, half, 15))), white
    )
    yield Piece("leg", joined(*tube([(half, 0, 0), (half, 0, 0.2), (0, 0, 0.2)], 0.014, 8).pair()), white)


def fireplace(rng: np.random.Generator) -> Iterator[Piece]:
    piers = blocks((0.28, 0.3, 0.72), (0.51, 0, 0.36)).pair()
    yield Piece("body", joined(*piers, blocks((1.3, 0.3, 0.33), (0, 0, 0.885))), BRICK.draw(rng))
    yield Piece("back", blocks((0.74, 0.04, 0.72), (0, 0.13, 0.36)), DARK)
    yield Piece("top", panel((1.44, 0.36, 0.05)).at(0, -0.03, 1.075), WOOD.draw(rng))


def piano(rng: np.random.Generator) -> Iterator[Piece]:
    case = [panel((1.45, 0.34, 1.2)).at(0, 0.13, 0.6), panel((1.45, 0.28, 0.08)).at(0, -0.17, 0.68)]
    yield Piece("body", joined(*case, *panel((0.06, 0.06, 0.64)).at(0.68, -0.26, 0.32).pair()), WOOD.draw(rng))
    yield Piece("keys", blocks((1.25, 0.15, 0.016), (0, -0.22, 0.728)), PAPER.named("White"))
    sharps = [(0.024 * n - 0.576, -0.19, 0.74) for n in range(49) if n % 7 not in (2, 6)]
    yield Piece("trim", blocks((0.012, 0.09, 0.012), sharps), DARK)


def safe(rng: np.random.Generator) -> Iterator[Piece]:
    iron = PAINT.named("Slate")
    yield Piece("body", panel((0.58, 0.52, height := rng.uniform(0.95, 1.05)), 0.015).at(z=height / 2), iron)
    yield Piece("door", panel((0.48, 0.03, height - 0.12)).at(0, -0.26, height / 2), iron)
    yield _knob(0, -0.275, 0.78, 0.05)


def dishwasher(rng: np.random.Generator) -> Iterator[Piece]:
    shell = CASING.named("White") if rng.random() < 0.5 else ALLOY.named("Silver")
    yield Piece("body", panel((0.6, 0.56, 0.88)).at(z=0.44), shell)
    yield Piece("door", panel((0.58, 0.03, 0.64)).at(0, -0.28, 0.42), shell)
    yield Piece("handle", panel((0.4, 0.03, 0.02)).at(0, -0.305, 0.69), STEEL)
    yield _knob(0.2, -0.28, 0.81, 0.02)


def printer(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("body", box((0.44, 0.32, 0.22), 0.015).at(z=0.11), CASING.draw(rng))
    yield Piece("trim", blocks((0.28, 0.004, 0.06), (0, -0.16, 0.1)), DARK)
    yield Piece("page", blocks((0.21, 0.004, 0.16)).turned(x=-0.25).at(0, 0.13, 0.28), PAPER.named("White"))
    yield _knob(0.18, -0.16, 0.17)


def radio(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece("body", box((0.26, 0.09, 0.15), 0.015).at(z=0.075), PAINT.draw(rng))
    yield Piece("trim", lathe([(0.052, 0), (0.052, 0.003)], 20).upright().at(-0.055, -0.045, 0.075), DARK)
    yield Piece("aerial", tube([(0.1, 0.02, 0.14), (0.02, 0.02, 0.32)], 0.002, 5), STEEL)
    yield _knob(0.07, -0.045, 0.075, 0.02)


def coffee_machine(rng: np.random.Generator) -> Iterator[Piece]:
    stand = [
        panel((0.2, 0.26, 0.03)).at(z=0.015),
        panel((0.2, 0.1, 0.24)).at(0, 0.08, 0.14),
        panel((0.2, 0.26, 0.1)).at(z=0.29),
    ]
    yield Piece("body", joined(*stand), CASING.draw(rng))
    yield Piece("jug", lathe([(0.06, 0.03), (0.07, 0.08), (0.045, 0.18)], 16).at(y=-0.05), GLASS.named("Amber"))
    yield _knob(0.05, -0.13, 0.29)


MAKERS: dict[str, Style] = {
    **{make.__name__: make for make in (mirror, radiator, fireplace, piano, safe, dishwasher, printer, radio)},
    "curtain": curtain,
    "bin": waste_bin,
    "coffeemachine": coffee_machine,
}
