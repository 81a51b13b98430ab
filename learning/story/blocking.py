"""Before anyone moves: each deed's pose, and the furniture that the room lacks for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

import numpy as np

from ..account import outside_doubts
from ..arrays import Floats, unit
from ..beat import Action, draws, spec_of
from ..catalog.library import Catalog
from ..errors import PiGraphError
from ..geometry.room import FLOOR, Placed, Room
from ..geometry.walls import with_walls_facing_in
from ..language.itinerary import Deed
from ..locomotion.floor_plan import plan_of
from ..locomotion.stance import Stance
from ..locomotion.stepping import standing
from ..model import Model
from ..pigraphs.choices import serves, serving
from ..pigraphs.spots import middle_of
from ..progress import Progress, Steps
from ..settling.passages import change, settle
from ..settling.poses import key_of, stands
from ..settling.ways import ways_into
from ..staging import stage
from ..take import Performance, Take
from .carrying import carrying
from .casting import Actor, Carried, as_a_part
from .furnishing import destination, some_way_off

STANDING = Action("stand", FLOOR)
TAKES, ANOTHER = 4, 7919  # of a pose that is hard to get into, and the step between the seeds of later ones
EASY = 1.2  # the cost of a Way, below which no other take is tried
BEYOND = 1.6  # m from the end of a drawn curve to a new thing
SCRAPED, FACE_DOWN = 0.016, np.radians(130)  # m of depth on the way that costs nothing; and of a pelvis's roll
ACCESS = 0.9  # m from a way into a pose to the floor that can be walked on


@dataclass(frozen=True, eq=False)
class Mark:
    """Where a deed leads, as far as that is known beforehand."""

    deed: Deed
    pose: Performance | None = None
    thing: Placed | None = None  # that they go to
    sights: Mapping[str, Placed | Carried] = field(default_factory=dict)  # what its gestures' targets are
    goals: tuple[Stance, ...] = ()  # where its gait leads, the best first, if that was chosen beforehand
    seed: int | None = None  # if it is to be played alike whenever it begins
    start: Stance | None = None  # of a first mark: a place from which those of later ones are seen

    @property
    def roams(self) -> bool:
        """Whether its pose needs nothing of the room, and so is taken wherever they then stand."""
        return self.pose is not None and roams(self.pose)

    @property
    def place(self) -> Floats | None:
        if self.pose and not self.roams:
            return self.pose.motion.root[0, :2].copy()
        if self.goals:
            return self.goals[0].place
        return None if self.thing is None else middle_of(self.thing)[:2]


@dataclass(eq=False)
class Blocking:
    room: Room  # with what was added, but for what is held
    model: Model | None
    catalog: Catalog
    marks: dict[str, list[Mark]] = field(default_factory=dict)  # by actor, one for each deed
    added: list[Placed] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def mark(self, actor: Actor, number: int, near: Floats | None = None) -> Mark:
        """A pose is taken `near` that place, if one is given."""
        deed, earlier = actor.deeds[number], self.marks[actor.name]
        before = next((mark.place for mark in reversed(earlier) if mark.place is not None), None)
        before = actor.start.place if before is None and actor.start else before
        thing = self._thing(actor, number, before) if deed.to and deed.to not in self.marks else None
        if not set(deed.actions) - {STANDING}:
            return Mark(deed, None, thing)
        last = next((mark for mark in reversed(earlier) if _changes(mark.deed)), None)
        seat = last.pose if last and not (deed.gait or deed.to) else None
        if seat and set(deed.actions) <= set(seat.beat.actions) and set(deed.manner) <= set(seat.beat.manner):
            return Mark(deed, seat)
        near = near if thing is None else middle_of(thing)[:2]
        return Mark(deed, self._pose(actor, number, near, seat, before), thing)

    def _thing(self, actor: Actor, number: int, before: Floats | None) -> Placed | None:
        """None if the deed's pose is on it, and so finds or adds it."""
        deed, rng = actor.deeds[number], draws(actor.beat, f"destination {number}")
        if any(action.noun == deed.to for action in deed.actions):
            return None
        if there := serving(deed.to, self.room, rng):
            return min(there, key=lambda thing: _dislike(thing, deed.to, actor, before))
        if deed.actions and any(action.noun != FLOOR for action in deed.actions):
            probe = self._staged(actor, _richest(actor.deeds[number:]), 0, near=self._wish(actor, number, before))
            if any(serves(thing, deed.to) for thing in probe.performances[0].added):
                return None  # the desk comes with the laptop
        near = self._wish(actor, number, before)
        self.add(added := destination(deed.to, actor, self.room, near, self.model, self.catalog, rng))
        self.notes.append(f"Added {' and '.join(f'a {thing.part.category}' for thing in added)}.")
        self.notes += [f"Doubtful: {doubt}." for thing in added for doubt in outside_doubts(thing, self.room)]
        return next(thing for thing in added if serves(thing, deed.to))

    def _wish(self, actor: Actor, number: int, before: Floats | None) -> Floats | None:
        """Where something new should stand, so that there is a way to go."""
        rng = draws(actor.beat, f"wish {number}")
        if (curve := actor.curve) is not None and all(mark.place is None for mark in self.marks[actor.name]):
            return np.asarray(curve[-1] + BEYOND * unit(curve[-1] - curve[len(curve) * 9 // 10 - 1]))
        return None if before is None else some_way_off(plan_of(self.room, actor.character), before, rng)

    def _pose(
        self, actor: Actor, number: int, near: Floats | None, seat: Performance | None, before: Floats | None
    ) -> Performance:
        deed, rng = _richest(actor.deeds[number:]), draws(actor.beat, "nouns")
        if seat and {action.noun for action in seat.beat.actions} & {action.noun for action in deed.actions}:
            near = seat.motion.root[0, :2]
        elif near is None and not any(serving(action.noun, self.room, rng) for action in deed.actions[:1]):
            near = self._wish(actor, number, before)
        tried, refusal = list[tuple[float, Take]](), None
        for take in range(TAKES):
            try:
                staged = self._staged(actor, deed, take, near, self.others(actor, number))
            except PiGraphError as error:
                if not take:
                    raise
                refusal = error
                continue
            tried.append((self.effort(staged.performances[0], seat), staged))
            if tried[-1][0] < EASY:
                break
        effort, staged = min(tried, key=lambda each: each[0])
        if np.isinf(effort):
            cause = "there is no room to stand near it, or no way there"
            raise PiGraphError(f"{actor.name} cannot get into {spec_of(deed.actions)}: {cause}.") from refusal
        pose = staged.performances[0]
        self.add([each for each in pose.added if each.part.name not in pose.held])
        self.notes += staged.report
        return pose

    def _staged(self, actor: Actor, deed: Deed, take: int, near: Floats | None, others: Sequence[Placed] = ()) -> Take:
        point = None if near is None else (float(near[0]), float(near[1]), self.room.floor)
        beat = replace(actor.beat, actions=deed.actions, manner=deed.manner, source=deed.source, take=take, near=point)
        meant = [thing for thing in self.room.things if thing.part.name in beat.chosen]
        if len({action.noun for each in actor.deeds for action in each.actions} - {FLOOR}) > 1:
            meant = [thing for thing in meant if any(serves(thing, action.noun) for action in deed.actions)]
        beat = replace(beat, chosen=tuple(t.part.name for t in meant), seed=beat.seed + ANOTHER * (take // 2))
        return stage([(beat, actor.character)], self.room.having(*others), self.model, self.catalog)

    def others(self, actor: Actor, number: int) -> list[Placed]:
        """Everyone else in each of their poses, but for those that they are known to have left by then."""
        cues, parts = [deed.after for deed in actor.deeds[: number + 1] if deed.after], []
        for name, marks in self.marks.items():
            done = max((cue.done for cue in cues if cue.actor == name), default=0)
            since = max((n for n, mark in enumerate(marks[:done]) if _changes(mark.deed)), default=0)
            poses = dict.fromkeys(m.pose for m in marks[since:] if m.pose and not m.roams and name != actor.name)
            parts += [as_a_part(f"{name} {n}", pose.character, pose.motion) for n, pose in enumerate(poses)]
        return parts

    def effort(self, pose: Performance, seat: Performance | None) -> float:
        """The cost of the easiest way into it that can be walked to, and of what that scrapes. Few lie face down."""
        if roams(pose):
            return 0.0
        room = self.room.having(*(each for each in pose.added if each.part.name not in pose.held))
        plan = plan_of(room, pose.character)
        floor = plan.grid.places[plan.reachable()]
        ways = ways_into(pose.character, pose.motion, room)
        gaps = [float(np.linalg.norm(floor - way.stance.place, axis=1).min()) for way in ways]
        costs = [way.cost + gap if gap < ACCESS else np.inf for way, gap in zip(ways, gaps, strict=True)]
        if not np.isfinite(costs).any():
            return np.inf
        way, key = ways[int(np.argmin(costs))], key_of(pose.character.skeleton, pose.motion)
        faults, room = (
            float(abs(key.angles[0, 0, 2]) > FACE_DOWN and not pose.beat.manner),
            self.room.having(*pose.added),
        )
        if seat and set(seat.used) & set(pose.used) - {FLOOR}:  # they should not have to get up
            passage = change(pose.character, seat.motion, pose.motion, room)
            if passage and passage.depth < SCRAPED:
                return EASY * faults
            faults += 1
        start = carrying(standing(pose.character, way.stance, plan.ground), pose)
        faults += max(settle(pose.character, start, way, pose.motion, room).depth / SCRAPED - 1, 0)
        return float(min(costs) + EASY * faults)

    def add(self, things: Sequence[Placed]) -> None:
        self.room = self.room.having(*things)
        self.added += things


def block(cast: Sequence[Actor], room: Room, model: Model | None, catalog: Catalog) -> Steps[Blocking]:
    """Everyone's first deed, then everyone's second."""
    blocking = Blocking(with_walls_facing_in(room), model, catalog, {actor.name: [] for actor in cast})
    rounds = zip_longest(*([(actor, number) for number in range(len(actor.deeds))] for actor in cast))
    turns = [turn for turn in chain(*rounds) if turn]
    for done, (actor, number) in enumerate(turns):
        yield Progress(done / len(turns), f"Placing {actor.deeds[number]}")
        blocking.marks[actor.name].append(blocking.mark(actor, number))
    return blocking


def _changes(deed: Deed) -> bool:
    """Whether it is more than waiting."""
    return bool(deed.gait or deed.to or deed.actions or deed.by)


def _richest(deeds: Sequence[Deed]) -> Deed:
    """Someone who sits down and then reads takes one pose for both."""
    deed = deeds[0]
    for later in deeds[1:]:
        if later.gait or later.to or deed.seconds or not set(deed.actions) < set(later.actions):
            break
        deed = replace(later, manner=tuple(dict.fromkeys(deed.manner + later.manner)))
    return deed


def roams(pose: Performance) -> bool:
    """Whether it needs nothing of the room."""
    skeleton = pose.character.skeleton
    return set(pose.used) <= {*pose.held, FLOOR} and stands(skeleton, key_of(skeleton, pose.motion))


def _dislike(thing: Placed, noun: str, actor: Actor, before: Floats | None) -> tuple[bool, ...]:
    """What the user picked comes first, then the thing itself before its kin, then one that they are not at."""
    name, beside = thing.part.name, before is not None and np.linalg.norm(middle_of(thing)[:2] - before) < 1
    return name not in actor.beat.chosen, name not in actor.beat.selected, thing.part.category != noun, bool(beside)
