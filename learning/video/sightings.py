"""What was seen in a video, frame by frame and in pixels: all that the later stages know of it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints

NOUNS = ("bottle", "cup", "bowl", "book", "laptop", "phone", "orange", "banana")  # the paper's
WRIST, KNUCKLES = 0, [5, 9, 13, 17]  # among MediaPipe's 21 landmarks
GRASP = 1.5  # the paper's: diameters from a thing within which a hand may hold it
UNKNOWN = -1  # a state


@dataclass(frozen=True, eq=False)
class Hand:
    marks: Floats  # (T, 21, 2); where it is not seen, the nearest ones that are, moved along
    seen: Bools  # (T,)
    speed: Floats  # (T,): in its own sizes a second

    @cached_property
    def middle(self) -> Floats:
        found: Floats = self.marks.mean(axis=1)
        return found

    @cached_property
    def size(self) -> float:
        """About its length."""
        return float(np.median(np.linalg.norm(np.ptp(self.marks[self.seen], axis=1), axis=1)))


@dataclass(frozen=True, eq=False)
class Thing:
    name: str
    noun: str
    boxes: Floats  # (T, 4)
    seen: Bools  # (T,): by the detector
    spin: Floats  # (T,): radians in the picture's plane since the frame before
    lean: Floats  # (T,): radians from upright of most of the edges in its box, up to a quarter turn either way
    sure: bool = True  # of its noun; if not, it was only kept for being handled
    states: Ints | None = None  # (T,), or UNKNOWN where it is in a hand or was not looked at


@dataclass(frozen=True, eq=False)
class Sightings:
    fps: float
    size: tuple[int, int]
    motion: Floats  # (T, 3): the share of the picture that moves, and its mean flow in widths a second
    hands: tuple[Hand, ...]
    things: tuple[Thing, ...]
    mouth: Floats | None = None  # (2,): where it usually is, if a face was seen

    def __len__(self) -> int:
        return len(self.motion)

    def frames(self, seconds: float) -> int:
        return max(round(seconds * self.fps), 1)


def runs_of(flags: Bools) -> list[tuple[int, int]]:
    """The start and the stop of each run of true ones."""
    edges = np.flatnonzero(np.diff(np.concatenate([[0], flags.astype(int), [0]])))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))
