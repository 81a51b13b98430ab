"""Armchairs."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..palette import LEATHER, WOOD
from ..pieces import Piece, Style
from . import upholstery
from .seating import lounge_seat


def club(rng: np.random.Generator) -> Iterator[Piece]:
    """Leather, with scrolled arms."""
    seat, hide = lounge_seat(rng, (0.56, 0.62)), LEATHER.draw(rng)
    clearance, back = rng.uniform(0.08, 0.11), rng.uniform(0.44, 0.5)
    yield from upholstery.cushions(seat, hide, 1, back)
    yield from upholstery.frame(seat, hide, clearance, back - 0.07)
    yield from upholstery.rolled_arms(seat, hide, clearance, rng.uniform(0.085, 0.1))
    yield from upholstery.feet(seat, WOOD.draw(rng), upholstery.block_foot(clearance), seat.width / 2 + 0.06)


STYLES: dict[str, Style] = {"club": club}
