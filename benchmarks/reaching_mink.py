"""A reaching task in mink: the same skeleton as a MuJoCo model, with a limited hinge for each free angle."""

from __future__ import annotations

from functools import partial

import mink
import mujoco
import numpy as np

from ..learning.arrays import Floats
from ..learning.body import joints
from .reaching import TOLERANCE, Settings, Task

STEPS = 100


def model_of(task: Task) -> mujoco.MjModel:
    spec, bodies = mujoco.MjSpec(), list[mujoco.MjsBody]()
    spec.compiler.degree = False
    for joint, name in enumerate(joints.NAMES):
        parent = bodies[joints.PARENTS[joint]] if joint else spec.worldbody
        offset = task.character.skeleton.offsets[joint]
        bodies.append(parent.add_body(name=name, pos=offset, mass=1, inertia=[1, 1, 1], explicitinertial=True))
        for axis in np.flatnonzero(task.freedom.angles[joint]):
            bodies[-1].add_joint(axis=np.eye(3)[axis], range=task.character.limits[joint, axis])
    return spec.compile()


class Mink:
    """Steps of differential IK by DAQP, until every end is within the tolerance."""

    def __init__(self, task: Task, damping: float, lm_damping: float) -> None:
        self.model, self.start = model_of(task), task.start.angles[task.freedom.angles]
        self.configuration, self.limits = mink.Configuration(self.model), [mink.ConfigurationLimit(self.model)]
        self.bodies, self.damping = [self.model.body(name).id for name in task.names], damping
        self.tasks = [mink.FrameTask(name, "body", 1.0, 0.0, lm_damping=lm_damping) for name in task.names]

    def reach(self, targets: Floats) -> None:
        state = self.configuration
        state.update(self.start)
        for task, target in zip(self.tasks, targets, strict=True):
            task.set_target(mink.SE3.from_translation(target))
        for _ in range(STEPS):
            velocity = mink.solve_ik(state, self.tasks, 1.0, "daqp", self.damping, limits=self.limits)
            state.integrate_inplace(velocity, 1.0)
            if np.linalg.norm(state.data.xpos[self.bodies] - targets, axis=1).max() <= TOLERANCE:
                break

    def reached(self) -> tuple[Floats, float]:
        angles = self.configuration.q
        return self.configuration.data.xpos[self.bodies], np.abs(angles - angles.clip(*self.model.jnt_range.T)).max()


SETTINGS: Settings = {
    f"damping {damping:g}, lm_damping {lm_damping:g}": partial(Mink, damping=damping, lm_damping=lm_damping)
    for damping in (1e-6, 1e-4, 1e-2)
    for lm_damping in (0.0, 0.1, 1.0)
}
