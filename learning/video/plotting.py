"""Segments and tracks to an action plot, with each thing's places and states (the paper's reconstruction)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from ..action_plots.actions import IDLE, MOVE, RULES, facts_of, is_hand_move, text_of, things_of
from ..action_plots.casting import items_for
from ..action_plots.events import Timed, timed_events
from ..action_plots.labels import in_their_words
from ..action_plots.plot import Item, Plot, Position, Step
from ..action_plots.rules import Items, after, counted, named, stays_in_hand
from ..arrays import Floats
from ..errors import PiGraphError
from . import boxes
from .ground import Ground
from .guessing import INSIDE
from .handling import Carry, carries_in
from .segments import Segment
from .sightings import Sightings, Thing

ABOUT = 1.0  # m from the person, beyond which a thing that no one handles is not on their table
BEYOND = 0.1  # m past the table's corners, likewise
NEEDING = ("drink", "pour", "stack")  # what tells a cup's state
ALOFT = (
    0.3  # m from every place at which something stood: what seems to be there as the video starts or ends is held up
)


class Plotted(NamedTuple):
    plot: Plot  # a step for each segment
    events: list[Timed]  # as they were seen, possible or not
    notes: list[str]


def on_the_table(seen: Sightings, ground: Ground) -> Sightings:
    """Without what only stands in the background."""
    handled = {carry.thing for carry in carries_in(seen)}

    def is_there(thing: Thing) -> bool:
        place = ground.place_of(thing.noun, np.median(thing.boxes, axis=0))
        low, high = (-np.inf, np.inf) if ground.outline is None else (ground.outline.min(0), ground.outline.max(0))
        return bool(np.linalg.norm(place) < ABOUT and ((place > low - BEYOND) & (place < high + BEYOND)).all())

    return replace(seen, things=tuple(thing for thing in seen.things if thing in handled or is_there(thing)))


def plot_from(segments: Sequence[Segment], seen: Sightings, ground: Ground) -> Plotted:
    """A step that its things' states forbid becomes a move, or else a wait."""
    places = _Places(seen, ground)
    bare = _with_sips(
        [Step(*deed, round((stop - start) / seen.fps, 3)) for deed, start, stop in segments], segments, seen
    )
    first = items = _items(bare, seen, places)
    steps, events, notes = list[Step](), list[Timed](), []
    for segment, step, following in zip_longest(segments, bare, bare[1:]):
        events += timed_events(items, step)
        names, refusal = things_of(step), None
        for option in (step, replace(step, action=MOVE, objects=names[:1]), replace(step, action=IDLE, objects=())):
            try:
                option = replace(option, position=_end(option, following, segment, places, items))
                items = after(items, option)
            except PiGraphError as error:
                refusal = refusal or error
                continue
            steps.append(replace(option, states=tuple(named(items, name).state for name in things_of(option))))
            break
        if refusal:
            notes.append(
                f"At {segment.start / seen.fps:.1f} s the plot has {text_of(option)} for {text_of(step)}, as {refusal}"
            )
    return Plotted(Plot(first, tuple(steps), measured=True), in_their_words(events), notes)


class _Places:
    """Where each thing rests: before its first carry, and after each."""

    def __init__(self, seen: Sightings, ground: Ground) -> None:
        self.seen, self.carries = seen, carries_in(seen)
        self.rests: dict[str, list[Floats | None]] = {}
        doubtful, sure = [], []
        for thing in seen.things:
            bounds = [0, *(frame for c in self.carries_of(thing.name) for frame in (c.start, c.stop)), len(seen)]
            self.rests[thing.name] = []
            for at, (start, stop) in enumerate(zip(bounds[::2], bounds[1::2], strict=True)):
                place = ground.place_of(thing.noun, self._box(thing, min(start, len(seen) - 1), max(stop, 1)))
                self.rests[thing.name].append(place)
                if self._is_held(thing, start, stop):
                    doubtful.append((thing.name, at, place))
                else:
                    sure.append(place)
        for name, at, place in doubtful:
            if sure and np.linalg.norm(np.array(sure) - place, axis=1).min() > ALOFT:
                self.rests[name][at] = None

    def carries_of(self, name: str) -> list[Carry]:
        return [carry for carry in self.carries if carry.thing.name == name]

    def after(self, name: str, frame: int) -> Position | None:
        """Once the carries that have begun before the frame are over."""
        place = self.rests[name][sum(carry.start < frame for carry in self.carries_of(name))]
        return None if place is None else (round(float(place[0]), 3), round(float(place[1]), 3))

    def _box(self, thing: Thing, start: int, stop: int) -> Floats:
        """While no hand hides it, if that is ever so."""
        frames = np.arange(start, max(stop, start + 1))
        clear = frames[
            [
                all(boxes.gap(thing.boxes[at], hand.middle[at]) > hand.size / 2 for hand in self.seen.hands)
                for at in frames
            ]
        ]
        box: Floats = np.median(thing.boxes[clear if len(clear) else frames], axis=0)
        return box

    def _is_held(self, thing: Thing, start: int, stop: int) -> bool:
        return any(carry.taken <= start and stop <= carry.left for carry in self.carries_of(thing.name))


def _items(steps: Sequence[Step], seen: Sightings, places: _Places) -> Items:
    """A state is the one that the steps need, since they are surer; or else the one that was seen."""
    needed, items = {item.name: item for item in items_for(steps)}, list[Item]()
    put_in = {step.objects[0] for step in steps if step.objects and not is_hand_move(step)}
    roles = (pair for step in steps for pair in zip(things_of(step), RULES[step.action].roles, strict=False))
    settled = {name for name, role in roles if role.needs is not None}
    for thing in seen.things:
        item = needed.get(thing.name, Item(thing.name, thing.noun, facts_of(thing.noun).start))
        first = min((carry.start for carry in places.carries_of(thing.name)), default=len(seen))
        if thing.name not in settled and _is_seen_full(thing, 0, first):
            item = replace(item, state=1)
        if thing.name not in put_in and thing.noun in RULES["move-in"].roles[0].nouns:
            bowls = (
                t.name for t in seen.things if t.noun == "bowl" and boxes.covered(thing.boxes[0], t.boxes[0]) > INSIDE
            )
            item = replace(item, inside=next((bowl for bowl in bowls if _has_room(items, bowl, item)), None))
        items.append(replace(item, position=places.after(item.inside or thing.name, 0)))
    return counted(tuple(items))


def _has_room(items: Sequence[Item], bowl: str, fruit: Item) -> bool:
    held, facts = [item.noun for item in items if item.inside == bowl], facts_of("bowl")
    return len(held) < facts.holds and not (fruit.noun in held and fruit.noun in facts.only_one)


def _with_sips(steps: list[Step], segments: Sequence[Segment], seen: Sightings) -> list[Step]:
    """A drink was a sip if the cup is next drunk from again; or, if nothing is next, if it is then seen to be full."""
    for at, step in enumerate(steps):
        if step.action == "drink":
            (cup,) = (thing for thing in seen.things if thing.name == step.objects[0])
            later = [each.action for each in steps[at + 1 :] if cup.name in each.objects and each.action in NEEDING]
            if later[0] == "drink" if later else _is_seen_full(cup, segments[at].stop, len(seen)):
                steps[at] = replace(step, action="sip")
    return steps


def _is_seen_full(thing: Thing, start: int, stop: int) -> bool:
    """Or open, or on: mostly, in those frames."""
    states = np.zeros(0) if thing.states is None else thing.states[start:stop]
    return bool((states == 1).sum() > (states == 0).sum())


def _end(step: Step, following: Step | None, segment: Segment, places: _Places, items: Items) -> Position | None:
    if not things_of(step) or RULES[step.action].place == "never" or stays_in_hand(step, following):
        return None
    if RULES[step.action].place == "may" and following and following.objects[:1] == step.objects[:1]:
        return None
    name = step.objects[0]
    place = places.after(name, segment.stop)
    return place or (named(items, name).position if RULES[step.action].place == "must" else None)
