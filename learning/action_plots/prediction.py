"""What is likely to be done next (the paper's 6.2), and how often the network is right."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from .actions import HAND_MOVE, RULES, kind_of
from .binding import bound
from .events import HAND_EVENT, Event, History, events_of, history_of
from .model import Forecast, PlotModel
from .plot import Plot, Step
from .rules import Items, played, possible

OTHER_STATE = 0.1  # the weight of an event whose thing is in another state, where the rules do not mind


def next_actions(model: PlotModel, items: Items, steps: Sequence[Step]) -> list[tuple[Step, float]]:
    """What may follow the steps, which start from `items`, the likeliest first. A move of the hand is looked past."""
    steps = bound(items, steps)
    forecast = model.start().then(history_of(Plot(items, tuple(steps))))
    return likely_steps(forecast, played(items, steps))


def likely_steps(forecast: Forecast, items: Items) -> list[tuple[Step, float]]:
    """Only what the things' states allow, so the chances are scaled to add up to one."""
    model, hand = forecast.model, forecast.model.coding.index.get(HAND_EVENT)
    chances = forecast.chances
    if hand is not None and forecast.memory.recent[-1:] != (HAND_EVENT,):
        reaching = forecast.then([(HAND_EVENT, forecast.durations[hand])]).chances
        chances = chances + chances[hand] * reaching if forecast.memory.recent else reaching
    found: dict[Step, float] = defaultdict(float)
    for event, chance in zip(model.events, chances, strict=True):
        if event != HAND_EVENT and is_step(model, event):
            steps, weight = steps_for(items, event)
            for step in steps:
                found[step] += weight * float(chance) / len(steps)
    total = sum(found.values()) or 1.0
    ranked = sorted(found.items(), key=lambda pair: -pair[1])
    return [(replace(step, duration=seconds_for(forecast, items, step)), chance / total) for step, chance in ranked]


def is_step(model: PlotModel, event: Event) -> bool:
    """Whether an event begins a step that has a rule, of an action that the model has seen."""
    rule = RULES.get(event.action)
    if rule is None or rule.by_itself or event.action not in model.actions:
        return False
    return len(event.nouns) == len(rule.roles) and event.half != 2


def steps_for(items: Items, event: Event, held: str | None = None) -> tuple[list[Step], float]:
    """The possible steps that begin with an event, and how well they match it."""
    if event == HAND_EVENT:
        return [HAND_MOVE], 1.0
    choices = [[item for item in items if kind_of(item.noun) == noun] for noun in event.nouns]
    if held and choices:
        choices[0] = [item for item in choices[0] if item.name == held]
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
