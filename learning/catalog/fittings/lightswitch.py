"""Light switches, with a flat back at +Y."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..blocks import panel, plate
from ..curves import circle
from ..palette import (
    ALLOY,
    CASING,
    shaded,
)
from ..pieces import Piece, Style, moved
from ..shapes import box, extrusion, lathe
from ..solid import Point, Solid, joined

THICK = 0.007  # m
TILT = 0.09  # radians: of a rocker, whose top stands out


def _fitted(size: Point, reach: float, face: Material, switch: Solid, material: Material) -> Iterator[Piece]:
    """`switch` lies on z = 0."""
    width, height = size
    screws = joined(
        *(
            lathe([(0.0026, -0.001), (0.0026, 0.0004), (0.0015, 0.0008)], 10).at(0, y, THICK)
            for y in (0.01 - height / 2, height / 2 - 0.01)
        )
    )
    lying = [
        Piece("plate", plate(width, height, THICK, reach, 0.002), face),
        Piece("switch", switch.at(z=THICK), material),
        Piece("trim", screws, ALLOY.named("Gunmetal")),
    ]
    return moved(lying, Solid.upright)


def rocker(rng: np.random.Generator) -> Iterator[Piece]:
    """A wide paddle on a square plate."""
    side, white = rng.uniform(0.08, 0.088), CASING.named("White")
    paddle = panel((0.5 * side, 0.55 * side, 0.008), 0.0015).turned(x=TILT).at(z=0.001)
    return _fitted((side, side), 0.006, white, paddle, shaded(white, "paddle", 0.85))


def toggle(rng: np.random.Generator) -> Iterator[Piece]:
    """A small lever on a tall plate."""
    shell = CASING.named(rng.choice(["White", "Putty"]))
    lever = joined(box((0.007, 0.008, 0.02), 0.0015).at(z=0.005).turned(x=-0.45), box((0.011, 0.025, 0.003), 0.0007))
    return _fitted(rng.uniform((0.068, 0.11), (0.076, 0.12)), 0.004, shell, lever, shaded(shell, "paddle", 0.85))


def dimmer(rng: np.random.Generator) -> Iterator[Piece]:
    """A knob to push, on a metal plate."""
    side, radius = rng.uniform((0.08, 0.015), (0.088, 0.019))
    knob = extrusion(circle(radius, 28), 0.015, 0.002).at(z=0.006)
    return _fitted((side, side), 0.016, ALLOY.draw(rng), knob, CASING.draw(rng))


STYLES: dict[str, Style] = {"rocker": rocker, "toggle": toggle, "dimmer": dimmer}
