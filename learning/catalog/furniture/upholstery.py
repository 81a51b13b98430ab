"""What couches and armchairs share: loose cushions, the frame round them, and kinds of arm and foot."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...geometry.mesh import Material
from ..curves import arc, filleted, rectangle
from ..palette import shaded
from ..pieces import Piece, pieces, piped
from ..shapes import box, cushion, extrusion, lathe, leg, sweep
from ..solid import Solid
from .seating import Seat

SEAT_CUSHION = 0.19  # m thick, with its crown
BACK_CUSHION = 0.22
BACK_FRAME = 0.10
OVERHANG = 0.025  # m: how far the seat cushions stand proud of the frame


def rear(seat: Seat) -> float:
    """The y at which the frame ends, behind the seat."""
    return seat.depth + BACK_CUSHION + BACK_FRAME - 0.05


def seat_cushions(seat: Seat, cloth: Material, count: int) -> Iterator[Piece]:
    """`count` cushions side by side."""
    depth = seat.depth + 0.1
    one = cushion((seat.width / count + 0.012, depth, SEAT_CUSHION), 0.03, 0.034, (6, 6))
    return piped("seat", cloth, *(one.at(x, depth / 2, seat.height - SEAT_CUSHION / 2) for x in _places(seat, count)))


def loose_cushions(seat: Seat, cloth: Material, count: int, height: float) -> Iterator[Piece]:
    """`count` seat cushions, each with a plump one behind it that reaches `height` up the back."""
    yield from seat_cushions(seat, cloth, count)
    one = cushion((seat.width / count + 0.026, height + 0.06, BACK_CUSHION), 0.045, 0.058, (6, 6))
    one = seat.on_back(one, height / 2 - 0.03, BACK_CUSHION / 2 - 0.008)
    yield from piped("back", cloth, *(one.at(x) for x in _places(seat, count)))


def buttoned_back(seat: Seat, cloth: Material, count: int, height: float, columns: int) -> Iterator[Piece]:
    """`count` firmer cushions, each drawn in by two rows of buttons."""
    width, thickness = seat.width / count + 0.016, BACK_CUSHION - 0.03
    flat = cushion((width, height + 0.06, thickness), 0.04, 0.035, (3 * columns + 3, 9))
    spots = [
        (x, y, thickness / 2) for x in np.linspace(-width / 2, width / 2, columns + 2)[1:-1] for y in (-0.06, 0.11)
    ]
    sewn = [int(np.linalg.norm(flat.vertices - spot, axis=1).argmin()) for spot in spots]
    flat.vertices[sewn, 2] -= 0.018
    button = lathe([(0.013, -0.004), (0.014, 0.004), (0.009, 0.008)], 8)
    for x in _places(seat, count):
        solids = [flat, *(button.at(*point) for point in flat.vertices[sewn])]
        pad, *buttons = (seat.on_back(solid, height / 2 - 0.03, thickness / 2 - 0.006).at(x) for solid in solids)
        yield from piped("back", cloth, pad)
        yield from pieces("trim", shaded(cloth, "button", 0.6), *buttons)


def _places(seat: Seat, count: int) -> list[float]:
    return [(i - (count - 1) / 2) * seat.width / count for i in range(count)]


def frame(seat: Seat, cloth: Material, clearance: float, back_height: float, margin: float = 0.04) -> Iterator[Piece]:
    """The deck under the cushions, `clearance` above the floor, and the wall behind them."""
    deck, width = seat.height - SEAT_CUSHION + 0.05, seat.width + 2 * margin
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


def flared_arm(seat: Seat, clearance: float, thickness: float) -> Solid:
    """A slim slab that leans outwards and forwards as it rises."""

    def flare(x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
        rise = (z - clearance) / (seat.arm - clearance)
        return x + 0.05 * rise**2, y + 0.03 * (1 - rise) * (1 - y / rear(seat)) + 0.04 * rise * y, z

    return slab_arm(seat, clearance, thickness).warped(flare)


def open_frame(seat: Seat, wood: Material, back_height: float) -> Iterator[Piece]:
    """A bare wooden frame for loose cushions: legs that carry flat arms, rails, and a back of slats."""
    x, deck, hind = seat.width / 2 + 0.022, seat.height - SEAT_CUSHION + 0.025, seat.depth + 0.2
    front_leg = leg((x, 0.085, seat.arm - 0.015), (x, 0.03, 0), (0.046, 0.028))
    hind_leg = leg((x, hind - 0.07, seat.arm - 0.04), (x, hind + 0.07, 0), (0.046, 0.028))
    yield from pieces("leg", wood, *front_leg.pair(), *hind_leg.pair())
    along = np.linspace(0.01, hind, 12)
    path = np.column_stack([np.full(12, x + 0.012), along, seat.arm - 0.013 - 0.03 * (along / hind) ** 2])
    path[[1, -2]] = 0.7 * path[[0, -1]] + 0.3 * path[[1, -2]]
    arm = sweep(path, rectangle(0.074, 0.028, 0.013, 4), [0.65, 0.95, *np.linspace(1.05, 0.8, 9), 0.6])
    yield from pieces("arm", wood, *arm.pair())
    side = box((0.026, hind - 0.06, 0.06), 0.008).at(x, hind / 2 + 0.03, deck - 0.01)
    yield from pieces(
        "frame", wood, *side.pair(), box((2 * x, hind - 0.04, 0.055), 0.008).at(0, hind / 2 + 0.02, deck - 0.01)
    )
    low, count = deck - seat.height + 0.04, round(seat.width / 0.16) + 1
    slat = box((0.04, back_height - low, 0.018)).at(y=(back_height + low) / 2)
    boards = [slat.at(offset) for offset in np.linspace(0.04 - x, x - 0.04, count)]
    boards.append(box((2 * x, 0.055, 0.028), 0.01).at(y=back_height))
    yield from pieces("frame", wood, *(seat.on_back(board, 0, BACK_CUSHION - 0.048) for board in boards))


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
