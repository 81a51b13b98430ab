"""Couches."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..palette import CLOTH, DYED, LEATHER, METAL, WOOD
from ..pieces import Piece, Style, pieces, piped
from ..shapes import box, cushion, leg
from . import upholstery
from .seating import lounge_seat


def rolled_arm(rng: np.random.Generator) -> Iterator[Piece]:
    """Three places between scrolled arms, on turned feet."""
    seat, cloth = lounge_seat(rng, (1.74, 1.92)), CLOTH.draw(rng)
    clearance, back, roll = rng.uniform(0.1, 0.13), rng.uniform(0.43, 0.48), rng.uniform(0.095, 0.11)
    yield from upholstery.loose_cushions(seat, cloth, 3, back)
    yield from upholstery.frame(seat, cloth, clearance, back - 0.1)
    yield from upholstery.rolled_arms(seat, cloth, clearance, roll)
    yield from upholstery.feet(seat, WOOD.draw(rng), upholstery.turned_foot(clearance), seat.width / 2 + 0.065)


def mid_century(rng: np.random.Generator) -> Iterator[Piece]:
    """A buttoned back and slim, flared arms, on a wooden plinth with splayed legs."""
    seat, wood = lounge_seat(rng, (1.72, 1.9)), WOOD.draw(rng)
    cover, clearance, back = (LEATHER if rng.random() < 0.3 else DYED).draw(rng), 0.2, rng.uniform(0.41, 0.45)
    yield from upholstery.seat_cushions(seat, cover, 2)
    yield from upholstery.buttoned_back(seat, cover, 2, back, columns=3)
    yield from upholstery.frame(seat, cover, clearance, back - 0.06)
    yield from piped("arm", cover, *upholstery.flared_arm(seat, clearance, rng.uniform(0.1, 0.12)).pair())
    depth = upholstery.rear(seat)
    yield Piece(
        "frame", box((seat.width + 0.16, depth - 0.03, 0.04), 0.008).at(0, depth / 2 + 0.005, clearance - 0.014), wood
    )
    yield from upholstery.feet(seat, wood, upholstery.peg_foot(clearance - 0.03), seat.width / 2 - 0.04)


def boxy(rng: np.random.Generator) -> Iterator[Piece]:
    """Two wide places between broad, square arms, low on metal feet."""
    seat, cloth = lounge_seat(rng, (1.7, 1.95)), CLOTH.draw(rng)
    clearance, back, arm = rng.uniform(0.06, 0.09), rng.uniform(0.43, 0.46), rng.uniform(0.19, 0.24)
    yield from upholstery.loose_cushions(seat, cloth, 2, back)
    yield from upholstery.frame(seat, cloth, clearance, back - 0.13)
    yield from piped("arm", cloth, *upholstery.slab_arm(seat, clearance, arm, 0.035).pair())
    foot = leg((0, 0, clearance + 0.01), (0, 0, 0), (0.045, 0.045), square=True)
    yield from upholstery.feet(seat, METAL.draw(rng), foot, seat.width / 2 + arm / 2)


def loveseat(rng: np.random.Generator) -> Iterator[Piece]:
    """Room for two on one cushion, before an arched back of padded channels."""
    seat, cloth = lounge_seat(rng, (1.2, 1.36)), DYED.draw(rng)
    clearance, back, count = rng.uniform(0.14, 0.17), rng.uniform(0.45, 0.5), int(rng.integers(7, 10))
    yield from upholstery.seat_cushions(seat, cloth, 1)
    pitch = (seat.width + 0.08) / count
    channel = cushion((pitch + 0.022, back + 0.12, 0.21), 0.057, 0.008, (2, 3)).at(y=back / 2 - 0.06)
    for i in range(count):
        one = channel.at((i - (count - 1) / 2) * pitch)
        arched = one.warped(lambda x, y, z: (x, y * (1 - 0.22 * (2 * x / seat.width) ** 2), z))
        yield Piece("back", seat.on_back(arched, 0, 0.105), cloth)
    yield from upholstery.frame(seat, cloth, clearance, back - 0.2)
    yield from pieces("arm", cloth, *upholstery.slab_arm(seat, clearance, 0.15, 0.065).pair())
    yield from upholstery.feet(seat, METAL.named("Brass"), upholstery.peg_foot(clearance), seat.width / 2 + 0.03, 0.1)


def open_arm(rng: np.random.Generator) -> Iterator[Piece]:
    """Loose cushions in a bare wooden frame."""
    seat, cloth, back = lounge_seat(rng, (1.74, 1.88)), CLOTH.draw(rng), rng.uniform(0.43, 0.47)
    yield from upholstery.loose_cushions(seat, cloth, 3, back)
    yield from upholstery.open_frame(seat, WOOD.draw(rng), back - 0.1)


STYLES: dict[str, Style] = {
    "rolled_arm": rolled_arm,
    "mid_century": mid_century,
    "boxy": boxy,
    "loveseat": loveseat,
    "open_arm": open_arm,
}
