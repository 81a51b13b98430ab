"""Each step of a plot as moves of the hands and of things."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..action_plots.actions import RULES, kind_of
from ..action_plots.plot import HAND, Item, Step
from ..action_plots.robot import drive, seconds_to
from ..action_plots.rules import after
from ..action_plots.table import Table
from ..arrays import Floats
from ..body import joints
from ..geometry.transforms import upright
from . import putting, reading, tilting, touching
from .grasps import HOLD, PRESS, READ, SPIN, SWING, TYPE
from .moves import reach
from .overlapping import Drive, overlapped
from .paths import heading_of
from .taking import Choice, Wish, choices, let_go, taken, tried, with_a_way_out
from .timeline import BlockedError, Clip, Timeline

CARRYING = ("move", "move-in", "move-out", "stack", "turn", "pour", "drink")  # one grasp lasts through these
ALOFT = ("pour", "drink")  # the thing is in the air after them
SIDES = {"left": ("l",), "right": ("r",)}
MOST_TRIED = 5  # grasps
LEGIBLE = 0.6  # m from the table's origin
CUPFULS = 4  # in a full bottle
AHEAD = np.array([(0.0, 1.6, 0.25), (0.5, 1.0, 0.1), (-0.5, 1.0, 0.1), (0.1, 0.4, 0.0)])  # where idle eyes go


class Act(NamedTuple):
    """A step, and the items on both sides of it."""

    step: Step
    before: Mapping[str, Item]
    after: Mapping[str, Item]

    @property
    def name(self) -> str:
        return self.step.objects[0]

    @property
    def seconds(self) -> float:
        return self.step.duration or 0.0


def level_of(item: Item) -> float:
    """Its state as a PropMotion has it."""
    kind = kind_of(item.noun)
    return min(item.state / CUPFULS, 1.0) if kind == "bottle" else float(kind != "bowl" and item.state > 0)


@dataclass
class Performer:
    """Takes a plot phrase by phrase. A phrase that cannot be done changes nothing."""

    line: Timeline
    table: Table
    rng: np.random.Generator
    sides: tuple[str, ...] = joints.SIDES
    starts: list[int] = field(default_factory=list)  # the first frame of each step
    drive: Drive | None = None  # if that was the last step

    def accept(self, items: tuple[Item, ...], phrase: Sequence[Step]) -> tuple[int, str] | None:
        """Performs it, or says which of its steps cannot be, and why."""
        line, starts, drive = self.line, list[int](), self.drive
        for acts in _runs(_acts(items, phrase)):
            try:
                line, marks = self._run(line, acts)
            except BlockedError as error:
                return len(starts) + (len(acts) > 1 and acts[0].step.objects == (HAND,)) + error.step, f"{error}."
            driven = acts[-1].step.action == "drive"
            line, earlier = overlapped(drive, line) if drive and not driven else (line, 0)
            starts += [mark - earlier for mark in marks]
            drive = Drive(acts[-1].name, line) if driven else None
        self.line, self.starts, self.drive = line, self.starts + starts, drive
        return None

    def finished(self) -> Timeline:
        """With the hands at rest, if they can get there."""
        try:
            return reach(self.line, {}, AHEAD[0]).still(0.4, AHEAD[0])
        except BlockedError:
            return self.line.still(0.4, AHEAD[0])

    def _run(self, line: Timeline, acts: list[Act]) -> tuple[Timeline, list[int]]:
        """A `move hand` that leads them has the time until the hand is there."""
        marks, lead = [len(line)], 0.0
        if len(acts) > 1 and acts[0].step.objects == (HAND,):
            lead, acts = acts[0].seconds, acts[1:]
        first = acts[0]
        if first.step.action == "drive":
            return self._driven(reach(line, {}, line.middle(first.name), lead), first), marks * (1 + bool(lead))
        if first.step.objects in ((), (HAND,)) or first.step.action == "idle":
            gaze = AHEAD[self.rng.integers(len(AHEAD))]
            rested = reach(line, {}, gaze, lead or first.seconds * (first.step.action != "idle"))
            waited = rested.still(first.seconds, gaze) if first.step.action == "idle" else rested
            return waited, marks + [len(rested)] * bool(lead)
        sides = next((SIDES[act.step.hand] for act in acts if act.step.hand), self.sides)
        if first.step.action in CARRYING or first.step.action == "read":
            done = self._held(line, acts, sides, lead)
        else:
            done = self._touched(line, first, sides, lead)
        return done, marks + list(done.marks[len(line.marks) + (not lead) :])

    def _touched(self, line: Timeline, act: Act, sides: tuple[str, ...], lead: float) -> Timeline:
        name, state = act.name, level_of(act.after[act.name])
        times, typed = (
            (lead, act.seconds),
            line.place.ways(kind_of(act.before[name].noun), TYPE) and act.step.action == "use",
        )
        use = SWING if act.step.action in ("open", "close") else TYPE if typed else PRESS

        def attempt(choice: Choice) -> Timeline:
            if use == SWING:
                done = touching.swing(line, name, choice, *times)
            elif use == TYPE:
                done = touching.type_on(line, name, choice, times, self.rng)
            else:
                done = touching.press(line, name, choice, state, times, self.rng)
            done = with_a_way_out(done, choice.sides)
            return replace(done, marks=(*done.marks, len(done) - len(done.clips[-1].gazes)))

        return tried(touching.candidates(line, Wish(name, use, sides)), attempt, MOST_TRIED)

    def _held(self, line: Timeline, acts: list[Act], sides: tuple[str, ...], lead: float) -> Timeline:
        name, steps = acts[0].name, [act.step for act in acts]
        hosts = [line.middle(step.objects[1]) for step in steps if step.action in ("pour", "stack", "move-in")]
        towards = [*hosts, *(np.array([*step.position, 0]) for step in steps if step.position)]
        serves = {step.action for step in steps} & {*ALOFT, "stack"}
        wish = Wish(name, self._use(acts[0]), sides, serves, towards)
        try:
            return tried(choices(line, wish, self.rng), partial(self._with, line, acts, lead), MOST_TRIED)
        except BlockedError:
            if wish.use != READ or np.hypot(*line.middle(name)[:2]) > LEGIBLE:
                raise
        rested = reach(line, {}, line.middle(name), lead)  # a book that both hands cannot lift is read where it lies
        return replace(reading.scanned(rested, name, acts[0].seconds), marks=(*line.marks, len(rested)))

    def _use(self, act: Act) -> str:
        spins = act.step.action == "turn" and self.line.place.ways(kind_of(act.before[act.name].noun), SPIN)
        return READ if act.step.action == "read" else SPIN if spins else HOLD

    def _with(self, line: Timeline, acts: list[Act], lead: float, choice: Choice) -> Timeline:
        name, travel, out = acts[0].name, 0.0, None
        riders = [item.name for item in acts[0].before.values() if item.inside == name]
        line = picked_up = taken(line, name, choice, riders, lead)
        home = line.things.transforms[name]
        for number, (act, following) in enumerate(itertools.zip_longest(acts, acts[1:])):
            line, step = replace(line, marks=(*line.marks, len(line) + round(travel * line.place.fps))), act.step
            aloft = step.action in ALOFT or (step.action == "move" and step.position is None)
            if step.action == "move" and aloft and following:
                travel += act.seconds
                continue
            try:
                line = self._did(line, act, travel, out)
                left, out, travel = out, tilting.FROM_THE_LIPS if step.action == "drink" else None, 0.0
                if step.action in ALOFT and (step.position or not (following and following.step.action == "move")):
                    line, out = putting.put(line, _end(act, home), 0.0, bool(step.position), out), None
                elif step.action == "move" and aloft:
                    line = putting.put(line, home, act.seconds, False, left)
            except BlockedError as error:
                error.step = number
                raise
            home = home if aloft and not step.position else line.things.transforms[name]
        return let_go(line, picked_up)

    def _did(self, line: Timeline, act: Act, travel: float, out: Floats | None) -> Timeline:
        step, name = act.step, line.held[0]
        match step.action:
            case "pour":
                levels = level_of(act.after[name]), level_of(act.after[step.objects[1]])
                return tilting.pour(line, step.objects[1], levels, travel, act.seconds)
            case "drink":
                return tilting.drink(line, level_of(act.after[name]), travel, act.seconds)
            case "read":
                return reading.read(line, act.seconds)
            case "turn":
                return putting.turned(line, act.after[name].heading - act.before[name].heading, act.seconds)
            case "stack" | "move-in":
                return putting.put_in(line, step.objects[1], travel + act.seconds)
        if step.position is None:
            return line
        return putting.put(line, _end(act, line.things.transforms[name]), travel + act.seconds, out=out)

    def _driven(self, line: Timeline, act: Act) -> Timeline:
        assert act.step.position
        way = tuple(act.before.values()), self.table, act.name, act.step.position
        track = drive(*way, line.place.fps * max(act.seconds / seconds_to(*way), 1))
        path = np.array([upright(np.array([x, y, 0]), heading) for x, y, heading in track])
        return line.then(Clip(path[:, :3, 3], transforms={act.name: path}))


def _end(act: Act, now: Floats) -> Floats:
    """Upright at the step's position, and turned as it is now. With no position, `now`."""
    if act.step.position is None:
        return now
    return upright(np.array([*act.step.position, 0]), heading_of(now))


def _acts(items: tuple[Item, ...], phrase: Sequence[Step]) -> Iterator[Act]:
    for step in phrase:
        before, items = items, after(items, step)
        step = replace(step, action=RULES[step.action].like or step.action)
        yield Act(step, *({item.name: item for item in each} for each in (before, items)))


def _runs(acts: Iterator[Act]) -> list[list[Act]]:
    """Each is what one reach leads to."""
    runs: list[list[Act]] = []
    for act in acts:
        own = [each for each in (runs[-1] if runs else []) if each.step.objects != (HAND,)]
        holds = bool(own) and own[0].step.action in CARRYING and "turn" not in (own[0].step.action, act.step.action)
        same = holds and act.step.action in CARRYING and act.name == own[0].name
        same = same and len({each.step.hand for each in (*own, act)} - {None}) < 2
        same = same and not {"drink", "stack"} <= {each.step.action for each in (*own, act)}  # no grasp serves both
        if runs and act.step.objects != (HAND,) and (same or not own):
            runs[-1].append(act)
        else:
            runs.append([act])
    return runs
