"""Gives a step its position, or checks the one that it has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import PiGraphError
from .actions import DRIVE, RULES
from .model import PlotModel
from .placing import drawn, position_heat
from .plot import Step
from .robot import drivable
from .room import in_reach, is_on_top, obstacle
from .rules import Items, after, named
from .table import Table


def with_place(model: PlotModel, items: Items, tables: Sequence[Table], step: Step, rng: np.random.Generator) -> Step:
    """With a position from equation 4, on the first of the tables that has room."""
    name = step.objects[0]
    for table in tables:
        heat = position_heat(model, items, table, name, step.duration or RULES[step.action].seconds)
        if position := drawn(heat * drivable(items, table, name) if step.action == DRIVE else heat, table, rng):
            return replace(step, position=position)
    raise PiGraphError(f"there is no room within reach for {name}.")


def misplaced(items: Items, table: Table, step: Step, strict: bool = False) -> str | None:
    """Why a thing cannot end where a step puts it, or as a step turns it. If `strict`, none of it may stick out."""
    if not (step.position or RULES[step.action].turns):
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
