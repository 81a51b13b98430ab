"""What kinds of object stand or hang on what (section 7.1)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..geometry.rays import cast
from ..geometry.room import FLOOR, PERSON, Room
from ..geometry.scenery import UP, Scenery, world_bounds
from .spots import at_spots, middle_of

ON_THE_FLOOR = 0.12  # m; scans lose the thin ends of legs
RESTING = 0.08  # m between an object and its support
UPRIGHT = np.cos(np.radians(10))  # what leans further does not stand by itself
Priors = dict[str, dict[str, float]]  # P(parent | child), by child and then by parent


class Support(NamedTuple):
    parent: int  # into the room's things; -1 for the floor
    hung: float = 0.0  # m from the floor to the middle of a thing that hangs


def support_of(room: Room, number: int, slack: float = 1.0) -> Support | None:
    """What is right under a thing, or else right behind it. `slack` scales the gaps that are allowed."""
    thing = room.things[number]
    if thing.transform[2, 2] < UPRIGHT:
        return None
    if world_bounds(thing)[0, 2] < room.floor + slack * ON_THE_FLOOR:
        return Support(-1)
    others = Scenery(Room(room.things[:number] + room.things[number + 1 :], room.floor))
    starts = at_spots(thing, np.array([(0.5, 0.5, 0), (0.5, 1, 0.5)]))
    directions, gap = np.array([-UP, thing.transform[:3, 1]]), slack * RESTING
    hits = cast(others, starts - directions * gap / 2, directions, 1.5 * gap)
    for hangs, parent in enumerate(hits.thing.tolist()):
        if np.isfinite(hits.distance[hangs]) and parent >= 0:
            return Support(parent + (parent >= number), hangs * float(middle_of(thing)[2] - room.floor))
    return None


def supports_in(room: Room) -> Iterator[tuple[str, str, float]]:
    """For each known thing that rests on a known one: their categories, and the height at which it hangs."""
    for number in Scenery(room).standing:
        child = room.things[number].part.category
        if child and child not in (FLOOR, PERSON) and (support := support_of(room, number)):
            parent = FLOOR if support.parent < 0 else room.things[support.parent].part.category
            if parent and parent not in (PERSON, child):
                yield child, parent, support.hung


def priors_of(counts: Counter[tuple[str, str]]) -> Priors:
    priors: Priors = {}
    for (child, parent), count in sorted(counts.items()):
        priors.setdefault(child, {})[parent] = count / sum(n for (kind, _), n in counts.items() if kind == child)
    return priors


def likeliest_parent(noun: str, priors: Mapping[str, Mapping[str, float]]) -> str | None:
    options = {parent: share for parent, share in priors.get(noun, {}).items() if parent != noun}
    return max(options, key=lambda parent: options[parent], default=None)
