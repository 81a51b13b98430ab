"""A passage as overlapping moves of the trunk and of each limb, from key to key."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..locomotion.easing import ease
from .limbs import Limb
from .poses import Poses

Curve = Callable[[Floats], Floats]  # of the share of a move's time, from 0 to 1


def arch(shares: Floats) -> Floats:
    """Up to one and back. It is ahead of `least_jerk` at both ends, so a foot lifts before it travels."""
    raised: Floats = (4 * shares * (1 - shares)) ** 1.7
    return raised


class Span(NamedTuple):
    start: float  # s
    end: float

    def shares(self, times: Floats) -> Floats:
        return np.clip((times - self.start) / (self.end - self.start), 0, 1)

    def part(self, first: float, last: float) -> Span:
        return Span(*(self.start + share * (self.end - self.start) for share in (first, last)))


@dataclass(frozen=True, eq=False)
class Shift:
    """The hips, trunk and head go to a key."""

    key: Poses
    span: Span
    along: Curve = ease  # over the floor
    upwards: Curve = ease
    lift: float = 0.0  # m of the hips on the way
    bow: float = 0.0  # radians of the trunk on the way
    bowing: Curve = arch
    seat: Floats | None = None  # (3,): how far from its place the seat is at the end, if it goes along


@dataclass(frozen=True, eq=False)
class Hold:
    """Where a limb stays between two moves. Without a place it keeps its angles, and goes with the trunk."""

    angles: Floats  # (J, 3), of which the limb's own count
    place: Floats | None = None  # (3,), of its wrist or ankle
    turn: Floats = field(default_factory=lambda: np.eye(3))
    on: int | str | None = None  # the joint in whose frame those are, or SEAT; otherwise they are in the world


SEAT = "seat"


@dataclass(frozen=True, eq=False)
class Move:
    limb: Limb
    hold: Hold
    span: Span
    lifted: bool = True  # it leaves by an arc, and not straight
    bears: bool = False  # the foot only rolls, and stays on the floor


@dataclass(eq=False)
class Script:
    """Each move takes over from whatever those before it are doing, so one that starts early rounds the corner."""

    start: Poses
    seat: Floats = field(default_factory=lambda: np.zeros(3))  # how far from its place the seat starts
    shifts: list[Shift] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return max([*(shift.span.end for shift in self.shifts), *(move.span.end for move in self.moves)])

    def free_from(self, limb: Limb) -> float:
        """When its last move ends."""
        return max((move.span.end for move in self.moves if move.limb is limb), default=0.0)
