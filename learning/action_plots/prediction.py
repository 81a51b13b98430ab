"""What is likely to be done next (the paper's 6.2), and how often the network is right."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from .actions import HAND_MOVE, MOVE, RULES, is_hand_move, kind_of
from .binding import bound
from .events import HAND_EVENT, Event, History, events_of, history_of, timed_events
from .model import Forecast, PlotModel
from .plot import Plot, Step
from .rules import Items, named, played, possible, stays_in_hand

FAINT = 1e-3  # a move that is less likely is not looked past
OTHER_STATE = 0.01  # the weight of an event whose thing is in another state, where the rules do not mind


def next_actions(model: PlotModel, items: Items, steps: Sequence[Step]) -> list[tuple[Step, float]]:
    """What may follow the steps, which start from `items`, the likeliest first."""
    steps = bound(items, steps)
    forecast = model.start().then(history_of(Plot(items, tuple(steps))))
    return likely_steps(forecast, played(items, steps), steps[-1] if steps else None)


def likely_steps(forecast: Forecast, items: Items, last: Step | None) -> list[tuple[Step, float]]:
    """Moves that only serve another step are looked past: of the hand, to pick a thing up, and to put it back.

    What the things' states forbid is left out, and the rest is scaled to add up to one.
    """
    found: dict[Step, float] = defaultdict(float)
    seconds: dict[Step, float] = {}

    def look(now: Forecast, last: Step | None, weight: float, lifted: Step | None = None) -> None:
        for step, chance in _at_once(now, items) if last else [(HAND_MOVE, 1.0)]:
            seconds.setdefault(step, seconds_for(now, items, step))
            same = last is not None and last.objects[:1] == step.objects
            if lifted:
                found[step if stays_in_hand(lifted, step) else lifted] += weight * chance
            elif step.action == MOVE and weight * chance > FAINT and not (last and same and last.action == MOVE):
                passing = is_hand_move(step) or (last and same and RULES[last.action].in_hand)
                later = now.then(timed_events(items, replace(step, duration=seconds[step])))
                look(later, step, weight * chance, None if passing else step)
            elif not is_hand_move(step):
                found[step] += weight * chance

    look(forecast, last, 1.0)
    total, ranked = sum(found.values()), sorted(found.items(), key=lambda pair: -pair[1])
    return [(replace(step, duration=seconds[step]), chance / total) for step, chance in ranked if chance]


def _at_once(forecast: Forecast, items: Items) -> Iterator[tuple[Step, float]]:
    """The network knows nouns alone, so the things that could serve share an event's chance."""
    for event, chance in zip(forecast.model.events, forecast.chances.tolist(), strict=True):
        if is_step(forecast.model, event):
            steps, weight = steps_for(items, event)
            yield from ((step, weight * chance / len(steps)) for step in steps)


def is_step(model: PlotModel, event: Event) -> bool:
    """Whether an event begins a step that has a rule, of an action that the model has seen."""
    rule = RULES.get(event.action)
    if rule is None or rule.by_itself or event.action not in model.actions:
        return event == HAND_EVENT
    return len(event.nouns) == len(rule.roles) and event.half != 2


def steps_for(items: Items, event: Event, held: str | None = None) -> tuple[list[Step], float]:
    """The possible steps that begin with an event, and how well they match it."""
    if event == HAND_EVENT:
        return [HAND_MOVE], 1.0
    choices = [
        [item for item in ([named(items, held)] if held and not role else items) if kind_of(item.noun) == noun]
        for role, noun in enumerate(event.nouns)
    ]
    steps = list(possible(items, event.action, choices))
    exact = [step for step in steps if not step.objects or events_of(items, step)[0] == event]
    return (exact, 1.0) if exact else (steps, OTHER_STATE)


def seconds_for(forecast: Forecast, items: Items, step: Step) -> float:
    """The network's duration, or the rule's for an action that it has never seen."""
    model, usual = forecast.model, RULES[step.action].seconds
    numbers = [model.coding.index.get(event) for event in events_of(items, step)]
    if step.action not in model.actions or not numbers or None in numbers or not forecast.memory.recent:
        return usual
    return round(max(float(sum(forecast.durations[number] for number in numbers)), usual / 2), 2)


def forecasts(model: PlotModel, histories: Iterable[History]) -> Iterator[tuple[Floats, int | None]]:
    """For each event but a plot's first: the chances from those before it, and its number if the model has one."""
    for history in histories:
        forecast = model.start().then(history[:1])
        for timed in history[1:]:
            yield forecast.chances, model.coding.index.get(timed[0])
            forecast = forecast.then([timed])


def accuracy(forecast: Iterable[tuple[Floats, int | None]]) -> dict[str, float]:
    """An event that the model does not know is a miss, and so is a tie."""
    ranks = np.array([np.inf if true is None else (chances >= chances[true]).sum() for chances, true in forecast])
    return {"top1": float((ranks <= 1).mean()), "top5": float((ranks <= 5).mean()), "count": len(ranks)}
