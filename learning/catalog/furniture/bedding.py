"""A made bed: mattress, duvet with its top turned down, and pillows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ..palette import DYED, LINEN
from ..pieces import Piece
from ..shapes import box, gridded_box, pillow
from ..solid import Solid

MATTRESS = 0.22  # m thick
DUVET = 0.028  # m: its thickness as a sleeper presses it
SHOULDER = 0.06  # m: the radius of the mattress's edge, round which the covers bend
PILLOW = (0.105, 0.12)  # m thick, lying flat


@dataclass(frozen=True)
class Mattress:
    """Centred on the origin in plan, with its head at +Y."""

    width: float
    length: float
    top: float

    @property
    def underside(self) -> float:
        return self.top - MATTRESS


def bedding(rng: np.random.Generator, mattress: Mattress, hang: float) -> Iterator[Piece]:
    """The mattress and all that lies on it. The duvet hangs `hang` below the mattress's top."""
    linen, cover = LINEN.draw(rng), DYED.draw(rng)
    width, length, top = mattress.width, mattress.length, mattress.top
    yield Piece("mattress", box((width, length, MATTRESS), SHOULDER).at(z=top - MATTRESS / 2), linen)
    fold, phases = length / 2 - rng.uniform(0.56, 0.62), rng.uniform(0, 2 * np.pi, 4)
    corner = SHOULDER - length / 2
    along = np.concatenate([corner - _overhang(hang)[::-1], np.linspace(corner, fold - 0.03, 15)])
    yield Piece("mattress", _draped(mattress, along, hang, 0.0, phases), cover)
    red, green, blue = (0.45 * dyed + 0.55 * plain for dyed, plain in zip(cover.colour, linen.colour, strict=True))
    lining = replace(cover, name=f"{cover.name} lining", colour=(red, green, blue))
    turned_down = np.linspace(fold - rng.uniform(0.24, 0.32), fold, 4)
    yield Piece("mattress", _draped(mattress, turned_down, hang - 0.01, 0.015, phases), lining)
    count = 1 if width < 1.2 else 2
    size = (min(0.72, width / count - 0.05), 0.46, rng.uniform(*PILLOW))
    for x in (np.arange(count) - (count - 1) / 2) * (width / 2 - 0.02):
        lying = pillow(size).turned(z=rng.uniform(-0.04, 0.04))
        yield Piece("pillow", lying.at(x, length / 2 - 0.255, top + size[2] / 2 - 0.006), linen)


def _overhang(hang: float) -> Floats:
    """Distances along the cloth, from where it starts to bend to its hem."""
    bend = SHOULDER * np.pi / 2
    return np.concatenate([np.linspace(0, bend, 5)[1:], np.linspace(bend, bend + hang - SHOULDER, 3)[1:]])


def _draped(mattress: Mattress, along: Floats, hang: float, lift: float, phases: Floats) -> Solid:
    """A cloth laid across the mattress between the stations `along` it, `lift` above the layer beneath."""
    side, foot = mattress.width / 2 - SHOULDER, SHOULDER - mattress.length / 2
    over = side + _overhang(hang)
    across = np.concatenate([-over[::-1], np.linspace(-side, side, 15), over])

    def drape(x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
        flat_x, flat_y = np.clip(x, -side, side), np.maximum(y, foot)
        out_x, out_y = x - flat_x, y - flat_y
        reach = np.hypot(out_x, out_y) + 1e-9
        past = (out_x**4 + out_y**4) ** 0.25  # less than `reach` at the corners, which would trail on the floor
        angle, fall = np.minimum(past / SHOULDER, np.pi / 2), np.maximum(past - SHOULDER * np.pi / 2, 0)
        rumple = np.sin(7 * x + 5 * y + phases[0] + 1.5 * np.sin(4 * y + phases[1])) * np.sin(9 * y - 3 * x + phases[2])
        radius = SHOULDER + DUVET / 2 - 0.008 + lift + z + 0.007 * rumple
        flare = fall * (0.1 + 0.08 * np.sin(15 * (y + np.abs(x)) + phases[3]))
        out = (radius * np.sin(angle) + flare) / reach
        return flat_x + out * out_x, flat_y + out * out_y, mattress.top - SHOULDER + radius * np.cos(angle) - fall

    return gridded_box([across, along, np.zeros(1)], DUVET / 2).warped(drape)
