"""One walk, among the furniture and the others."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..body.motion import Motion
from ..errors import PiGraphError
from ..geometry.room import Room
from ..language.itinerary import Deed
from ..locomotion.behaviours import BEARINGS, WALK
from ..locomotion.fairing import lengths_along, spaced
from ..locomotion.floor_plan import FloorPlan
from ..locomotion.graph import MotionGraph
from ..locomotion.joining import joined
from ..locomotion.routes import SPACING, route, wait_for
from ..locomotion.stance import Stance, ahead_of, heading_along, stance_of
from ..locomotion.synthesis import LEANING, Walk, Walker, stepped, travel
from ..settling.brushing import unbrushed
from ..settling.waiting import waited
from ..starter import starter_gaits
from ..take import Performance
from .carrying import carrying
from .casting import Actor

JOINED = 0.15  # m from a drawn curve's end, within which a place is on it
AT_HAND = 0.45  # m to a goal that is stepped to with no route
TURNING = 0.42  # leg lengths round someone who turns
STEPS_OUT = np.array([0.12, 0.2, 0.28, 0.38])  # leg lengths at which that room is looked for
STEPPING = 0.35  # m of room that a metre of stepping is worth
BRUSHED = 0.7  # of the least clearance, which a drawn curve may still have


@dataclass(frozen=True, eq=False)
class Going:
    actor: Actor
    deed: Deed
    graph: MotionGraph
    room: Room
    plan: FloorPlan
    brought: Performance | None  # the pose whose props they carry
    rng: np.random.Generator
    others: list[Floats] = field(default_factory=list)  # as a route takes them

    @property
    def behaviour(self) -> str:
        """What no graph has is walked."""
        asked = self.deed.gait or WALK
        return asked if asked in self.graph.gaits or asked in starter_gaits().gaits else WALK

    @property
    def walker(self) -> Walker:
        graph = self.graph if self.behaviour in self.graph.gaits else starter_gaits()
        return Walker(graph, self.actor.character, self.plan.ground, self.actor.speed * self.deed.pace)

    @property
    def speed(self) -> float:
        """m/s."""
        return self.walker.pace(self.behaviour)

    def to(self, start: Motion, goal: Stance | None, curve: Floats | None = None) -> Walk:
        """Along a curve first, if there is one. Where there is no way past someone, they wait for them to pass."""
        here, end = stance_of(start), goal.place if goal else None
        if goal and curve is None and np.linalg.norm(goal.place - here.place) < AT_HAND:
            return self.straight(start, goal, stepping=True)
        clear, near = self._roomier(here), goal and self._roomier(goal)
        try:
            points, wait = self._route(clear, near, curve, self.others), 0.0
        except PiGraphError:
            points = self._route(clear, near, curve, [])
            if np.isinf(wait := wait_for(self.plan, points, self.speed, self.others)):
                raise
        heading, bearing = goal.heading if goal else np.nan, BEARINGS.get(self.behaviour, 0.0)
        # An end that lies straight on is simply walked.
        if clear is not here and _in_line(here.heading + bearing, here.place, *points[[0, min(4, len(points) - 1)]]):
            points = np.vstack([here.place, points])
        if goal and near is not goal and _in_line(heading + bearing, *points[[-min(5, len(points)), -1]], goal.place):
            points = np.vstack([points, goal.place])
        walk = self._clean(travel(self.walker, self.behaviour, start, points, heading, self.rng, end))
        if not wait:
            return walk
        return walk._replace(motion=joined([waited(self.actor.character, start, wait, self.rng), walk.motion]))

    def straight(self, start: Motion, goal: Stance, stepping: bool = False) -> Walk:
        """Stepped, if there is no such gait or they do not face as it has them."""
        here, walker = stance_of(start), self.walker
        way = goal.place - here.place
        askew = np.cos(heading_along(way) - here.heading - BEARINGS.get(self.behaviour, 0.0)) < np.cos(np.pi / 4)
        if stepping or askew or np.linalg.norm(way) < 2 * SPACING:
            heading = here.heading if np.isnan(goal.heading) else goal.heading
            return self._clean(Walk(stepped(walker, start, Stance(goal.place, heading))))
        line = np.array([here.place, goal.place])
        return self._clean(travel(walker, self.behaviour, start, line, goal.heading, self.rng))

    def _clean(self, walk: Walk) -> Walk:
        motion, depth = unbrushed(self.actor.character, carrying(walk.motion, self.brought), self.room)
        return walk._replace(motion=motion, depth=depth)

    def _roomier(self, stance: Stance) -> Stance:
        """Itself, or a place close by that has more room to turn in, as when one is about to sit down."""
        length, plan = self.actor.character.skeleton.leg_length, self.plan
        rings = np.multiply.outer(length * STEPS_OUT, ahead_of(np.arange(16) * np.pi / 8)).reshape(-1, 2)
        lines = stance.place + np.multiply.outer(np.linspace(0, 1, 5), np.vstack([np.zeros(2), rings]))
        gaps = np.minimum(plan.grid.read(plan.low, lines), plan.grid.read(plan.high, lines))
        gains = np.minimum(gaps[-1], TURNING * length) - STEPPING * np.linalg.norm(lines[-1] - stance.place, axis=1)
        best = int(np.where(gaps.min(axis=0) > gaps[0] - plan.grid.cell, gains, -np.inf).argmax())
        return Stance(lines[-1, best], stance.heading) if best else stance

    def heading_for(self, place: Floats, goal: Stance) -> float:
        """With which someone who starts there sets off without a turn."""
        points = self._leg(Stance(place, np.nan), self._roomier(goal), [])
        return float(heading_along(points[min(12, len(points) - 1)] - place)) - BEARINGS.get(self.behaviour, 0.0)

    def _route(self, here: Stance, goal: Stance | None, curve: Floats | None, others: list[Floats]) -> Floats:
        if curve is None:
            assert goal is not None
            return self._leg(here, goal, others)
        if lengths_along(curve)[-1] < JOINED:
            raise PiGraphError("The curve has no length, seen from above.")
        legs = [curve := spaced(curve, SPACING)]
        if (clearances := self.plan.clearance(curve)).min() < BRUSHED * self.plan.least:
            x, y = place = curve[clearances.argmin()]
            raise PiGraphError(f"The curve runs into {self.plan.blocker(place)} at ({x:.1f}, {y:.1f}).")
        first, last = heading_along(curve[[2, -1]] - curve[[0, -3]]).tolist()
        if np.linalg.norm(curve[0] - here.place) > JOINED:
            legs.insert(0, self._leg(here, Stance(curve[0], first), others)[:-1])
        if goal and np.linalg.norm(curve[-1] - goal.place) > JOINED:
            legs.append(self._leg(Stance(curve[-1], last), goal, [])[1:])
        points = np.vstack(legs)
        # An end that is nearly on the curve draws it over.
        shares = np.linspace(0, 1, len(points))[:, None]
        off = here.place - points[0], (goal.place - points[-1] if goal else np.zeros(2))
        return np.asarray(points + (1 - shares) ** 8 * off[0] + shares**8 * off[1])

    def _leg(self, start: Stance, goal: Stance, others: list[Floats]) -> Floats:
        bearing, actor = BEARINGS.get(self.behaviour, 0.0), self.actor
        start, goal = (each._replace(heading=each.heading + bearing) for each in (start, goal))
        return route(self.plan, start, goal, self.speed, self.rng, actor.steering, actor.noise, others)


def _in_line(heading: float, *places: Floats) -> bool:
    return bool((np.cos(heading_along(np.diff(places, axis=0)) - heading) > np.cos(LEANING)).all())
