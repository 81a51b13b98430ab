"""Where Fajen and Warren's model changes from the outside route to the inside one, and how routes fare in rooms.

The walker goes at 1 m/s. The goal is 15 degrees off their first heading, and a point obstacle stands at 4 m, offset
from the goal towards that heading. The expected offsets are from an independent integration of the equation.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import time

import numpy as np
from scipy.spatial.distance import cdist

from pigraph.learning.body.builtin import builtin
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.room import Room
from pigraph.learning.geometry.scan import room_of
from pigraph.learning.io.scans import read_scan
from pigraph.learning.locomotion.fairing import curvatures
from pigraph.learning.locomotion.floor_plan import FloorPlan, plan_of
from pigraph.learning.locomotion.routes import SLACK, route
from pigraph.learning.locomotion.stance import Stance, ahead_of, heading_along
from pigraph.learning.locomotion.steering import STEERINGS, steered

from .furnished import furnish
from .outside import outside_folder

GOAL_ANGLE, OBSTACLE_DISTANCE = 15.0, 4.0  # degrees and m
EXPECTED = {5.0: 1.3, 7.0: 2.9, 9.0: 3.7}  # degrees of offset, for m to the goal
APART = 2.0  # m between a start and its goal, at least
SPEEDS = (1.3, 3.0)  # m/s


def goes_inside(distance: float, offset: float, noise: float = 0.0, seed: int = 0) -> bool:
    """Whether they pass on the goal's side of the obstacle."""
    goal, obstacle = ahead_of(np.radians([GOAL_ANGLE, GOAL_ANGLE - offset])) * [[distance], [OBSTACLE_DISTANCE]]
    places = steered(Stance(np.zeros(2), 0.0), goal, obstacle[None], 1.0, np.random.default_rng(seed), noise=noise)
    abreast = places[(np.linalg.norm(places, axis=1) > OBSTACLE_DISTANCE).argmax()]
    return bool(heading_along(abreast) > heading_along(obstacle))


def switch(distance: float) -> float:
    """Degrees, by bisection."""
    outside, inside = 0.0, 8.0
    while inside - outside > 0.02:
        middle = (outside + inside) / 2
        outside, inside = (outside, middle) if goes_inside(distance, middle) else (middle, inside)
    return (outside + inside) / 2


def rooms() -> dict[str, Room]:
    folder = outside_folder("PIGRAPH_TEST_DATA") / "rooms"
    scans = {name: room_of(read_scan(folder / f"{name}.ply")) for name in ("living_room", "meeting_room")}
    return {**scans, "furnished": Room(tuple(furnish("couch", np.random.default_rng(1))))}


def errand(plan: FloorPlan, rng: np.random.Generator) -> tuple[Stance, Stance]:
    """A random start and goal."""
    while np.linalg.norm(np.subtract(*(places := plan.free_places(2, rng)))) < APART:
        pass
    return Stance(places[0], rng.uniform(-np.pi, np.pi)), Stance(places[1], rng.uniform(-np.pi, np.pi))


def fare(plan: FloorPlan, steering: str, speed: float, count: int) -> str:
    """A route counts if it ends at its goal and has the least clearance all the way."""
    rng, rows = np.random.default_rng(0), []
    for _ in range(count):
        start, goal = errand(plan, rng)
        began = time.process_time()
        with contextlib.suppress(PiGraphError):
            points = route(plan, start, goal, speed, rng, steering)
            if np.allclose(points[-1], goal.place) and plan.clearance(points).min() > plan.least - SLACK:
                rows.append((time.process_time() - began, 1 / np.abs(curvatures(points)).max()))
    seconds, radii = np.transpose(rows)
    return f"{len(rows)} of {count} arrive clear; tightest bend {radii.min():.2f} m; longest {seconds.max():.2f} s"


def variety(plan: FloorPlan, noise: float, count: int) -> float:
    """The median, over errands, of the most metres by which the routes of two seeds part."""
    rng, gaps = np.random.default_rng(0), []
    for _ in range(count):
        ends = errand(plan, rng)
        one, other = (route(plan, *ends, SPEEDS[0], np.random.default_rng(seed), noise=noise) for seed in (1, 2))
        gaps.append(cdist(one, other).min(axis=1).max())
    return float(np.median(gaps))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--routes", type=int, default=50, help="in each room, at each speed, with each steering")
    count = parser.parse_args().routes
    for distance, expected in EXPECTED.items():
        print(f"goal at {distance:g} m: the route switches at {switch(distance):.2f} degrees, expected {expected}")
    for offset in (1, 2, 4, 8):
        share = np.mean([goes_inside(7.0, offset, 1.0, seed) for seed in range(40)])
        print(f"with noise, goal at 7 m, offset {offset} degrees: {share:.0%} of 40 go inside")
    for name, room in rooms().items() if count else ():
        began = time.process_time()
        plan = plan_of(room, builtin("man"))
        print(f"{name}: plan in {time.process_time() - began:.2f} s")
        for steering, speed in itertools.product(STEERINGS, SPEEDS):
            print(f"  {steering}, {speed} m/s: {fare(plan, steering, speed, count)}")
        gaps = ", ".join(f"{100 * variety(plan, noise, count):.0f} cm at noise {noise}" for noise in (0, 1, 3))
        print(f"  two seeds part by {gaps}")


if __name__ == "__main__":
    main()
