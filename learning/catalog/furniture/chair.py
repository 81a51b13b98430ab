"""Chairs for a table or a desk."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...geometry.mesh import Material
from ..curves import circle, ease, filleted, follow, length, rectangle
from ..palette import CLOTH, DYED, METAL, PAINT, PLASTIC, WOOD
from ..pieces import Piece, Style, pieces, piped
from ..shapes import box, cushion, extrusion, lathe, leg, sliced_box, sweep, tube
from ..solid import Warp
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
    yield from pieces("back", wood, *(seat.on_back(board.hollowed(span, 0.02), 0, 0.012) for board in boards))


def upholstered(rng: np.random.Generator) -> Iterator[Piece]:
    """A padded seat and a tall padded back, on tapered legs."""
    seat, cloth, back = upright_seat(rng, (0.46, 0.5)), CLOTH.draw(rng), rng.uniform(0.46, 0.53)
    depth, under = seat.depth + 0.06, seat.height - 0.1
    yield from piped(
        "seat", cloth, cushion((seat.width, depth, 0.125), 0.02, 0.016).at(0, depth / 2, seat.height - 0.0625)
    )
    pad = cushion((seat.width + 0.004, back + 0.09, 0.09), 0.024, 0.014).hollowed(seat.width, 0.018)
    yield from piped("back", cloth, seat.on_back(pad, back / 2 - 0.045, 0.027))
    x = seat.width / 2 - 0.045
    front = leg((x, 0.045, under + 0.02), (x + 0.005, 0.04, 0), (0.046, 0.027), square=True)
    hind = leg((x, depth - 0.045, under + 0.02), (x + 0.005, depth + 0.035, 0), (0.046, 0.027), square=True)
    yield from pieces("leg", WOOD.draw(rng), *front.pair(), *hind.pair())


def shell(rng: np.random.Generator) -> Iterator[Piece]:
    """One moulded shell on dowel legs, braced with wire."""
    seat, paint, back = upright_seat(rng, (0.46, 0.49)), PAINT.draw(rng), rng.uniform(0.37, 0.41)
    half, level = 0.005, seat.height - 0.005
    corners = [(0.005, level - 0.03), (0.06, level), (seat.depth + half, level), seat.back_point(0, back, half)[1:]]
    profile = filleted(corners, [0, 0.03, 0.11, 0], 9)
    span = length(profile)

    def mould(x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
        share, across = y / span, 2 * x / seat.width
        waist = 1 - 0.14 * ease(share, 0.3, 0.6) - 0.06 * ease(share, 0.6, 1)
        # Each end is mapped from a square to a disc, which rounds its corners.
        end = np.maximum(np.abs(y - span / 2) - (span / 2 - 0.17), 0) / 0.17
        along = y - np.sign(share - 0.5) * 0.17 * end * (1 - np.sqrt(1 - 0.44 * across**2))
        across = across * np.sqrt(1 - 0.44 * end**2)
        ahead, up = follow(profile, along, z + 0.042 * np.abs(across) ** 2.8 * ease(share, -0.1, 0.35))
        return across * waist * seat.width / 2, ahead, up

    stations = [np.linspace(-0.5, 0.5, 15) * seat.width, np.linspace(0, span, 45), np.zeros(1)]
    below, behind = sliced_box(stations, half, [24])
    yield from (Piece("seat", below.warped(mould), paint), Piece("back", behind.warped(mould), paint))
    middle, under, wire = seat.depth / 2 + 0.02, seat.height - 0.03, METAL.named("Black")
    legs = leg((0.115, 0.105, under), (0.215, 0.225, 0), (0.032, 0.02)).four()
    knee = np.array([(0.115, 0.105), (0.16, 0.159)])
    braces = [
        tube([(*knee[0] * flip, under - 0.02), (*knee[1], 0.55 * under)], 0.004, 6) for flip in ((-1, 1), (1, -1))
    ]
    mount = box((0.27, 0.25, 0.024), 0.01).at(z=under + 0.01)
    yield from pieces("leg", WOOD.draw(rng), *(one.at(y=middle) for one in legs))
    yield from pieces(
        "frame", wire, mount.at(y=middle), *(one.at(y=middle) for brace in braces for one in brace.four())
    )


def carver(rng: np.random.Generator) -> Iterator[Piece]:
    """All wood, with arms, and spindles under a curved crest."""
    seat, wood, back = upright_seat(rng, (0.52, 0.56)), WOOD.draw(rng), rng.uniform(0.44, 0.5)
    depth, x = seat.depth + 0.07, seat.width / 2 - 0.03
    plank = extrusion(rectangle(seat.width, depth, 0.07, 6), 0.034, 0.013)
    yield Piece("seat", plank.at(0, depth / 2, seat.height - 0.017), wood)
    crest = box((seat.width + 0.02, 0.08, 0.022), 0.009, (10, 1, 1)).at(y=back - 0.04)
    crest = crest.warped(lambda x, y, z: (x, y - 0.25 * x**2, z))
    rods = [
        tube([(at, -0.02, 0), (at, 0.3 * back, 0), (at, back - 0.05, 0)], [0.008, 0.01, 0.007])
        for at in np.linspace(-0.72 * x, 0.72 * x, 6)
    ]
    post = tube([(x, -0.02, 0), (x, 0.4 * back, 0), (x, back - 0.05, 0)], [0.013, 0.017, 0.01])
    solids = (crest, *rods, *post.pair())
    yield from pieces("back", wood, *(seat.on_back(one.hollowed(2 * x, 0.025), 0, -0.012) for one in solids))
    level = seat.arm - 0.012
    root = seat.back_point(x, (level - seat.height) / np.cos(seat.rake), -0.012)[1]
    arm = box((0.052, root - 0.06, 0.024), 0.011, (1, 6, 1)).at(y=(root + 0.1) / 2)
    arm = arm.warped(
        lambda u, y, z: (u * (1.2 - 0.8 * y) + x + 0.03 * np.sin(np.pi / 2 * (1 - y / root)), y, z + level)
    )
    props = [leg((x + 0.024, y, level), (x, y + 0.01, seat.height - 0.01), (0.019, 0.026)) for y in (0.125, 0.27)]
    yield from pieces("arm", wood, *arm.pair())
    legs = leg((x - 0.04, depth / 2 - 0.08, seat.height - 0.025), (x + 0.01, depth / 2, 0), (0.042, 0.025)).four()
    reach = (x - 0.012, depth / 2 - 0.035, 0.19)
    rails = [
        *tube([reach, np.multiply(reach, (1, -1, 1))], 0.01).pair(),
        tube([(reach[0], 0, 0.19), (-reach[0], 0, 0.19)], 0.01),
    ]
    yield from pieces("leg", wood, *(one.at(y=depth / 2) for one in legs))
    yield from pieces("frame", wood, *(one.at(y=depth / 2) for one in rails), *props[0].pair(), *props[1].pair())


def office(rng: np.random.Generator) -> Iterator[Piece]:
    """A padded seat, back and arms, on a column with five castors."""
    seat, cloth, back = upright_seat(rng, (0.48, 0.51)), DYED.draw(rng), rng.uniform(0.5, 0.57)
    plastic, steel, depth = PLASTIC.draw(rng), METAL.named("Steel"), seat.depth + 0.03
    pad = cushion((seat.width, depth, 0.095), 0.034, 0.014).warped(_round_cornered(seat.width, depth))
    yield Piece("seat", pad.at(0, depth / 2, seat.height - 0.0475), cloth)
    pad = cushion((seat.width - 0.03, back - 0.06, 0.075), 0.028, 0.01).warped(_round_cornered(seat.width, back))
    yield Piece("back", seat.on_back(pad.hollowed(seat.width, 0.035), back / 2 + 0.03, 0.003), cloth)
    under, middle, x = seat.height - 0.095, depth / 2 + 0.02, seat.width / 2 + 0.03
    spine = filleted([(0, middle, under), (0, seat.depth + 0.065, under), seat.back_point(0, 0.6 * back, 0.078)], 0.07)
    bracket = filleted(
        [(0.05, middle + 0.03, under), (x, middle + 0.03, under), (x, middle + 0.03, seat.arm - 0.02)], 0.06
    )
    bars = [
        sweep(spine, rectangle(0.07, 0.02, 0.006)),
        *sweep(bracket, rectangle(0.045, 0.016, 0.006), across=(0, 1, 0)).pair(),
    ]
    yield from pieces("frame", plastic, box((0.2, 0.24, 0.05), 0.011).at(0, middle, under), *bars)
    yield from pieces("arm", plastic, *box((0.07, 0.25, 0.03), 0.014).at(x, middle + 0.01, seat.arm - 0.015).pair())
    yield Piece("leg", tube([(0, middle, 0.2), (0, middle, under)], 0.016), steel)
    yield Piece("leg", lathe([(0.036, 0.075), (0.04, 0.135), (0.027, 0.145), (0.027, 0.24)], 16).at(y=middle), plastic)
    # One spoke points straight back, which leaves a gap for the heels in front.
    spoke = sweep(
        [(0, 0.02, 0.115), (0, 0.16, 0.1), (0, 0.305, 0.074)], rectangle(0.042, 0.036, 0.012), [1, 0.85, 0.62]
    )
    wheel = extrusion(circle(0.028, 16), 0.046, 0.006).turned(y=np.pi / 2).at(0, 0.298, 0.028)
    stem = tube([(0, 0.29, 0.04), (0, 0.29, 0.075)], 0.009, 8)
    yield from pieces("leg", steel, *(one.at(y=middle) for one in spoke.around(5)))
    yield from pieces("castor", plastic, *(one.at(y=middle) for one in (*wheel.around(5), *stem.around(5))))


def _round_cornered(width: float, depth: float) -> Warp:
    """Draws in the corners of a flat, centred rectangle."""
    return lambda x, y, z: (x * (1 - 0.1 * (2 * y / depth) ** 4), y * (1 - 0.1 * (2 * x / width) ** 4), z)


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


STYLES: dict[str, Style] = {
    "slat_back": slat_back,
    "upholstered": upholstered,
    "shell": shell,
    "carver": carver,
    "office": office,
}
