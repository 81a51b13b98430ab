"""Floor lamps and desk lamps. The switch faces the front, with room before it for a hand."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...geometry.mesh import Material
from ..curves import arc, circle, filleted, level
from ..palette import (
    CASING,
    CLOTH,
    GLAZE,
    LINEN,
    METAL,
    PAINT,
    WOOD,
    shaded,
)
from ..pieces import Piece, Style, moved
from ..shapes import extrusion, hoop, lathe, loft, tube
from ..solid import Point, Points, Solid, joined

SIDES = 36
BULB = Material("Bulb", (1.0, 0.9, 0.7), 0.3, finish="lit")
OPAL = Material("Opal glass", (0.9, 0.85, 0.74), 0.25, finish="lit")


def _shell(profile: Points) -> Solid:
    """A thin shade that is open at both ends."""
    outer = np.asarray(profile, float)
    section = np.vstack([outer, outer[::-1] - (0.003, 0)])
    return loft(np.array([level(circle(radius, SIDES), z) for radius, z in section]), closed=True)


def _ball(radius: float, z: float, sides: int = 16) -> Solid:
    return lathe(arc(radius, -84, 84, sides // 2, (0, z)), sides)


def _foot(radius: float, height: float) -> Solid:
    corners = [(radius, 0), (radius, 0.7 * height), (0.03, height), (0.014, height + 0.02)]
    return lathe(filleted(corners, 0.008, 4), SIDES)


def _post(radius: float, top: float) -> Solid:
    return lathe([(radius, 0.01), (radius, top)], 16)


def _switch(radius: float, z: float, metal: Material) -> Iterator[Piece]:
    """A button on a collar round the stem."""
    yield Piece("trim", extrusion(circle(radius, 20), 0.05, 0.003).at(z=z), metal)
    yield _button(radius, z)


def _button(radius: float, z: float) -> Piece:
    button = lathe([(0.007, -0.003), (0.007, 0.005), (0.0055, 0.007)], 14).upright()
    return Piece("switch", button.at(0, -radius, z), CASING.named("White"))


def _cloth_shade(rng: np.random.Generator, radii: Point, tall: float, top: float, metal: Material) -> Iterator[Piece]:
    """A shade round a bulb, on three wires from a stem that ends half of `tall` under `top`."""
    cloth = (LINEN if rng.random() < 0.7 else CLOTH).draw(rng)
    yield Piece("shade", _shell([(radii[0], top - tall), (radii[1], top)]), cloth)
    hems = [hoop(level(circle(r - 0.0015, SIDES), z), 0.003, 5) for r, z in zip(radii, (top - tall, top), strict=True)]
    yield Piece("trim", joined(*hems), shaded(cloth, "piping", 0.72))
    wire = tube([(0, 0, top - 0.75 * tall), (radii[1] - 0.002, 0, top - 0.004)], 0.0015, 5)
    yield Piece("trim", joined(*wire.around(3)), metal)
    yield Piece("bulb", _ball(0.027, top - tall / 2), BULB)


def _standard(rng: np.random.Generator, base: Material, metal: Material, top: float) -> Iterator[Piece]:
    yield Piece("base", _foot(rng.uniform(0.125, 0.155), 0.026), base)
    yield Piece("stem", _post(0.012, top), metal)
    yield from _switch(0.017, rng.uniform(1.02, 1.1), metal)


def drum(rng: np.random.Generator) -> Iterator[Piece]:
    """A cloth shade, straight or tapered."""
    metal, height, radius = METAL.draw(rng), rng.uniform(1.6, 1.69), rng.uniform(0.16, 0.19)
    yield from _standard(rng, metal, metal, height - 0.12)
    yield from _cloth_shade(rng, (radius, radius * rng.uniform(0.6, 1)), 0.24, height, metal)


def torchiere(rng: np.random.Generator) -> Iterator[Piece]:
    """A dish that lights the ceiling."""
    metal, height, radius = METAL.draw(rng), rng.uniform(1.6, 1.69), rng.uniform(0.14, 0.17)
    yield from _standard(rng, metal, metal, height - 0.07)
    yield Piece(
        "shade", _shell(filleted([(0.012, height - 0.13), (0.04, height - 0.06), (radius, height)], 0.06, 8)), OPAL
    )
    yield Piece("bulb", _ball(0.024, height - 0.05), BULB)


def globe(rng: np.random.Generator) -> Iterator[Piece]:
    """A ball of opal glass."""
    metal, height, radius = METAL.draw(rng), rng.uniform(1.58, 1.68), rng.uniform(0.1, 0.125)
    under = height - 2 * radius
    yield from _standard(rng, WOOD.draw(rng), metal, under + 0.01)
    yield Piece("trim", lathe([(0.013, under - 0.025), (0.042, under - 0.008), (0.046, under + 0.014)], 24), metal)
    yield Piece("shade", _ball(radius, height - radius, SIDES), OPAL)


def urn(rng: np.random.Generator) -> Iterator[Piece]:
    """A glazed jar under a cloth shade."""
    metal, height, belly = METAL.named("Brass"), rng.uniform(0.45, 0.495), rng.uniform(0.065, 0.08)
    corners = [(0.6 * belly, 0), (belly, 0.04), (belly, 0.15), (0.02, 0.21), (0.02, 0.24)]
    yield Piece("base", lathe(filleted(corners, 0.035, 6), SIDES), GLAZE.draw(rng))
    yield Piece("stem", _post(0.008, height - 0.08), metal)
    yield _button(belly, 0.09)
    yield from _cloth_shade(rng, (0.115, 0.075), 0.16, height, metal)


def _task(rng: np.random.Generator, path: Floats, paint: Material, metal: Material, tilt: float) -> Iterator[Piece]:
    """A stem along `path`, and a metal shade at its end. It leans to the side, and so leaves the switch clear."""
    yield Piece("base", _foot(rng.uniform(0.075, 0.085), 0.022), paint)
    yield Piece("stem", tube(path, 0.0065), metal)
    yield from _switch(0.014, 0.085, paint)
    bell = filleted([(0.004, 0.012), (0.026, 0.01), (0.026, -0.03), (0.06, -0.055), (0.066, -0.11)], 0.02, 4)
    head = [
        Piece("shade", _shell(bell), paint),
        Piece("bulb", joined(_ball(0.025, -0.07), lathe([(0.014, -0.06), (0.014, 0.011)], 12)), BULB),
    ]
    yield from moved(head, lambda solid: solid.turned(y=-tilt).at(*path[-1]))


def architect(rng: np.random.Generator) -> Iterator[Piece]:
    """Two arms and an elbow."""
    paint, height = PAINT.draw(rng), rng.uniform(0.42, 0.47)
    path = np.array([(0, 0, 0.01), (0, 0, 0.13), (-0.11, 0, 0.68 * height), (0.06, 0, height)])
    yield from _task(rng, filleted(path, 0.008, 3), paint, METAL.named("Steel"), 0.55)
    joint = extrusion(circle(0.015, 16), 0.022, 0.003).upright()
    yield Piece("trim", joined(joint.at(*path[1]), joint.at(*path[2])), paint)


def gooseneck(rng: np.random.Generator) -> Iterator[Piece]:
    """One tube, bent over."""
    height = rng.uniform(0.41, 0.47)
    corners = [
        (0, 0, 0.01),
        (0, 0, 0.16),
        (-0.08, 0, height - 0.08),
        (0.0, 0, height + 0.02),
        (0.07, 0, height - 0.035),
    ]
    return _task(rng, filleted(corners, 0.08, 6), PAINT.draw(rng), METAL.draw(rng), 0.65)


FLOOR_LAMPS: dict[str, Style] = {"drum": drum, "torchiere": torchiere, "globe": globe}
DESK_LAMPS: dict[str, Style] = {"urn": urn, "architect": architect, "gooseneck": gooseneck}
