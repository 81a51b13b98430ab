"""One actor's animation, as it grows."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..body.motion import Motion
from ..locomotion.clip import FPS
from ..locomotion.flowing import flowing
from ..locomotion.joining import cut
from ..locomotion.stance import Stance, stance_of
from ..locomotion.synthesis import Walk
from ..settling.passages import Passage
from ..take import Performance, Track
from .blocking import Mark
from .casting import Actor
from .layers import Layer


@dataclass(eq=False)
class Reel:
    """Times are frames at FPS."""

    actor: Actor
    marks: list[Mark]
    pieces: list[Motion] = field(default_factory=list)
    pose: Performance | None = None  # that they are in at the end
    begun: list[int] = field(default_factory=list)  # when each deed was
    done: list[int] = field(default_factory=list)
    poses: list[tuple[Performance, int]] = field(default_factory=list)  # each, and when they had got into it
    left: list[int] = field(default_factory=list)  # when they began to leave each
    tracks: list[tuple[int, Track]] = field(default_factory=list)  # of chairs, and when each begins
    walks: list[Walk] = field(default_factory=list)
    depth: float = 0.0  # m: the deepest that they are left in anything
    layers: list[Layer] = field(default_factory=list)  # their gestures, which the pieces do not have
    notes: list[str] = field(default_factory=list)
    full: frozenset[str] = frozenset()  # the sides whose hands hold something that no pose brought

    def __len__(self) -> int:
        return sum(map(len, self.pieces))

    @property
    def last(self) -> Motion:
        return cut(self.pieces[-1], slice(-1, None))

    @property
    def stance(self) -> Stance:
        return stance_of(self.pieces[-1])

    @property
    def mark(self) -> Mark | None:
        """Of the next deed."""
        return self.marks[len(self.done)] if len(self.done) < len(self.marks) else None

    @property
    def brought(self) -> Performance | None:
        """The pose whose props they have in hand on foot: the next, or else the last."""
        coming = (mark.pose for mark in self.marks[len(self.done) :] if mark.pose)
        return next(coming, self.poses[-1][0] if self.poses else None)

    def at(self, frame: int) -> Motion:
        """That one frame, or else the last."""
        for piece in self.pieces:
            if frame < len(piece):
                return cut(piece, slice(frame, frame + 1))
            frame -= len(piece)
        return self.last

    def places(self, since: int) -> Floats:
        """(T, 2), and at least the last."""
        places = np.concatenate([piece.root[:, :2] for piece in self.pieces])
        return np.asarray(places[min(since, len(places) - 1) :])

    def add(self, motion: Motion, on_foot: bool = False) -> None:
        """Without its first frame, if that is the last so far. What starts on foot flows out of what came before."""
        if on_foot and self.pieces:
            self.pieces[-1] = flowing(self.actor.character.skeleton, self.pieces[-1], motion)
            return
        repeats = bool(self.pieces) and np.allclose(motion.root[0], self.pieces[-1].root[-1], atol=1e-6)
        if len(motion) > repeats:
            self.pieces.append(cut(motion, slice(int(repeats), None)))

    def pass_into(self, pose: Performance | None, passage: Passage) -> None:
        """None for standing."""
        self.left += [len(self)] * bool(self.pose)
        self.add(passage.motion, on_foot=not self.pose)
        self.tracks += [(len(self) - len(passage.motion), track) for track in passage.tracks]
        self.poses += [(pose, len(self))] if pose else []
        self.pose, self.depth = pose, max(self.depth, passage.depth)

    @property
    def spans(self) -> list[tuple[Performance, float, float]]:
        """Each pose with the seconds from which, and until which, they are in it."""
        ends = [*self.left, np.inf]
        return [(pose, first / FPS, last / FPS) for (pose, first), last in zip(self.poses, ends, strict=False)]
