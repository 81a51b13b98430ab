"""How well cost maps predict the duration of the synthesized motion, beside distance over speed.

Goals are random places at least 2 m away, in two scans, among real furniture and on open floor. No map has seen the
walks to them. The baselines are given the speed that suits these very walks best, and one a fixed time too. "Another
take" is a second synthesis to the same goal, which shows how much is chance.
"""

from __future__ import annotations

import argparse
import time
from pathlib import Path

import numpy as np

from pigraph.learning.arrays import Floats
from pigraph.learning.body.builtin import builtin
from pigraph.learning.geometry.room import Room
from pigraph.learning.locomotion.building import learn_graph
from pigraph.learning.locomotion.cost_maps import cost_map
from pigraph.learning.locomotion.floor_plan import FloorPlan, plan_of
from pigraph.learning.locomotion.graph import MotionGraph
from pigraph.learning.locomotion.library import clip_files, read_clip
from pigraph.learning.locomotion.outlook import grid_for
from pigraph.learning.locomotion.scouting import scouted
from pigraph.learning.locomotion.synthesis import Walker
from pigraph.learning.progress import finish
from pigraph.learning.starter import gaits_of

from .steering import APART, errand, rooms

WITHIN = 0.15


def trials(walker: Walker, behaviour: str, plan: FloorPlan, goals: int, rng: np.random.Generator) -> Floats:
    """From one start. A row is the seconds of two takes, the predicted, the metres, and the map's CPU seconds."""
    start, places = errand(plan, rng)[0], plan.free_places(50 * goals, rng)
    places, began = places[np.linalg.norm(places - start.place, axis=1) > APART][:goals], time.process_time()
    costs = finish(cost_map(walker, behaviour, plan, start, rng, grid_for(plan, np.vstack([start.place, places]), 1)))
    spent = np.full(len(places), time.process_time() - began)
    takes = [[scouted(walker, behaviour, plan, start, place, rng).seconds for place in places] for _ in range(2)]
    return np.column_stack([*takes, costs.seconds_to(places), costs.distance_to(places), spent])


def errors(rows: Floats) -> dict[str, Floats]:
    """The share by which each way of predicting is off, for each walk."""
    true, again, predicted, metres, _ = rows.T
    shares = np.c_[metres, np.ones(len(true))] / true[:, None]
    plain, fixed = (own @ np.linalg.lstsq(own, np.ones(len(true)), rcond=None)[0] for own in (shares[:, :1], shares))
    named = {"cost map": predicted / true, "distance / speed": plain, "that and a fixed time": fixed}
    return {name: np.abs(share - 1) for name, share in (named | {"another take": again / true}).items()}


def measure(graph: MotionGraph, behaviour: str, starts: int, goals: int, seed: int) -> None:
    character, rng = builtin("man"), np.random.default_rng(seed)
    plans = [plan_of(room, character) for room in (*rooms().values(), Room())] * starts
    rows = np.vstack([trials(Walker(graph, character, plan.ground), behaviour, plan, goals, rng) for plan in plans])
    print(f"{behaviour}: {len(rows)} walks; a map takes {np.median(rows[:, -1]):.1f} s")
    for way, off in errors(rows).items():
        print(f"  {way:22} mean {off.mean():5.1%}   worst {off.max():4.0%}   within 15 %: {np.mean(off <= WITHIN):.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mocap", type=Path, help="a folder to learn the graph from, in place of the starter's")
    parser.add_argument("--behaviours", nargs="+", default=["walk", "run"])
    parser.add_argument("--starts", type=int, default=1, help="in each of four rooms")
    parser.add_argument("--goals", type=int, default=15, help="from each start")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    clips = [read_clip(path) for path in clip_files(arguments.mocap)] if arguments.mocap else None
    graph = gaits_of(None) if clips is None else finish(learn_graph(clips))
    for behaviour in arguments.behaviours:
        measure(graph, behaviour, arguments.starts, arguments.goals, arguments.seed)


if __name__ == "__main__":
    main()
