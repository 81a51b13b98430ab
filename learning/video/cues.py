"""What the temporal model reads of the tracks, and how its verbs get their things."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from ..action_plots.actions import MOVE, RULES
from ..action_plots.events import HAND_EVENT, Event
from ..arrays import Floats, Ints
from . import boxes
from .guessing import beside, from_the_lips, guessed, tilt_of
from .handling import carries_in, size_of, speed_of
from .segments import REACHING, Deed, segments_of
from .sightings import KNUCKLES, NOUNS, WRIST, Sightings

VERBS = (HAND_EVENT.label, *(action for action, rule in RULES.items() if not rule.by_itself and not rule.like))
BUSY = 1.5  # s over which the quicker hand is taken to be the one at work


def verb_of(event: Event | Deed) -> str | None:
    """None if it has no rule."""
    action, words = event[0], event[1]
    if (action, words) == REACHING:
        return VERBS[0]
    for name, rule in RULES.items():
        fits = action in (name, rule.labelled) and all(n in r.nouns for n, r in zip(words, rule.roles, strict=False))
        if (
            (action == name if isinstance(event, Deed) else fits)
            and len(words) == len(rule.roles)
            and not rule.by_itself
        ):
            return rule.like or name
    return None


@dataclass(frozen=True, eq=False)
class Attention:
    """At each frame, the hand that is at work and the thing that it has to do with."""

    seen: Sightings

    @cached_property
    def guess(self) -> list[Deed]:
        return guessed(self.seen)

    @cached_property
    def hand(self) -> Ints:
        seen = self.seen
        busy = np.array([uniform_filter1d(hand.speed.clip(max=2), seen.frames(BUSY)) for hand in seen.hands])
        for carry in (carry for carry in carries_in(seen) if carry.hand):
            busy[seen.hands.index(carry.hand), carry.start : carry.stop] += 2
        chosen: Ints = busy.argmax(axis=0)
        return chosen

    @cached_property
    def marks(self) -> Floats:
        """(T, 21, 2), of the hand at work."""
        return np.array([self.seen.hands[hand].marks[frame] for frame, hand in enumerate(self.hand)])

    @cached_property
    def size(self) -> float:
        return float(np.mean([hand.size for hand in self.seen.hands]))

    @cached_property
    def gaps(self) -> Floats:
        """(N, T): from the fingertips to each thing, in hand sizes."""
        tips = self.marks[:, [4, 8, 12]].mean(axis=1)
        gaps = [
            boxes.gap(t.boxes, tips) + np.linalg.norm(boxes.middle(t.boxes) - tips, axis=1) / 8
            for t in self.seen.things
        ]
        return np.reshape([gap / self.size for gap in gaps], (-1, len(self.seen)))

    @cached_property
    def weights(self) -> Floats:
        """(N, T)."""
        weights: Floats = np.exp(-3 * self.gaps)
        for carry in carries_in(self.seen):
            weights[self.seen.things.index(carry.thing), carry.start : carry.stop] += 1
        return weights

    def allows(self, verb: str) -> bool:
        """The paper's filter: an action needs things that were found."""
        return verb not in RULES or self._deed(verb, 0, 1, ()) is not None

    def deeds(self, verbs: Sequence[str | None], nouns: Sequence[tuple[str, ...]] = ()) -> list[Deed]:
        """Each run of a verb gets the things that fit it, or these nouns. One that finds none is left to the guess."""
        deeds, words = list(self.guess), nouns or [()] * len(verbs)
        for (verb, own), start, stop in segments_of([Deed(v or "", w) for v, w in zip(verbs, words, strict=True)]):
            deed = REACHING if verb == VERBS[0] else self._deed(verb, start, stop, own) if verb else None
            # One move may run into the next, and only the tracks tell whose each frame is.
            moves = {each for each in deeds[start:stop] if verb == MOVE == verb_of(each)}
            if deed:
                deeds[start:stop] = [each if each in moves and len(moves) > 1 else deed for each in deeds[start:stop]]
        return deeds

    def _deed(self, verb: str, start: int, stop: int, nouns: tuple[str, ...]) -> Deed | None:
        things, chosen = self.seen.things, list[int]()
        for at, role in enumerate(RULES[verb].roles):
            fitting = [
                n for n, t in enumerate(things) if t.noun in (nouns[at : at + 1] or role.nouns) and n not in chosen
            ]
            if not fitting:
                return None
            if chosen:
                frames = start if RULES[verb].puts == "out" else stop - 1 if RULES[verb].puts else slice(start, stop)
                costs = [
                    np.mean(boxes.apart(things[chosen[0]].boxes[frames], things[n].boxes[frames])) for n in fitting
                ]
            else:
                costs = [-self.weights[n, start:stop].sum() for n in fitting]
            chosen.append(fitting[int(np.argmin(costs))])
        return Deed(verb, tuple(things[n].name for n in chosen))


def cues_of(attention: Attention) -> dict[str, Floats]:
    """(T,) each, of the order of one. None depends on the camera's distance or on which side the person is."""
    seen, marks, frames = attention.seen, attention.marks, np.arange(len(attention.seen))
    speeds, verbs = np.array([hand.speed for hand in seen.hands]), np.array([verb_of(deed) for deed in attention.guess])
    steps = np.array([np.gradient(uniform_filter1d(hand.middle, 3, axis=0), axis=0) for hand in seen.hands])
    way = steps[attention.hand, frames] * seen.fps / attention.size
    palm = np.linalg.norm(marks[:, KNUCKLES].mean(axis=1) - marks[:, WRIST], axis=1) + 0.1 * attention.size
    cues = {f"guess {verb}": verbs == verb for verb in VERBS}
    cues |= {
        "hand speed": np.log1p(2 * speeds[attention.hand, frames]),
        "other hand speed": np.log1p(2 * (speeds.sum(axis=0) - speeds[attention.hand, frames])),
        "hand across": np.tanh(np.abs(way[:, 0]) / 2),
        "hand down": np.tanh(way[:, 1] / 2),
        "hand open": np.tanh(np.linalg.norm(marks[:, 4] - marks[:, 8], axis=1) / palm),
        "motion": np.log1p(30 * seen.motion[:, 0]),
        "motion across": np.tanh(5 * np.abs(seen.motion[:, 1])),
        "motion down": np.tanh(5 * seen.motion[:, 2]),
    }
    each = [_of_thing(attention, at) for at in range(len(seen.things))]
    chosen = uniform_filter1d(attention.weights, 5, axis=1).argmax(axis=0) if each else frames
    cues |= {name: np.array([own[name] for own in each])[chosen, frames] for name in (each[0] if each else ())}
    return {name: np.asarray(values, float) for name, values in cues.items()}


def _of_thing(attention: Attention, at: int) -> dict[str, Floats]:
    seen, thing, gap = attention.seen, attention.seen.things[at], attention.gaps[at]
    carried, held, tilt = np.zeros((3, len(seen)))
    for carry in (carry for carry in carries_in(seen) if carry.thing is thing):
        carried[carry.start : carry.stop] = held[carry.taken : carry.left] = 1
        tilt += tilt_of(carry)
    near, size, blink = np.exp(-2 * gap), np.log(uniform_filter1d(boxes.diameter(thing.boxes), 5)), seen.frames(1)
    cups = [beside(thing, cup) for cup in seen.things if cup.noun == "cup" and cup is not thing]
    hands = [np.exp(-2 * boxes.gap(thing.boxes, hand.middle) / hand.size) for hand in seen.hands]
    lowest, sides = np.percentile(thing.boxes[:, 3], 90), np.pad(size, blink, "edge")
    states = np.zeros(len(seen)) if thing.states is None else np.where(thing.states < 0, 0, 2 * thing.states - 1)
    return {f"at {noun}": near * (thing.noun == noun) for noun in NOUNS} | {
        "near": near,
        "nearing": np.tanh(-np.gradient(uniform_filter1d(gap, 3)) * seen.fps),
        "both hands": np.min(hands, axis=0) * (len(hands) > 1),
        "carried": carried,
        "held": held,
        "thing speed": np.log1p(2 * speed_of(thing, seen)),
        "thing spin": np.tanh(maximum_filter1d(np.abs(thing.spin), 3) * seen.fps),
        "tilt": np.tanh(tilt),
        "raised": near * np.tanh((lowest - thing.boxes[:, 3]) / size_of(thing)),
        "larger": near * np.tanh(3 * (size - np.percentile(size, 5))),
        "growing": near * np.tanh(3 * (sides[2 * blink :] - sides[: -2 * blink])),
        "over a cup": held * np.exp(-np.min(cups, axis=0)) if cups else 0 * near,
        "at the lips": np.exp(-from_the_lips(thing, seen)),
        "state": near * states,
    }
