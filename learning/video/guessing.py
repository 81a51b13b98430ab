"""What is done at each frame, from the tracks alone: it needs no labels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.ndimage import binary_closing, median_filter, uniform_filter1d

from ..action_plots.actions import MOVE, RULES
from ..arrays import Bools, Floats
from . import boxes
from .handling import REACHES, Carry, carries_in, path_of, size_of, speed_of, with_dwell, with_names
from .segments import REACHING, RESTING, Deed, Segment
from .sightings import UNKNOWN, Sightings, Thing, runs_of

HOVERS, LINGERS = 1.0, 0.7  # diameters a second under which a thing is held up, and the seconds that make it an action
TIPPED = np.radians(30)
SPOUT = 0.8  # diameters of a cup by which what pours may be beside it
LIPS = 1.0  # diameters of a cup from the mouth
INSIDE = 0.55  # of a fruit's box that is in a bowl's


def guessed(seen: Sightings) -> list[Deed]:
    speed = np.max([np.zeros(len(seen)), *(uniform_filter1d(hand.speed, 3) for hand in seen.hands)], axis=0)
    deeds, carries = [REACHING if each > REACHES else RESTING for each in speed], carries_in(seen)
    moves, held_up = list[Segment](), [found for carry in carries for found in _held_up(carry, seen)]
    for carry in carries:
        start, stop = with_dwell(carry, seen)
        if moves and start < moves[-1].start:  # two hands at once: each thing in the order that it is put down
            moves[-1], start = moves[-1]._replace(start=start), moves[-1].stop
        moves.append(Segment(_kind_of_move(carry, seen), max(start, moves[-1].stop if moves else 0), stop))
    changes = [found for thing in seen.things for found in _changes(thing, seen)]
    for deed, start, stop in (*moves, *changes, *held_up):
        deeds[start:stop] = [deed] * max(stop - start, 0)
    return deeds


def with_pourers_as_bottles(seen: Sightings) -> Sightings:
    """COCO has no kettles or jugs, and takes some bottles for cups."""
    deeds = [each.deed for carry in carries_in(seen) for each in _held_up(carry, seen)]
    pourers = {deed.objects[0] for deed in deeds if deed.action == "pour"}
    return with_names(
        replace(seen, things=tuple(replace(t, noun="bottle") if t.name in pourers else t for t in seen.things))
    )


def tilt_of(carry: Carry) -> Floats:
    """(T,): radians since it was taken: by the flow in its box, by its edges, or by how the box has got wider."""
    thing, tilt, held = carry.thing, np.zeros(len(carry.thing.boxes)), slice(carry.taken, carry.left)
    slant, edges = np.arctan2(*boxes.sides(thing.boxes[held]).T), np.exp(2j * thing.lean[held])
    leaned = np.abs(np.angle(edges / edges[0])) / 2 * (abs(thing.lean[carry.taken]) < TIPPED)
    tilt[held] = median_filter(np.max([np.abs(thing.spin[held].cumsum()), slant - slant[0], leaned], axis=0), 5)
    return tilt


def beside(thing: Thing, cup: Thing) -> Floats:
    """(T,): how far it is from being over the cup, in that one's diameters."""
    own, rim = thing.boxes, cup.boxes
    aside = np.maximum(np.maximum(own[:, 0] - rim[:, 2], rim[:, 0] - own[:, 2]), 0)
    below = np.maximum(0.75 * own[:, 1] + 0.25 * own[:, 3] - boxes.middle(rim)[:, 1], 0)
    above = np.maximum(rim[:, 1] - own[:, 3] - 1.5 * size_of(cup), 0)
    found: Floats = (aside + 4 * below + above) / size_of(cup)
    return found


def from_the_lips(thing: Thing, seen: Sightings) -> Floats:
    """(T,): in diameters. With no face in the picture, the lips are taken to be just above it."""
    gaps = thing.boxes[:, 1].clip(0) * 4 if seen.mouth is None else boxes.gap(thing.boxes, seen.mouth)
    found: Floats = gaps / size_of(thing)
    return found


def _held_up(carry: Carry, seen: Sightings) -> Iterator[Segment]:
    """Pours and drinks."""
    thing, path, tilt = carry.thing, path_of(carry.thing), tilt_of(carry)
    frames = np.arange(len(seen))
    lifted = np.linalg.norm(path - path[carry.taken], axis=1) > 0.3 * size_of(thing)
    slow = (speed_of(thing, seen, 0.6) < HOVERS) & (carry.start <= frames) & (frames < carry.left)
    drinks = slow & lifted & (from_the_lips(thing, seen) < LIPS) & (thing.noun == "cup") & thing.sure
    for start, stop in _lasting(drinks, seen):
        if seen.mouth is not None or stop < carry.stop:
            yield Segment(Deed("drink", (thing.name,)), start, stop)
    cups = [each for each in seen.things if each.noun == "cup" and each is not thing]
    if cups and (thing.noun in ("bottle", "cup") or not thing.sure):
        gaps = np.array([beside(thing, cup) for cup in cups])
        # Seen from the front, a bottle shows no tilt. That it is held over a cup, or by one and then away, is enough.
        over = thing.boxes[:, 3] < np.array([cup.boxes[:, 1] for cup in cups])[gaps.argmin(axis=0), frames]
        passing = (thing.noun == "bottle") & (frames < carry.stop - seen.frames(LINGERS))
        waits = lifted & (passing | (over & (thing.noun == "bottle" or not thing.sure)))
        for start, stop in _lasting(slow & ~drinks & (gaps.min(axis=0) < SPOUT) & ((tilt > TIPPED) | waits), seen):
            lips = boxes.middle(thing.boxes[start:stop])
            misses = [
                gap[start:stop].mean()
                + np.linalg.norm(lips - boxes.middle(cup.boxes[start:stop]), axis=1).mean() / size_of(cup) / 4
                for gap, cup in zip(gaps, cups, strict=True)
            ]
            yield Segment(Deed("pour", (thing.name, cups[int(np.argmin(misses))].name)), start, stop)


def _lasting(flags: Bools, seen: Sightings) -> list[tuple[int, int]]:
    whole = flags | binary_closing(flags, np.ones(seen.frames(1.5 * LINGERS)))
    return [(start, stop) for start, stop in runs_of(whole) if stop - start >= seen.frames(LINGERS)]


def _kind_of_move(carry: Carry, seen: Sightings) -> Deed:
    thing, ends = carry.thing, [max(carry.start - 1, 0), carry.stop - 1]
    for other in (each for each in seen.things if each is not thing):
        was, is_now = boxes.covered(thing.boxes[ends], other.boxes[ends]) > INSIDE
        if thing.noun in RULES["move-in"].roles[0].nouns and other.noun == "bowl" and was != is_now:
            return Deed("move-in" if is_now else "move-out", (thing.name, other.name))
        if thing.noun == other.noun == "cup" and _is_stacked(
            thing, other, slice(carry.stop - 1, carry.stop + seen.frames(1))
        ):
            return Deed("stack", (thing.name, other.name))
    return Deed(MOVE, (thing.name,))


def _is_stacked(cup: Thing, other: Thing, frames: slice) -> bool:
    aside, above = ((other.boxes[frames, :2] - cup.boxes[frames, :2]) / boxes.sides(other.boxes[frames])).T
    return bool(((np.abs(aside) < 0.25) & (above > -0.2) & (above < 0.7)).all())


def _changes(thing: Thing, seen: Sightings) -> Iterator[Segment]:
    """Where its state was seen to change, the action that does that, for as long as a hand was on it."""
    known: Sequence[int] = [] if thing.states is None else np.flatnonzero(thing.states != UNKNOWN).tolist()
    for before, after in pairwise(known):
        assert thing.states is not None
        change = int(np.sign(thing.states[after] - thing.states[before]))
        for action, rule in RULES.items() if change and seen.hands else ():
            if (
                len(rule.roles) == 1
                and not rule.in_hand
                and thing.noun in rule.roles[0].nouns
                and rule.roles[0].change == change
            ):
                gaps = np.min([boxes.gap(thing.boxes, hand.middle)[before:after] / hand.size for hand in seen.hands], 0)
                touched = before + np.flatnonzero(gaps < gaps.min() + 0.25)
                yield Segment(Deed(action, (thing.name,)), int(touched[0]), int(touched[-1]) + 1)
