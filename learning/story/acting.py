"""One deed: getting up, going there, taking the pose, and staying."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..beat import draws, spec_of
from ..body.motion import Motion
from ..errors import PiGraphError
from ..geometry.room import Room
from ..geometry.transforms import to_world, upright
from ..gestures.schema import Schema
from ..locomotion.behaviours import RUN
from ..locomotion.clip import FPS
from ..locomotion.floor_plan import FloorPlan, plan_of
from ..locomotion.graph import MotionGraph
from ..locomotion.stance import Stance, placed, stance_of
from ..locomotion.stepping import standing
from ..locomotion.synthesis import Walk
from ..settling.passages import Passage, change, rise, settle
from ..settling.waiting import waited
from ..settling.ways import Way, ways_into
from ..take import Performance
from .arriving import beside, facing, shifted
from .blocking import ACCESS, Mark, roams
from .carrying import carrying
from .casting import as_a_part
from .furnishing import APART, some_way_off
from .going import Going
from .reel import Reel
from .signing import Signing

STAY, PAUSE = 1.6, 0.25  # s in a pose, and at a place, where the text gives none
SETTLED = 0.5  # s in a pose before a gesture
CLEAN = 0.012  # m of depth in a passage, below which no other way is tried
TRIED, PER_METRE = 3, 0.05  # ways at most, and what a metre of walking adds to the cost of one
ALONG = 1.8  # m between two poses on one seat, within which no one gets up
ENTRANCES = {"": 2.6, RUN: 1.3 * APART}  # m from which they come, by gait; for any other, a little under APART


@dataclass(frozen=True, eq=False)
class Acting:
    """The reel's next deed, at the reel's end."""

    reel: Reel
    mark: Mark
    cast: Sequence[Reel]
    bare: Room  # without people
    graph: MotionGraph
    schemas: Mapping[str, Schema]  # of the gestures, by name

    @cached_property
    def rng(self) -> np.random.Generator:
        if self.mark.seed is not None:
            return np.random.default_rng(self.mark.seed)
        return draws(self.reel.actor.beat, f"deed {len(self.reel.done)} at {len(self.reel)}")

    @cached_property
    def others(self) -> list[Reel]:
        return [other for other in self.cast if other is not self.reel and other.pieces]

    @cached_property
    def room(self) -> Room:
        """With those who stay in a pose."""
        posed = (other for other in self.others if other.pose and other.poses[-1][1] <= len(self.reel) + 1)
        return self.bare.having(*(as_a_part(other.actor.name, other.actor.character, other.last) for other in posed))

    @cached_property
    def plan(self) -> FloorPlan:
        return plan_of(self.room, self.reel.actor.character)

    @property
    def taken(self) -> Floats:
        """(N, 2): where the others stay, and where they will take a pose."""
        others = [other for other in self.cast if other is not self.reel]
        coming = [mark.place for other in others for mark in other.marks[len(other.done) :] if mark.pose]
        places = [*(other.stance.place for other in self.others), *(place for place in coming if place is not None)]
        return np.reshape(places, (-1, 2))

    @property
    def going(self) -> Going:
        others = [other.places(len(self.reel)) for other in self.others]
        return Going(
            self.reel.actor, self.mark.deed, self.graph, self.room, self.plan, self.reel.brought, self.rng, others
        )

    @property
    def signing(self) -> Signing:
        room = self._with(self.reel.pose) if self.reel.pose and not roams(self.reel.pose) else self.room
        return Signing(self.reel, self.mark, self.cast, self.schemas, room, self.stay)

    def play(self) -> None:
        reel, deed, pose = self.reel, self.mark.deed, self.mark.pose
        goes = bool(deed.gait or deed.to or deed.by)
        reel.begun.append(len(reel) - 1)
        if pose and reel.pose and pose is not reel.pose and not goes:
            self._change(reel.pose, pose)
        if reel.pose and (goes or (deed.actions and reel.pose.beat is not (pose and pose.beat))):
            self._rise(reel.pose)
        if pose and not self.mark.roams and not reel.pose:
            self._into(pose)
        elif goes:
            self._walk(self._go())
        if pose and not reel.pose:
            here = _moved(pose, reel.stance, float(self.plan.ground(reel.stance.place)))
            reel.pass_into(here, settle(pose.character, reel.last, Way(reel.stance), here.motion, self._with(here)))
        if deed.gestures and not goes:
            self.signing.here(self._turn if not reel.pose or roams(reel.pose) else None)
        self.stay(round(FPS * (deed.seconds or 0)))
        reel.done.append(len(reel))
        posed = SETTLED if reel.mark and reel.mark.deed.gestures and not reel.mark.deed.gait else STAY
        self.stay(round(FPS * (0 if deed.seconds is not None else posed if pose else PAUSE * goes)))

    def stay(self, frames: int) -> None:
        if frames > 0:
            self.reel.add(waited(self.reel.actor.character, self.reel.last, frames / FPS, self.rng))

    def _with(self, *poses: Performance) -> Room:
        """And what those poses hold."""
        return self.room.having(*(each for pose in poses for each in pose.added if each.part.name in pose.held))

    def _ways(self, pose: Performance, towards: Floats | None) -> list[Way]:
        ways = ways_into(pose.character, pose.motion, self.room)
        if not ways:
            raise PiGraphError(f"{pose.beat.actor} has no room to stand near {spec_of(pose.beat.actions)}.")
        gaps = [0.0 if towards is None else np.linalg.norm(way.stance.place - towards) for way in ways]
        tight = [max(self.plan.least - float(self.plan.clearance(way.stance.place)), 0) for way in ways]
        order = np.argsort(PER_METRE * np.array(gaps) + tight + [way.cost for way in ways])
        return [ways[number] for number in order]

    def _change(self, old: Performance, new: Performance) -> None:
        """Without getting up, if that can be done cleanly."""
        if not self.mark.roams and np.linalg.norm(old.motion.root[0, :2] - new.motion.root[0, :2]) < ALONG:
            passage = change(old.character, old.motion, new.motion, self._with(new))
            if passage and passage.depth < 2 * CLEAN:
                self.reel.pass_into(new, passage)

    def _rise(self, pose: Performance) -> None:
        reel, tried = self.reel, list[Passage]()
        towards = next((mark.place for mark in reel.marks[len(reel.done) :] if mark.place is not None), None)
        floor = self.plan.grid.places[self.plan.reachable()]
        ways = self._ways(pose, towards)
        ways.sort(key=lambda way: np.linalg.norm(floor - way.stance.place, axis=1).min() > ACCESS)
        for way in ways[:TRIED]:
            end = carrying(standing(pose.character, way.stance, self.plan.ground), reel.brought)
            tried.append(rise(pose.character, pose.motion, way, end, self._with(pose)))
            if tried[-1].depth < CLEAN:
                break
        reel.pass_into(None, min(tried, key=lambda passage: passage.depth))

    def _into(self, pose: Performance) -> None:
        """By the first way that can be walked to and is clean."""
        reel, tried, errors = self.reel, list[tuple[Walk, Passage]](), list[PiGraphError]()
        for way in self._ways(pose, reel.stance.place):
            try:
                walk = self.going.to(reel.last, way.stance, self._curve)
            except PiGraphError as error:
                errors.append(error)
                continue
            tried.append((walk, settle(pose.character, walk.motion, way, pose.motion, self._with(pose))))
            if max(walk.depth, tried[-1][1].depth) < CLEAN or len(tried) == TRIED:
                break
        if not tried:
            raise errors[0]
        walk, passage = min(tried, key=lambda each: max(each[0].depth, each[1].depth))
        self._walk(walk)
        reel.pass_into(pose, passage)

    def _turn(self, heading: float) -> None:
        """On the spot."""
        if self.reel.pose:
            self._rise(self.reel.pose)
        self._step(self.going.straight(self.reel.last, Stance(self.reel.stance.place, heading), stepping=True))

    def _walk(self, walk: Walk) -> None:
        first = len(self.reel) - 1
        self._step(walk)
        self.signing.on_the_way(first)

    def _step(self, walk: Walk) -> None:
        self.reel.add(walk.motion, on_foot=True)
        self.reel.depth = max(self.reel.depth, walk.depth)
        self.reel.walks.append(walk)

    @property
    def _curve(self) -> Floats | None:
        first = next((mark for mark in self.reel.marks if mark.deed.gait and not mark.deed.by), None)
        return self.reel.actor.curve if first is self.mark else None

    def _go(self) -> Walk:
        reel, deed, errors = self.reel, self.mark.deed, list[PiGraphError]()
        if deed.by:
            return self.going.straight(reel.last, shifted(reel.stance, deed.by, self.plan, self.taken))
        goals: Sequence[Stance | None] = self.goals(reel.stance.place)
        if not goals and deed.to:
            raise PiGraphError(f"{reel.actor.name} cannot go to {deed.to}: there is no free floor near it.")
        if not goals and self._curve is None:
            far = ENTRANCES.get(deed.gait, APART)
            goals = [Stance(some_way_off(self.plan, reel.stance.place, self.rng, far), np.nan) for _ in range(TRIED)]
        for goal in goals or [None]:
            try:
                return self.going.to(reel.last, goal, self._curve)
            except PiGraphError as error:
                errors.append(error)
        raise errors[0]

    def goals(self, here: Floats | None) -> list[Stance]:
        """Empty if any place will do."""
        mark, reel = self.mark, self.reel
        if mark.pose and not mark.roams:
            return [way.stance for way in self._ways(mark.pose, here)]
        if mark.goals:
            return list(mark.goals)
        if mark.thing:
            return beside(mark.thing, self.plan, here, self.taken)
        if other := next((other for other in self.others if other.actor.name == mark.deed.to), None):
            return facing(other.stance, self.plan, here, self.taken)
        aimless = [each for each in reel.marks if each.deed.gait and not (each.deed.to or each.deed.by)]
        last = next((each for each in reversed(aimless) if each.place is None), None)
        return [reel.actor.goal] if reel.actor.goal and last is mark else []


def _moved(pose: Performance, stance: Stance, floor: float) -> Performance:
    """A standing pose, with what it holds and looks at, where someone stands."""
    own: Motion = pose.motion
    skin = pose.character.surface(*(each[0] for each in own.joints(pose.character.skeleton)))
    before, rise_by = stance_of(own), floor - float(skin.vertices[:, 2].min())
    move = upright(np.append(stance.place, rise_by), stance.heading)
    move = move @ np.linalg.inv(upright(np.append(before.place, 0), before.heading))
    added = tuple(replace(each, transform=move @ each.transform) for each in pose.added)
    eyeline = None if pose.eyeline is None else to_world(move, pose.eyeline)
    return replace(pose, motion=placed(own, stance, 0, rise_by), added=added, eyeline=eyeline)
