"""The sizes that a seat must have to fit a person."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..solid import Solid

# Ranges in metres and degrees, as is usual for adults' furniture.
UPRIGHT_HEIGHT = (0.43, 0.465)
UPRIGHT_DEPTH = (0.408, 0.424)
UPRIGHT_RAKE = (10.0, 14.0)
LOUNGE_HEIGHT = (0.41, 0.445)
LOUNGE_DEPTH = (0.495, 0.535)
LOUNGE_RAKE = (11.5, 14.5)
ARM_RISE = (0.18, 0.22)


@dataclass(frozen=True)
class Seat:
    """The room for the sitter. The seat's front edge is at y = 0, and it is centred on x = 0."""

    width: float
    height: float
    depth: float  # from the front edge to where the back meets the seat
    rake: float  # of the back, from the vertical
    arm: float  # the height of the armrests above the floor

    def on_back(self, solid: Solid, rise: float, behind: float) -> Solid:
        """A solid that lies flat, stood up along the back: `rise` up the slope from the seat and `behind` its face."""
        return solid.upright().at(y=behind, z=rise).turned(x=-self.rake).at(y=self.depth, z=self.height)

    def back_point(self, x: float, rise: float, behind: float) -> tuple[float, float, float]:
        """Where `on_back` puts a point."""
        cos, sin = np.cos(self.rake), np.sin(self.rake)
        return x, self.depth + behind * cos + rise * sin, self.height - behind * sin + rise * cos


def upright_seat(rng: np.random.Generator, width: tuple[float, float]) -> Seat:
    """For sitting at a table."""
    return _draw(rng, width, UPRIGHT_HEIGHT, UPRIGHT_DEPTH, UPRIGHT_RAKE)


def lounge_seat(rng: np.random.Generator, width: tuple[float, float]) -> Seat:
    """For sitting back."""
    return _draw(rng, width, LOUNGE_HEIGHT, LOUNGE_DEPTH, LOUNGE_RAKE)


def _draw(rng: np.random.Generator, *ranges: tuple[float, float]) -> Seat:
    width, height, depth, rake, rise = (rng.uniform(*limits) for limits in (*ranges, ARM_RISE))
    return Seat(width, height, depth, np.radians(rake), height + rise)
