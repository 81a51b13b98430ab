"""Things that are worked but never moved: a switch on its wall, and an oven at the back of the counter."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..action_plots.actions import kind_of
from ..action_plots.plot import Item
from ..action_plots.table import CELLS, Table
from ..arrays import Floats
from ..catalog.working import Prop
from ..geometry.room import Placed
from ..geometry.transforms import upright

SWITCH = "lightswitch"
FIXTURES = {SWITCH, "microwave"}
BEHIND = 0.03  # m of top that stay free behind a fixture
FURTHEST, ASIDE = 0.2, -0.14  # m from the edge to its front; and its x, from which the door swings past the person


def fitted_switch(prop: Prop, hung: Placed, replaces: bool) -> tuple[Prop, Floats]:
    """A working switch with its back where a rigid one's is; or else that one, pressed in the middle of its front."""
    (low, high), (own_low, own_high) = hung.part.mesh.bounds, prop.part.mesh.bounds
    if not replaces:
        middle = (low + high) / 2
        return Prop(hung.part, button=np.array([(middle[0], low[1], middle[2]), (0, -1, 0)])), hung.transform
    step = (low + high - own_low - own_high) / 2
    return prop, hung.transform @ upright(np.array([step[0], high[1] - own_high[1], step[2]]), 0.0)


def set_back(item: Item, prop: Prop, table: Table) -> Item:
    """A fixture with no place stands at the back."""
    if item.position or kind_of(item.noun) not in FIXTURES - {SWITCH}:
        return item
    low, high = prop.part.mesh.bounds[:, 1]
    depth = np.flatnonzero(table.free[CELLS // 2]).max(initial=0) * table.cell
    return replace(item, position=(ASIDE, round(float(min(depth - BEHIND - high, FURTHEST - low)), 3)))
