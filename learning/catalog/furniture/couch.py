"""Couches."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..palette import CLOTH, WOOD
from ..pieces import Piece, Style
from . import upholstery
from .seating import lounge_seat


def rolled_arm(rng: np.random.Generator) -> Iterator[Piece]:
    """Three places between scrolled arms, on turned feet."""
    seat, cloth = lounge_seat(rng, (1.74, 1.92)), CLOTH.draw(rng)
    clearance, back, roll = rng.uniform(0.1, 0.13), rng.uniform(0.44, 0.5), rng.uniform(0.095, 0.11)
    yield from upholstery.cushions(seat, cloth, 3, back)
    yield from upholstery.frame(seat, cloth, clearance, back - 0.1)
    yield from upholstery.rolled_arms(seat, cloth, clearance, roll)
    yield from upholstery.feet(seat, WOOD.draw(rng), upholstery.turned_foot(clearance), seat.width / 2 + 0.065)


STYLES: dict[str, Style] = {"rolled_arm": rolled_arm}
