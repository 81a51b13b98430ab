"""A few synthetic clips, and their graph."""

from functools import cache

from pigraph.learning.locomotion.building import learn_graph
from pigraph.learning.locomotion.clip import Clip
from pigraph.learning.progress import finish
from pigraph.learning.starter.gait_motion import performed
from pigraph.learning.starter.gait_paths import Trip

TRIPS = {
    "out and halt": Trip("walk", [1.2] * 7, starts=True, stops=True),
    "bend": Trip("walk", [1.2] * 7, [0, 0, 20, 20, 20]),
    "jog": Trip("run", [2.7] * 10, starts=True, stops=True),
}


@cache
def clip(name):
    return Clip(name, performed(TRIPS[name]))


@cache
def small_graph():
    return finish(learn_graph([clip(name) for name in TRIPS]))
