"""A schema laid out in time for one body: what each hand and the head do, and when. Times are seconds of the motion."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from ..locomotion.easing import least_jerk
from .places import CHEST, Spot


class Span(NamedTuple):
    start: float
    end: float

    def shares(self, times: Floats) -> Floats:
        return np.clip((times - self.start) / max(self.end - self.start, 1e-9), 0, 1)

    def eased(self, times: Floats) -> Floats:
        return least_jerk(self.shares(times))


class Knot(NamedTuple):
    """Where a part of the hand is at the end of a move."""

    spot: Spot
    part: str = "wrist"
    label: str = ""  # the path of the field that asked for it
    tolerance: float | None = None  # of a touch, which gives way to nothing


class Move(NamedTuple):
    span: Span
    start: Knot
    end: Knot
    form: Floats  # (N, 3), between about where those were when it was planned
    free: bool = False  # whether it may take any way
    flows: bool = False  # whether the hand need not stop before it


class Turn(NamedTuple):
    """The hand comes to face a way. A direction is zero where any will do.

    With several rows they are captured ones, which play over `lasts`.
    """

    span: Span
    palm: Floats = np.zeros((1, 3))
    fingers: Floats = np.zeros((1, 3))
    elbow: Floats = np.zeros((1, 3))
    aim: Spot | None = None
    lasts: Span = Span(0, 1)
    rests: bool = False  # as it would be without the gesture
    label: str = ""
    joint: int = CHEST  # whose frame the directions are in


class Shape(NamedTuple):
    span: Span
    mask: Bools  # (15, 1)
    angles: Floats | None  # (N, 15, 3) of a left hand, which play over `lasts`; None as it would be without the gesture
    lasts: Span = Span(0, 1)


class Swing(NamedTuple):
    """A motion of some fingers or of the head, over and over."""

    span: Span
    motion: str
    repeat: int
    size: Bools | float  # the fingers' mask, or the head's radians


class Look(NamedTuple):
    span: Span  # in which the head turns
    spot: Spot | None  # None as it would be without the gesture


@dataclass(eq=False)
class Lane:
    """One hand's part."""

    side: str
    moves: list[Move] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    swings: list[Swing] = field(default_factory=list)
    shrugs: list[tuple[Span, float]] = field(default_factory=list)

    @property
    def spans(self) -> list[Span]:
        return [
            each[0] for events in (self.moves, self.turns, self.shapes, self.swings, self.shrugs) for each in events
        ]


@dataclass(eq=False)
class Score:
    lanes: dict[str, Lane]  # by side, of the hands that take part
    looks: list[Look] = field(default_factory=list)
    nods: list[Swing] = field(default_factory=list)
    segments: list[tuple[int, Span]] = field(default_factory=list)  # each one's index in the schema, with its hold

    @property
    def span(self) -> Span:
        """With the preparation and the retraction."""
        spans = [span for lane in self.lanes.values() for span in lane.spans]
        return cover([*spans, *(each[0] for events in (self.looks, self.nods) for each in events), self.strokes])

    @property
    def strokes(self) -> Span:
        return cover(span for _, span in self.segments)


def cover(spans: Iterable[Span]) -> Span:
    starts, ends = zip(*spans, strict=True)
    return Span(min(starts), max(ends))


def weights_of(spans: Sequence[Span], times: Floats) -> Floats:
    """(K, T): the share of each of some changes, where each takes over from all that began before it."""
    weights, left = np.zeros((len(spans), len(times))), np.ones(len(times))
    for number in sorted(range(len(spans)), key=lambda number: spans[number].start)[::-1]:
        weights[number] = left * spans[number].eased(times)
        left = left - weights[number]
    return weights
