"""What couches and armchairs share: loose cushions, the frame round them, and kinds of arm and foot."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...geometry.mesh import Material
from ..curves import arc, filleted
from ..pieces import Piece, pieces, piped
from ..shapes import box, cushion, extrusion, lathe, leg
from ..solid import Solid
from .seating import Seat

SEAT_CUSHION = 0.16  # m thick, with its crown
BACK_CUSHION = 0.18
BACK_FRAME = 0.10
OVERHANG = 0.025  # m: how far the seat cushions stand proud of the frame


def rear(seat: Seat) -> float:
    """The y at which the frame ends, behind the seat."""
    return seat.depth + BACK_CUSHION + BACK_FRAME - 0.02


def cushions(seat: Seat, cloth: Material, count: int, back_height: float) -> Iterator[Piece]:
    """A seat and a back cushion for each of `count` places."""
    width, depth = seat.width / count, seat.depth + 0.1
    below = cushion((width + 0.006, depth, SEAT_CUSHION), 0.022, 0.024, (6, 6))
    behind = cushion((width + 0.01, back_height + 0.04, BACK_CUSHION), 0.036, 0.042, (6, 6))
    for x in (np.arange(count) - (count - 1) / 2) * width:
        yield from piped("seat", cloth, below.at(x, depth / 2, seat.height - SEAT_CUSHION / 2))
        yield from piped("back", cloth, seat.on_back(behind, back_height / 2 - 0.02, BACK_CUSHION / 2 - 0.01).at(x))


def frame(seat: Seat, cloth: Material, clearance: float, back_height: float, margin: float = 0.04) -> Iterator[Piece]:
    """The deck under the cushions, `clearance` above the floor, and the wall behind them."""
    deck, width = seat.height - SEAT_CUSHION + 0.035, seat.width + 2 * margin
    base = box((width, rear(seat) - OVERHANG - 0.02, deck - clearance), 0.015)
    yield Piece("frame", base.at(0, (rear(seat) + OVERHANG - 0.02) / 2, (deck + clearance) / 2), cloth)
    top = seat.height + back_height
    wall = box((width, BACK_FRAME + 0.03, top - clearance), 0.035, (1, 1, 4))
    wall = wall.at(0, rear(seat) - BACK_FRAME / 2 - 0.015, (top + clearance) / 2)
    lean = np.tan(seat.rake) * back_height
    yield Piece(
        "frame", wall.warped(lambda x, y, z: (x, y + lean * ((z - clearance) / (top - clearance)) ** 2, z)), cloth
    )


def rolled_arms(seat: Seat, cloth: Material, clearance: float, roll: float) -> Iterator[Piece]:
    """Arms that scroll outwards, with piping round their faces. `roll` is the scroll's radius."""
    inner, outer, drop = -roll, 0.42 * roll, seat.arm - roll - clearance
    neck = filleted(
        [(inner, -roll), (inner, -drop), (outer, -drop), (outer, -1.15 * roll), (0.8 * roll, -0.6 * roll)], 0.03
    )
    outline = np.vstack([arc(roll, -25, 180, 16), neck[:-1]])
    length = rear(seat) + 0.01
    arm = (
        extrusion(outline, length, 0.014)
        .upright()
        .at(seat.width / 2 + roll - 0.004, length / 2 + 0.01, seat.arm - roll)
    )
    yield from piped("arm", cloth, *arm.pair())


def slab_arm(seat: Seat, clearance: float, thickness: float, radius: float = 0.025) -> Solid:
    """A padded slab beside the seat, at +X."""
    height, length = seat.arm - clearance, rear(seat)
    slab = cushion((height, length, thickness), radius, 0.008, (4, 4)).turned(y=np.pi / 2)
    return slab.at(seat.width / 2 + thickness / 2 - 0.012, length / 2 + 0.012, clearance + height / 2)


def feet(seat: Seat, material: Material, foot: Solid, x: float, inset: float = 0.075) -> Iterator[Piece]:
    """Four of a foot that stands on the origin, `x` to each side. One that leans towards +X and +Y is splayed."""
    reach = (rear(seat) - OVERHANG) / 2
    return pieces("leg", material, *(one.at(y=OVERHANG + reach) for one in foot.at(x, reach - inset).four()))


def block_foot(height: float) -> Solid:
    return leg((0, 0, height + 0.01), (0, 0, 0), (0.075, 0.048), square=True)


def peg_foot(height: float) -> Solid:
    return leg((0, 0, height + 0.01), (0.2 * height, 0.2 * height, 0), (0.052, 0.026))


def turned_foot(height: float) -> Solid:
    radii = [0.014, 0.018, 0.02, 0.017, 0.026, 0.035, 0.037, 0.031, 0.024, 0.033, 0.035]
    shares = [0, 0.04, 0.14, 0.2, 0.42, 0.58, 0.68, 0.77, 0.82, 0.9, 1.1]
    return lathe(np.column_stack([radii, height * np.array(shares)]), 14)
