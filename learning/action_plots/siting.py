"""Gives a step its position, or checks the one that it has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import PiGraphError
from .actions import DRIVE, MOVE, RULES
from .model import PlotModel
from .opening import Ground, opens
from .placing import SHUNNED, TOO_AWKWARD, distances, drawn, nearest_place, position_heat
from .plot import Position, Step
from .robot import drivable
from .room import cell_of, in_reach, is_on_top, obstacle
from .rules import Items, after, named
from .table import Table

SLIM = 1e-4  # the share of its chance that is left to a place near one that has failed


def with_place(
    model: PlotModel,
    items: Items,
    grounds: Sequence[Ground],
    step: Step,
    rng: np.random.Generator,
    failed: Sequence[Position] = (),
) -> Step:
    """With a position from equation 4, on the first of the grounds that has room."""
    name = step.objects[0]
    for table, tight in grounds:
        heat = position_heat(model, items, table, name, step.duration or RULES[step.action].seconds, tight)
        for place in failed:
            heat = heat * np.where(distances(table, place) < SHUNNED, SLIM, 1)
        if position := drawn(heat * drivable(items, table, name) if step.action == DRIVE else heat, table, rng):
            return replace(step, position=position)
    raise PiGraphError(f"there is no room within reach for {name}.")


def with_nearest(items: Items, grounds: Sequence[Ground], step: Step, failed: Sequence[Position] = ()) -> Step:
    """With the place nearest to its measured one, on the first of the grounds that has room."""
    assert step.position
    for table, tight in grounds:
        if position := nearest_place(items, table, step.objects[0], step.position, failed, tight):
            return replace(step, position=position)
    raise PiGraphError(f"there is no room within reach for {step.objects[0]}.")


def cleared_for(items: Items, table: Table, steps: list[Step]) -> list[Step]:
    """A phrase that opens its thing where that has no room, or is hard to get at, moves it first."""
    if not opens(table, first := steps[0]) or not (position := named(items, first.objects[0]).position):
        return steps
    awkward = table.opened[first.objects[0]].awkward
    if misplaced(items, table, first, strict=True) or awkward[cell_of(table, position)] > TOO_AWKWARD:
        return [Step(MOVE, first.objects), *steps]
    return steps


def misplaced(items: Items, table: Table, step: Step, strict: bool = False) -> str | None:
    """Why a thing cannot end where a step puts it, or as a step turns or opens it. If `strict`, none may stick out."""
    if not (step.position or RULES[step.action].turns or opens(table, step)):
        return None
    later = after(items, step)
    item = named(later, step.objects[0])
    if reason := obstacle(later, table, item, () if step.position else items):
        return reason
    if step.position and step.action != DRIVE and not in_reach(table, step.position):
        return f"({step.position[0]:g}, {step.position[1]:g}) is out of reach."
    if strict and not is_on_top(table, item):
        return f"{item.name} would stick out beyond the free part of the table."
    return None
