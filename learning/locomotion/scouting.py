"""Exemplars of a behaviour: a noisy route to a place, a random search of the graph along it, and the frames counted.

They are made by the synthesis itself, so they hold all that it does: turns on the spot, starts, stops and slow bends.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .floor_plan import FloorPlan
from .routes import route
from .stance import Stance, stance_of
from .stepping import standing
from .strides import strides_of
from .synthesis import Walker, travel


class Exemplar(NamedTuple):
    seconds: float
    route: Floats  # (N, 2)
    end: Stance
    shows: bool = True  # some of it is the behaviour, and not only the steps or the walk that stand in for it


def scouted(
    walker: Walker, behaviour: str, plan: FloorPlan, start: Stance, place: Floats, rng: np.random.Generator
) -> Exemplar:
    """From standing to standing, with any last heading."""
    setting_off = start._replace(heading=start.heading + strides_of(walker.graph, behaviour).bearing)
    points = route(plan, setting_off, Stance(place, np.nan), walker.pace(behaviour), rng)
    walk = travel(walker, behaviour, standing(walker.character, start, walker.ground), points, np.nan, rng)
    return Exemplar(len(walk.motion) / walk.motion.fps, points, stance_of(walk.motion), walk.shown > 0)


def scattered(points: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Random rows of (N, D), each likelier the further it is from those before, as k-means++ starts."""
    chosen: list[int] = []
    gaps = np.full(len(points), np.inf)
    while len(chosen) < count and gaps.any():
        chosen.append(int(rng.choice(len(points), p=gaps**2 / (gaps**2).sum() if chosen else None)))
        gaps = np.minimum(gaps, ((points - points[chosen[-1]]) ** 2).sum(axis=1))
    return np.array(chosen, int)
