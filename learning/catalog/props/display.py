"""Monitors and televisions, on their own feet, with a button at the lower right of the front."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..blocks import blocks, panel, plate
from ..curves import circle, filleted, rectangle
from ..palette import (
    ALLOY,
    CASING,
    METAL,
    PLASTIC,
    WOOD,
)
from ..pictures import document, landscape
from ..pieces import Piece, Style, moved
from ..shapes import box, extrusion, lathe, leg, sweep, tube
from ..solid import Point, joined

ASPECT = 9 / 16
CHIN = 0.024  # m: the border under the screen, which carries the button


def _button(x: float, y: float, z: float, radius: float = 0.006) -> Piece:
    button = lathe([(radius, -0.002), (radius, 0.002), (0.8 * radius, 0.003)], 16)
    return Piece("switch", button.upright().at(x, y, z), CASING.named("Grey"))


def _flat(
    shown: Iterator[Piece], size: Point, lift: float, bezel: float, shell: Material, chin: float = CHIN
) -> Iterator[Piece]:
    """A screen of this size in a case whose front is at y = 0 and whose bottom is at `lift`."""
    wide, tall = size[0] + 2 * bezel, size[1] + bezel + chin
    front = plate(wide, tall, 0.018, 0.006, 0.002).upright().at(0, 0.018, lift + tall / 2)
    bulge = box((0.6 * wide, 0.04, 0.6 * tall), 0.016).at(0, 0.02 + 0.002, lift + 0.36 * tall)
    yield Piece("body", joined(front, bulge), shell)
    yield from moved(shown, lambda solid: solid.upright().at(0, -0.0005, lift + chin + size[1] / 2))
    yield _button(wide / 2 - 0.04, 0, lift + chin / 2)


def _monitor(
    rng: np.random.Generator, width: float, aspect: float, bezel: float, shell: Material, chin: float = CHIN
) -> Iterator[Piece]:
    size = (width, width * aspect)
    return _flat(document(rng, *size), size, rng.uniform(0.1, 0.13), bezel, shell, chin)


def office(rng: np.random.Generator) -> Iterator[Piece]:
    """On a column and a square foot."""
    shell = CASING.named("Charcoal")
    yield from _monitor(rng, rng.uniform(0.48, 0.56), ASPECT, 0.012, shell)
    column = panel((0.055, 0.026, 0.29), 0.006).at(0, 0.05, 0.15)
    yield Piece("stand", joined(plate(0.23, 0.17, 0.012, 0.02, 0.003).at(y=0.02), column), shell)


def studio(rng: np.random.Generator) -> Iterator[Piece]:
    """Metal, with a deep chin, on one bent sheet."""
    alloy = ALLOY.draw(rng)
    yield from _monitor(rng, rng.uniform(0.52, 0.6), ASPECT, 0.009, alloy, 0.05)
    path = filleted([(0, -0.065, 0.004), (0, 0.11, 0.004), (0, 0.033, 0.27)], 0.02, 6)
    yield Piece("stand", sweep(path, rectangle(0.16, 0.008, 0.002)), alloy)


def wide(rng: np.random.Generator) -> Iterator[Piece]:
    """A long screen on a post and a disc."""
    shell = CASING.draw(rng)
    yield from _monitor(rng, rng.uniform(0.64, 0.72), 9 / 21, 0.006, shell)
    foot = lathe([(0.1, 0), (0.1, 0.005), (0.095, 0.008), (0.03, 0.014)], 40).at(y=0.025)
    yield Piece("stand", joined(foot, tube([(0, 0.05, 0.005), (0, 0.05, 0.27)], 0.017, 20)), shell)


def _television(rng: np.random.Generator, width: float, bezel: float, shell: Material) -> Iterator[Piece]:
    size = (width - 2 * bezel, (width - 2 * bezel) * ASPECT)
    return _flat(landscape(rng, *size), size, 0.07, bezel, shell, CHIN + bezel / 2)


def feet(rng: np.random.Generator) -> Iterator[Piece]:
    """Nearly all screen, on two splayed feet."""
    width = rng.uniform(1.05, 1.29)
    yield from _television(rng, width, 0.008, PLASTIC.draw(rng))
    toes = [leg((0, 0.009, 0.08), (0.02, 0.009 + y, 0), (0.016, 0.013), True) for y in (-0.11, 0.11)]
    yield Piece("stand", joined(*joined(*toes).at(0.34 * width).pair()), METAL.draw(rng))


def pedestal(rng: np.random.Generator) -> Iterator[Piece]:
    """A broad border, on a neck and a plate."""
    width, shell = rng.uniform(0.92, 1.15), CASING.named(rng.choice(["Charcoal", "Grey"]))
    yield from _television(rng, width, 0.026, shell)
    neck = panel((0.14, 0.026, 0.16), 0.006).at(0, 0.026, 0.085)
    yield Piece("stand", joined(plate(0.45 * width, 0.24, 0.014, 0.06, 0.003).at(y=0.015), neck), shell)


def console(rng: np.random.Generator) -> Iterator[Piece]:
    """An old set in a wooden case, with its loudspeaker and dials at the right."""
    width, tall, deep = rng.uniform((0.91, 0.56, 0.34), (0.98, 0.6, 0.37))
    wood, dark, lift = WOOD.draw(rng), PLASTIC.draw(rng), 0.06
    middle, right = lift + tall / 2, width / 2 - 0.11
    yield Piece("body", panel((width, deep, tall), 0.016).at(0, deep / 2, middle), wood)
    yield Piece("trim", plate(width - 0.05, tall - 0.05, 0.004, 0.02, 0.001).upright().at(0, 0.002, middle), dark)
    yield from moved(
        landscape(rng, width - 0.26, tall - 0.11), lambda solid: solid.upright().at(-0.075, -0.0025, middle)
    )
    slats = blocks((0.11, 0.004, 0.006), [(right, -0.003, lift + z) for z in np.linspace(0.14, 0.32, 12)])
    dial = extrusion(circle(0.028, 24), 0.016, 0.003).upright()
    yield Piece(
        "trim", joined(slats, *(dial.at(right, -0.006, lift + tall - z) for z in (0.09, 0.17))), ALLOY.draw(rng)
    )
    yield _button(right, -0.002, lift + 0.08, 0.011)
    stubs = leg((0.4 * width, 0.33 * deep, lift + 0.004), (0.42 * width, 0.36 * deep, 0), (0.045, 0.028)).four()
    yield Piece("stand", joined(*stubs).at(y=deep / 2), wood)


MONITORS: dict[str, Style] = {"office": office, "studio": studio, "wide": wide}
TELEVISIONS: dict[str, Style] = {"console": console, "feet": feet, "pedestal": pedestal}
