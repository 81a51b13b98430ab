"""What kinds of object stand on what (section 7.1)."""

from __future__ import annotations

from collections import Counter

import numpy as np

from ..geometry.rays import cast
from ..geometry.room import FLOOR, PERSON, Room
from ..geometry.scenery import UP, Scenery, world_bounds

ON_THE_FLOOR = 0.12  # m; scans lose the thin ends of legs
RESTING = 0.08  # m between an object and its support
Priors = dict[str, dict[str, float]]  # P(parent | child), by child and then by parent


def count_supports(room: Room) -> Counter[tuple[str, str]]:
    """How many things of each category stand on each other category. What hangs in the air is not counted."""
    counts: Counter[tuple[str, str]] = Counter()
    scenery = Scenery(room)
    for number in scenery.standing:
        thing = room.things[number]
        if thing.part.category in (None, FLOOR, PERSON):
            continue
        low, high = world_bounds(thing)
        if low[2] < room.floor + ON_THE_FLOOR:
            counts[thing.part.category, FLOOR] += 1
            continue
        others = Room(room.things[:number] + room.things[number + 1 :], room.floor)
        base = np.append((low + high)[:2] / 2, low[2] + RESTING / 2)
        hits = cast(Scenery(others), base[None], -UP[None], 1.5 * RESTING)
        if (
            np.isfinite(hits.distance[0])
            and hits.thing[0] >= 0
            and (parent := others.things[hits.thing[0]].part.category)
        ):
            counts[thing.part.category, parent] += 1
    return counts


def priors_of(counts: Counter[tuple[str, str]]) -> Priors:
    priors: Priors = {}
    for (child, parent), count in sorted(counts.items()):
        priors.setdefault(child, {})[parent] = count / sum(n for (kind, _), n in counts.items() if kind == child)
    return priors


def ancestors(noun: str, priors: Priors) -> list[str]:
    """The likeliest chain of supports under an object, from its own down to the one that stands on the floor."""
    chain = [noun]
    while options := {p: share for p, share in priors.get(chain[-1], {}).items() if p not in chain}:
        if (parent := max(options, key=lambda p: options[p])) == FLOOR:
            break
        chain.append(parent)
    return chain[1:]
