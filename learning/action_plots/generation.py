"""Generation (the paper's 4.2): completes the given steps, and goes on from them a phrase at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np

from ..errors import PiGraphError
from .actions import DRIVE, HAND_MOVE, IDLE, MOVE, RULES, is_hand_move, things_of
from .binding import bound, substitutes
from .model import PlotModel
from .placing import drawn, lay_out, position_heat
from .plot import Plot, Step
from .prediction import next_actions
from .reactions import reaction
from .robot import drivable, seconds_to
from .room import in_reach, obstacle
from .rules import Items, after, check_items, named, needs_place, phrases_of, played, refusal
from .sampling import Deed, Moment, chance_of, deed_of, draw_steps, with_states
from .table import Table

__all__ = ["Accept", "generate", "lay_out", "next_actions", "position_heat", "rebound"]

Accept = Callable[[Items, Sequence[Step]], str | tuple[int, str] | None]
MOST_STEPS = 10_000
DRAWS, PATIENCE = 40, 25  # phrases drawn from one hand move, and after how many of them anything possible will do
VETOES = 8  # from one hand move, before the hand rests instead
REDRAWS = 5  # of what a given phrase leaves open
STRIKES = 2  # vetoes after which a deed is not offered again until its things have moved
LAST_STRIKE = 5  # and after which it never is
FRESH = 3  # phrases for which a deed is stale
SUBSTITUTIONS = 200  # tried in a replay


def generate(
    model: PlotModel,
    items: Items,
    table: Table,
    rng: np.random.Generator,
    steps: int,
    given: Sequence[Step] = (),
    accept: Accept | None = None,
    robot: str | None = None,
) -> Plot:
    """A plot of `steps` steps that starts with those given, all of them. Things without a place get one.

    `accept(things before, phrase)` returns a reason to draw the phrase again, or None, after which it is final.
    The reason may come with the number of the step at fault, from zero.
    `robot` names a cup that drives itself, ahead of the generated phrases that it foresees.
    """
    if not 0 <= max(steps, len(given)) <= MOST_STEPS:
        raise PiGraphError(f"A plot has at most {MOST_STEPS:,} steps.")
    items = lay_out(model, tuple(items), table, rng)
    if robot is not None:
        after(tuple(replace(item, inside=None) for item in items), Step(DRIVE, (robot,)))
    writer = _Writer(model, items, table, rng, accept)
    writer.follow(given, goes_on=steps > len(given))
    while (left := steps - len(writer.steps)) > 0:
        writer.improvise(left, robot)
    return Plot(items, tuple(writer.steps))


def rebound(plot: Plot, items: Items, table: Table) -> Plot:
    """The plot for other things (Figure 8): each that it uses is replaced by a like one.

    A position that does not suit the new table is left open, for `generate` to draw.
    """
    check_items(items)
    steps, errors = bound(plot.items, plot.steps), []
    for names in islice(substitutes(Plot(plot.items, tuple(steps)), items), SUBSTITUTIONS):
        renamed = [replace(s, objects=tuple(names.get(name, name) for name in s.objects), states=()) for s in steps]
        try:
            played(items, renamed)
        except PiGraphError as error:
            errors.append(error)
            continue
        now, kept = items, []
        known = all(item.position or item.inside or item.name not in table.boxes for item in items)
        for step in renamed:
            # Once one place is open, no later one can be known to be free.
            known = known and not (step.position and _misplaced(now, table, step))
            kept.append(step if known else replace(step, position=None))
            now = after(now, kept[-1])
        return Plot(items, tuple(replace(s, duration=None) if s.action == DRIVE else s for s in kept))
    raise errors[0]


class _Writer:
    """A plot as it grows."""

    def __init__(
        self, model: PlotModel, items: Items, table: Table, rng: np.random.Generator, accept: Accept | None
    ) -> None:
        self.model, self.table, self.rng, self.accept = model, table, rng, accept
        self.now = Moment(items, model.start())
        self.steps: list[Step] = []
        self.deeds: list[Deed] = []
        self.reach: Step | None = None  # a given move of the hand, whose phrase is yet to be drawn
        self.uses: Counter[str] = Counter()
        self.strikes: Counter[Deed] = Counter()
        self.barred: dict[Deed, object] = {}  # with where its things were

    def follow(self, given: Sequence[Step], goes_on: bool) -> None:
        plan = bound(self.now.items, given, self.rng)
        if goes_on and plan and is_hand_move(plan[-1]):
            self.reach, given = plan.pop(), given[:-1]
        while plan:
            done, tried = len(self.steps), []
            for attempt in range(REDRAWS):
                if attempt:
                    plan = bound(self.now.items, given[done:], self.rng, done)
                phrase = phrases_of(plan[:50])[0]
                if phrase in tried and not any(map(self._is_open, phrase, [*phrase[1:], None])):
                    continue
                tried.append(phrase)
                if (failure := self._offer(*self._timed(phrase))) is None:
                    break
            else:
                assert failure is not None
                raise refusal(done + failure[0] + 1, given[done + failure[0]], failure[1])
            plan = plan[len(phrase) :]

    def improvise(self, left: int, robot: str | None) -> None:
        """Adds at least one step, and at most `left`."""
        if robot and left > 4 and self._react(self.now, robot):
            return
        reach, self.reach = self.reach, None
        last = self.steps[-1] if self.steps else None
        idled = last is not None and last.action == IDLE
        if not reach and last and not idled and left > 1 and self._rests(self.now, against=HAND_MOVE):
            self._rest([Step(IDLE)])
            return
        opening, reached = self._timed([reach or HAND_MOVE])
        if left == 1 or (last and not idled and left != 3 and self._rests(reached)):
            self._rest([Step(IDLE)] if idled and not reach else [*opening, Step(IDLE)][:left])
        elif not self._act(opening, reached, left, robot):
            self._rest([Step(IDLE)] if idled and not reach else [*opening, Step(IDLE)])

    def _act(self, opening: list[Step], reached: Moment, left: int, robot: str | None) -> bool:
        vetoes, refused = 0, set[Deed]()
        barred = {deed for deed, where in self.barred.items() if where in (None, self._where(deed))}
        for attempt in range(DRAWS):
            patient = attempt < PATIENCE
            if (found := draw_steps(reached, barred | refused, self.uses, patient, self.rng)) is None:
                continue
            steps, end = found
            if len(steps) >= left:
                if patient:
                    continue
                steps, end = self._timed(steps[: left - 1], reached)
            if (deed := deed_of(steps)) in barred or deed in refused or (patient and self._stale(deed, attempt)):
                continue
            if robot and len(steps) + 1 < left and steps[0].action == MOVE and steps[0].objects != (robot,):
                if self._react(reached.then(steps[0]), robot, steps[0].objects[0]):
                    left, reached = left - 1, reached._replace(items=self.now.items)
                    steps = _served(steps, robot, self.now.items)
                robot = None
            if self._offer([*opening, *steps], end) is None:
                return True
            self._strike(deed)
            refused.add(deed)
            if (vetoes := vetoes + 1) == VETOES:
                break
        return False

    def _stale(self, deed: Deed, attempt: int) -> bool:
        """The network knows nothing of which cup is which, and a plain move is always possible, so would win out."""
        recent = self.deeds[-FRESH:]
        fidgets = deed[0] == MOVE and any(action == MOVE for action, _ in recent)
        lingers = attempt < PATIENCE // 2 and bool(recent) and recent[-1][1][:1] == deed[1][:1]
        return deed in recent or fidgets or lingers

    def _rests(self, moment: Moment, against: Step | None = None) -> bool:
        idle = chance_of(moment, Step(IDLE))
        return self.rng.random() * (idle + chance_of(moment, against) if against else 1) < idle

    def _rest(self, phrase: list[Step]) -> None:
        if failure := self._offer(*self._timed(phrase)):
            raise refusal(len(self.steps) + failure[0] + 1, phrase[failure[0]], failure[1])

    def _react(self, seen: Moment, robot: str, held: str | None = None) -> bool:
        deed = DRIVE, (robot,)
        if self.deeds[-1:] == [deed] or self.strikes[deed] >= LAST_STRIKE:
            return False
        if (found := reaction(seen.forecast, self.now.items, self.table, robot, held)) is None:
            return False
        if self._offer([found.step], self.now):
            self.strikes[deed] += 1
            return False
        return True

    def _timed(self, phrase: Sequence[Step], moment: Moment | None = None) -> tuple[list[Step], Moment]:
        moment, steps = moment or self.now, []
        for step in phrase:
            steps.append(step if step.action == DRIVE else moment.timed(step, self.rng))
            moment = moment.then(steps[-1])
        return steps, moment

    def _offer(self, phrase: Sequence[Step], end: Moment) -> tuple[int, str] | None:
        """Gives the phrase its places and adds it, or says which of its steps fails, and why."""
        items, steps = self.now.items, []
        for at, (step, following) in enumerate(zip_longest(phrase, phrase[1:])):
            try:
                step = self._placed(items, step, following)
                items = after(items, step)
            except PiGraphError as error:
                return at, str(error)
            steps.append(with_states(step, items))
        deed = deed_of(steps)
        if self.accept and (reason := self.accept(self.now.items, tuple(steps))):
            return reason if isinstance(reason, tuple) else ([(s.action, s.objects) for s in steps].index(deed), reason)
        self.now = Moment(items, end.forecast)
        self.steps += steps
        self.deeds.append(deed)
        self.uses.update(deed[1])
        return None

    def _placed(self, items: Items, step: Step, following: Step | None) -> Step:
        if self._is_open(step, following):
            name = step.objects[0]
            heat = position_heat(self.model, items, self.table, name, step.duration or RULES[step.action].seconds)
            if step.action == DRIVE:
                heat = heat * drivable(items, self.table, name)
            if (position := drawn(heat, self.table, self.rng)) is None:
                raise PiGraphError(f"there is no room within reach for {name}.")
            step = replace(step, position=position)
        elif (step.position or RULES[step.action].turns) and (reason := _misplaced(items, self.table, step)):
            raise PiGraphError(reason)
        if step.action == DRIVE and step.position:
            seconds = seconds_to(items, self.table, step.objects[0], step.position)
            step = replace(step, duration=step.duration or seconds)
        return step

    @staticmethod
    def _is_open(step: Step, following: Step | None) -> bool:
        return step.position is None and needs_place(step, following)

    def _strike(self, deed: Deed) -> None:
        self.strikes[deed] += 1
        if self.strikes[deed] >= STRIKES:
            self.barred[deed] = self._where(deed) if self.strikes[deed] < LAST_STRIKE else None

    def _where(self, deed: Deed) -> object:
        return [(item.position, item.heading) for item in self.now.items if item.name in deed[1]]


def _misplaced(items: Items, table: Table, step: Step) -> str | None:
    """Why a thing cannot end where a step puts it, or as a step turns it."""
    later = after(items, step)
    item = named(later, step.objects[0])
    if reason := obstacle(later, table, item, () if step.position else items):
        return reason
    if step.position and step.action != DRIVE and not in_reach(table, step.position):
        return f"({step.position[0]:g}, {step.position[1]:g}) is out of reach."
    return None


def _served(steps: list[Step], robot: str, items: Items) -> list[Step]:
    """The cup that came is the one that is poured into."""
    at = next((at for at, step in enumerate(steps) if len(things_of(step)) == 2), None)
    if at is None:
        return steps
    changed = [*steps[:at], replace(steps[at], objects=(steps[at].objects[0], robot)), *steps[at + 1 :]]
    try:
        played(items, changed)
    except PiGraphError:
        return steps
    return changed
