"""Fajen and Warren's (2003) steering: the goal attracts the heading, and obstacles repel it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import unknown
from ..geometry.transforms import wrapped
from .stance import Stance, ahead_of, heading_along

ANGLE_ERROR, DISTANCE_ERROR = np.radians(4), 0.1  # the usual error of a seen direction, and the share of a distance
PARAMETER_ERROR = 0.1  # the share by which one walk's parameters differ from another's
LINGERING = 1.5  # s for which an error of perception lasts
TICK = 0.01  # s
ARRIVED, PATIENCE = 0.1, 4.0  # m from the goal; and times the straight way, after which they are circling it


class Steering(NamedTuple):
    """The paper's parameters, under its names."""

    b: float  # damping, 1/s
    k_g: float  # the goal's stiffness, 1/s^2
    c_1: float  # its decay with distance, 1/m
    c_2: float  # the limit of that decay
    k_o: float  # an obstacle's stiffness, 1/s^2
    c_3: float  # its decay with angle, 1/radian
    c_4: float  # and with distance, 1/m

    def attraction(self, angle: float, distance: float) -> float:
        """Radians/s^2 of the heading, which is `angle` to the left of the goal."""
        return float(-self.k_g * angle * (np.exp(-self.c_1 * distance) + self.c_2))

    def repulsion(self, angles: Floats, distances: Floats) -> Floats:
        """Likewise, for each obstacle."""
        pushes: Floats = self.k_o * angles * np.exp(-self.c_3 * np.abs(angles) - self.c_4 * distances)
        return pushes


# As Sukthankar's lecture "Human Performance Modeling" gives them; the robot's are those of Huang et al. (2004).
STEERINGS = {
    "human": Steering(3.25, 7.5, 0.4, 0.4, 198.0, 6.5, 1.6),
    "robot": Steering(0.87, 0.75, 0.3, 0.4, 30.0, 6.5, 0.7),
}


def steering_of(name: str) -> Steering:
    if name not in STEERINGS:
        raise unknown("steering", name, STEERINGS)
    return STEERINGS[name]


@dataclass
class Pilot:
    """Someone under way. `noise` is times the usual errors."""

    steering: Steering
    place: Floats
    heading: float
    speed: float
    rng: np.random.Generator
    noise: float = 0.0
    turning: float = 0.0  # radians a second

    def __post_init__(self) -> None:
        factors = np.exp(self.noise * PARAMETER_ERROR * self.rng.normal(size=len(self.steering)))
        self.steering = Steering(*(factors * self.steering))
        self._errors = self.rng.normal(size=(2, 2))  # of the goal and of obstacles: in angle and in distance

    def pull(self, goal: Floats) -> float:
        angle, distance = self._seen(goal, self._errors[0])
        return self.steering.attraction(float(angle), float(distance))

    def pushes(self, obstacles: Floats) -> Floats:
        """(N,), from points (N, 2). A positive one is to the left."""
        return self.steering.repulsion(*self._seen(obstacles, self._errors[1]))

    def advance(self, urge: float, seconds: float) -> None:
        """`urge` is the sum of the pull and the pushes."""
        self.turning += seconds * (urge - self.steering.b * self.turning)
        self.heading += seconds * self.turning
        self.place = self.place + seconds * self.speed * ahead_of(self.heading)
        kept = np.exp(-seconds / LINGERING)
        self._errors = kept * self._errors + np.sqrt(1 - kept**2) * self.rng.normal(size=(2, 2))

    def _seen(self, points: Floats, errors: Floats) -> tuple[Floats, Floats]:
        ways = points - self.place
        angles = wrapped(self.heading - heading_along(ways) + self.noise * ANGLE_ERROR * errors[0])
        return angles, np.hypot(ways[..., 0], ways[..., 1]) * np.exp(self.noise * DISTANCE_ERROR * errors[1])


def steered(
    start: Stance,
    goal: Floats,
    obstacles: Floats,
    speed: float,
    rng: np.random.Generator,
    steering: str = "human",
    noise: float = 0.0,
) -> Floats:
    """(T, 2), a TICK apart: the paper's own model, among points (N, 2). Unlike a route, it may miss the goal."""
    pilot, places = Pilot(steering_of(steering), start.place, start.heading, speed, rng, noise), [start.place]
    for _ in range(int(PATIENCE * np.linalg.norm(goal - start.place) / speed / TICK)):
        pilot.advance(pilot.pull(goal) + pilot.pushes(obstacles).sum(), TICK)
        places.append(pilot.place)
        if np.linalg.norm(goal - pilot.place) < ARRIVED:
            break
    return np.array(places)
