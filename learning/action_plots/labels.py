"""The authors' label files: a row a frame, of which each run of equal label and state is an event."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, groupby, pairwise, product
from pathlib import Path

from ..errors import PiGraphError
from ..io.table import number, read_table
from .actions import MOVE, NOUNS, RULES, kind_of, things_of
from .casting import items_for
from .events import HAND_EVENT, NO_STATE, Event, History, Timed, events_of
from .plot import Plot, Step
from .rules import check_items, played

FPS = 60
LABEL, STATE, FRAME = "action_label", "obj_state", "frame_num"
MOST_FRAMES = 2_000_000
MOST_OF_A_NOUN = 6  # things that are made up to explain the labels


def read_events(path: Path | str) -> list[Timed]:
    """A row lasts until the next row's frame, so rows may be left out."""
    table = read_table(path, (LABEL, STATE))
    if len(table.lines) > MOST_FRAMES:
        raise PiGraphError(f"{path}: has more than {MOST_FRAMES:,} frames.")
    rows: list[tuple[float, Event]] = []
    for line, cells, row in zip(table.line_numbers, table.rows(), table.records(), strict=True):
        try:
            if len(cells) < len(table.header) and not row[STATE] and line == table.line_numbers[-1]:
                raise ValueError("the file ends in the middle of a row")
            frame = number(row[FRAME]) if FRAME in row else len(rows)
            if not 0 <= frame <= MOST_FRAMES:
                raise ValueError(f"{row[FRAME]!r} is not a frame from 0 to {MOST_FRAMES:,}")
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


def plot_of(history: History) -> Plot:
    """Labels name nouns, so things are made up: the fewest that explain the states, each used for as long as it can."""
    merged: list[tuple[Event, float]] = []
    for event, seconds in history:
        last = merged[-1][0] if merged else None
        if last and last.label == event.label and (last.half, event.half) in ((1, 2), (0, 0)):
            merged[-1] = event, merged[-1][1] + seconds
        else:
            merged.append((event, seconds))
    steps: list[Step] = []
    for at, (event, seconds) in enumerate(merged):
        step = Step(event.action, event.nouns, round(seconds, 3))
        if event != HAND_EVENT and event.nouns:
            step = _cast(steps, step, event, held=at > 0 and merged[at - 1][0].nouns[:1] == event.nouns[:1])
        steps.append(step)
    return Plot(items_for(steps), tuple(steps))


def _event(label: str, state: str) -> Event:
    if not (words := label.lower().split()):
        raise ValueError("it has no label")
    if math.isnan(value := number(state)):
        value = NO_STATE
    elif not 0 <= value < 1000 or value % 1:
        raise ValueError(f"{state!r} is not a state: a whole number from 0, or N/A")
    return Event(words[0], tuple(map(kind_of, words[1:])), int(value))


def _cast(steps: Sequence[Step], step: Step, event: Event, held: bool) -> Step:
    """The step with names for its nouns. If no things allow it, it is left to be refused when it is played."""
    if step.action not in RULES or not all(noun in NOUNS for noun in event.nouns):
        return step
    recent = list(dict.fromkeys(name for each in reversed(steps) for name in things_of(each)))
    choices = []
    for noun in event.nouns:
        known = [name for name in recent if name.rstrip("0123456789") == noun]
        new = (name for n in count(1) if (name := noun + str(n) * (n > 1)) not in known)
        choices.append([*known, next(new), next(new)][:MOST_OF_A_NOUN])
    if held:
        choices[0] = [steps[-1].objects[0]]
    fits = []
    for objects in sorted(product(*choices), key=lambda names: sum(name not in recent for name in names)):
        option = replace(step, objects=objects)
        try:
            check_items(items := items_for([*steps, option]))
            played(items, [*steps, option])
        except PiGraphError:
            continue
        fresh = any(name not in recent for name in objects)
        if step.action != MOVE or (not fresh and events_of(played(items, steps), option)[0] == event):
            return option
        fits.append(option)
    return fits[0] if fits else replace(step, objects=tuple(names[0] for names in choices))
