"""What desks, cabinets and bookcases share: tops, carcasses, fronts and legs."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..blocks import blocks, panel, plate
from ..curves import filleted
from ..pieces import Piece
from ..shapes import box, lathe, leg, tube
from ..solid import Point, Solid, joined

BOARD = 0.02  # m
REVEAL = 0.004  # m between one front and the next


def top(width: float, depth: float, height: float, material: Material, thick: float = 0.028) -> Piece:
    return Piece("top", plate(width, depth, thick, 0.01, 0.003).at(z=height - thick), material)


def legs(x: float, y: float, height: float, widths: tuple[float, float], splay: float = 0.0) -> list[Solid]:
    """Four legs: square if they are upright, and round if they are splayed."""
    return leg((x, y, height + 0.003), (x + splay, y + splay / 2, 0), widths, square=not splay).four()


def trestles(x: float, depth: float, height: float, bar: float = 0.028) -> list[Solid]:
    """A closed loop of square tube at each end."""
    posts = box((bar, bar, height + 0.002), 0.002).at(0, (depth - bar) / 2, height / 2 + 0.001).around(2)
    rail = box((0.98 * bar, depth - bar, bar), 0.002)
    return joined(*posts, rail.at(z=bar / 2), rail.at(z=height - bar / 2)).at(x).pair()


def cabinet(
    x: float,
    size: Point,
    bottom: float,
    grid: tuple[int, int],
    materials: tuple[Material, Material, Material],
    knobs: bool = False,
) -> Iterator[Piece]:
    """A carcass with columns and rows of fronts. `materials` are for it, its fronts and their handles.

    A front that is taller than it is wide is a door. The depth includes the fronts, but not the handles.
    """
    (width, depth, height), (columns, rows), (carcass, face, metal) = size, grid, materials
    yield Piece("frame", panel((width, depth - 0.016, height)).at(x, 0.008, bottom + height / 2), carcass)
    wide, tall = (width - REVEAL) / columns, (height - REVEAL) / rows
    front, door = panel((wide - REVEAL, 0.018, tall - REVEAL)), tall > wide
    if knobs:
        handle = lathe([(0.005, -0.002), (0.005, 0.01), (0.013, 0.015), (0.013, 0.02), (0.007, 0.024)], 14).upright()
    else:
        bow = [(-0.055, 0.002, 0), (-0.055, -0.024, 0), (0.055, -0.024, 0), (0.055, 0.002, 0)]
        handle = tube(filleted(bow, 0.01, 3), 0.0045, 8).turned(y=door * np.pi / 2)
    fronts, handles = [], []
    for column, row in np.ndindex(columns, rows):
        across, up = x + (column - (columns - 1) / 2) * wide, bottom + REVEAL / 2 + (row + 0.5) * tall
        fronts.append(front.at(across, 0.009 - depth / 2, up))
        aside, above = ((-1) ** column * (wide / 2 - 0.04), tall / 2 - 0.1) if door else (0, 0.15 * tall)
        handles.append(handle.at(across + aside, -depth / 2, up + above))
    yield Piece("door" if door else "drawer", joined(*fronts), face)
    yield Piece("handle", joined(*handles), metal)


def cubby(x: float, size: Point, bottom: float, material: Material) -> Piece:
    """A box that is open at the front and the top."""
    width, depth, height = size
    sides = panel((BOARD, depth, height)).at((width - BOARD) / 2, 0, height / 2).pair()
    floor = panel((width - BOARD, depth - 0.002, BOARD)).at(z=BOARD / 2 + 0.001)
    back = blocks((width - BOARD, 0.008, height - 0.004), (0, depth / 2 - 0.006, height / 2))
    return Piece("frame", joined(*sides, floor, back).at(x, 0, bottom), material)
