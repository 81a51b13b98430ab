"""Microwave ovens, with the door at the left of the front and the controls at its right."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...geometry.mesh import Material
from ..blocks import keycaps, panel, plate
from ..curves import filleted, level, rectangle
from ..marks import bars, card
from ..palette import (
    ALLOY,
    CASING,
    GLASS,
    GLAZE,
    PLASTIC,
    TINT,
    shaded,
)
from ..pieces import Piece, Style, moved
from ..shapes import box, lathe, loft, tube
from ..solid import Solid, joined

CONTROLS = 0.115  # m: the width beside the door
FEET = 0.01  # m
JAMB = 0.018  # m: by which the door overlaps the chamber


def _oven(rng: np.random.Generator, shell: Material, door: Material, radius: float, controls: Solid) -> Iterator[Piece]:
    """`controls` lie on z = 0, within 8 by 16 cm."""
    wide, deep, tall = rng.uniform((0.45, 0.32, 0.26), (0.53, 0.37, 0.3))
    middle, steel, black = FEET + tall / 2, ALLOY.named("Silver"), GLASS.named("Black")
    yield Piece("body", panel((wide, deep, tall), radius).at(0, deep / 2, middle), shell)
    foot = lathe([(0.014, 0), (0.017, FEET + 0.002)], 12).at(wide / 2 - 0.05, deep / 2 - 0.05)
    yield Piece("foot", joined(*foot.four()).at(y=deep / 2), PLASTIC.draw(rng))
    span, high, right = wide - CONTROLS - radius, tall - 2 * radius, (wide - CONTROLS - radius) / 2
    left = (radius - CONTROLS) / 2
    bow = [(0, -0.36 * high, 0.01), (0, -0.36 * high, 0.046), (0, 0.36 * high, 0.046), (0, 0.36 * high, 0.01)]
    digits = bars([(right + x, 0.36 * high, 0.007, 0.013) for x in (-0.018, -0.008, 0.008, 0.018)], 3)
    front = [
        Piece("door", plate(span, high, 0.018, 1.5 * radius, 0.003).at(left, 0, -0.002), door),
        Piece(
            "window",
            card(left - 0.015, 0, span - 0.095, high - 0.075, 0.008 + radius, 2).at(z=0.016),
            shaded(black, "window", 5),
        ),
        Piece("handle", tube(filleted(bow, 0.015), 0.007).at(left + span / 2 - 0.026), steel),
        Piece("switch", controls.at(right, -0.03, -0.001), steel),
        Piece("trim", card(right, 0.36 * high, 0.07, 0.028, 0.003, 2), black),
        Piece("trim", digits, TINT.named("Green")),
    ]
    yield from moved(front, lambda solid: solid.upright().at(z=middle))


def hollowed(body: Piece, door: Floats) -> Iterator[Piece]:
    """The body again, with a lined chamber and a turntable behind the box (2, 3) of its door."""
    (_, front, foot), (right, back, top) = body.solid.bounds
    radius, (x, _, z) = door[0, 2] - foot, door.mean(axis=0)
    wide, _, tall = np.ptp(door, axis=0) - 2 * JAMB
    deep = back - front - 2 * JAMB

    def ring(inset: float, y: float) -> Floats:
        return level(
            rectangle(2 * (right - inset), top - foot - 2 * inset, 1.5 * radius, 5) + np.array([0, (top + foot) / 2]),
            -y,
        )

    def mouth(inset: float, y: float) -> Floats:
        return level(rectangle(wide - 2 * inset, tall - 2 * inset, 0.006, 5) + np.array([x, z]), -y)

    edge = [(0.005, 0.0), (0.003, 0.0), (0.0, 0.003), (0.0, 0.006)]
    outside = [ring(inset, back - y) for inset, y in edge] + [ring(inset, front + y) for inset, y in edge[::-1]]
    yield Piece("body", loft(np.array([*outside, mouth(0, front), mouth(0, front + deep)])).upright(), body.material)
    lining = [(-0.001, deep + 0.001), (-0.001, 0.002), (0.001, 0.002), (0.001, deep - 0.001)]
    chamber = loft(np.array([mouth(inset, front + y) for inset, y in lining])).upright()
    yield Piece("lining", chamber, CASING.named("White"))
    reach = 0.42 * min(wide, deep)
    dish = lathe([(0.5 * reach, 0), (reach, 0.005), (reach, 0.009), (0.93 * reach, 0.007)])
    yield Piece("turntable", dish.at(x, front + deep / 2, z - tall / 2), GLASS.named("Aqua"))


def _dial(radius: float, y: float) -> Solid:
    knob = lathe(
        [(radius, 0), (radius, 0.003), (0.88 * radius, 0.005), (0.84 * radius, 0.012), (0.76 * radius, 0.013)], 24
    )
    return joined(knob, box((0.005, 1.5 * radius, 0.008), 0.0015).at(z=0.013)).at(y=y)


def _keypad(rows: int, y: float) -> Solid:
    places = [(0.025 * (column - 1), y + 0.024 * row, 0.021, 0.018) for column, row in np.ndindex(3, rows)]
    return keycaps(np.array(places), 0.003, 0.0003)


def keypad(rng: np.random.Generator) -> Iterator[Piece]:
    shell = CASING.named(rng.choice(["White", "Charcoal"]))
    return _oven(rng, shell, shell, 0.006, _keypad(6, -0.055))


def steel(rng: np.random.Generator) -> Iterator[Piece]:
    return _oven(rng, ALLOY.draw(rng), GLASS.named("Black"), 0.004, joined(_dial(0.026, -0.03), _keypad(2, 0.035)))


def retro(rng: np.random.Generator) -> Iterator[Piece]:
    return _oven(rng, GLAZE.draw(rng), GLAZE.named("Cream"), 0.02, joined(_dial(0.024, -0.03), _dial(0.024, 0.04)))


STYLES: dict[str, Style] = {"keypad": keypad, "steel": steel, "retro": retro}
