"""Events as the numbers that the network takes: what each is made of, and how each stands to what came before."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .events import HAND_EVENT, Event

CUES = (  # what may be true of a possible next event
    "it is the last event again",
    "it has the last event's label and another state",
    "it breaks off a change of state, or ends one that was not begun",
    "it takes the last event's thing",
    "it takes the thing that was taken last, however long ago",
    "it takes the thing that that was used on",
    "it finds its thing in the state that it was left in",
    "it finds its thing in another state",
    "its thing has been seen",
    "it has happened",
    "it has followed the last event",
    "it has followed the last two",
)
SHORTEST = 0.05  # s: keeps the logarithm of a duration in bounds


class Memory(NamedTuple):
    """What is known of a plot so far. Arrays run over the possible events."""

    recent: tuple[Event, ...]  # the last two
    taken: Event | None  # the last with a thing
    lasting: Floats  # (4, V): the cues from the state that a thing was left in, to `it has happened`
    followers: dict[tuple[Event, ...], tuple[int, ...]]  # by the one or two events before them


class Coding:
    """`shared` is false for the paper's plain network, which has one output an event and no cues."""

    def __init__(self, events: Sequence[Event], shared: bool) -> None:
        self.events, self.shared = tuple(events), shared
        self.index = {event: number for number, event in enumerate(events)}
        self._traits = _numbered([trait for event in events for trait in self._traits_of(event)])
        self._states = _numbered([event.state for event in events])
        parts = [[event, *(self._traits_of(event) if shared else ())] for event in events]
        columns = _numbered([part for each in parts for part in each])
        self.parts = np.zeros((len(events), len(columns)))  # an event's score is the sum of its parts' scores
        for row, each in zip(self.parts, parts, strict=True):
            row[[columns[part] for part in each]] = 1
        self.widths = len(self._traits), len(self._states) + 1, len(CUES) * shared
        self._first = np.array([_thing(event) for event in events])
        self._subjects = np.array([event.subject for event in events])
        self._state = np.array([event.state for event in events])
        self._labels = np.array([event.label for event in events])
        self._halves = np.array([event.half for event in events])
        self._near, self._far, self._left = cache(self._near_cues), cache(self._far_cues), cache(self._left_by)

    def through(self, event: Event) -> Floats:
        """What the GRU reads. An event that was never seen still has the traits that were."""
        traits = np.zeros(self.widths[0])
        traits[[self._traits[trait] for trait in self._traits_of(event) if trait in self._traits]] = 1
        return traits

    def beside(self, event: Event, duration: float) -> Floats:
        """What goes round the GRU: the state and the duration."""
        beside = np.zeros(self.widths[1])
        if event.state in self._states:
            beside[self._states[event.state]] = 1
        beside[-1] = math.log(max(duration, SHORTEST)) if self.shared else duration
        return beside

    def blank(self) -> Memory:
        return Memory((), None, np.zeros((4, len(self.events))), {})

    def remembering(self, memory: Memory, event: Event) -> Memory:
        kept, added = self._left(event)
        followers = memory.followers
        if (number := self.index.get(event)) is not None:
            for before in (memory.recent[-1:], memory.recent):
                if number not in (known := followers.get(before, ())):
                    followers = followers | {before: (*known, number)}
        taken = event if _thing(event) else memory.taken
        return Memory((*memory.recent[-1:], event), taken, memory.lasting * kept + added, followers)

    def cues(self, memory: Memory) -> Floats:
        """(cues, V). Before any event none holds."""
        cues = np.zeros((self.widths[2], len(self.events)))
        if self.shared and memory.recent:
            cues[:4], cues[4:6], cues[6:10] = self._near(memory.recent[-1]), self._far(memory.taken), memory.lasting
            for row, before in ((10, memory.recent[-1:]), (11, memory.recent)):
                for number in memory.followers.get(before, ()):
                    cues[row, number] = 1
        return cues

    def _traits_of(self, event: Event) -> list[object]:
        action = event.action if event != HAND_EVENT else event.label
        if not self.shared:
            return [("action", event.action), ("nouns", event.nouns)]
        return [("action", action), ("action", action, event.state), ("half", event.half), *enumerate(event.nouns)]

    def _near_cues(self, last: Event) -> Floats:
        label, state = self._labels == last.label, self._state == last.state
        broken = ~(label & ~state) if last.half == 1 else self._halves == 2
        return np.array([label & state, label & ~state, broken, self._takes(_thing(last))], float)

    def _far_cues(self, taken: Event | None) -> Floats:
        first, second = (*(taken.nouns if taken else ()), "", "")[:2]
        return np.array([self._takes(first), self._takes(second)], float)

    def _takes(self, noun: str) -> Floats:
        return np.array((self._first == noun) & bool(noun), float)

    def _left_by(self, event: Event) -> tuple[Floats, Floats]:
        """What an event keeps of the lasting cues, and what it adds."""
        about = (self._subjects == event.subject) & bool(event.subject)
        same, begins = self._state == event.state, self._halves != 2
        seen = np.isin(self._first, [noun for noun in event.nouns if _thing(event)])
        itself = (self._labels == event.label) & same
        added = np.array([about & same & begins, about & ~same & begins, seen, itself], float)
        return 1 - np.array([about, about, seen, itself], float), added


@lru_cache(maxsize=8)
def coding_of(events: tuple[Event, ...], shared: bool) -> Coding:
    return Coding(events, shared)


def _thing(event: Event) -> str:
    return event.nouns[0] if event.nouns and event != HAND_EVENT else ""


def _numbered(things: Sequence[object]) -> dict[object, int]:
    return {thing: number for number, thing in enumerate(dict.fromkeys(things))}
