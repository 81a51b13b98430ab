"""Keeps room for what given steps will do, so that a place drawn at random does not make them impossible."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .actions import RULES
from .opening import opens
from .plot import Position, Step
from .room import Footprint, block, footprint
from .rules import Items, after, named
from .table import Table

POINT = Footprint((0.0, 0.0), (0.0, 0.0), 0.0, 0.0)
MARGIN = 0.02  # m round a reserved place


def reserving(table: Table, items: Items, steps: Sequence[Step]) -> Table:
    """The table without the places that the steps name, and with boxes that hold each thing however they turn it."""
    if not any(step.position or RULES[step.action].turns for step in steps):
        return table
    free, boxes, start = table.free.copy(), dict(table.boxes), items
    put: dict[tuple[str, ...], Position | None] = {}
    for step in steps:
        items = after(items, step)
        if RULES[step.action].place == "must":
            put[step.objects] = step.position
        if position := step.position or (opens(table, step) and put.get(step.objects)):
            block(free, table, POINT, footprint(table, named(items, step.objects[0])), position, MARGIN)
        elif RULES[step.action].turns:
            item = named(items, step.objects[0])
            turned = footprint(table, replace(item, heading=item.heading - named(start, item.name).heading))
            reach, box = np.array([turned.reach(0), turned.reach(np.pi / 2)]), boxes[item.name].copy()
            box[:, :2] = np.minimum(box[0, :2], turned.middle - reach), np.maximum(box[1, :2], turned.middle + reach)
            boxes[item.name] = box
    return replace(table, free=free, boxes=boxes)
