"""Walls with openings, and what goes into them. All are made to measure, with the wall's face on y = 0."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.mesh import Material
from ..blocks import blocks, panel
from ..palette import GLASS, METAL, PAINT, WOOD
from ..pieces import Piece, moved
from ..shapes import tube
from ..solid import Solid, joined
from .surfaces import SKIRTING

THICK = 0.14  # m, of a wall
LINING, CASING, PROUD = 0.02, 0.08, 0.015  # m: a frame's boards within an opening, round it, and off the wall
LEAF = 0.04  # m thick
AJAR = np.radians(96)
TRIM = PAINT.named("Chalk")


class Opening(NamedTuple):
    """In metres along a wall from its middle, and above the floor."""

    middle: float
    width: float
    bottom: float
    top: float


def wall(length: float, height: float, paint: Material, opening: Opening | None = None) -> Iterator[Piece]:
    runs = [(-length / 2, length / 2)]
    if opening is None:
        yield Piece("face", blocks((length, THICK, height), (0, THICK / 2, height / 2)), paint)
    else:
        yield Piece("face", _pierced(length, height, opening), paint)
        if not opening.bottom:
            half = opening.width / 2 + CASING
            runs = [(-length / 2, opening.middle - half), (opening.middle + half, length / 2)]
    boards = (blocks((end - start - 0.002, 2 * SKIRTING, 0.1), ((start + end) / 2, 0, 0.05)) for start, end in runs)
    yield Piece("skirting", joined(*boards), TRIM)


def _pierced(length: float, height: float, opening: Opening) -> Solid:
    """One shell, so that a line drawing shows no seams."""
    xs = np.array([-length / 2, opening.middle - opening.width / 2, opening.middle + opening.width / 2, length / 2])
    zs = np.unique([0, opening.bottom, opening.top, height])
    full = np.ones((3, 1, len(zs) - 1), bool)
    full[1, 0, -2] = False
    corners = np.stack(np.meshgrid(xs, [0, THICK], zs, indexing="ij"), axis=-1)
    numbers, around, steps = (
        np.arange(corners.size // 3).reshape(corners.shape[:3]),
        np.pad(full, 1),
        np.eye(3, dtype=int),
    )
    quads = []
    for cell in np.argwhere(full):
        for axis, side in np.ndindex(3, 2):
            if not around[tuple(cell + 1 + (2 * side - 1) * steps[axis])]:
                first, u, v = cell + side * steps[axis], steps[(axis + 1) % 3], steps[(axis + 2) % 3]
                quads.append([numbers[tuple(first + step)] for step in (0, u, u + v, v)][:: 2 * side - 1])
    return Solid(corners.reshape(-1, 3), np.array(quads)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def _surround(width: float, height: float) -> Solid:
    """The lining of an opening's sides and head, and the casing on both of its faces."""
    boards = [
        *blocks((LINING, THICK, height), ((width - LINING) / 2, THICK / 2, height / 2)).pair(),
        blocks((width, THICK, LINING), (0, THICK / 2, height - LINING / 2)),
    ]
    for y in (-PROUD / 2, THICK + PROUD / 2):
        tall = height - LINING
        boards += blocks((CASING + LINING, PROUD, tall), ((width + CASING - LINING) / 2, y, tall / 2)).pair()
        boards.append(blocks((width + 2 * CASING, PROUD, CASING + LINING), (0, y, height + (CASING - LINING) / 2)))
    return joined(*boards)


def door(width: float, height: float, side: float, material: Material) -> Iterator[Piece]:
    """A frame, and a panelled leaf that stands open into the room. The sign of `side` is that of the hinges' X."""
    yield Piece("frame", _surround(width, height), TRIM)
    wide, tall = width - 2 * LINING, height - LINING - 0.012
    fields = blocks([(wide - 0.26, LEAF + 0.014, h) for h in (0.62, 0.98)], [(-wide / 2, 0, z) for z in (0.5, 1.44)])
    lever = tube([(0.07 - wide, 0, 1.0), (0.07 - wide, -0.065, 1.0), (0.19 - wide, -0.065, 1.0)], 0.009, 8)
    shut = [
        Piece("leaf", joined(blocks((wide, LEAF, tall), (-wide / 2, 0, 0.008 + tall / 2)), fields), material),
        Piece("handle", joined(lever, lever.mirrored().turned(z=np.pi)), METAL.named("Steel")),
    ]
    hung = moved(shut, lambda solid: solid.turned(z=AJAR).at(width / 2 + 0.005, -PROUD - 0.002))
    yield from hung if side > 0 else moved(hung, Solid.mirrored)


def flush_door(rng: np.random.Generator) -> Iterator[Piece]:
    """A shut door, to set on a wall that has no opening."""
    yield Piece("frame", _surround(0.9, 2.05).warped(lambda x, y, z: (x, y / 5, z)), TRIM)
    yield Piece("leaf", blocks((0.86, 0.015, 2.02), (0, 0.015, 1.015)), WOOD.draw(rng))
    yield Piece("handle", tube([(-0.36, 0.01, 1), (-0.36, -0.04, 1), (-0.24, -0.04, 1)], 0.009, 8), METAL.draw(rng))


def flush_window(rng: np.random.Generator) -> Iterator[Piece]:
    """Likewise, a window."""
    return moved(
        window(rng.uniform(0.95, 1.05), 1.0, GLASS.named("Aqua")),
        lambda solid: solid.warped(lambda x, y, z: (x, y / 3, z)),
    )


def window(width: float, height: float, sky: Material) -> Iterator[Piece]:
    """A casement of six panes over a sill, on z = 0. The panes are opaque, and have the colour of the sky."""
    yield Piece("frame", _surround(width, height), TRIM)
    yield Piece("sill", panel((width + 2 * CASING, 0.03, 0.035)).at(0, -0.015, -0.0075), TRIM)
    posts = blocks((0.045, 0.04, height), [(x * (width / 2 - 0.04), 0.07, height / 2) for x in (-1, -1 / 3, 1 / 3, 1)])
    rails = blocks((width, 0.036, 0.045), [(0, 0.07, z) for z in (0.0225, 0.68 * height, height - 0.04)])
    yield Piece("bar", joined(posts, rails), TRIM)
    yield Piece("glass", blocks((width, 0.006, height), (0, 0.075, height / 2)), sky)
