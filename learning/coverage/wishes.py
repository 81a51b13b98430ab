"""What each moment asks of its shot: whom and what to show, and how large."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, unit
from ..screenplay.script import Framing
from .shots import Moment
from .stage import Figure, Stage, frames_of

WIDE, MEDIUM, CLOSE, OVER, INSERT = "wide", "medium", "close", "over", "insert"
MOVES = ("entrance", "exit", "going")
# What each size costs for each kind of moment, on the scale on which a cut costs a third. Set by eye.
SUITED: dict[str, dict[str, float]] = {
    **{kind: {WIDE: 0.0, MEDIUM: 1.0} for kind in MOVES},
    "pose": {WIDE: 0.35, MEDIUM: 0.0},
    "handling": {WIDE: 0.85, MEDIUM: 0.0, OVER: 0.5, INSERT: -0.15},
    "gesture": {WIDE: 0.8, MEDIUM: 0.0, OVER: 0.15, CLOSE: 0.5},
    "look": {WIDE: 0.8, MEDIUM: 0.15, OVER: 0.2, CLOSE: 0.0},
    "speech": {WIDE: 1.0, MEDIUM: 0.25, OVER: -0.2, CLOSE: 0.1},
}
UNSUITED, DISOBEYED = 2.0, 8.0
THINGS = {"handling": 2.2, "pose": 0.7, "look": 0.35, "gesture": 0.45, "going": 0.3}  # the cost of not seeing them
SMALL, WHOLE, SCENERY = 0.4, 0.8, 3.6  # m across: a thing for an insert, one that is framed whole, and a backdrop
BUSY = 0.12  # m above the hips, or of travel about them, that make a hand part of a gesture
FINGERTIP = 0.05  # m past a finger's last joint, with a little air
NEAR_HAND = 0.25  # m from a thing that it handles
TALKING = 6.0  # m within which two people have a line between them


class Sight(NamedTuple):
    """Something that should show."""

    owner: str
    points: Floats  # (n, 3); the first is its middle
    weight: float
    front: Floats | None = None  # (3,): the way that it faces, if it should be seen from there


@dataclass(frozen=True, eq=False)
class Wish:
    moment: Moment
    subject: str  # an actor, a part, or nothing for the set
    figure: Figure | None
    core: Floats  # (n, 3): what must be in the picture; the first is its middle, and the first two must be seen
    partner: str  # across the line
    sizes: Mapping[str, float]
    asked: bool  # by the script
    master: bool
    hands: tuple[Sight, ...]
    things: tuple[Sight, ...]
    others: Mapping[str, Figure]  # who are on the set
    waiting: Mapping[str, Figure]  # in the wings, where they should not be seen
    path: tuple[Figure, ...]  # of the subject through the moment, while they are shown

    @property
    def anchor(self) -> Floats:
        return self.figure.eyes if self.figure else self.core[0]

    @property
    def scale(self) -> float:
        return self.figure.scale if self.figure else 1.0


def wishes_of(moments: Sequence[Moment], stage: Stage) -> list[Wish]:
    told = enumerate(zip(moments, _in_force(moments, stage), _offstage(moments), strict=True))
    return [_wish(moment, framing, away, stage, not number) for number, (moment, framing, away) in told]


def _offstage(moments: Sequence[Moment]) -> Iterator[frozenset[str]]:
    """Who is in the wings at the height of each moment."""
    doors = [moment for moment in moments if moment.kind in ("entrance", "exit")]
    for moment in moments:
        away = {door.subject: door.kind == "entrance" for door in reversed(doors)}
        for door in doors:
            if (door.first if door.kind == "entrance" else door.last + 1) <= moment.height:
                away[door.subject] = door.kind == "exit"
        yield frozenset(name for name, gone in away.items() if gone)


def _in_force(moments: Sequence[Moment], stage: Stage) -> Iterator[Framing | None]:
    """A wide shot holds until the next direction. A nearer one lapses when its subject is left, or moves."""
    framing = None
    for moment in moments:
        if moment.framing:
            framing = moment.framing
            known = stage.is_actor(framing.subject) or stage.points(framing.subject, moment.height) is not None
            if not (known and stage.is_shown(framing.subject, moment.height)):
                handled = moment.things[0] if framing.size == INSERT and moment.things else moment.subject
                framing = framing._replace(subject=handled if handled != framing.past else moment.partner)
        elif framing and framing.size != WIDE:
            about = framing.subject == moment.subject or framing.subject in moment.things
            framing = framing if about and moment.kind not in MOVES and framing.size != INSERT else None
        yield framing


def _wish(moment: Moment, framing: Framing | None, away: frozenset[str], stage: Stage, opening: bool) -> Wish:
    subject = framing.subject if framing and framing.size != WIDE and framing.subject else moment.subject
    figure = stage.figure(subject, moment.height) if stage.is_actor(subject) else None
    box = None if figure else stage.points(subject, moment.height)
    core = figure.head if figure else np.array([stage.middle()] * 2) if box is None else _framed(box, None)
    subject = subject if figure or box is not None else ""
    others = {name: stage.figure(name, moment.height) for name in stage.cast(moment.height) if name != subject}
    waiting = {name: others.pop(name) for name in list(others) if name in away}
    own = figure if subject == moment.subject else None
    things = tuple(_things(moment, own, stage)) if own else ()
    frames = [frame for frame in frames_of(moment) if figure and stage.is_shown(subject, frame)]
    path = tuple(stage.figure(subject, frame) for frame in frames)
    partner = _partner(moment, framing, others, core[0]) if figure else ""
    sizes = _sizes(moment, framing, subject, figure, opening)
    if INSERT in sizes and not framing and not all(np.ptp(thing.points, axis=0).max() < SMALL for thing in things):
        del sizes[INSERT]
    hands = tuple(_hands(moment, own, path, things, others.get(moment.partner))) if own else ()
    master = min(sizes, key=sizes.__getitem__) == WIDE and (opening or bool(moment.framing))
    return Wish(
        moment, subject, figure, core, partner, sizes, bool(framing), master, hands, things, others, waiting, path
    )


def _sizes(
    moment: Moment, framing: Framing | None, subject: str, figure: Figure | None, opening: bool
) -> dict[str, float]:
    usual = dict.fromkeys((WIDE, MEDIUM, CLOSE, OVER), UNSUITED) | SUITED.get(moment.kind, SUITED["pose"])
    if not subject:
        return {WIDE: 0.0}
    if figure is None:
        return {WIDE: DISOBEYED, INSERT: 0.0}
    if framing and framing.size:
        size = CLOSE if framing.size == INSERT else framing.size
        return {each: DISOBEYED + cost for each, cost in usual.items()} | {size: 0.0}
    if framing:
        return usual | {WIDE: UNSUITED}
    return {size: DISOBEYED + cost for size, cost in usual.items()} | {WIDE: 0.0} if opening else usual


def _partner(moment: Moment, framing: Framing | None, others: Mapping[str, Figure], head: Floats) -> str:
    gaps = {name: float(np.linalg.norm(other.eyes - head)) for name, other in others.items()}
    near = sorted((name for name in gaps if gaps[name] < TALKING), key=gaps.__getitem__)
    return next((n for n in (framing and framing.past, moment.partner, moment.subject, *near) if n and n in others), "")


def _things(moment: Moment, figure: Figure, stage: Stage) -> Iterator[Sight]:
    boxes = {name: box for name in moment.things if (box := stage.points(name, moment.height)) is not None}
    boxes = {name: box for name, box in boxes.items() if 0.005 < np.ptp(box, axis=0).max() < SCENERY}
    for name, box in boxes.items():
        hands = figure.hands[:, 1] if moment.kind in ("handling", "pose") else None
        weight = THINGS.get(moment.kind, 0.2) / np.sqrt(len(boxes))
        yield Sight(name, _framed(box, hands), weight, stage.front(name, moment.height))


def _framed(box: Floats, hands: Floats | None) -> Floats:
    """A middle, twice, and the corners. Of a large thing that is handled, only what is near a hand."""
    if hands is not None and np.ptp(box, axis=0).max() > WHOLE:
        nearest = hands.clip(box.min(axis=0), box.max(axis=0))
        spot = nearest[np.linalg.norm(nearest - hands, axis=1).argmin()]
        box = box.clip(spot - SMALL / 4, spot + SMALL / 4)
    return np.vstack([box.mean(axis=0), box.mean(axis=0), box])


def _hands(
    moment: Moment, figure: Figure, path: Sequence[Figure], things: Sequence[Sight], partner: Figure | None
) -> Iterator[Sight]:
    """Those that gesture, or are at the moment's things or at the partner's hands."""
    touched = [thing.points for thing in things] + ([partner.hands[:, 1]] if partner else [])
    for side, hand in enumerate(figure.hands):
        if moment.kind == "gesture":
            swings = np.array([each.hands[side, 1] - each.hips for each in (figure, *path)])
            busy = np.linalg.norm(swings - swings[0], axis=1).max() > BUSY
        else:
            gaps = (np.linalg.norm(points - hand[1], axis=1).min() for points in touched)
            busy = moment.kind in ("handling", "pose") and min(gaps, default=np.inf) < NEAR_HAND
        if busy:
            points = np.vstack([hand[::-1], hand[1] + FINGERTIP * unit(hand[1] - hand[0])])
            yield Sight(moment.subject, points, 1.2 if moment.kind == "gesture" else 0.6)
