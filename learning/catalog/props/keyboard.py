"""Keyboards with the space bar at -Y. None has a number pad, so the letters are near the middle."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..blocks import blocks, keycaps, plate
from ..marks import dashes
from ..palette import (
    ALLOY,
    BINDING,
    CASING,
    PLASTIC,
)
from ..pieces import Piece, Style, moved

PITCH = 0.019  # m from key to key
# The width of each key in pitches, from the row of the space bar to that of the digits.
ROWS = (
    (1.25, 1.25, 1.25, 6.25, 1.25, 1.25, 1.25, 1.25),
    (2.25, *[1] * 10, 2.75),
    (1.75, *[1] * 11, 2.25),
    (1.5, *[1] * 12, 1.5),
    (*[1] * 13, 2),
)


def keys(pitch: float, height: float, taper: float, caps: Material, functions: bool) -> Iterator[Piece]:
    """The letter block on z = 0, centred, and perhaps a row of half-depth function keys behind it."""
    gap = 0.0028 - taper
    places = np.array(
        [
            (end - span / 2 - 7.5, row - 2, span, 1)
            for row, spans in enumerate(ROWS)
            for span, end in zip(spans, np.cumsum(spans), strict=True)
        ]
    )
    places = places * pitch - (0, 0, gap, gap)
    yield Piece("keys", keycaps(places, height, taper), caps)
    if functions:
        size = (1.25 * pitch - 0.003, 0.6 * pitch - 0.002, height)
        yield Piece(
            "button", blocks(size, [((i - 5.5) * 1.25 * pitch, 2.85 * pitch, height / 2) for i in range(12)]), caps
        )
    legends = [
        (x, y + 0.001, *((0.003, 0.0036) if w < pitch else (0.008, 0.0014))) for x, y, w, _ in places if w < 3 * pitch
    ]
    yield Piece("print", dashes(legends).at(z=height), CASING.named("Grey"))


def _keyboard(
    case: Material, made: Iterator[Piece], rim: float, extra: float, thick: float, slope: float
) -> Iterator[Piece]:
    """A wedge under the keys: `thick` at the front, and `extra` deeper for function keys."""
    wide, deep = 15 * PITCH + 2 * rim, 5 * PITCH + extra + 2 * rim
    body = plate(wide, deep, thick, 0.007, 0.0015)
    yield Piece("body", body.warped(lambda x, y, z: (x, y, z * (1 + slope * (y + deep / 2) / thick))), case)
    yield from moved(
        made,
        lambda solid: solid.at(0, -extra / 2, thick - 0.0003).warped(
            lambda x, y, z: (x, y, z + slope * (y + deep / 2))
        ),
    )


def slim(rng: np.random.Generator) -> Iterator[Piece]:
    """Flat keys on a thin sheet of metal."""
    caps = CASING.named(rng.choice(["White", "Charcoal"]))
    return _keyboard(
        ALLOY.draw(rng),
        keys(PITCH, 0.0025, 0.0002, caps, True),
        rng.uniform(0.004, 0.007),
        0.013,
        0.006,
        rng.uniform(0.04, 0.06),
    )


def mechanical(rng: np.random.Generator) -> Iterator[Piece]:
    """Tall keys on a small, coloured case."""
    caps = CASING.named(rng.choice(["White", "Putty"]))
    return _keyboard(
        BINDING.draw(rng),
        keys(PITCH, 0.008, 0.002, caps, False),
        rng.uniform(0.005, 0.009),
        0,
        0.014,
        rng.uniform(0.06, 0.09),
    )


def office(rng: np.random.Generator) -> Iterator[Piece]:
    """Dark keys with a wide border."""
    made = keys(PITCH, 0.005, 0.0014, PLASTIC.draw(rng), True)
    return _keyboard(CASING.draw(rng), made, rng.uniform(0.013, 0.019), 0.014, 0.011, rng.uniform(0.05, 0.07))


STYLES: dict[str, Style] = {"slim": slim, "mechanical": mechanical, "office": office}
