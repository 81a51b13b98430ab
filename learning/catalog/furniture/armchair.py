"""Armchairs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ..curves import ease, filleted, follow, length
from ..palette import CLOTH, DYED, LEATHER, WOOD
from ..pieces import Piece, Style, pieces, piped
from ..shapes import box, extrusion, sliced_box
from . import upholstery
from .seating import lounge_seat


def club(rng: np.random.Generator) -> Iterator[Piece]:
    """Leather, with scrolled arms."""
    seat, hide = lounge_seat(rng, (0.56, 0.62)), LEATHER.draw(rng)
    clearance, back = rng.uniform(0.08, 0.11), rng.uniform(0.44, 0.5)
    yield from upholstery.loose_cushions(seat, hide, 1, back)
    yield from upholstery.frame(seat, hide, clearance, back - 0.07)
    yield from upholstery.rolled_arms(seat, hide, clearance, rng.uniform(0.085, 0.1))
    yield from upholstery.feet(seat, WOOD.draw(rng), upholstery.block_foot(clearance), seat.width / 2 + 0.06)


def wingback(rng: np.random.Generator) -> Iterator[Piece]:
    """A tall, buttoned back between two wings."""
    seat, cloth = lounge_seat(rng, (0.56, 0.6)), CLOTH.draw(rng)
    clearance, back = rng.uniform(0.16, 0.19), rng.uniform(0.62, 0.68)
    yield from upholstery.seat_cushions(seat, cloth, 1)
    yield from upholstery.buttoned_back(seat, cloth, 1, back, columns=2)
    yield from upholstery.frame(seat, cloth, clearance, back - 0.05)
    yield from upholstery.rolled_arms(seat, cloth, clearance, rng.uniform(0.065, 0.075))
    # Seen from the side: forwards from the back's face, and up from a point that all of the wing can be seen from.
    rise = back - 0.2
    corners = [(-0.2, 0.1 - rise), (0.07, 0.1 - rise), (0.06, 0.27 - rise), (0.2, 0.17), (-0.2, 0.19)]
    wing = extrusion(filleted(corners, [0.05, 0.05, 0.08, 0.13, 0.07], 6, closed=True), 0.075, 0.022).turned(
        y=-np.pi / 2
    )
    wing = wing.warped(lambda x, y, z: (x + 0.14 * z, y, z)).at(seat.width / 2 + 0.045)
    yield from piped("wing", cloth, *seat.on_back(wing, rise, 0).pair())
    yield from upholstery.feet(seat, WOOD.draw(rng), upholstery.turned_foot(clearance), seat.width / 2 + 0.04)


def open_arm(rng: np.random.Generator) -> Iterator[Piece]:
    """Loose cushions in a bare wooden frame."""
    seat, cloth, back = lounge_seat(rng, (0.56, 0.62)), CLOTH.draw(rng), rng.uniform(0.44, 0.5)
    yield from upholstery.loose_cushions(seat, cloth, 1, back)
    yield from upholstery.open_frame(seat, WOOD.draw(rng), back - 0.1)


def tub(rng: np.random.Generator) -> Iterator[Piece]:
    """One padded wall that curves round the sitter and rises from the arms to the back."""
    seat, cloth = lounge_seat(rng, (0.57, 0.62)), DYED.draw(rng)
    clearance, top, radius = rng.uniform(0.16, 0.19), seat.height + rng.uniform(0.36, 0.42), 0.057
    side, hind = seat.width / 2 + radius - 0.01, seat.depth + radius + 0.03
    plan = filleted([(side, 0.075), (side, hind), (-side, hind), (-side, 0.075)], 0.27, 12)
    span = length(plan)

    def wrap(x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
        behind = ease(np.minimum(y, span - y), 0.12 * span, 0.44 * span)
        height = z + behind * (top - seat.arm) * np.clip((z - clearance) / (seat.arm - clearance - radius), 0, 1)
        lean = np.tan(seat.rake) * (0.4 + 0.6 * behind) * np.logaddexp(0, 14 * (height - seat.height)) / 14
        return *follow(plan, y, 0.03 * behind - x - lean), height

    stations = [np.zeros(1), np.linspace(0, span, 33), np.linspace(clearance + radius, seat.arm - radius, 6)]
    for label, wall in zip(("arm", "back", "arm"), sliced_box(stations, radius, [6, 26]), strict=True):
        yield Piece(label, wall.warped(wrap), cloth)
    inner = replace(seat, depth=seat.depth - 0.05)  # so that the cushion's corners stay inside the wall
    yield from upholstery.seat_cushions(inner, cloth, 1)
    deck = seat.height - upholstery.SEAT_CUSHION + 0.05
    base = box((seat.width + 0.02, seat.depth + 0.02, deck - clearance), 0.03)
    yield Piece("frame", base.at(0, seat.depth / 2 + 0.035, (deck + clearance) / 2), cloth)
    pegs = upholstery.peg_foot(clearance).at(seat.width / 2 - 0.04, seat.depth / 2 - 0.05).four()
    yield from pieces("leg", WOOD.draw(rng), *(peg.at(y=seat.depth / 2 + 0.035) for peg in pegs))


STYLES: dict[str, Style] = {"club": club, "wingback": wingback, "open_arm": open_arm, "tub": tub}
