"""A closed book takes only its own room. This keeps more for it where it will be opened, or may be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from .actions import RULES
from .plot import Item, Step
from .room import block, footprint, on_top, place_of
from .table import CELLS, Table

AWAITED = 4.0  # off the log-likelihood of a place where a thing is to be brought and opened
MARGIN = 0.03  # m round that place


class Ground(NamedTuple):
    """A table to draw a place on."""

    table: Table
    tight: bool  # whether the smallest gap will do there, or the next Ground is better than that


def opens(table: Table, step: Step) -> bool:
    """Whether a step makes its thing take more room."""
    return bool(step.objects) and step.objects[0] in table.opened and RULES[step.action].roles[0].change > 0


def grounds(table: Table, reserved: Table, steps: Sequence[Step], mover: str | None = None) -> list[Ground]:
    """For a place of `mover`, or of all things, before these steps; each with less room kept than the last.

    First all can be opened that the steps leave alone, then what they open, and at last nothing.
    """
    needed, awaited, moved = set[str](), set[str](), set[str]()
    for step, following in zip_longest(steps, steps[1:]):
        if RULES[step.action].place == "must":
            if step.objects[0] == mover:
                if following and following.objects == step.objects and opens(table, following):
                    awaited.add(step.objects[0])
                break
            moved.add(step.objects[0])
        elif opens(table, step):
            (awaited if step.objects[0] in moved else needed).add(step.objects[0])
    spare, kept = table.opened.keys() - moved - {mover}, frozenset(awaited - needed)
    tables = [*(as_open(each, frozenset(needed), kept) for each in (reserved, table)), table]
    roomy = [Ground(as_open(reserved, frozenset(needed | spare), kept), False)] if spare - needed else []
    return roomy + [Ground(each, True) for each in dict.fromkeys(tables)]


@lru_cache(maxsize=32)
def as_open(table: Table, names: frozenset[str], awaited: frozenset[str] = frozenset()) -> Table:
    """Where these things have the room of open ones, and the rest avoid the best place for those `awaited`."""
    if not names and not awaited:
        return table
    boxes, awkward = dict(table.boxes), dict(table.awkward)
    for name in names:
        both = np.vstack([boxes[name], table.opened[name].box])
        boxes[name], awkward[name] = np.array([both.min(axis=0), both.max(axis=0)]), table.opened[name].awkward
    for name in sorted(awaited):
        wide = footprint(table, Item(name, "", 1))
        costs = np.where(on_top(table, wide, MARGIN) & table.within_reach, table.opened[name].awkward, np.inf)
        best = place_of(table, *divmod(int(costs.argmin()), CELLS))
        for other in boxes.keys() - names:
            block(clear := np.ones((CELLS, CELLS), bool), table, footprint(table, Item(other, "")), wide, best, MARGIN)
            awkward[other] = awkward.get(other, 0) + AWAITED * ~clear
    return replace(table, boxes=boxes, awkward=awkward)
