"""What the robot cup does about the network's predictions (the paper's Figure 13)."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .actions import DRIVE, MOVE, RULES, kind_of, things_of
from .model import Forecast
from .placing import GAPS, distances, usual_places
from .plot import Position, Step
from .prediction import likely_steps
from .robot import drivable
from .room import place_of, room_for
from .rules import Items, named, possible
from .table import CELLS, Table

SUMMON, TO_POUR, HOME = "summon", "summon to pour", "return home"
AT_HAND = (0.08, 0.12)  # m: before the person
LIKELY = 0.3  # the least chance that it acts on
WORTH_IT = 0.06  # m that a summons must bring it nearer
ASIDE, NO_WAY_TO_COME = 0.28, 20.0  # m from there that it starts; and off the log-likelihood of a nearer start
OUT_OF_PLACE = math.log(4)  # it goes home from a place that is this much less likely than the best


class Reaction(NamedTuple):
    kind: str
    step: Step


def kept_aside(table: Table, name: str) -> Table:
    """For a layout in which the cup has a way to come."""
    near = distances(table, AT_HAND) < ASIDE
    return replace(table, awkward={**table.awkward, name: table.awkward.get(name, 0) + NO_WAY_TO_COME * near})


def reaction(forecast: Forecast, items: Items, table: Table, name: str, last: Step | None) -> Reaction | None:
    """What the cup does once it has seen the `last` step; None if it stays put. A full hand cannot take it."""
    cup, handled = named(items, name), things_of(last)[:1] if last else ()
    full = last and (RULES[last.action].keeps_hold or (last.action == MOVE and not last.position))
    held = handled[0] if full and handled else None
    if cup.position is None or handled == (name,) or not any(possible(items, DRIVE, [[cup]])):
        return None
    taken: dict[str, float] = defaultdict(float)
    served = 0.0
    for step, chance in likely_steps(forecast, items, last):
        taken[step.objects[0] if step.objects else ""] += chance
        # The network knows nouns alone: it counts for this cup if the step could be done to it.
        if held and len(step.objects) == 2 and step.objects[0] == held:
            served += chance * any(possible(items, step.action, [[named(items, held)], [cup]]))
    if held:
        source = named(items, held).position
        if served < LIKELY or source is None:
            return None
        between = (source[0] + AT_HAND[0]) / 2, (source[1] + AT_HAND[1]) / 2
        return _go(TO_POUR, items, table, name, -distances(table, between), WORTH_IT)
    if taken[name] >= max(LIKELY, *taken.values()):
        return _go(SUMMON, items, table, name, -distances(table, AT_HAND), WORTH_IT)
    usual = usual_places(forecast.model.positions.places.get(kind_of(cup.noun)), table)
    return _go(HOME, items, table, name, usual, OUT_OF_PLACE) if taken[name] < LIKELY else None


def _go(kind: str, items: Items, table: Table, name: str, merit: Floats, gain: float) -> Reaction | None:
    """To the best cell that it can get to, if that is better by `gain` than where it is."""
    cup = named(items, name)
    here: Position = cup.position or AT_HAND
    own = distances(table, here)
    if own.min() > table.cell:
        return None
    within = drivable(items, table, name) & table.within_reach & (merit > merit.flat[own.argmin()] + gain)
    for gap in GAPS[:2]:
        if (room := within & (own > WORTH_IT) & room_for(items, table, cup, gap)).any():
            goal = place_of(table, *divmod(int(np.where(room, merit, -np.inf).argmax()), CELLS))
            return Reaction(kind, Step(DRIVE, (name,), position=goal))
    return None
