"""Pens and markers, standing on their tips along Z."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...geometry.mesh import Material
from ..curves import filleted, rectangle
from ..palette import (
    BINDING,
    CASING,
    INK,
    METAL,
    PLASTIC,
)
from ..pieces import Piece, Style
from ..shapes import lathe, sweep
from ..solid import Solid, joined

SIDES = 16
LENGTH = (0.136, 0.144)  # m


def _turned(*profile: tuple[float, float]) -> Solid:
    return lathe(profile, SIDES)


def _clip(radius: float, top: float) -> Solid:
    path = [(0, radius - 0.001, top), (0, radius + 0.0018, top - 0.001), (0, radius + 0.0006, top - 0.036)]
    return sweep(filleted(path, 0.002, 3), rectangle(0.003, 0.0009, 0.0003, 2))


def ballpoint(rng: np.random.Generator) -> Iterator[Piece]:
    """With a push button, a clip and a rubber grip."""
    r, length, steel = rng.uniform(0.0046, 0.0052), rng.uniform(*LENGTH), METAL.named("Steel")
    top = length - 0.008
    yield Piece("tip", _turned((0.0004, 0), (0.001, 0.003), (0.0016, 0.0035), (0.8 * r, 0.015)), steel)
    yield Piece("body", _turned((0.75 * r, 0.014), (r, 0.022), (r, top - 0.004), (0.8 * r, top)), BINDING.draw(rng))
    yield Piece("trim", _turned((r + 0.0002, 0.022), (r + 0.0002, 0.05)), PLASTIC.draw(rng))
    yield Piece("clip", joined(_clip(r, top - 0.005), _turned((0.0025, top - 0.001), (0.0025, length))), steel)


def fountain(rng: np.random.Generator) -> Iterator[Piece]:
    """Lacquer and brass, with the cap posted."""
    r, length, brass = rng.uniform(0.005, 0.0053), rng.uniform(*LENGTH), METAL.named("Brass")
    nib = _turned((0.0004, 0), (0.0034, 0.011), (0.0028, 0.019)).warped(lambda x, y, z: (x, 0.45 * y, z))
    yield Piece("tip", nib, brass)
    barrel = [(0.004, 0.017), (0.0037, 0.022), (0.9 * r, 0.04), (0.92 * r, 0.085), (r, 0.086), (r, length - 0.012)]
    lacquer = replace(BINDING.draw(rng), roughness=0.15)
    yield Piece("body", _turned(*barrel, (0.75 * r, length - 0.003), (0.3 * r, length)), lacquer)
    yield Piece("clip", joined(_clip(r, length - 0.012), _turned((r + 0.0002, 0.087), (r + 0.0002, 0.091))), brass)


def fineliner(rng: np.random.Generator) -> Iterator[Piece]:
    """Six-sided, with ends in the colour of its ink."""
    r, length, ink = rng.uniform(0.0052, 0.0055), rng.uniform(*LENGTH), INK.draw(rng)
    yield Piece("tip", _turned((0.0005, 0), (0.0007, 0.005), (0.002, 0.006), (0.8 * r, 0.018)), ink)
    yield Piece("body", lathe([(r, 0.017), (r, length - 0.008)], 6), BINDING.named("Mustard"))
    yield Piece("trim", _turned((0.8 * r, length - 0.009), (0.8 * r, length - 0.001), (0.6 * r, length)), ink)


def _marker(rng: np.random.Generator, barrel: Material, ink: Material, cap: float, waist: float) -> Iterator[Piece]:
    """`cap` is the length of its coloured end, and `waist` how much the barrel narrows towards it."""
    r, length = rng.uniform(0.0081, 0.0087), rng.uniform(*LENGTH)
    yield Piece("tip", _turned((0.0008, 0), (0.0022, 0.002), (0.0026, 0.01)), ink)
    nose = [(0.0036, 0.008), (0.0044, 0.016), (0.0066, 0.018), (0.007, 0.026), (r, 0.028), (r, 0.032), (r, 0.08)]
    yield Piece("body", _turned(*nose, (waist * r, length - 0.003)), barrel)
    end = float(np.interp(length - cap, (0.08, length - 0.003), (r, waist * r))) + 0.0003
    plug = _turned((end, length - cap), (waist * r + 0.0003, length - 0.002), (waist * r - 0.001, length))
    yield Piece("trim", joined(plug, _turned((r + 0.0002, 0.055), (r + 0.0002, 0.078))), ink)


def dry_erase(rng: np.random.Generator) -> Iterator[Piece]:
    return _marker(rng, CASING.named("White"), INK.draw(rng), 0.012, 1.0)


def permanent(rng: np.random.Generator) -> Iterator[Piece]:
    return _marker(rng, CASING.named("Grey"), INK.named("Black"), 0.02, 0.7)


def capped(rng: np.random.Generator) -> Iterator[Piece]:
    return _marker(rng, PLASTIC.draw(rng), INK.named(rng.choice(["Blue", "Red", "Green"])), 0.042, 0.94)


PENS: dict[str, Style] = {"ballpoint": ballpoint, "fountain": fountain, "fineliner": fineliner}
MARKERS: dict[str, Style] = {"dry_erase": dry_erase, "permanent": permanent, "capped": capped}
