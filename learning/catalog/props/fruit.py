"""Oranges, stalk up, and bananas that lie on their side, long along Y with the stalk at +Y."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..curves import arc, circle, level
from ..palette import PEEL, shaded
from ..pieces import Piece, Style
from ..shapes import lathe, sweep

STALK = PEEL.named("Stalk")
# A banana's thickness along its length, from the tip to the stalk.
ALONG = np.array([0, 0.02, 0.05, 0.1, 0.17, 0.26, 0.37, 0.48, 0.59, 0.69, 0.77, 0.83, 0.87, 0.91, 0.98, 1])
GIRTH = np.array([0.2, 0.3, 0.52, 0.76, 0.92, 0.99, 1, 1, 1, 0.96, 0.84, 0.6, 0.36, 0.27, 0.27, 0.31])


def _orange(rng: np.random.Generator, peel: Material, squat: float) -> Iterator[Piece]:
    radius = rng.uniform(0.034, 0.037)
    profile = arc(radius, -82, 84, 19) * (1, squat)
    profile[-1, 1] -= 0.0012  # the dimple in which the stalk sits
    yield Piece("body", lathe(profile, 28), peel)
    calyx = lathe([(0.0045, -0.001), (0.004, 0.0008), (0.0016, 0.001), (0.0014, 0.0022)], 7)
    yield Piece("stalk", calyx.at(z=profile[-1, 1]), shaded(PEEL.named("Green"), "calyx", 0.3))


def navel(rng: np.random.Generator) -> Iterator[Piece]:
    return _orange(rng, PEEL.named("Orange"), 1.0)


def valencia(rng: np.random.Generator) -> Iterator[Piece]:
    return _orange(rng, PEEL.named("Amber"), 0.96)


def blood(rng: np.random.Generator) -> Iterator[Piece]:
    return _orange(rng, PEEL.named("Red"), 0.91)


def _banana(rng: np.random.Generator, peel: Material, bend: float) -> Iterator[Piece]:
    """`bend` is the angle from one end to the other, in radians."""
    length, radius = rng.uniform((0.165, 0.0158), (0.185, 0.0175))
    angles = bend * (ALONG - 0.48)
    path = level(length / bend * np.column_stack([1 - np.cos(angles), np.sin(angles)]), 0.0)
    ridged = circle(radius, 15) * np.where(np.arange(15) % 3, 0.94, 1.0)[:, None]
    for label, material, span in (("tip", STALK, np.s_[:2]), ("body", peel, np.s_[1:-1]), ("stalk", STALK, np.s_[-2:])):
        yield Piece(label, sweep(path[span], ridged, GIRTH[span], across=(0, 0, 1)), material)


def ripe(rng: np.random.Generator) -> Iterator[Piece]:
    return _banana(rng, PEEL.named("Yellow"), 1.25)


def curved(rng: np.random.Generator) -> Iterator[Piece]:
    return _banana(rng, PEEL.named("Gold"), 1.55)


def unripe(rng: np.random.Generator) -> Iterator[Piece]:
    return _banana(rng, PEEL.named("Green"), 1.0)


ORANGES: dict[str, Style] = {"navel": navel, "valencia": valencia, "blood": blood}
BANANAS: dict[str, Style] = {"ripe": ripe, "curved": curved, "unripe": unripe}
