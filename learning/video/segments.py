"""A video as a row of actions, and the paper's clean-up of one."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ..action_plots.actions import IDLE, MOVE
from ..action_plots.plot import HAND

SHORTEST = 3 / 12  # s: the paper's 3 frames
SHORTEST_REST = 0.5  # s: a hand that is still for less has only turned round


class Deed(NamedTuple):
    action: str
    objects: tuple[str, ...] = ()  # names of things


RESTING, REACHING = Deed(IDLE), Deed(MOVE, (HAND,))


class Segment(NamedTuple):
    deed: Deed
    start: int
    stop: int


def segments_of(deeds: Sequence[Deed]) -> list[Segment]:
    """From a deed a frame."""
    segments = list[Segment]()
    for deed, run in groupby(deeds):
        start = segments[-1].stop if segments else 0
        segments.append(Segment(deed, start, start + len(list(run))))
    return segments


def cleaned(deeds: Sequence[Deed], fps: float) -> list[Segment]:
    """Each segment that is too short, the shortest first, is shared between its neighbours.

    The video's ends may cut one short, so the first and the last need only two frames.
    """
    segments = segments_of(deeds)

    def share(at: int) -> float:
        deed, start, stop = segments[at]
        least = SHORTEST_REST if deed == RESTING else SHORTEST
        return (stop - start) / (least * fps if 0 < at < len(segments) - 1 else 2)

    while len(segments) > 1 and share(at := min(range(len(segments)), key=share)) < 1 - 1e-6:
        _, start, stop = segments.pop(at)
        middle = start if at == 0 else stop if at == len(segments) else (start + stop) // 2
        if at < len(segments):
            segments[at] = segments[at]._replace(start=middle)
        if at:
            segments[at - 1] = segments[at - 1]._replace(stop=middle)
        if 0 < at < len(segments) and segments[at - 1].deed == segments[at].deed:
            segments[at - 1] = segments[at - 1]._replace(stop=segments.pop(at).stop)
    return segments


def called(segments: Sequence[Segment], at: int) -> str:
    """For people: a move of the hand is a `reach` before a thing is handled, and a `release` after."""
    deed = segments[at].deed
    if deed != REACHING:
        return " ".join((deed.action, *deed.objects))
    before, after = (0 <= n < len(segments) and bool(segments[n].deed.objects) for n in (at - 1, at + 1))
    return "reach" if after else "release" if before else "move hand"
