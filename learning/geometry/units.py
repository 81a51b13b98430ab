"""The unit that a scan is in, from how large rooms and furniture are."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .profile import Profile

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}  # metres
# A misfit is the logarithm of the factor by which a length is outside its usual range. Rarer units start with some.
HANDICAPS = {"m": 0.0, "cm": 0.3, "mm": 0.3, "in": 0.45, "ft": 0.55}
MOST_MISFIT = 0.25  # with more, a unit does not fit
# Usual ranges, in metres.
CEILING, WALLS, FURNISHED = (2.2, 4.0), (1.2, 4.0), (0.65, 2.6)  # the height of a place that ends in each
PLACE, THING = (1.5, 40.0), (0.45, 2.4)  # the greatest length
LOW, TALL, LONG = (0.35, 1.2), (0.42, 2.3), 1.3  # the height of a thing that is LONG times longer, and of another
TOPS = (0.33, 1.1)  # the height of seats, beds, tables and counters
SEAT, BACK = (0.38, 0.8), (0.7, 1.6)  # the height of a seat, and of the whole thing that has one
# What a scan that fits no unit is scaled to, in metres.
USUAL = {"ceiling": 2.6, "seat": 0.45, "furniture": 0.6, "length": 1.0}
TOPS_WEIGHT = 1.0  # the misfit of a place none of whose furniture has a usual height
SEAT_SHARES = (0.25, 0.7)  # of a thing's height, between which a seat lies


class Scale(NamedTuple):
    metres: float  # to the file's unit
    by: str = ""  # the key of USUAL that it was set by, where no unit fits


class _Measures(NamedTuple):
    """In the file's units."""

    height: float
    length: float
    heights: tuple[float, float] | None  # the usual range of a place's height, in metres
    tops: Floats  # above the floor: the level surfaces that are seen from above, under any ceiling
    seat: float | None


def find_scale(profile: Profile, place: bool, trusted: bool) -> Scale:
    """A `trusted` file is square to its axes, and stays in metres even if it is small for what it seems to be."""
    measures = _measured(profile, place)
    misfits = {name: _misfit(measures, metres) for name, metres in UNITS.items()}
    best = min(UNITS, key=lambda name: misfits[name] + HANDICAPS[name])
    if misfits[best] <= (MOST_MISFIT if best == "m" and not trusted else 2 * MOST_MISFIT):
        return Scale(UNITS[best])
    if measures.heights and measures.heights[0] < measures.height * UNITS[best] < measures.heights[1]:
        return Scale(UNITS[best])  # only what stands in it is odd
    small = measures.length < THING[1]
    if measures.heights == CEILING and len(measures.tops) and (small or not trusted or best != "m"):
        return _by("ceiling", measures.height)
    if trusted and best == "m":
        return Scale(1.0)
    if measures.seat and measures.length / measures.seat < THING[1] / USUAL["seat"]:
        return _by("seat", measures.seat)
    if place and len(measures.tops):
        return _by("furniture", float(np.median(measures.tops)))
    return Scale(UNITS[best]) if small or misfits[best] < 1 or place else _by("length", measures.length)


def ceiling_misfit(height: float) -> float:
    """Of a ceiling at a height in the file's units, in the unit that suits it best."""
    return min(_outside(height * metres, CEILING) + HANDICAPS[name] for name, metres in UNITS.items())


def _outside(length: float, usual: tuple[float, float]) -> float:
    return float(max(0, np.log(usual[0] / length), np.log(length / usual[1])))


def _by(name: str, size: float) -> Scale:
    return Scale(float(f"{USUAL[name] / size:.3g}"), name)


def _misfit(measures: _Measures, metres: float) -> float:
    def outside(length: float, usual: tuple[float, float]) -> float:
        return _outside(length * metres, usual)

    if measures.heights is None:
        if measures.seat:
            return outside(measures.length, THING) + outside(measures.seat, SEAT) + outside(measures.height, BACK)
        # Cups and phones are things too, but nobody's first guess.
        excused = metres == 1 and measures.length < THING[1]
        height = outside(measures.height, LOW if measures.length > LONG * measures.height else TALL)
        return (outside(measures.length, THING) + height) * (0.05 if excused else 1)
    tops = measures.tops * metres
    usual = np.mean((tops > TOPS[0]) & (tops < TOPS[1])) if len(tops) else 1.0
    odd_tops = TOPS_WEIGHT * max(0.0, 1 - 4 * float(usual))
    # A hall may be any height, if what stands in it is of a size for people.
    height = outside(measures.height, measures.heights)
    if len(tops) and not odd_tops and measures.height * metres > measures.heights[1]:
        height /= 3
    return height + outside(measures.length, PLACE) + odd_tops


def _measured(profile: Profile, place: bool) -> _Measures:
    radius, shares = profile.sketch.radius, profile.shares
    height, length = profile.height * radius, max(profile.height, float(profile.widths.max())) * radius
    roofed = place and profile.is_roofed
    below = profile.level & (shares < (0.6 if roofed else 1.1))
    tops = profile.highest(np.where(below, shares, -np.inf))
    if not place:
        return _Measures(height, length, None, np.zeros(0), _seat(profile, height))
    raised = tops[tops * profile.height > profile.sketch.spacing]
    walls = profile.steep & (shares > 0.5) & (profile.sketch.depths < 2 * profile.sketch.spacing)
    walled = walls.sum() * profile.sketch.spacing**2 > profile.widths.mean() * profile.height / 2
    heights = CEILING if roofed else WALLS if walled else FURNISHED
    return _Measures(height, length, heights, raised * height if len(raised) > 0.01 * len(tops) else raised[:0], None)


def _seat(profile: Profile, height: float) -> float | None:
    """The height of a level that fills much of the view from above, with something rising beside it."""
    tops = profile.highest(profile.shares)
    middling = tops[(tops > SEAT_SHARES[0]) & (tops < SEAT_SHARES[1])]
    if len(middling) < 0.3 * len(tops):
        return None
    level = float(np.median(middling))
    return level * height if np.mean(np.abs(tops - level) < 0.06) > 0.25 else None
