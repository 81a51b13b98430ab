"""Where Fajen and Warren's model changes from the outside route to the inside one, and how routes fare in rooms.

The walker goes at 1 m/s. The goal is 15 degrees off their first heading, and a point obstacle stands at 4 m, offset
from the goal towards that heading. The expected offsets are from an independent integration of the equation.
"""

from __future__ import annotations

import argparse
import time

import numpy as np

from pigraph.learning.body.builtin import builtin
from pigraph.learning.geometry.room import Room
from pigraph.learning.geometry.scan import room_of
from pigraph.learning.io.scans import read_scan
from pigraph.learning.locomotion.fairing import curvatures
from pigraph.learning.locomotion.floor_plan import FloorPlan, plan_of
from pigraph.learning.locomotion.routes import route
from pigraph.learning.locomotion.stance import Stance, ahead_of, heading_along
from pigraph.learning.locomotion.steering import steered

from .furnished import furnish
from .outside import outside_folder

GOAL_ANGLE, OBSTACLE_DISTANCE = 15.0, 4.0  # degrees and m
EXPECTED = {5.0: 1.3, 7.0: 2.9, 9.0: 3.7}  # degrees of offset, for m to the goal
APART = 2.0  # m between a start and its goal, at least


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--routes", type=int, default=50, help="in each room, at each speed")
    count = parser.parse_args().routes
    for distance, expected in EXPECTED.items():
        print(f"goal at {distance:g} m: the route switches at {switch(distance):.2f} degrees, expected {expected}")
    for offset in (1, 2, 4, 8):
        share = np.mean([goes_inside(7.0, offset, 1.0, seed) for seed in range(40)])
        print(f"with noise, goal at 7 m, offset {offset} degrees: {share:.0%} of 40 go inside")
    for name, room in rooms().items() if count else ():
        began = time.process_time()
        plan, rng = plan_of(room, builtin("man")), np.random.default_rng(0)
        print(f"{name}: plan in {time.process_time() - began:.2f} s")
        for speed in (1.3, 3.0):
            rows = []
            for _ in range(count):
                began = time.process_time()
                points = route(plan, *errand(plan, rng), speed, rng)
                spare, radius = plan.clearance(points).min() - plan.least, 1 / np.abs(curvatures(points)).max()
                rows.append((time.process_time() - began, spare, radius))
            seconds, spares, radii = np.transpose(rows)
            print(
                f"  {speed} m/s: median {np.median(seconds):.3f} s, longest {seconds.max():.3f} s; "
                f"{spares.min() * 100:.1f} cm to spare at least; tightest bend {radii.min():.2f} m, "
                f"median {np.median(radii):.2f} m"
            )


if __name__ == "__main__":
    main()
