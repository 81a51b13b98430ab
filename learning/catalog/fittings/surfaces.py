"""Walls and floors: plain slabs with a pattern too shallow to matter to a hand or a foot."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from ...arrays import Floats
from ...geometry.mesh import Material
from ..blocks import blocks, panel
from ..marks import FILM, bars
from ..palette import (
    PAINT,
    WOOD,
    Swatches,
    shaded,
)
from ..pieces import Piece, Style, moved
from ..solid import Point

WALL = ((2.85, 0.1, 2.52), (3.35, 0.108, 2.68))  # m: the least and the greatest size
SKIRTING = 0.011  # m proud of the wall
SIDE, SLAB = 6.0, 0.02  # m: the floor
LAYER = 5  # of ink; a pattern is seen from farther off than a page is
EMULSION = Swatches("emulsion", {"Linen": 0xDDD5C6, "Mist": 0xC5CDD0, "Sage": 0xB9C2B0, "Blush": 0xD8C3B6}, 0.85)
BRICK = Swatches("brick", {"Red": 0x9E6350, "Buff": 0xBFA583, "Limed": 0xD9D4CA}, 0.9, "leather")
TILE = Swatches("tile", {"Bone": 0xCFC9BC, "Ash": 0xA3A5A3, "Clay": 0xB38B72}, 0.4, "leather")
CARPET = Swatches("carpet", {"Wheat": 0xB3A892, "Smoke": 0x8A8D90, "Lichen": 0x8F9889}, 1.0, "fabric")
CONCRETE = Swatches("concrete", {"Pale": 0xB2B0AA, "Warm": 0xA39D93}, 0.6, "leather")


def _courses(area: Point, unit: Point, joint: float, shifts: Floats) -> Floats:
    """Rows of x, y, width and height that fill a centred area. Each course is shifted by a share of a unit, in turn."""
    width, height = area
    count = round(height / unit[1])
    rows, tall = [], height / count
    for course, shift in enumerate(np.resize(shifts, count)):
        edges = np.clip((np.arange(np.ceil(width / unit[0]) + 2) - shift) * unit[0], 0, width) - width / 2
        rows.append(
            np.column_stack(
                np.broadcast_arrays(
                    (edges[1:] + edges[:-1]) / 2,
                    (course + 0.5) * tall - height / 2,
                    np.diff(edges) - joint,
                    tall - joint,
                )
            )
        )
    places = np.vstack(rows)
    return places[places[:, 2] > joint]


def _mottled(rng: np.random.Generator, places: Floats, material: Material, spread: float) -> Iterator[Piece]:
    """The rectangles on z = 0, in three shades."""
    for i, some in enumerate(np.array_split(rng.permutation(places), 3)):
        yield Piece("pattern", bars(some, LAYER), shaded(material, f"shade {i + 1}", 1 + spread * (i - 1)))


def _wall(size: Point, face: Material, pattern: Iterable[Piece] = ()) -> Iterator[Piece]:
    """`pattern` lies on z = 0, centred."""
    width, thick, height = size
    yield Piece("face", blocks(size, (0, thick / 2, height / 2)), face)
    yield Piece("skirting", panel((width - 0.001, 2 * SKIRTING, 0.1), 0.004).at(z=0.05), PAINT.named("Chalk"))
    yield from moved(pattern, lambda solid: solid.upright().at(z=height / 2))


def painted(rng: np.random.Generator) -> Iterator[Piece]:
    return _wall(rng.uniform(*WALL), EMULSION.draw(rng))


def two_tone(rng: np.random.Generator) -> Iterator[Piece]:
    size, paint, dado = rng.uniform(*WALL), EMULSION.draw(rng), rng.uniform(0.85, 1.05)
    width, _, height = size
    lower = Piece("pattern", bars([(0, (dado - height) / 2, width, dado)], LAYER), shaded(paint, "dado", 0.45))
    line = Piece("pattern", blocks((width - 0.001, 0.03, 0.004), (0, dado - height / 2, 0)), PAINT.named("Chalk"))
    return _wall(size, paint, [lower, line])


def striped(rng: np.random.Generator) -> Iterator[Piece]:
    size, paper, count = rng.uniform(*WALL), EMULSION.draw(rng), rng.integers(14, 24)
    width, _, height = size
    stripes = bars([(((i + 0.5) / count - 0.5) * width, 0, 0.45 * width / count, height) for i in range(count)], LAYER)
    return _wall(size, paper, [Piece("pattern", stripes, shaded(paper, "stripe", 0.8))])


def brick(rng: np.random.Generator) -> Iterator[Piece]:
    size = rng.uniform(*WALL)
    bricks = _courses(size[::2], (0.225, 0.075), 0.01, np.array([0, 0.5]))
    return _wall(size, CONCRETE.draw(rng), _mottled(rng, bricks, BRICK.draw(rng), 0.14))


def _floor(
    rng: np.random.Generator, places: Floats, material: Material, spread: float, joints: float
) -> Iterator[Piece]:
    """`joints` is the brightness of what shows between the rectangles."""
    thick = SLAB - LAYER * FILM
    yield Piece("top", blocks((SIDE, SIDE, thick), (0, 0, thick / 2)), shaded(material, "joint", joints))
    yield from moved(_mottled(rng, places, material, spread), lambda solid: solid.at(z=thick))


def planks(rng: np.random.Generator) -> Iterator[Piece]:
    places = _courses((SIDE, SIDE), rng.uniform((1.6, 0.15), (2.2, 0.2)), 0.003, rng.random(40))
    return _floor(rng, places, WOOD.named(rng.choice(["Oak", "Ash"])), 0.09, 0.45)


def tiles(rng: np.random.Generator) -> Iterator[Piece]:
    side = SIDE / rng.integers(10, 15)
    return _floor(rng, _courses((SIDE, SIDE), (side, side), 0.006, np.zeros(1)), TILE.draw(rng), 0.04, 0.6)


def carpet(rng: np.random.Generator) -> Iterator[Piece]:
    yield Piece(
        "top", blocks((SIDE, SIDE, SLAB), (0, 0, SLAB / 2)), shaded(CARPET.draw(rng), "pile", rng.uniform(0.9, 1.1))
    )


def concrete(rng: np.random.Generator) -> Iterator[Piece]:
    side = SIDE / rng.integers(3, 6)
    return _floor(rng, _courses((SIDE, SIDE), (side, side), 0.006, np.zeros(1)), CONCRETE.draw(rng), 0.03, 0.55)


WALLS: dict[str, Style] = {"painted": painted, "two_tone": two_tone, "striped": striped, "brick": brick}
FLOORS: dict[str, Style] = {"planks": planks, "tiles": tiles, "carpet": carpet, "concrete": concrete}
