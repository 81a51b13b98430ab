"""Where to stand by a thing or a person, and how far a step in some direction can go."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Floats
from ..geometry.room import Placed
from ..geometry.surfels import sample
from ..geometry.transforms import to_world, wrapped
from ..language.itinerary import Shift
from ..locomotion.floor_plan import FloorPlan
from ..locomotion.stance import Stance, ahead_of, heading_along
from .furnishing import SMALL

BEFORE, TALKING = 0.42, 1.05  # m from a thing's outline, and from someone's hips
FURTHEST = 2.5  # m; from further off they are not at it
MISS, WALKED, BEHIND = 8.0, 0.5, 2.0  # the costs of a metre off those, of a metre to get there, and of the far side
ALL_ROUND = ("table", "coffeetable", "stool", "floorlamp", "bed")  # which have no side to come up to
DISTINCT, MOST = 0.5, 4  # m between the stances that are offered, and how many
BERTH = 0.75  # m from where someone else stands or will stand


def beside(thing: Placed, plan: FloorPlan, here: Floats | None, taken: Floats) -> list[Stance]:
    """Facing it; the best first. `taken` (N, 2) are kept free."""
    mesh = thing.part.mesh
    outline = to_world(thing.transform, sample(mesh, 0.05).points if len(mesh.faces) else mesh.vertices)[:, :2]
    front = None if thing.part.category in ALL_ROUND or np.ptp(mesh.bounds) < SMALL else thing.heading
    return _around(outline, BEFORE, front, plan, here, taken)


def facing(other: Stance, plan: FloorPlan, here: Floats | None, taken: Floats, gap: float = TALKING) -> list[Stance]:
    """From any side, if the other has no heading."""
    return _around(other.place[None], gap, None if np.isnan(other.heading) else other.heading, plan, here, taken)


def _around(
    outline: Floats, gap: float, front: float | None, plan: FloorPlan, here: Floats | None, taken: Floats
) -> list[Stance]:
    middle, places = (outline.min(axis=0) + outline.max(axis=0)) / 2, plan.grid.places[plan.reachable(here)]
    if plan.grid.beyond(middle) > 0 and not plan.bounded:  # someone who has walked off the plan
        places = middle + gap * ahead_of(np.linspace(-np.pi, np.pi, 48))
    gaps, nearest = KDTree(outline).query(places, distance_upper_bound=FURTHEST)
    fine = np.isfinite(gaps) & (gaps_to(places, taken) > BERTH)
    places, aims = places[fine], (2 * outline[nearest[fine]] + middle) / 3
    costs = MISS * np.abs(gaps[fine] - gap) + np.linalg.norm(places - middle, axis=1)
    costs += 0 if here is None else WALKED * np.linalg.norm(places - here, axis=1)
    costs += 0 if front is None else BEHIND * np.abs(wrapped(heading_along(places - middle) - front)) / np.pi * 2
    stances: list[Stance] = []
    while np.isfinite(costs).any() and len(stances) < MOST:
        best = int(costs.argmin())
        stances.append(Stance(places[best], float(heading_along(aims[best] - places[best]))))
        costs[np.linalg.norm(places - places[best], axis=1) < DISTINCT] = np.inf
    return stances


def shifted(here: Stance, shift: Shift, plan: FloorPlan, taken: Floats) -> Stance:
    """As far along the straight line as there is room."""
    way = shift.ahead * ahead_of(here.heading) + shift.left * ahead_of(here.heading + np.pi / 2)
    line = here.place + np.outer(np.linspace(0, 1, int(np.linalg.norm(way) / plan.grid.cell) + 2), way)
    people = gaps_to(line, taken) - BERTH + plan.least
    clearances = np.minimum(plan.clearance(line), people)
    free = np.logical_and.accumulate(clearances >= min(plan.least, clearances[0] - plan.grid.cell / 4))
    return Stance(line[free][-1], here.heading + shift.turn)


def gaps_to(places: Floats, taken: Floats) -> Floats:
    """(N,): from each place to the nearest of those that are taken; infinite if none is."""
    return np.asarray(np.linalg.norm(places[:, None] - taken, axis=2).min(axis=1, initial=np.inf))
