"""Cups and bowls: one turned, hollow wall each. A handle is at +X."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..curves import arc, circle, filleted, level
from ..palette import (
    BINDING,
    DRINK,
    GLAZE,
    METAL,
    PAPER,
    WOOD,
    shaded,
)
from ..pieces import Piece, Style
from ..shapes import hoop, lathe, loft, sweep
from ..solid import Points, Solid, joined

WALL = 0.0034  # m
SIDES = 40


def _hollow(outside: Points, floor: float, wall: float = WALL) -> Solid:
    """A vessel from its rising outer profile, with a rounded lip and an inner bottom at the height `floor`."""
    outer = np.array(outside, float)
    outer[-1, 1] -= wall / 2
    steps = np.gradient(outer, axis=0)
    inner = outer + wall * steps[:, ::-1] * (-1, 1) / np.linalg.norm(steps, axis=1, keepdims=True)
    inner[-1] = outer[-1] - (wall, 0)
    inner = inner[inner[:, 1] > floor + 0.001]
    lip = arc(wall / 2, 0, 180, 5, outer[-1] - (wall / 2, 0))[1:-1]
    return lathe(np.vstack([outer, lip, inner[::-1], (0.85 * inner[0, 0], floor)]), SIDES)


def _band(outside: Points, low: float, high: float, proud: float = 0.0003) -> Solid:
    """A stripe round a vessel. It is a ring, so that it does not show inside."""
    radii, heights = np.asarray(outside, float).T
    z = np.linspace(low, high, 3)
    face = np.column_stack([np.interp(z, heights, radii) + proud, z])
    section = np.vstack([face, face[::-2] - (proud + 0.001, 0)])
    return loft(np.array([level(circle(radius, SIDES), height) for radius, height in section]), closed=True)


def _cup(outside: Points, material: Material, drink: Material) -> Iterator[Piece]:
    radii, heights = np.asarray(outside, float).T
    yield Piece("body", _hollow(outside, 0.007), material)
    levels = heights[-1] - np.array([0.024, 0.016])
    yield Piece("drink", lathe(np.column_stack([np.interp(levels, heights, radii) - 0.7 * WALL, levels]), SIDES), drink)


def _handle(outside: Points, low: float, high: float, reach: float, droop: float) -> Solid:
    radii, heights = np.asarray(outside, float).T
    foot, head = np.interp([low, high], heights, radii) - 0.0015
    corners = [(head, 0, high), (head + reach, 0, high + 0.004), (head + reach, 0, low + droop), (foot, 0, low)]
    return sweep(filleted(corners, 0.03, 7), circle(1, 10) * (0.0062, 0.0036), across=(0, 1, 0))


def _hot(rng: np.random.Generator) -> Material:
    return DRINK.named(rng.choice(["Coffee", "Latte", "Tea"]))


def mug(rng: np.random.Generator) -> Iterator[Piece]:
    """Straight sides and a handle for three fingers."""
    radius, height, glaze = rng.uniform(0.038, 0.042), rng.uniform(0.09, 0.104), GLAZE.draw(rng)
    heel = arc(0.007, -90, 0, 4, (radius - 0.007, 0.007))
    outside = np.vstack([heel, (radius, 0.012), (radius, height - 0.006), (radius, height)])
    yield from _cup(outside, glaze, _hot(rng))
    yield Piece("handle", _handle(outside, 0.22 * height, 0.8 * height, 0.032, 0.006), glaze)
    yield Piece("trim", _band(outside, 0.008, 0.016), shaded(glaze, "stripe", 0.45))


def paper(rng: np.random.Generator) -> Iterator[Piece]:
    """A tapered cup with a rolled rim and a card sleeve."""
    radius, height, white = rng.uniform(0.038, 0.041), rng.uniform(0.105, 0.119), PAPER.named("White")
    outside = np.linspace((0.7 * radius, 0), (radius, height), 6)
    yield from _cup(outside, white, _hot(rng))
    yield Piece("trim", hoop(level(circle(radius - 0.001, SIDES), height - 0.002), 0.0022, 6), white)
    yield Piece("trim", _band(outside, 0.3 * height, 0.74 * height, 0.0007), PAPER.named("Kraft"))
    yield Piece("trim", _band(outside, 0.48 * height, 0.56 * height, 0.0009), BINDING.draw(rng))


def tumbler(rng: np.random.Generator) -> Iterator[Piece]:
    """A beaker of juice, with fine rings near its foot."""
    radius, height, glaze = rng.uniform(0.034, 0.038), rng.uniform(0.1, 0.118), GLAZE.draw(rng)
    outside = filleted(
        [(0.72 * radius, 0), (0.86 * radius, 0.002), (radius, 0.6 * height), (radius, height)], [0, 0.004, 0.03, 0], 4
    )
    yield from _cup(outside, glaze, DRINK.named("Orange"))
    rings = joined(*(_band(outside, z, z + 0.002) for z in (0.014, 0.02, 0.026)))
    yield Piece("trim", rings, shaded(glaze, "stripe", 0.45))


def teacup(rng: np.random.Generator) -> Iterator[Piece]:
    """A tulip on a foot, with a gilt line."""
    radius, height, glaze = rng.uniform(0.04, 0.0422), rng.uniform(0.081, 0.088), GLAZE.draw(rng)
    belly = filleted(
        [(0.023, 0.006), (0.93 * radius, 0.016), (0.93 * radius, 0.8 * height), (radius, height)], 0.025, 6
    )
    outside = np.vstack([(0.024, 0), (0.024, 0.003), belly])
    yield from _cup(outside, glaze, DRINK.named("Tea"))
    yield Piece("handle", _handle(outside, 0.32 * height, 0.8 * height, 0.028, 0.018), glaze)
    yield Piece("trim", _band(outside, height - 0.008, height - 0.005), METAL.named("Brass"))


def _bowl_size(rng: np.random.Generator) -> tuple[float, float]:
    return rng.uniform(0.068, 0.088), rng.uniform(0.058, 0.078)


def cereal(rng: np.random.Generator) -> Iterator[Piece]:
    """Round-bellied, with a stripe under the lip."""
    (radius, height), glaze = _bowl_size(rng), GLAZE.draw(rng)
    outside = arc(1, -90, -8, 12) * (0.55 * radius, height / 0.861) + (0.45 * radius, height / 0.861)
    yield Piece("body", _hollow(outside, 0.005, 0.0045), glaze)
    yield Piece("trim", _band(outside, height - 0.016, height - 0.01), shaded(glaze, "stripe", 0.35))


def footed(rng: np.random.Generator) -> Iterator[Piece]:
    """A flared noodle bowl on a ring of bare clay."""
    radius, height = _bowl_size(rng)
    belly = filleted([(0.4 * radius, 0.01), (0.78 * radius, 0.3 * height), (radius, height)], 0.04, 9)
    outside = np.vstack([(0.39 * radius, 0), (0.39 * radius, 0.007), belly])
    yield Piece("body", _hollow(outside, 0.015, 0.004), GLAZE.draw(rng))
    yield Piece("trim", _band(outside, 0, 0.007), PAPER.named("Kraft"))


def wooden(rng: np.random.Generator) -> Iterator[Piece]:
    """Thick, with a wide flat bottom and steep sides."""
    radius, height = _bowl_size(rng)
    outside = filleted([(0.55 * radius, 0), (0.95 * radius, 0.003), (radius, height)], 0.03, 9)
    yield Piece("body", _hollow(outside, 0.007, 0.007), WOOD.draw(rng))


CUPS: dict[str, Style] = {"mug": mug, "paper": paper, "tumbler": tumbler, "teacup": teacup}
BOWLS: dict[str, Style] = {"cereal": cereal, "footed": footed, "wooden": wooden}
