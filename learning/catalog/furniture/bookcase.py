"""Bookcases with solid, flat sides, and books on their shelves."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...geometry.mesh import Material
from ..blocks import blocks, panel
from ..palette import (
    BINDING,
    LEATHER,
    METAL,
    PAINT,
    PAPER,
    WOOD,
    shaded,
)
from ..pieces import Piece, Style, pieces
from ..solid import Point, joined
from .casework import cabinet

SHELF = 0.022  # m
SPACING = 0.33  # m between shelves, at most a little more


def _books(rng: np.random.Generator, bays: list[tuple[float, float, float]], front: float) -> Iterator[Piece]:
    """A run of books in each bay (left, right, height), and a pile where that leaves room."""
    rows = []  # size and centre
    for left, right, z in bays:
        sizes = rng.uniform((0.018, 0.15, 0.18), (0.042, 0.19, 0.255), (40, 3))
        sizes = sizes[np.cumsum(sizes[:, 0]) < rng.uniform(0.45, 0.98) * (right - left)]
        side = rng.choice([-1, 1])
        start, ends = (left if side > 0 else right), np.cumsum(sizes[:, 0])
        y = front + 0.02 + rng.uniform(0, 0.012, len(sizes)) + sizes[:, 1] / 2
        centres = np.column_stack([start + side * (ends - sizes[:, 0] / 2), y, z + sizes[:, 2] / 2 - 0.0005])
        rows.append(np.hstack([sizes - (0.0012, 0, 0), centres]))
        if (spare := right - left - ends[-1]) > 0.26:
            pile = -np.sort(-rng.uniform((0.18, 0.14, 0.03), (0.235, 0.18, 0.03), (rng.integers(2, 5), 3)), axis=0)
            x = start + side * (ends[-1] + spare / 2)
            rows.append(np.hstack([pile, [(x, front + 0.115, z + 0.0145 + 0.0298 * i) for i in range(len(pile))]]))
    books = np.vstack(rows)
    covers = [*map(BINDING.named, BINDING.colours), PAPER.named("Cream"), LEATHER.named("Tan")]
    for cover, some in zip(covers, np.array_split(rng.permutation(books), len(covers)), strict=True):
        yield Piece("books", blocks(some[:, :3], some[:, 3:]), cover, continued=cover is not covers[0])
    wide, deep, tall, x, y, z = books.T
    standing, spines = tall > wide, y - deep / 2
    titles = np.column_stack(
        [
            np.where(standing, 0.3, 0.5) * wide,
            np.full_like(x, 0.0006),
            tall * np.where(standing, rng.uniform(0.2, 0.5, len(x)), 0.3),
        ]
    )
    leaves = (
        np.column_stack([wide - 0.005, deep - 0.005, tall])[standing],
        np.column_stack([x, y, z + 0.0004])[standing],
    )
    marks = blocks(titles, np.column_stack([x, spines, z + 0.12 * tall * standing]))
    yield Piece("print", joined(marks, blocks(*leaves)), PAPER.named("Cream"))


def _case(
    rng: np.random.Generator, size: Point, board: Material, back: Material, lowest: float, columns: int = 1
) -> Iterator[Piece]:
    width, depth, height = size
    inner = width - 2 * SHELF
    yield from pieces("side", board, *panel((SHELF, depth, height)).at((width - SHELF) / 2, 0, height / 2).pair())
    yield Piece("back", blocks((inner + 0.004, 0.008, height - 0.01), (0, depth / 2 - 0.006, height / 2)), back)
    levels = np.linspace(lowest, height - 0.001, round((height - lowest) / SPACING) + 1)
    shelf = panel((inner + 0.004, depth - 0.006, SHELF))
    yield Piece("shelf", joined(*(shelf.at(z=z - SHELF / 2) for z in levels)), board)
    yield Piece("frame", blocks((inner + 0.004, 0.018, 0.06), (0, 0.03 - depth / 2, 0.03)), board)
    edges = np.linspace(-(width - SHELF) / 2, (width - SHELF) / 2, columns + 1)
    divider = panel((SHELF, depth - 0.01, height - lowest))
    yield from pieces("frame", board, *(divider.at(x, 0, (height + lowest - SHELF) / 2) for x in edges[1:-1]))
    bays = [(left + SHELF / 2, right - SHELF / 2, z) for left, right in pairwise(edges) for z in levels[:-1]]
    yield from _books(rng, bays, -depth / 2)


def plain(rng: np.random.Generator) -> Iterator[Piece]:
    """Wooden shelves from the floor up."""
    wood = WOOD.draw(rng)
    return _case(rng, rng.uniform((0.75, 0.28, 1.7), (0.95, 0.32, 1.99)), wood, shaded(wood, "back", 0.7), 0.08)


def cubes(rng: np.random.Generator) -> Iterator[Piece]:
    """A painted grid, three bays wide."""
    return _case(rng, rng.uniform((1.05, 0.3, 1.61), (1.2, 0.36, 1.8)), PAINT.named("Chalk"), PAINT.draw(rng), 0.08, 3)


def dresser(rng: np.random.Generator) -> Iterator[Piece]:
    """Shelves over a cupboard."""
    paint, (width, depth, height) = PAINT.draw(rng), rng.uniform((0.8, 0.32, 1.9), (1.0, 0.36, 1.99))
    yield from _case(rng, (width, depth, height), paint, WOOD.draw(rng), 0.68)
    size = (width - 2 * SHELF + 0.002, depth - 0.02, 0.604)
    yield from cabinet(0, size, 0.056, (2, 1), (paint, paint, METAL.draw(rng)), knobs=True)


STYLES: dict[str, Style] = {"plain": plain, "cubes": cubes, "dresser": dresser}
