"""When each thing is carried, and by which hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from ..arrays import Bools, Floats, dot, unit
from . import boxes
from .sightings import GRASP, Hand, Sightings, Thing, runs_of

STIRS = 0.35  # diameters a second from which a thing moves
REACHES = 0.6  # hand sizes a second from which a hand moves
DWELL = 0.8  # s at most, before and after a thing moves, for which a still hand on it belongs to the move
SHORTEST = 0.4  # diameters that it must get from where it was
SLACK = 0.5  # hand sizes by which a hand that holds on may seem to shift
BLINK = 0.2  # s: a shorter pause does not end a carry, whatever the hand seems to do
LIFTS = 2.0  # s from the start of a carry in which a hand must be seen to take a doubtful thing along
LOST = 2.0  # s after its last detection, from which a thing's box only drifts
OFTEN = 0.35  # of the detector's looks meanwhile, at which it must be found
HANDY = 0.4  # hand sizes: the least diameter of something that the detector does not know


class Carry(NamedTuple):
    thing: Thing
    hand: Hand | None  # if it was seen
    start: int  # the frames in which the thing moves, pauses and all
    stop: int
    taken: int  # and those in which the hand is on it
    left: int


def path_of(thing: Thing) -> Floats:
    """(T, 2): how far it has gone. Only what opposite edges agree on counts, since a box grows and shrinks."""
    low, high = np.moveaxis(np.diff(thing.boxes, axis=0, prepend=thing.boxes[:1]).reshape(-1, 2, 2), 1, 0)
    path: Floats = np.median([low, high, 0 * low], axis=0).cumsum(axis=0)
    return path


def size_of(thing: Thing) -> float:
    return float(np.median(boxes.diameter(thing.boxes[thing.seen])))


def speed_of(thing: Thing, seen: Sightings, seconds: float = 0.25) -> Floats:
    """(T,): in diameters a second, over so long."""
    steps = np.diff(path := path_of(thing), axis=0, prepend=path[:1])
    even = uniform_filter1d(steps, seen.frames(seconds) | 1, axis=0)
    speed: Floats = np.linalg.norm(even, axis=1) * seen.fps / size_of(thing)
    return speed


@lru_cache(maxsize=4)
def carries_in(seen: Sightings) -> Sequence[Carry]:
    """In the order in which they end."""
    return sorted((carry for thing in seen.things for carry in _carries(thing, seen)), key=lambda carry: carry.stop)


def holdings(seen: Sightings) -> list[Bools]:
    """(T,) for each hand: whether it is occupied."""
    held = {hand: np.zeros(len(seen), bool) for hand in seen.hands}
    for carry in carries_in(seen):
        if carry.hand:
            held[carry.hand][slice(*with_dwell(carry, seen))] = True
    return list(held.values())


def with_dwell(carry: Carry, seen: Sightings) -> tuple[int, int]:
    """Its frames, and those before and after in which the hand is still on the thing."""
    if carry.hand is None:
        return carry.start, carry.stop
    moves, most = carry.hand.speed > REACHES, seen.frames(DWELL)
    before, after = moves[carry.taken : carry.start][::-1], moves[carry.stop : carry.left]
    early, late = (min(int(np.append(each, True).argmax()), most) for each in (before, after))
    return carry.start - early, carry.stop + late


def with_real_things(seen: Sightings) -> Sightings:
    """What the detector was unsure of is kept only if a hand takes it along."""
    carried = {carry.thing for carry in carries_in(seen) if _goes_with_its_hand(carry, seen)}
    kept = replace(seen, things=tuple(t for t in seen.things if t.sure or t in carried))
    return with_names(replace(kept, things=tuple(_steadied(t, kept) for t in kept.things if not _is_part(t, kept))))


def with_names(seen: Sightings) -> Sightings:
    """As `cup` and `cup2`, from the left."""
    things, counts = [], Counter[str]()
    for thing in seen.things:
        counts[thing.noun] += 1
        things.append(replace(thing, name=thing.noun + str(counts[thing.noun]) * (counts[thing.noun] > 1)))
    return replace(seen, things=tuple(things))


def _steadied(thing: Thing, seen: Sightings) -> Thing:
    """Without the carries in which it only seemed to stir and come back, as another thing was carried before it."""
    track, carries = thing.boxes.copy(), carries_in(seen)
    for own in (carry for carry in carries if carry.thing is thing):
        home, frames = track[max(own.start - 1, 0)], slice(own.start, own.stop)
        strays = boxes.apart(home, track[frames])
        hiders = (c for c in carries if c.thing is not thing and c.start <= own.start and own.stop <= c.left)
        hidden = any(np.median(boxes.covered(c.thing.boxes[frames], home)) > 0.1 for c in hiders)
        if hidden and strays[-1] < SHORTEST and strays.max() < 1:
            track[frames] = home
    return replace(thing, boxes=track)


def _is_part(thing: Thing, seen: Sightings) -> bool:
    """Whether it is only ever carried along with something larger that it overlaps, as a bottle's neck is."""

    def rides(own: Carry, other: Carry) -> bool:
        shared = min(own.stop, other.left) - max(own.start, other.taken) > (own.stop - own.start) / 2
        larger = size_of(other.thing) > size_of(thing) and other.thing.noun != "bowl"
        return bool(shared and larger and np.median(boxes.covered(thing.boxes, other.thing.boxes)) > 0.25)

    carries = carries_in(seen)
    own = [carry for carry in carries if carry.thing is thing]
    return bool(own) and all(any(rides(each, other) for other in carries) for each in own)


def _carries(thing: Thing, seen: Sightings) -> Iterator[Carry]:
    path, size, joined = path_of(thing), size_of(thing), list[Carry]()
    for start, stop in runs_of(speed_of(thing, seen) > STIRS):
        hand = _nearest(thing, seen, start, stop)
        last = joined[-1] if joined else None
        if last and (start <= last.left or start - last.stop <= seen.frames(BLINK)):
            start, hand, _ = last.start, last.hand if start <= last.left else hand or last.hand, joined.pop()
        elif np.linalg.norm(path[start:stop] - path[max(start - 1, 0)], axis=1).max() < SHORTEST / 3 * size:
            continue
        taken = start - _stays(hand, thing, path, range(start, -1, -1))
        left = stop + _stays(hand, thing, path, range(stop - 1, len(seen)))
        joined.append(Carry(thing, hand, start, stop, taken, left))
    for carry in joined:
        furthest = np.linalg.norm(path[carry.start : carry.stop] - path[max(carry.start - 1, 0)], axis=1).max()
        is_lost = not thing.seen[max(carry.start - seen.frames(LOST), 0) :].any()
        if not is_lost and furthest > size * (SHORTEST if carry.hand else 1 if seen.hands else np.inf):
            yield carry


def _nearest(thing: Thing, seen: Sightings, start: int, stop: int) -> Hand | None:
    gaps = {hand: float(np.median(boxes.gap(thing.boxes, hand.middle)[start:stop])) for hand in seen.hands}
    near = [hand for hand, gap in gaps.items() if gap < (GRASP - 0.5) * max(size_of(thing), hand.size / 2)]
    return min(near, key=lambda hand: gaps[hand] / hand.size - hand.speed[start:stop].mean() / 4, default=None)


def _stays(hand: Hand | None, thing: Thing, path: Floats, frames: range) -> int:
    """For how many of the frames after the first it keeps to the thing. One that is not seen may be holding on."""
    if hand is None:
        return 0
    offsets, known = (hand.middle - path)[frames], hand.seen[frames]
    moves = np.linalg.norm(hand.middle[frames] - hand.middle[frames[0]], axis=1) > SLACK * hand.size
    off = boxes.gap(thing.boxes[frames], hand.middle[frames]) > SLACK / 2 * hand.size
    away = moves & off & known & (np.linalg.norm(offsets - offsets[0], axis=1) > SLACK * hand.size)
    return int(away.argmax() if away.any() else len(frames)) - 1


def _goes_with_its_hand(carry: Carry, seen: Sightings) -> bool:
    if carry.hand is None or size_of(carry.thing) < HANDY * carry.hand.size:
        return False
    looks = np.any([thing.seen[carry.start : carry.stop] for thing in seen.things], axis=0)
    if carry.thing.seen[carry.start : carry.stop].sum() < OFTEN * looks.sum():
        return False
    gaps = {t: np.median(boxes.gap(t.boxes, carry.hand.middle)[carry.start : carry.stop]) for t in seen.things}
    if any(thing.sure and gap < gaps[carry.thing] for thing, gap in gaps.items()):
        return False
    frames = np.arange(max(carry.start - 1, 0), min(carry.stop, carry.start + seen.frames(LIFTS)))
    own, hands = (path[frames] - path[frames[0]] for path in (path_of(carry.thing), carry.hand.middle))
    gone, along = np.linalg.norm(own, axis=1), dot(unit(own), hands)
    together = (gone > SHORTEST / 2 * size_of(carry.thing)) & (along > gone / 2) & (dot(unit(own), unit(hands)) > 0.8)
    return bool((together & carry.hand.seen[frames]).sum() >= 3)
