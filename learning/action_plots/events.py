"""Events, the paper's joint states z: what the network reads and predicts.

As in the authors' labels, a step that changes a state is two events: `open book` at 0, then `open book` at 1.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from .actions import HAND_MOVE, MOVE, NOUNS, RULES, Noun, facts_of, kind_of, things_of
from .plot import Plot, Step
from .rules import Items, after, named

NO_STATE = -1


class Event(NamedTuple):
    action: str
    nouns: tuple[str, ...] = ()
    state: int = NO_STATE

    @property
    def label(self) -> str:
        return " ".join((self.action, *self.nouns))

    @property
    def half(self) -> int:
        """1 if it begins a change of state, 2 if it ends one, and else 0."""
        states = RULES[self.action].shown_states if self.action in RULES else ()
        return states.index(self.state) + 1 if self.state in states else 0

    @property
    def subject(self) -> str:
        """The noun whose state it carries, if any."""
        role = RULES[self.action].shown_role if self.action in RULES else 0
        return self.nouns[role] if role < len(self.nouns) and self.state != NO_STATE else ""


HAND_EVENT = Event(MOVE, HAND_MOVE.objects)
Timed = tuple[Event, float]  # with its duration in s
History = Sequence[Timed]


def events_of(items: Items, step: Step) -> tuple[Event, ...]:
    """Of a step that is done to these things."""
    rule, things = RULES[step.action], [named(items, name) for name in things_of(step)]
    if rule.by_itself:
        return ()
    if not things:
        return (Event(step.action, step.objects),)
    return _events(step.action, things[rule.shown_role].state, *[thing.noun for thing in things])


def timed_events(items: Items, step: Step) -> list[Timed]:
    events = events_of(items, step)
    return [(event, (step.duration or RULES[step.action].seconds) / len(events)) for event in events]


def history_of(plot: Plot) -> list[Timed]:
    items, history = plot.items, []
    for step in plot.steps:
        history += timed_events(items, step)
        items = after(items, step)
    return history


def allowed_events() -> Iterator[Event]:
    """All that the rules allow, whether or not anyone was seen to do it."""
    yield HAND_EVENT
    for action, rule in RULES.items():
        for nouns in () if rule.by_itself or rule.like else product(*(role.nouns for role in rule.roles)):
            if not nouns:
                yield Event(action)
                continue
            facts, needs = NOUNS[nouns[rule.shown_role]], rule.roles[rule.shown_role].needs
            states = range(_most_shown(facts) + 1) if needs is None else [needs]
            lifted = rule.place == "must" or rule.turns
            for state in rule.shown_states or [s for s in states if not (lifted and s in facts.stays_in)]:
                yield Event(action, nouns, state)


@lru_cache(maxsize=512)
def _events(action: str, state: int, *nouns: str) -> tuple[Event, ...]:
    rule = RULES[action]
    states = rule.shown_states or (min(state, _most_shown(facts_of(nouns[rule.shown_role]))),)
    return tuple(Event(action, tuple(map(kind_of, nouns)), each) for each in states)


def _most_shown(facts: Noun) -> int:
    return 0 if facts.opaque else facts.most
