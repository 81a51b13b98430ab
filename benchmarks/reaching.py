"""Reach targets that three solvers can all meet, and how each is tuned, timed and judged on them."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Protocol

import numpy as np
from scipy.spatial.transform import Rotation

from ..learning.arrays import Floats
from ..learning.body import joints
from ..learning.body.character import Character
from ..learning.body.goals.contact import Reach
from ..learning.body.goals.posture import ObeyLimits
from ..learning.body.pose import Freedom, Pose, Posed
from ..learning.body.rotations import from_angles
from ..learning.body.solver import freedom_of, solve

TOLERANCE = 0.001  # m, from each target
LEEWAY = np.radians(1)  # beyond a limit
SHARE = 0.7  # of each range, within which targets are drawn. Blender's swing limit is the ellipse inside our box
BEND = np.radians(30)  # of elbows and knees at the start, since a straight limb is singular
TUNING, REPEATS = 40, 3  # problems on which settings are chosen; and runs, of which each problem's quickest counts
CALLS = 5  # of our solver, of at most 20 steps each
ONE = ("hand_r",)
TEN = ("neck_01", "head", *(f"{joint}_{side}" for joint in ("lowerarm", "hand", "calf", "foot") for side in "lr"))


@dataclass(frozen=True, eq=False)
class Task:
    """Bring these joints to points. The pelvis stays, since Blender's IK cannot move it."""

    character: Character
    names: tuple[str, ...]

    @cached_property
    def ends(self) -> list[int]:
        return [joints.INDEX[name] for name in self.names]

    @cached_property
    def freedom(self) -> Freedom:
        moving = joints.MOVED_BY[joints.PARENTS[self.ends]].any(axis=0)
        return freedom_of(self.character, moving & ~joints.named("pelvis"))

    @cached_property
    def start(self) -> Pose:
        angles = np.zeros((joints.COUNT, 3))
        angles[joints.named("calf"), 0], angles[joints.named("lowerarm"), 0] = BEND, -BEND
        return Pose(np.zeros(3), 0.0, angles * self.freedom.angles)

    def excess(self, angles: Floats) -> float:
        """The most radians by which one of the angles (J, 3) is beyond its limit."""
        return float(np.abs(angles - angles.clip(*np.moveaxis(self.character.limits, -1, 0))).max())

    def targets(self, rng: np.random.Generator) -> Floats:
        """(N, 3): the ends in a random pose that is within the limits also as MuJoCo's hinges about X, Y and Z."""
        low, high = np.moveaxis(self.character.limits * self.freedom.angles[..., None], -1, 0)
        angles, wrong = np.zeros_like(low), np.ones(joints.COUNT, bool)
        while wrong.any():
            angles[wrong] = SHARE * rng.uniform(low, high)[wrong]
            hinges = Rotation.from_matrix(from_angles(angles)).as_euler("XYZ")
            wrong = (np.abs(hinges - hinges.clip(low, high)) > 1e-9).any(axis=1)
        return Posed(self.character, Pose(np.zeros(3), 0.0, angles)).positions[self.ends]


class Solver(Protocol):
    def reach(self, targets: Floats) -> None:
        """From the task's start. This is what is timed."""

    def reached(self) -> tuple[Floats, float]:
        """Where the ends are, and the most radians by which an angle is beyond its limit."""


Settings = Mapping[str, Callable[[Task], Solver]]  # ways to set a solver up, by their descriptions


class Outcome(NamedTuple):
    seconds: float  # of CPU, for the median problem
    misses: int


class Ours:
    """`solve` stops when it gains little and knows no tolerance, so it is called until every end is within that."""

    def __init__(self, task: Task, weight: float, stiffness: float) -> None:
        self.task, self.weights, self.limits = task, weight * np.eye(3), ObeyLimits(stiffness)

    def reach(self, targets: Floats) -> None:
        task, pose = self.task, self.task.start
        goals = [Reach(end, np.zeros(3), target, self.weights) for end, target in zip(task.ends, targets, strict=True)]
        for _ in range(CALLS):
            self.posed = solve(task.character, pose, [self.limits, *goals], task.freedom)[0]
            if np.linalg.norm(self.posed.positions[task.ends] - targets, axis=1).max() <= TOLERANCE:
                break
            pose = self.posed.pose

    def reached(self) -> tuple[Floats, float]:
        return self.posed.positions[self.task.ends], self.task.excess(self.posed.pose.angles)


SETTINGS: Settings = {
    f"Reach {weight}, ObeyLimits {stiffness}": partial(Ours, weight=weight, stiffness=stiffness)
    for weight in (30, 100, 1000)
    for stiffness in (10, 100, 1000)
}


def outcomes(solvers: Sequence[Solver], problems: Sequence[Floats], repeats: int = REPEATS) -> list[Outcome]:
    """They take turns, so that a change of the machine's load falls on all."""
    seconds, missed = np.zeros((repeats, len(solvers), len(problems))), np.zeros((len(solvers), len(problems)), bool)
    for repeat, which, number in np.ndindex(seconds.shape):
        began = time.process_time()
        solvers[which].reach(problems[number])
        seconds[repeat, which, number] = time.process_time() - began
        ends, excess = solvers[which].reached()
        missed[which, number] = np.linalg.norm(ends - problems[number], axis=1).max() > TOLERANCE or excess > LEEWAY
    medians = np.median(seconds.min(axis=0), axis=1)
    return [Outcome(float(median), int(misses)) for median, misses in zip(medians, missed.sum(axis=1), strict=True)]


def tuned(settings: Settings, task: Task, rng: np.random.Generator) -> str:
    """The quickest of those that miss at most one problem more than the most accurate."""
    problems = [task.targets(rng) for _ in range(TUNING)]
    tried = {name: outcomes([make(task)], problems, repeats=2)[0] for name, make in settings.items()}
    fewest = min(each.misses for each in tried.values())
    return min((name for name in tried if tried[name].misses <= fewest + 1), key=lambda name: tried[name].seconds)
