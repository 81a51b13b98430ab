"""Draws a phrase from the network and binds it to things. Places come later."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Bools
from .actions import IDLE, MOVE, kind_of, things_of
from .events import HAND_EVENT, timed_events
from .model import Forecast, PlotModel
from .placing import draw
from .plot import Step
from .prediction import is_step, seconds_for, steps_for
from .rules import Items, after, named

LONGEST_PHRASE = 8  # steps
TEMPO = 0.08  # the spread of the logarithm of a duration round the network's
Deed = tuple[str, tuple[str, ...]]  # an action, and the names of its things


class Moment(NamedTuple):
    """The things, and the network, after some steps."""

    items: Items
    forecast: Forecast

    def then(self, step: Step) -> Moment:
        return Moment(after(self.items, step), self.forecast.then(timed_events(self.items, step)))

    def timed(self, step: Step, rng: np.random.Generator) -> Step:
        if step.duration is not None:
            return step
        seconds = seconds_for(self.forecast, self.items, step) * rng.lognormal(0, TEMPO)
        return Step(step.action, step.objects, round(seconds, 2), step.states, step.position, step.hand)


class Kinds(NamedTuple):
    """Masks over a model's events."""

    taking: dict[str, Bools]  # by noun: what begins a step on it
    any_thing: Bools
    idle: Bools
    hand: Bools


@lru_cache(maxsize=8)
def kinds_of(model: PlotModel, nouns: frozenset[str]) -> Kinds:
    """For a table that has these nouns."""
    events = model.events
    usable = np.array([is_step(model, event) and nouns.issuperset(event.nouns) for event in events])
    taking = {noun: usable & [event.nouns[:1] == (noun,) for event in events] for noun in sorted(nouns)}
    idle, hand = np.array([e.action == IDLE for e in events]), np.array([e == HAND_EVENT for e in events])
    return Kinds(taking, np.any([np.zeros_like(idle), *taking.values()], 0), idle, hand)


def deed_of(phrase: Sequence[Step]) -> Deed:
    """What a phrase is for: its first step that is more than a move."""
    step = next((step for step in phrase if step.action != MOVE), phrase[-1])
    return step.action, step.objects


def draw_steps(
    moment: Moment, barred: Collection[Deed], uses: Counter[str], patient: bool, rng: np.random.Generator
) -> tuple[list[Step], Moment] | None:
    """The steps on one thing, up to where the network lets go of it, and the moment after them.

    As in the paper, a step that the things do not allow rejects the whole phrase: a bottle is not picked up when no
    cup is empty. When no longer `patient`, such a step is only masked, so that a phrase is found if there is one.
    """
    model = moment.forecast.model
    kinds = kinds_of(model, frozenset([kind_of(item.noun) for item in moment.items]))
    steps: list[Step] = []
    held, allowed = None, kinds.any_thing
    while len(steps) < LONGEST_PHRASE:
        chances, step = moment.forecast.chances * allowed, None
        while step is None and chances.any():
            number = draw(chances, rng)
            if kinds.hand[number] or kinds.idle[number]:
                return steps, moment
            options, weight = steps_for(moment.items, model.events[number], held)
            options = [each for each in options if (each.action, each.objects) not in barred or each.action == MOVE]
            if steps and options and options[0].action == steps[-1].action:
                options = []  # twice in a row is a stutter, and no reason to reject the rest
            elif options and rng.random() < weight:
                step = _least_used(options, uses, rng)
            elif steps and patient and not options:
                return None
            chances[number] = 0
        if step is None:
            break
        steps.append(moment.timed(step, rng))
        moment, held = moment.then(steps[-1]), step.objects[0]
        allowed = kinds.taking[kind_of(named(moment.items, held).noun)] | kinds.hand | kinds.idle
    return (steps, moment) if steps else None


def shortened(steps: list[Step], most: int) -> list[Step]:
    """A phrase that is too long loses the moves that only serve its deed, and then its end."""
    if len(steps) > most and any(step.action != MOVE for step in steps):
        steps = steps[: -1 if steps[-1].action == MOVE else None]
        steps = steps[len(steps) > most and steps[0].action == MOVE :]
    return steps[:most]


def rests(forecast: Forecast, reached: bool, rng: np.random.Generator) -> bool:
    """Whether an idle comes next: rather than a move of the hand, or after one rather than anything else."""
    kinds = kinds_of(forecast.model, frozenset())
    idle = forecast.chances @ kinds.idle
    return bool(rng.random() * (1 if reached else idle + forecast.chances @ kinds.hand) < idle)


def with_states(step: Step, items: Items) -> Step:
    """`items` are the things after it."""
    states = tuple([named(items, name).state for name in things_of(step)])
    return Step(step.action, step.objects, step.duration, states, step.position, step.hand)


def _least_used(options: Sequence[Step], uses: Counter[str], rng: np.random.Generator) -> Step:
    """At random, leaning to the things that have had the least to do."""
    if len(options) == 1:
        return options[0]
    return options[draw(np.array([1 / (1 + sum(uses[name] for name in step.objects)) for step in options]), rng)]
