"""Choices by cost maps: the quickest of several plans, and who gets somewhere first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import PiGraphError
from .cost_maps import CostMap, cost_map
from .floor_plan import FloorPlan
from .stance import Stance
from .synthesis import Walker


class Leg(NamedTuple):
    """One part of a plan. It ends standing."""

    behaviour: str
    place: Floats


class Choice(NamedTuple):
    best: int
    seconds: tuple[float, ...]  # of each; infinite where there is no way


def quickest(
    walker: Walker, floor: FloorPlan, start: Stance, plans: Sequence[Sequence[Leg]], rng: np.random.Generator
) -> Choice:
    """Plans that begin alike share their maps."""
    places = np.reshape([leg.place for plan in plans for leg in plan], (-1, 2))
    maps: dict[tuple[object, ...], CostMap] = {}
    totals = []
    for plan in plans:
        stance, total = start, 0.0
        for behaviour, place in plan:
            if (key := (behaviour, *stance.place, stance.heading)) not in maps:
                maps[key] = cost_map(walker, behaviour, floor, stance, rng, places)
            stance, total = maps[key].arrival(place), total + float(maps[key].seconds_to(place))
            if np.isinf(total):
                break
        totals.append(total)
    return _least(totals, "None of the plans can be carried out: each has a place to which there is no way.")


def first_at(maps: Sequence[CostMap], place: Floats) -> Choice:
    """Whose map gets there first."""
    return _least(
        [float(each.seconds_to(place)) for each in maps], f"No one can get to ({place[0]:.1f}, {place[1]:.1f})."
    )


def lead(one: CostMap, other: CostMap) -> Floats:
    """(X, Y), over the grid of the one: the seconds by which they are there before the other.

    It is infinite, of either sign, where only one of them can get, and NaN where neither can.
    """
    with np.errstate(invalid="ignore"):
        return other.seconds_to(one.grid.places) - one.seconds


def _least(seconds: list[float], refusal: str) -> Choice:
    if not np.isfinite(seconds).any():
        raise PiGraphError(refusal)
    return Choice(int(np.argmin(seconds)), tuple(seconds))
