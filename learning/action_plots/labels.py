"""The authors' label files: a row a frame, of which each run of equal label and state is an event."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count, groupby, pairwise, product
from pathlib import Path

from ..body.track import MAX_FRAMES
from ..errors import PiGraphError
from ..io.quoting import write_table
from ..io.table import number, read_table
from ..io.track_file import check_rows, check_size
from .actions import MOVE, NOUNS, RULES, kind_of
from .binding import bound
from .casting import items_for
from .events import HAND_EVENT, NO_STATE, Event, History, Timed, events_of, timed_events
from .plot import Plot, Step
from .rules import Items, after, check_items, played

FPS = 60
LABEL, STATE, FRAME, HAND_STATE = "action_label", "obj_state", "frame_num", "hand_state"
MOST_OF_A_NOUN = 6  # things that are made up to explain the labels


def read_events(path: Path | str) -> list[Timed]:
    """A row lasts until the next row's frame, so rows may be left out."""
    check_rows(Path(path))
    table = read_table(path, (LABEL, STATE))
    check_size(Path(path), len(table.lines))
    rows: list[tuple[float, Event]] = []
    for line, cells, row in zip(table.line_numbers, table.rows(), table.records(), strict=True):
        try:
            if len(cells) < len(table.header) and not row[STATE] and line == table.line_numbers[-1]:
                raise ValueError("the file ends in the middle of a row")
            frame = number(row[FRAME]) if FRAME in row else len(rows)
            if not 0 <= frame <= MAX_FRAMES:
                raise ValueError(f"{row[FRAME]!r} is not a frame from 0 to {MAX_FRAMES:,}")
            rows.append((frame, _event(row[LABEL], row[STATE])))
        except ValueError as error:
            raise PiGraphError(f"{path}: line {line}: {error}.") from error
    if not rows:
        raise PiGraphError(f"{path}: has no rows under its header.")
    rows = sorted(set(rows))
    for (frame, _), (following, _) in pairwise(rows):
        if frame == following:
            raise PiGraphError(f"{path}: frame {frame:g} has two labels.")
    starts = [next(run) for _, run in groupby(rows, key=lambda row: row[1])]
    ends = [*(frame for frame, _ in starts[1:]), rows[-1][0] + 1]
    return [(event, (end - start) / FPS) for (start, event), end in zip(starts, ends, strict=True)]


def write_labels(history: History, path: Path | str) -> None:
    """The hand is occupied while an event has a thing. An event that is shorter than half a frame is left out."""
    rows: list[tuple[object, ...]] = [(FRAME, LABEL, HAND_STATE, STATE)]
    seconds = 0.0
    for event, duration in history:
        hand = "occupied" if event.nouns and event != HAND_EVENT else "unoccupied"
        cells = event.label, hand, "N/A" if event.state == NO_STATE else event.state
        seconds += duration
        rows += [(frame, *cells) for frame in range(len(rows) - 1, round(seconds * FPS))]
    write_table(path, rows)


def labelled_steps(plot: Plot) -> list[Timed]:
    """The plot's events in the authors' words."""
    items, history = plot.items, list[Timed]()
    for step in bound(items, plot.steps):
        history += in_their_words(timed_events(items, step))
        items = after(items, step)
    return history


def in_their_words(history: Iterable[Timed]) -> list[Timed]:
    return [(event._replace(action=RULES[event.action].labelled or event.action), time) for event, time in history]


def plot_of(history: History) -> Plot:
    """Labels name nouns, so things are made up: the fewest that explain the states, each used for as long as it can."""
    merged: list[tuple[Event, float]] = []
    for event, seconds in history:
        last = merged[-1][0] if merged else None
        if last and last.label == event.label and (last.half, event.half) in ((1, 2), (0, 0)):
            merged[-1] = event, merged[-1][1] + seconds
        else:
            merged.append((event, seconds))
    cast = _Cast()
    for at, (event, seconds) in enumerate(merged):
        step = Step(_action(event), event.nouns, round(seconds, 3))
        if event == HAND_EVENT or not event.nouns:
            cast.steps.append(step)
        else:
            cast.add(step, event, held=at > 0 and merged[at - 1][0].nouns[:1] == event.nouns[:1])
    return Plot(items_for(cast.steps), tuple(cast.steps))


def _action(last: Event) -> str:
    """From a step's last event: the authors' `use cup` is a drink if it leaves the cup empty, and else a sip."""
    for action, rule in RULES.items():
        if rule.labelled == last.action and len(rule.roles) == len(last.nouns) == 1:
            (role,) = rule.roles
            if last.nouns[0] in role.nouns and (last.state == 0) == (role.change < 0):
                return str(action)
    return last.action


def _event(label: str, state: str) -> Event:
    if not (words := label.lower().split()):
        raise ValueError("it has no label")
    if math.isnan(value := number(state)):
        value = NO_STATE
    elif not 0 <= value < 1000 or value % 1:
        raise ValueError(f"{state!r} is not a state: a whole number from 0, or N/A")
    return Event(words[0], tuple(map(kind_of, words[1:])), int(value))


class _Cast:
    """Steps with names for their nouns. One that no things allow is left to be refused when it is played."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.items: Items = ()  # after the steps
        self.recent: list[str] = []  # names, the last used first
        self.hopeless: set[tuple[str, tuple[str, ...]]] = set()  # no other start makes these possible

    def add(self, step: Step, event: Event, held: bool) -> None:
        known = step.action in RULES and all(noun in NOUNS for noun in event.nouns)
        first = None
        for objects in self._names(event, held) if known and len(event.nouns) == len(RULES[step.action].roles) else ():
            if (later := self._after(option := replace(step, objects=objects))) is None:
                continue
            first = first or (option, later)
            if step.action != MOVE or (objects[0] in self.recent and events_of(later, option)[0] == event):
                first = option, later
                break
        step, self.items = first or (step, self.items)
        self.steps.append(step)
        self.recent = list(dict.fromkeys([*step.objects, *self.recent]))

    def _names(self, event: Event, held: bool) -> list[tuple[str, ...]]:
        """Known things before new ones."""
        choices = []
        for noun in event.nouns:
            known = [name for name in self.recent if name.rstrip("0123456789") == noun]
            new = (name for n in count(1) if (name := noun + str(n) * (n > 1)) not in known)
            choices.append([*known, next(new), next(new)][:MOST_OF_A_NOUN])
        if held:
            choices[0] = [self.steps[-1].objects[0]]
        return sorted(product(*choices), key=lambda names: sum(name not in self.recent for name in names))

    def _after(self, step: Step) -> Items | None:
        """If the things as they are forbid a step, more things or another start may allow it."""
        with suppress(PiGraphError):
            return after(self.items, step)
        if (step.action, step.objects) not in self.hopeless:
            with suppress(PiGraphError):
                check_items(items := items_for([*self.steps, step]))
                return played(items, [*self.steps, step])
            self.hopeless.add((step.action, step.objects))
        return None
