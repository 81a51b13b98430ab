"""Choices by physical capability: the quickest of several plans, and who gets somewhere first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import PiGraphError
from ..progress import Progress, Steps
from .cost_maps import CostMap
from .floor_plan import FloorPlan
from .leeway import check_free
from .scouting import Exemplar, scouted
from .stance import Stance
from .strides import strides_of
from .synthesis import Walker

TRIES = 3  # exemplars of a leg, of which the middle one counts


class Leg(NamedTuple):
    """One part of a plan. It ends standing."""

    behaviour: str
    place: Floats


class Plan(NamedTuple):
    """Plans may be different people's."""

    walker: Walker
    floor: FloorPlan
    start: Stance
    legs: Sequence[Leg]


class Choice(NamedTuple):
    best: int
    seconds: tuple[float, ...]  # of each; infinite where there is no way
    routes: tuple[Floats, ...]  # (N, 2) each, as far as there is a way


def quickest(plans: Sequence[Plan], rng: np.random.Generator) -> Steps[Choice]:
    """Only a few places of each cost map are needed, so the exemplars are made to just those.

    Who reaches a place first is the quickest of plans that have one leg each.
    """
    for plan in plans:
        check_free(plan.floor, plan.start.place, "start")
        for leg in plan.legs:
            strides_of(plan.walker.graph, leg.behaviour)  # so that an unknown one is refused, and not just slow
    totals, routes, refusal = [], [], "None is given."
    for number, plan in enumerate(plans):
        done = [Exemplar(0.0, plan.start.place[None], plan.start)]
        try:
            for behaviour, place in plan.legs:
                yield Progress(number / len(plans), f"plan {number + 1} of {len(plans)}")
                tries = [scouted(plan.walker, behaviour, plan.floor, done[-1].end, place, rng) for _ in range(TRIES)]
                done.append(sorted(tries, key=lambda each: each.seconds)[TRIES // 2])
            totals.append(sum(each.seconds for each in done))
        except PiGraphError as error:
            totals, refusal = [*totals, np.inf], str(error)
        routes.append(np.vstack([each.route for each in done]))
    if not np.isfinite(totals).any():
        raise PiGraphError(f"No plan can be carried out. {refusal}")
    return Choice(int(np.argmin(totals)), tuple(totals), tuple(routes))


def lead(one: CostMap, other: CostMap) -> Floats:
    """(X, Y), over the grid of the one: the seconds by which they are there before the other.

    It is infinite, of either sign, where only one of them can get, and NaN where neither can.
    """
    with np.errstate(invalid="ignore"):
        return other.seconds_to(one.grid.places) - one.seconds
