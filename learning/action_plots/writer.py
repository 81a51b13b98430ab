"""A plot as it grows, a phrase at a time: from given steps, or from the network."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..errors import PiGraphError
from ..progress import Progress
from .actions import DRIVE, HAND_MOVE, IDLE, MOVE, RULES, is_hand_move, things_of
from .binding import bound
from .model import PlotModel
from .opening import grounds
from .plot import Position, Step
from .reactions import reaction
from .reserving import reserving
from .robot import seconds_to
from .rules import Items, after, needs_place, phrases_of, played, refusal
from .sampling import Deed, Moment, deed_of, draw_steps, rests, shortened, with_states
from .siting import cleared_for, misplaced, with_nearest, with_place
from .table import Table

Accept = Callable[[Items, Sequence[Step]], str | tuple[int, str] | None]
DRAWS, PATIENCE = 40, 25  # phrases drawn from one hand move, and after how many of them anything possible will do
VETOES = 8  # from one hand move, before the hand rests instead
REDRAWS = 5  # of what a given phrase leaves open
STRIKES = 2  # vetoes after which a deed is not offered again until its things have moved
LAST_STRIKE = 5  # and after which it never is
FRESH = 3  # phrases for which a deed is stale
SHORTEST_ERRAND = 4  # steps that must be left after a drive, for what it foresaw
AHEAD = 50  # given steps that room is kept for


class Writer:
    def __init__(
        self, model: PlotModel, items: Items, table: Table, rng: np.random.Generator, accept: Accept | None
    ) -> None:
        self.model, self.table, self.rng, self.accept = model, table, rng, accept
        self.now = Moment(items, model.start())
        self.reserved = table  # without the room that given steps will need
        self.ahead: list[Step] = []  # those of them that follow the phrase in hand
        self.strict = False  # a given turn may end over the table's edge, and a generated one may not
        self.measured = False  # a given position need only be come near
        self.steps: list[Step] = []
        self.deeds: list[Deed] = []
        self.reach: Step | None = None  # a given move of the hand, whose phrase is yet to be drawn
        self.uses: Counter[str] = Counter()
        self.strikes: Counter[Deed] = Counter()
        self.barred: dict[Deed, object] = {}  # with where its things were
        self.failed: dict[tuple[str, ...], list[Position]] = defaultdict(list)  # places vetoed since the last phrase

    def progress(self, steps: int) -> Progress:
        return Progress(len(self.steps) / steps, f"Step {len(self.steps) + 1} of {steps}")

    def follow(self, given: Sequence[Step], goes_on: bool, measured: bool = False) -> Iterator[None]:
        """Pauses before each try at a phrase."""
        self.measured = measured
        plan = bound(self.now.items, given, self.rng)
        if goes_on and plan and is_hand_move(plan[-1]):
            self.reach, given = plan.pop(), given[:-1]
        while plan:
            done, tried = len(self.steps), []
            self.reserved = self.table if measured else reserving(self.table, self.now.items, plan[:AHEAD])
            for attempt in range(REDRAWS):
                yield
                if attempt:
                    plan = bound(self.now.items, given[done:], self.rng, done)
                phrase = phrases_of(plan[:AHEAD])[0]
                if phrase in tried and not measured and not any(map(self._is_open, phrase, [*phrase[1:], None])):
                    continue
                tried.append(phrase)
                self.ahead = plan[len(phrase) : AHEAD]
                if (failure := self._offer(*self._timed(phrase))) is None:
                    break
            else:
                assert failure is not None
                raise refusal(done + failure[0] + 1, given[done + failure[0]], failure[1])
            plan = plan[len(phrase) :]
        self.reserved, self.ahead, self.strict = self.table, [], True

    def improvise(self, left: int, robot: str | None) -> None:
        """Adds at least one step, and at most `left`. The last is a rest only if nothing can be done."""
        reach, self.reach, last = self.reach, None, self.steps[-1] if self.steps else None
        robot = None if reach else robot  # nothing comes between given steps
        if robot and left > SHORTEST_ERRAND and self._react(self.now, robot, last):
            return
        idled = last is not None and last.action == IDLE
        if not reach and last and not idled and left > 1 and rests(self.now.forecast, False, self.rng):
            self._rest([Step(IDLE)])
            return
        opening, reached = self._timed([reach or HAND_MOVE])
        opening = opening[: left - 1]  # no step needs a move of the hand before it
        pauses = last and not idled and left > 3 and rests(reached.forecast, True, self.rng)
        if pauses or not self._act(opening, reached, left - len(opening), robot):
            self._rest([Step(IDLE)] if idled and not reach else [*opening, Step(IDLE)])

    def _act(self, opening: list[Step], reached: Moment, left: int, robot: str | None) -> bool:
        """Adds the opening and at most `left` steps more, if there is a phrase that can be done."""
        vetoes, refused = 0, set[Deed]()
        barred = {deed for deed, where in self.barred.items() if where in (None, self._where(deed))}
        for attempt in range(DRAWS):
            patient = attempt < PATIENCE
            if (found := draw_steps(reached, barred | refused, self.uses, patient, self.rng)) is None:
                continue
            steps, end = found
            fitted = shortened(cleared_for(reached.items, self.table, steps), left)
            if fitted != steps:
                steps, end = self._timed(fitted, reached)
            if (deed := deed_of(steps)) in barred or deed in refused or (patient and self._stale(deed, attempt)):
                continue
            if robot and len(steps) < left and steps[0].action == MOVE and steps[0].objects != (robot,):
                if self._react(reached.then(steps[0]), robot, steps[0]):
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
        fidgets = _fidgets(deed) and any(map(_fidgets, recent))
        lingers = attempt < PATIENCE // 2 and bool(recent) and recent[-1][1][:1] == deed[1][:1]
        return deed in recent or fidgets or lingers

    def _rest(self, phrase: list[Step]) -> None:
        if failure := self._offer(*self._timed(phrase)):
            raise refusal(len(self.steps) + failure[0] + 1, phrase[failure[0]], failure[1])

    def _react(self, seen: Moment, robot: str, last: Step | None) -> bool:
        deed = DRIVE, (robot,)
        if self.deeds[-1:] == [deed] or self.strikes[deed] >= LAST_STRIKE:
            return False
        if (found := reaction(seen.forecast, self.now.items, self.table, robot, last)) is None:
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
        for at, step in enumerate(phrase):
            try:
                step = self._placed(items, step, phrase[at + 1 :])
                items = after(items, step)
            except PiGraphError as error:
                return at, str(error)
            steps.append(with_states(step, items))
        deed = deed_of(steps)
        if self.accept and (reason := self.accept(self.now.items, tuple(steps))):
            if not isinstance(reason, tuple):
                reason = [(step.action, step.objects) for step in steps].index(deed), reason
            if put := next((step for step in steps[reason[0] :: -1] if step.position), None):
                assert put.position
                self.failed[put.objects].append(put.position)
            return reason
        self.failed.clear()
        self.now = Moment(items, end.forecast)
        self.steps += steps
        self.deeds.append(deed)
        self.uses.update(deed[1])
        return None

    def _placed(self, items: Items, step: Step, rest: Sequence[Step]) -> Step:
        if self._is_open(step, rest[0] if rest else None) or (self.measured and step.position):
            tables = grounds(self.table, self.reserved, [*rest, *self.ahead], step.objects[0])
            failed = self.failed[step.objects]
            step = (
                with_nearest(items, tables, step, failed)
                if step.position
                else with_place(self.model, items, tables, step, self.rng, failed)
            )
        elif reason := misplaced(items, self.table, step, self.strict):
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


def _fidgets(deed: Deed) -> bool:
    return deed[0] == MOVE or bool(RULES[deed[0]].turns)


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
