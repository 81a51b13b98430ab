"""Models that only dress a set. No snapshot asks for them, since no action was learned on them."""

from __future__ import annotations

import numpy as np

from ..errors import unknown
from ..geometry.room import Part
from .furniture import units
from .pieces import Style, assemble
from .props import sundries

_MAKERS: dict[str, Style] = {
    "fridge": units.fridge,
    "stove": units.stove,
    "sink": units.sink,
    "cupboard": units.cupboard,
    "wardrobe": units.wardrobe,
    "cabinet": units.filing_cabinet,
    "sideboard": units.sideboard,
    "sidetable": sundries.side_table,
    "plant": sundries.plant,
    "tree": sundries.tree,
    "bench": sundries.bench,
    "lamppost": sundries.lamppost,
    "rug": sundries.rug,
    "clock": sundries.clock,
    "plate": sundries.plate,
    "letter": sundries.letter,
}
DECOR = tuple(_MAKERS)


def decor(category: str, rng: np.random.Generator) -> Part:
    """A new model that stands on z = 0, is centred in x and y, and faces -Y."""
    if category not in _MAKERS:
        raise unknown("category", category, _MAKERS)
    return assemble(category, _MAKERS[category](rng))
