"""Open bottles, with the mouth on the axis at the top."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...arrays import Floats
from ...geometry.mesh import Material
from ..curves import arc, circle, ease, filleted, level
from ..libraries.looks import Painted
from ..marks import FILM, dashes, disc
from ..palette import (
    BINDING,
    GLASS,
    PAPER,
)
from ..pieces import Piece, Style
from ..shapes import lathe, loft
from ..solid import Solid, joined

SIDES = 32
WALL = 0.003  # m
OPACITY = 0.2  # of clear glass, of which a ray to the drink crosses two faces


def _bottle(
    rng: np.random.Generator,
    side: Floats,
    neck: float,
    height: float,
    material: Material,
    label: tuple[float, float],
    clear: bool,
) -> Iterator[Piece]:
    """`side` is the profile from above the heel to the neck. The label lies between two heights.

    A `clear` bottle is hollow and can be seen into.
    """
    radius = float(side[:, 0].max())
    heel = arc(0.007, -90, 0, 4, (radius - 0.007, 0.007))
    lip = np.array(
        [(0, -16), (1.4, -14), (1.4, -9), (0.2, -8), (0.8, -2), (-0.5, 0), (-2.5, 0), (-3.5, -2), (-3.5, -35)]
    )
    profile = np.vstack([heel, side, lip / 1000 + (neck, height)])
    if clear:
        inner = side[side[:, 1] < height - 0.02][::-1] - (WALL, 0)
        profile = np.vstack([profile[:-1], (neck - 0.0035, height - 0.017), inner, (radius - 2 * WALL, 0.007)])
        material = Painted(f"Clear {material.name}", material.colour, material.roughness, opacity=OPACITY)
    band = _ring if clear else _drum
    yield Piece("body", lathe(profile, SIDES), material)
    (low, high), paper, ink = label, PAPER.named(rng.choice(["White", "Cream"])), BINDING.draw(rng)
    radius += 0.0004
    yield Piece("label", band(radius, low, high), paper)
    tall = high - low
    stripes = [band(radius + FILM, z, z + 0.09 * tall) for z in (low + 0.002, high - 0.002 - 0.09 * tall)]
    lines = [
        (x, (-0.06 - 0.1 * row) * tall, 0.0042, 0.003 / (1 + row))
        for row in range(3)
        for x in 0.005 * (np.arange(8 - 2 * row) - 3.5 + row)
    ]
    badge = joined(disc(0, 0.16 * tall, 0.008, 2, 16), dashes(lines, 2))  # short marks, which can follow the curve
    front = badge.warped(
        lambda x, y, z: (
            (radius + 2 * z) * np.sin(x / radius),
            -(radius + 2 * z) * np.cos(x / radius),
            y + low + tall / 2,
        )
    )
    yield Piece("print", joined(*stripes, *front.around(2)), ink)


def _drum(radius: float, low: float, high: float) -> Solid:
    return lathe([(radius, low), (radius, high)], SIDES)


def _ring(radius: float, low: float, high: float) -> Solid:
    section = [(radius, low), (radius, high), (radius - 0.001, high), (radius - 0.001, low)]
    return loft(np.array([level(circle(across, SIDES), z) for across, z in section]), closed=True)


def _shoulder(radius: float, neck: float, low: float, high: float) -> Floats:
    z = np.linspace(low, high, 11)
    return np.column_stack([radius + (neck - radius) * ease(z, low, high), z])


def wine(rng: np.random.Generator, clear: bool = False) -> Iterator[Piece]:
    """High shoulders and a straight neck."""
    radius, height = rng.uniform(0.034, 0.0365), rng.uniform(0.262, 0.279)
    side = np.vstack([(radius, 0.012), _shoulder(radius, 0.014, 0.6 * height, 0.77 * height)])
    yield from _bottle(rng, side, 0.0132, height, GLASS.named("Green"), (0.045, 0.135), clear)


def longneck(rng: np.random.Generator, clear: bool = False) -> Iterator[Piece]:
    """Brown glass, with a neck that tapers all the way."""
    radius, height = rng.uniform(0.0302, 0.032), rng.uniform(0.22, 0.24)
    side = np.vstack([(radius, 0.012), _shoulder(radius, 0.018, 0.52 * height, 0.68 * height)[:-1]])
    yield from _bottle(rng, side, 0.012, height, GLASS.named("Amber"), (0.03, 0.105), clear)


def water(rng: np.random.Generator, clear: bool = False) -> Iterator[Piece]:
    """Ribbed, with a domed top and a short neck."""
    radius, height = rng.uniform(0.031, 0.035), rng.uniform(0.205, 0.235)
    ribs = [
        (radius - dip, z + rise) for z in (0.022, 0.038, 0.054) for dip, rise in ((0, -0.004), (0.0016, 0), (0, 0.004))
    ]
    dome = filleted([(radius, 0.64 * height), (radius, 0.8 * height), (0.0135, height - 0.021)], 0.03, 8)
    yield from _bottle(rng, np.vstack([ribs, dome]), 0.013, height, GLASS.named("Aqua"), (0.07, 0.128), clear)


STYLES: dict[str, Style] = {"wine": wine, "longneck": longneck, "water": water}
CLEAR: dict[str, Style] = {style.__name__: partial(style, clear=True) for style in (wine, longneck, water)}
