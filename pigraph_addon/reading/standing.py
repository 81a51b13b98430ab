"""What each thing of a scene stands or hangs on, judged by their boxes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...learning.geometry.room import FLOOR, PERSON, Placed
from ...learning.geometry.scenery import world_bounds
from ...learning.pigraphs.supports import ON_THE_FLOOR

TOUCHING = 0.03  # m between two boxes


def with_supports(things: Sequence[Placed], floor: float, holders: Mapping[str, str]) -> list[Placed]:
    """`holders` gives, by the name of a part, the name of the person who holds it."""
    low, high = np.reshape([world_bounds(thing) for thing in things], (-1, 2, 3)).swapaxes(0, 1)
    firm = np.array([t.part.category not in (PERSON, FLOOR) and t.part.name not in holders for t in things], bool)
    footprints = np.prod((high - low)[:, :2], axis=1)

    def support(number: int) -> str:
        if not firm[number] or low[number, 2] < floor + ON_THE_FLOOR:
            return holders.get(things[number].part.name, FLOOR)
        touching = ((low - TOUCHING < high[number]) & (low[number] < high + TOUCHING)).all(axis=1)
        middle = (low[number] + high[number])[:2] / 2
        aside = ((middle < low[:, :2]) | (high[:, :2] < middle)).any(axis=1)
        lower = np.flatnonzero(firm & touching & (low[:, 2] < low[number, 2] - TOUCHING / 10)).tolist()
        # The box of a room holds all that is in it, so the smallest wins.
        return things[min(lower, key=lambda n: (aside[n], footprints[n]))].part.name if lower else FLOOR

    return [replace(thing, support=support(number)) for number, thing in enumerate(things)]
