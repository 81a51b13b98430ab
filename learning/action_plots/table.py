"""Where things may stand."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats

CELLS = 100  # along each side: the paper's 10,000


class Opened(NamedTuple):
    """What takes the place of a thing's entries in a Table while it is open."""

    box: Floats
    awkward: Floats


@dataclass(frozen=True, eq=False)
class Table:
    """A square of the table's coordinates, whose near side is centred on their origin."""

    side: float  # m
    free: Bools  # (CELLS, CELLS), by x and y: the top is there, and no static clutter is on it
    within_reach: Bools  # likewise: a thing with its middle there can be taken
    boxes: Mapping[str, Floats]  # by item, (2, 3) in its own frame: the room that it needs, closed if it is in `opened`
    awkward: Mapping[str, Floats] = field(default_factory=dict)  # by item: off the log-likelihood of each cell
    opened: Mapping[str, Opened] = field(default_factory=dict)  # by item, if it takes more room when it is open

    @property
    def cell(self) -> float:
        return self.side / CELLS

    @property
    def places(self) -> Floats:
        """(CELLS, CELLS, 2): the middle of each cell."""
        places: Floats = (np.moveaxis(np.indices((CELLS, CELLS)), 0, -1) + 0.5) * self.cell - (self.side / 2, 0)
        return places
