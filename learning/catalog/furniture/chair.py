"""Chairs for a table or a desk."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..curves import filleted, rectangle
from ..palette import CLOTH, WOOD
from ..pieces import Piece, Style, pieces
from ..shapes import box, cushion, leg, sweep
from ..solid import Solid
from .seating import Seat, upright_seat


def slat_back(rng: np.random.Generator) -> Iterator[Piece]:
    """A wooden dining chair with a padded seat, and slats that run either up or across."""
    seat, wood, back = upright_seat(rng, (0.44, 0.48)), WOOD.draw(rng), rng.uniform(0.42, 0.48)
    pad = cushion((seat.width, seat.depth + 0.01, 0.06), 0.014, 0.012)
    yield Piece("seat", pad.at(0, seat.depth / 2 + 0.005, seat.height - 0.03), CLOTH.draw(rng))
    yield from _joined_frame(seat, wood, seat.height - 0.04, back)
    span = seat.width - 0.04
    rails = [(back - 0.045, 0.075), (0.1, 0.04)]
    slats = []
    if rng.random() < 0.5:
        rails = [(rise, 0.06) for rise in np.linspace(0.15, back - 0.045, 3)]
    else:
        slats = [box((0.034, back - 0.16, 0.011)).at(x) for x in np.linspace(-0.3, 0.3, rng.integers(4, 6)) * span]
    boards = [box((span, height, 0.02), cuts=(8, 1, 1)).at(y=rise) for rise, height in rails]
    boards += [slat.at(y=back / 2 + 0.02) for slat in slats]
    yield from pieces("back", wood, *(seat.on_back(_hollowed(board, span, 0.02), 0, 0.012) for board in boards))


def _hollowed(solid: Solid, width: float, depth: float) -> Solid:
    """A flat solid, curved across X so that its middle sinks by `depth`."""
    return solid.warped(lambda x, y, z: (x, y, z - depth * (1 - (2 * x / width) ** 2)))


def _joined_frame(seat: Seat, wood: Material, top: float, back: float) -> Iterator[Piece]:
    """Four legs and the rails under the seat. The hind legs go on up as the posts of the back."""
    x, hind = seat.width / 2 - 0.024, seat.depth + 0.014
    yield from pieces("leg", wood, *leg((x, 0.035, top), (x, 0.028, 0), (0.04, 0.026), square=True).pair())
    post = filleted([(x, hind + 0.07, 0), (x, hind - 0.008, top - 0.02), seat.back_point(x, back, 0.012)], 0.15, 7)
    solid = sweep(post, rectangle(0.03, 0.04, 0.005), [0.75, *[1.0] * 7, 0.8])
    yield from pieces("leg", wood, *solid.warped(lambda x, y, z: (x, y, np.where(z < 0.01, 0, z))).pair())
    side = box((0.02, hind - 0.035, 0.055)).at(x, (hind + 0.035) / 2, top - 0.0265)
    ends = [box((2 * x, 0.02, 0.055)).at(0, y, top - 0.0265) for y in (0.033, hind)]
    yield from pieces("frame", wood, *side.pair(), *ends)


STYLES: dict[str, Style] = {"slat_back": slat_back}
