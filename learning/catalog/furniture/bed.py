"""Beds. The foot is the front, and the head is at +Y."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..curves import arc, filleted
from ..palette import METAL, NEUTRAL, PAINT, WOOD
from ..pieces import Piece, Style, pieces
from ..shapes import box, cushion, lathe, leg, tube
from .bedding import Mattress, bedding

LENGTH = (2.0, 2.08)  # m
TOP = (0.43, 0.45)  # m: the mattress's height; low enough to sit on with the feet down


def double(rng: np.random.Generator) -> Iterator[Piece]:
    """A wooden frame on splayed legs, with a headboard of planks."""
    mattress, wood = _mattress(rng, (1.4, 1.6)), WOOD.draw(rng)
    width, length, deck = mattress.width, mattress.length, mattress.underside
    yield from bedding(rng, mattress, hang=0.16)
    yield Piece("frame", box((width + 0.05, length + 0.05, 0.11), 0.011).at(z=deck - 0.025), wood)
    x, y = width / 2 - 0.08, length / 2 - 0.1
    yield from pieces("leg", wood, *leg((x, y, deck - 0.07), (x + 0.03, y + 0.03, 0), (0.065, 0.036)).four())
    top, head = mattress.top + rng.uniform(0.45, 0.55), length / 2 + 0.012
    post = box((0.07, 0.03, top - deck + 0.04)).at(0.36 * width, head + 0.022, (top + deck - 0.1) / 2)
    pitch = (top - mattress.top + 0.05) / 3
    plank = box((width + 0.08, 0.026, pitch - 0.014), 0.008)
    yield from pieces("frame", wood, *post.pair())
    yield from pieces("headboard", wood, *(plank.at(0, head, top - (i + 0.5) * pitch) for i in range(3)))


def single(rng: np.random.Generator) -> Iterator[Piece]:
    """A narrow bed between four posts, with slats under an arched rail. The footboard is lower than the mattress."""
    mattress, finish = _mattress(rng, (0.9, 1.05)), (WOOD if rng.random() < 0.6 else PAINT).draw(rng)
    yield from bedding(rng, mattress, hang=0.13)
    x, deck, top = mattress.width / 2 + 0.03, mattress.underside, mattress.top + rng.uniform(0.42, 0.5)
    head, foot = mattress.length / 2 + 0.015, -mattress.length / 2 - 0.055
    yield Piece("frame", box((2 * x + 0.02, head - foot, 0.12), 0.006).at(0, (head + foot) / 2, deck - 0.02), finish)
    for y, height in ((head, top), (foot, mattress.top - 0.04)):
        yield from pieces("leg", finish, *box((0.055, 0.055, height), 0.008).at(x, y, height / 2).pair())
    yield Piece("footboard", box((2 * x, 0.026, 0.16), 0.006).at(0, foot, mattress.top - 0.15), finish)
    rail = box((2 * x, 0.03, 0.09), 0.006, (12, 1, 1)).hollowed(2 * x, -0.07).at(0, head, top - 0.07)
    yield Piece("headboard", rail, finish)
    for at in np.linspace(-x, x, 9)[1:-1]:
        height = top - 0.07 + 0.07 * (1 - (at / x) ** 2) - deck
        yield Piece("headboard", box((0.055, 0.014, height)).at(at, head, deck + height / 2), finish)


def upholstered(rng: np.random.Generator) -> Iterator[Piece]:
    """A wide, padded base, and a tall headboard of padded channels."""
    mattress, cloth = _mattress(rng, (1.55, 1.8)), NEUTRAL.draw(rng)
    width, length, deck = mattress.width, mattress.length, mattress.underside
    yield from bedding(rng, mattress, hang=0.17)
    yield Piece("frame", box((width + 0.04, length + 0.04, deck - 0.04), 0.025).at(z=deck / 2 + 0.06), cloth)
    foot = leg((0, 0, 0.09), (0, 0, 0), (0.075, 0.055), square=True).at(width / 2 - 0.06, length / 2 - 0.06)
    yield from pieces("leg", WOOD.draw(rng), *foot.four())
    count, height = int(rng.integers(7, 10)), mattress.top + rng.uniform(0.55, 0.7)
    pitch = (width + 0.2) / count
    channel = cushion((pitch + 0.014, height, 0.12), 0.04, 0.016, (2, 3)).upright()
    places = (np.arange(count) - (count - 1) / 2) * pitch
    yield from pieces("headboard", cloth, *(channel.at(x, length / 2 + 0.05, height / 2 + 0.06) for x in places))


def metal(rng: np.random.Generator) -> Iterator[Piece]:
    """A bedstead of bent tube, with rods in its head."""
    mattress, finish = _mattress(rng, (1.35, 1.5)), METAL.draw(rng)
    yield from bedding(rng, mattress, hang=0.19)
    x, y, deck = mattress.width / 2 - 0.01, mattress.length / 2 + 0.012, mattress.underside
    top = mattress.top + rng.uniform(0.52, 0.62)
    yield Piece("frame", box((2 * x, 2 * y - 0.01, 0.05), 0.008).at(z=deck - 0.015), finish)
    bow = filleted([(x, y, deck - 0.02), (x, y, top), (-x, y, top), (-x, y, deck - 0.02)], 0.2, 9)
    bar = tube([(x, y, top - 0.22), (-x, y, top - 0.22)], 0.009)
    yield from pieces("headboard", finish, tube(bow, 0.017), bar)
    bead = lathe(arc(0.017, -70, 70, 5), 10)
    for at in np.linspace(-x, x, 9)[1:-1]:
        yield Piece("headboard", tube([(at, y, deck), (at, y, top - 0.004)], 0.007, 8), finish)
        yield Piece("headboard", bead.at(at, y, top - 0.22), finish)
    post = lathe(
        [(0.022, 0), (0.024, 0.015), (0.018, 0.03), (0.018, deck - 0.05), (0.023, deck - 0.04), (0.023, deck + 0.01)],
        14,
    )
    yield from pieces("leg", finish, *post.at(x, y).four())


def _mattress(rng: np.random.Generator, width: tuple[float, float]) -> Mattress:
    return Mattress(rng.uniform(*width), rng.uniform(*LENGTH), rng.uniform(*TOP))


STYLES: dict[str, Style] = {"single": single, "double": double, "upholstered": upholstered, "metal": metal}
