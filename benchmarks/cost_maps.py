"""How well cost maps predict the duration of the synthesized motion, beside distance over speed.

Each goal is walked to along a route of its own, with the usual noise. The baselines are given the speed that suits
these very walks best, and one of them a fixed time for starting and stopping too; the cost maps have seen no walk.
"""

from __future__ import annotations

import time

import numpy as np

from pigraph.learning.arrays import Floats
from pigraph.learning.body.builtin import builtin
from pigraph.learning.geometry.room import Room
from pigraph.learning.locomotion.cost_maps import cost_map
from pigraph.learning.locomotion.floor_plan import FloorPlan, plan_of
from pigraph.learning.locomotion.graph import MotionGraph
from pigraph.learning.locomotion.routes import route
from pigraph.learning.locomotion.stance import Stance
from pigraph.learning.locomotion.stepping import standing
from pigraph.learning.locomotion.strides import scales_of, strides_of
from pigraph.learning.locomotion.synthesis import Walker, travel

from .steering import APART, errand, rooms

WITHIN = 0.15


def trials(walker: Walker, behaviour: str, plan: FloorPlan, goals: int, rng: np.random.Generator) -> Floats:
    """From one start. A row is the true seconds, the predicted, the metres, and the CPU seconds of the map."""
    start, (size, slowness) = errand(plan, rng)[0], scales_of(walker.graph, walker.character)
    places = plan.free_places(50 * goals, rng)
    places = places[np.linalg.norm(places - start.place, axis=1) > APART][:goals]
    speed, began = strides_of(walker.graph, behaviour).pace * size / slowness, time.process_time()
    costs = cost_map(walker, behaviour, plan, start, rng, places)
    spent, still, rows = time.process_time() - began, standing(walker.character, start, plan.ground), []
    for place in places:
        walk = travel(walker, behaviour, still, route(plan, start, Stance(place, np.nan), speed, rng), np.nan, rng)
        rows.append((len(walk.motion) / walk.motion.fps, costs.seconds_to(place), costs.distance_to(place), spent))
    return np.array(rows, float).reshape(-1, 4)


def errors(rows: Floats) -> dict[str, Floats]:
    """The share by which each way of predicting is off, for each walk."""
    true, predicted, metres, _ = rows.T
    shares = np.c_[metres, np.ones(len(true))] / true[:, None]
    plain, fixed = (own @ np.linalg.lstsq(own, np.ones(len(true)), rcond=None)[0] for own in (shares[:, :1], shares))
    named = {"cost map": predicted / true, "distance / speed": plain, "that and a fixed time": fixed}
    return {name: np.abs(share - 1) for name, share in named.items()}


def measure(name: str, graph: MotionGraph, behaviours: list[str], starts: int, goals: int) -> None:
    character = builtin("man")
    plans = [plan_of(room, character) for room in (*rooms().values(), Room())]
    for behaviour in (each for each in behaviours if each in graph.gaits):
        rng = np.random.default_rng(0)
        walkers = [(Walker(graph, character, plan.ground), plan) for plan in plans for _ in range(starts)]
        rows = np.vstack([trials(walker, behaviour, plan, goals, rng) for walker, plan in walkers])
        print(f"{name}, {behaviour}: {len(rows)} walks; a map takes {np.median(rows[:, 3]):.1f} s")
        for way, off in errors(rows).items():
            near = np.mean(off <= WITHIN)
            print(f"  {way:22} mean {off.mean():5.1%}   worst {off.max():4.0%}   within 15 %: {near:.0%}")
