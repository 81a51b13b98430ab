"""Open laptops, with the hinge at +Y."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..blocks import plate, prism
from ..curves import rectangle
from ..marks import disc
from ..palette import (
    ALLOY,
    BINDING,
    CASING,
    GLASS,
    PLASTIC,
    shaded,
)
from ..pictures import document
from ..pieces import Piece, Style, moved
from ..shapes import tube
from .keyboard import keys

OPENING = (107, 113)  # degrees


def _laptop(
    rng: np.random.Generator, shell: Material, caps: Material, thick: float, bezel: float, reach: float
) -> Iterator[Piece]:
    wide = rng.uniform(0.305, 0.345)
    deep, lid, pitch = wide * rng.uniform(0.68, 0.71), 0.4 * thick, 0.0182
    yield Piece("base", plate(wide, deep, thick, reach, 0.002), shell)
    middle = deep / 2 - 0.074
    yield from moved(keys(pitch, 0.0016, 0.0002, caps, True), lambda solid: solid.at(0, middle, thick - 0.0002))
    rest = middle - 2.5 * pitch + deep / 2  # the depth of the palm rest
    pad = prism(rectangle(0.36 * wide, rest - 0.02, 0.004), thick - 0.001, thick + 0.0002).at(y=rest / 2 - deep / 2)
    yield Piece("trackpad", pad, shaded(shell, "trackpad", 0.75))
    hinge = [(x * wide, deep / 2 - 0.004, thick) for x in (-0.38, 0.38)]
    yield Piece("hinge", tube(hinge, 0.4 * thick), PLASTIC.named("Graphite"))
    glass = prism(rectangle(wide - 0.004, deep - 0.004, reach - 0.002, 6), -0.001, 0.0002)
    shown = document(rng, wide - 2 * bezel, deep - 2 * bezel - 0.01)
    upper = [
        Piece("lid", plate(wide, deep, lid, reach, 0.0015).at(z=-lid), shell),
        Piece("glass", glass, GLASS.named("Black")),
        Piece("trim", disc(0, 0, 0.016).turned(y=np.pi).at(z=-lid), shaded(shell, "badge", 0.5)),
        *moved(shown, lambda solid: solid.at(0, 0.005, 0.0004)),
    ]
    lean = np.radians(180 - rng.uniform(*OPENING))
    yield from moved(upper, lambda solid: solid.at(y=deep / 2).turned(x=lean).at(0, deep / 2 - 0.004, thick))


def ultrabook(rng: np.random.Generator) -> Iterator[Piece]:
    """Thin metal, with a narrow border round the screen."""
    return _laptop(rng, ALLOY.draw(rng), PLASTIC.draw(rng), rng.uniform(0.01, 0.012), 0.007, 0.012)


def business(rng: np.random.Generator) -> Iterator[Piece]:
    """Thick, dark and square."""
    return _laptop(rng, CASING.named("Charcoal"), GLASS.named("Black"), rng.uniform(0.016, 0.019), 0.014, 0.005)


def student(rng: np.random.Generator) -> Iterator[Piece]:
    """Coloured plastic, with white keys."""
    return _laptop(rng, BINDING.draw(rng), CASING.named("White"), rng.uniform(0.013, 0.015), 0.012, 0.018)


STYLES: dict[str, Style] = {"ultrabook": ultrabook, "business": business, "student": student}
