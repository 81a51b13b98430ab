"""The synthetic clips that the starter's motion graph is learned from. The graph mirrors them, so all turn left."""

from __future__ import annotations

import numpy as np

from ..locomotion.behaviours import RUN, SNEAK, WALK
from ..locomotion.building import learn_graph
from ..locomotion.clip import Clip, reference
from ..locomotion.graph import MotionGraph
from ..locomotion.joining import cut
from ..locomotion.stance import Stance
from ..locomotion.stepping import standing, step_to
from ..progress import finish
from .gait_motion import performed
from .gait_paths import Trip

AMBLE, STROLL, PACE = 0.7, 0.95, 1.2  # m/s
TROT, JOG, DASH = 2.1, 2.7, 3.3
HASTE = 2.0  # the actors had a hall to get going in; a run across a room has to show in its first step
CREEP = 0.8  # m/s of the walk that a sneak slows down
STILL = 6  # frames of standing at each end of what is stepped

# Most turns come twice, a step apart, so that either foot can lead into them.
TRIPS = {
    "walk": Trip(WALK, [PACE] * 6),
    "walk slow": Trip(WALK, [PACE, PACE, STROLL, STROLL, STROLL, STROLL, PACE, PACE]),
    "walk start": Trip(WALK, [PACE] * 5, starts=True),
    "walk stop": Trip(WALK, [PACE] * 5, stops=True),
    "walk stop short": Trip(WALK, [PACE, PACE, STROLL, AMBLE], stops=True),
    "walk two steps": Trip(WALK, [STROLL] * 3, starts=True, stops=True),
    "walk two long steps": Trip(WALK, [1.3] * 3, starts=True, stops=True),
    "walk three steps": Trip(WALK, [1.1] * 4, starts=True, stops=True),
    "walk start turning": Trip(WALK, [STROLL] * 3 + [PACE] * 2, [20, 35, 20], starts=True),
    "walk stop turning": Trip(WALK, [PACE] * 2 + [STROLL] * 3, [0, 0, 25, 35, 15], stops=True),
    "walk curve": Trip(WALK, [PACE] * 7, [0, 0, 19, 19, 19]),
    "walk turn 90": Trip(WALK, [PACE, PACE, 1.05, 1.05, 1.05, PACE, PACE], [0, 0, 30, 30, 30]),
    "walk turn 90 sharp": Trip(WALK, [PACE, PACE, 0.85, 0.85, PACE, PACE], [0, 0, 45, 45]),
    "walk turn 180": Trip(WALK, [PACE, STROLL, AMBLE, AMBLE, AMBLE, STROLL, PACE], [0, 5, 55, 60, 55, 5]),
    "run": Trip(RUN, [JOG] * 6),
    "run fast": Trip(RUN, [JOG, JOG, DASH, DASH, DASH, DASH, JOG, JOG]),
    "run start": Trip(RUN, [JOG] * 5, starts=True, haste=HASTE),
    "run stop": Trip(RUN, [JOG] * 5, stops=True, haste=HASTE),
    "run stop short": Trip(RUN, [JOG, JOG, TROT, TROT, TROT], stops=True, haste=HASTE),
    "run two steps": Trip(RUN, [JOG] * 3, starts=True, stops=True, haste=HASTE),
    "run three steps": Trip(RUN, [JOG] * 4, starts=True, stops=True, haste=HASTE),
    "run three short steps": Trip(RUN, [TROT] * 4, starts=True, stops=True, haste=HASTE),
    "run four steps": Trip(RUN, [JOG] * 5, starts=True, stops=True, haste=HASTE),
    "run start turning": Trip(RUN, [TROT] * 3 + [JOG] * 2, [20, 30, 20], starts=True, haste=HASTE),
    "run stop turning": Trip(RUN, [JOG] * 2 + [TROT] * 3, [0, 0, 25, 30, 15], stops=True, haste=HASTE),
    "run curve": Trip(RUN, [JOG, JOG, 2.5, 2.5, 2.5, JOG, JOG], [0, 0, 18, 18, 18]),
    "run turn 90": Trip(RUN, [JOG, 2.5, TROT, TROT, TROT, 2.5, JOG], [0, 0, 30, 30, 30]),
    "run turn 135": Trip(RUN, [JOG, TROT, 1.7, 1.6, 1.7, TROT, JOG], [0, 5, 40, 45, 40, 5]),
    "walk to run": Trip(RUN, [PACE, PACE, 1.7, 2.3, JOG, JOG]),
    "run to walk": Trip(RUN, [JOG, JOG, 2.3, 1.7, PACE, PACE]),
    "sneak": Trip(SNEAK, [CREEP] * 4),
    "sneak start": Trip(SNEAK, [CREEP] * 3, starts=True),
    "sneak stop": Trip(SNEAK, [CREEP] * 3, stops=True),
    "sneak stop short": Trip(SNEAK, [CREEP, 0.7, 0.45], stops=True),
    "sneak turn 90": Trip(SNEAK, [CREEP, 0.7, 0.65, 0.7, CREEP], [0, 28, 34, 28]),
}
STEPPED = {"turn 90": (0, 0, 90), "turn 180": (0, 0, 179), "side-step": (1.3, 0, 0)}  # m, m and degrees


def learned_gaits() -> MotionGraph:
    return finish(learn_graph(clips()))


def clips() -> list[Clip]:
    rest = standing(reference(), Stance(np.zeros(2), 0.0))
    made = [Clip("stand", cut(rest, np.zeros(4 * STILL, int)))]
    for name, (x, y, degrees) in STEPPED.items():
        motion = step_to(reference(), rest, Stance(np.array([x, y], float), np.radians(degrees)))
        made.append(Clip(name, cut(motion, np.arange(-STILL, len(motion) + STILL).clip(0, len(motion) - 1))))
    return made + [Clip(name, performed(trip)) for name, trip in TRIPS.items()]
