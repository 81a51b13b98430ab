"""One thing from frame to frame, between its detections: where it stood, where it correlates, or with the hand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from .. import boxes
from ..sightings import GRASP, NOUNS, Hand
from .correlation import colours_of, correlated, intact, likeness, patch_of
from .detector import Found
from .footage import Footage, Image
from .hands import hand_mask

STANDS = 0.6  # the intact share of its picture from which it has not moved
NESTED = 0.85  # of a box that is inside another, or of a picture that is intact, beyond doubt
PART_OF = 0.8  # of its diameter, under which a detection is of a part
DOUBTFUL = 0.5  # the score under which a detection may not make it much larger
HEALS = 0.8  # of what such a one lacks, which is made up: so a box that was too large does shrink
COASTS = 0.3  # s for which it may go on as it went
LOST = 0.45  # the correlation under which the hand is trusted instead
BETTER = 0.08  # in likeness, by which the place where it was last seen must win
NEAR = 0.12  # diameters within which two boxes stand in one place
MEMORY = 0.8  # of its colours, at each detection


class View(NamedTuple):
    """One frame."""

    frame: int
    image: Image
    hidden: Image  # by hands

    def colours(self, box: Floats) -> Floats:
        return colours_of(patch_of(self.image, box), patch_of(self.hidden, box))


def view_of(footage: Footage, hands: Sequence[Hand], frame: int) -> View:
    return View(frame, footage[frame], hand_mask(hands, frame, footage.size))


@dataclass(eq=False)
class Follower:
    path: dict[int, Floats]  # its box at each frame so far
    colours: Floats
    anchor: int  # the last frame at which it was detected
    patch: Image  # as it looked then
    paused: int  # the last frame at which it was still
    votes: Floats = field(default_factory=lambda: np.zeros(len(NOUNS) + 1))  # the sum of the scores
    scores: dict[int, Floats] = field(default_factory=dict)  # of each detection
    intact: float = 1.0  # the share of that which is still there
    drift: Floats = field(default_factory=lambda: np.zeros(2))  # a frame, between its last two detections
    velocity: Floats = field(default_factory=lambda: np.zeros(2))

    @property
    def usual(self) -> Floats:
        return self.votes / len(self.scores)

    @property
    def stands(self) -> bool:
        return self.intact >= STANDS

    def advance(self, before: View, view: View, hands: Sequence[Hand]) -> None:
        home, box = self.path[self.anchor], self.path[before.frame]
        self.intact = intact(self.patch, patch_of(view.image, home))
        moved = home if self.stands else self._sought(before, view, hands)
        if not self.stands and boxes.apart(home, moved) > 2 * NEAR:
            here, there = (likeness(self.colours, view.colours(each)) for each in (home, moved))
            moved = home if here > there + BETTER else moved
        if moved is home:  # whatever it seemed to do since was something passing before it
            self._rest(view.frame)
        self.path[view.frame], self.velocity = moved, (moved - box)[:2] * (moved is not home)
        self.paused = view.frame if boxes.apart(box, moved) < NEAR / 2 else self.paused

    def expected(self, frame: int, fps: float) -> Floats:
        """(4, 4): where it was followed to, where it would have coasted to, was last seen, and last stood still."""
        home = self.path[self.anchor]
        coasted = home + np.tile(self.drift, 2) * min(frame - self.anchor, COASTS * fps)
        return np.array([self.path[frame], coasted, home, self.path[self.paused]])

    def take(self, view: View, found: Found, fps: float) -> None:
        """What the tracker has missed by is shared out over the frames in which it was under way."""
        home, frames = self.path[self.anchor], np.arange(self.anchor + 1, view.frame + 1)
        box = _completed(found.box, self.expected(view.frame, fps)[:2].mean(axis=0))
        if found.scores.sum() < DOUBTFUL and boxes.diameter(box) * PART_OF > boxes.diameter(self.path[view.frame]):
            box = self.path[view.frame]  # it has the arm in it
        based = np.abs((box - home) @ [[0.5, 0], [0, 0], [0.5, 0], [0, 1]]).max() < NEAR * boxes.diameter(home)
        if based or self.intact > NESTED or (self.stands and boxes.covered(home, box) > NESTED):
            self._rest(view.frame)
            self.path[view.frame] = box if based and boxes.overlap(box, home) < PART_OF else home
        else:
            if boxes.apart(box, paused := self.path[self.paused]) < boxes.apart(box, self.path[view.frame]) / 3:
                self.path |= dict.fromkeys(range(self.paused, view.frame + 1), paused)  # the hand went on without it
            track = np.array([home, *(self.path[frame] for frame in frames)])
            way = np.cumsum(np.linalg.norm(np.diff(boxes.middle(track), axis=0), axis=1) + (frames == view.frame))
            track[1:] += (way / way[-1])[:, None] * (box - track[-1])
            self.path |= dict(zip(frames.tolist(), track[1:], strict=True))
            self.velocity = boxes.middle(track[-1]) - boxes.middle(track[-2])
        self.drift = boxes.middle(self.path[view.frame] - home) / len(frames) * (not based)
        self.anchor = self.paused = view.frame
        self.patch = patch_of(view.image, self.path[view.frame])
        self.colours = MEMORY * self.colours + (1 - MEMORY) * view.colours(found.box)
        self.scores[view.frame] = found.scores
        self.votes = self.votes + found.scores

    def _rest(self, frame: int) -> None:
        home, step = self.path[self.anchor], 1 if frame > self.anchor else -1
        for earlier in range(frame - step, self.anchor, -step):
            if self.path[earlier] is home:
                break
            self.path[earlier] = home

    def _sought(self, before: View, view: View, hands: Sequence[Hand]) -> Floats:
        box = self.path[before.frame]
        gaps = [float(np.linalg.norm(hand.middle[before.frame] - boxes.middle(box))) for hand in hands]
        near = [
            hand
            for gap, hand in sorted(zip(gaps, hands, strict=True), key=lambda pair: pair[0])
            if gap < GRASP * max(float(boxes.diameter(box)), hand.size / 2)
        ]
        carried = [hand.middle[view.frame] - hand.middle[before.frame] for hand in near]
        moved, score = correlated(before.image, view.image, box, np.array([np.zeros(2), self.velocity, *carried]))
        return moved if score >= LOST else box + np.tile(carried[0], 2) if carried else box


def follower_of(view: View, found: Found) -> Follower:
    frame, (box, scores) = view.frame, found
    return Follower({frame: box}, view.colours(box), frame, patch_of(view.image, box), frame, scores, {frame: scores})


def _completed(box: Floats, expected: Floats) -> Floats:
    """A box that is much smaller than expected is of a thing half hidden. It is grown from the edges that agree."""
    lacking = boxes.sides(expected) - boxes.sides(box)
    if boxes.diameter(box) > PART_OF * boxes.diameter(expected):
        return box
    lacking, misses = np.maximum(lacking, 0) * HEALS, np.abs(box - expected)
    from_low = misses[:2] < misses[2:]
    grown: Floats = box + np.concatenate([-lacking * ~from_low, lacking * from_low])
    return grown
