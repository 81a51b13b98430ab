"""Models that only dress a set. No snapshot asks for them, since no action was learned on them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..errors import unknown
from ..geometry.room import Part
from .fittings import building, household
from .furniture import units
from .pieces import Style, assemble
from .props import belongings, sundries

_MAKERS: dict[str, Style] = {
    "fridge": units.fridge,
    "stove": units.stove,
    "sink": units.sink,
    "wallcupboard": units.cupboard,
    "cupboard": units.wardrobe,
    "drawer": units.sideboard,
    "door": building.flush_door,
    "window": building.flush_window,
    "cabinet": units.filing_cabinet,
    "sideboard": units.sideboard,
    "sidetable": sundries.side_table,
    "plant": sundries.plant,
    "tree": sundries.tree,
    "bench": sundries.bench,
    "lamppost": sundries.lamppost,
    "rug": sundries.rug,
    "clock": sundries.clock,
    **household.MAKERS,
    **belongings.MAKERS,
}
DECOR = tuple(_MAKERS)
# The category of those that are used as something better known is.
_USED_AS = {
    "sideboard": "counter",
    "drawer": "counter",
    "sidetable": "nightstand",
    "bench": "couch",
    "cabinet": "cupboard",
    "wallcupboard": "cupboard",
}


def decor(noun: str, rng: np.random.Generator) -> Part:
    """A new model that stands on z = 0, is centred in x and y, and faces -Y."""
    if noun not in _MAKERS:
        raise unknown("category", noun, _MAKERS)
    return replace(assemble(_USED_AS.get(noun, noun), _MAKERS[noun](rng)), name=noun.capitalize())
