"""What has been performed so far. Adding to it makes a new one, so a try that fails is simply dropped."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .place import Place
from .things import Things


class BlockedError(Exception):
    """Why something cannot be done, as the end of a sentence."""

    step = 0  # which of the steps that one grasp lasts through


class Contact(NamedTuple):
    """Where a hand is between two moves."""

    frame: Floats
    shape: Floats
    loose: Floats  # its shape as it comes and goes
    away: Floats  # (3,), of the length by which it leaves


@dataclass(frozen=True, eq=False)
class Clip:
    """T frames. What it does not name stays as it was."""

    gazes: Floats  # (T, 3)
    frames: Mapping[str, Floats] = field(default_factory=dict)  # by side, (T, 4, 4)
    shapes: Mapping[str, Floats] = field(default_factory=dict)  # by side, (T, 15, 3)
    transforms: Mapping[str, Floats] = field(default_factory=dict)  # by thing, (T, 4, 4)
    states: Mapping[str, Floats] = field(default_factory=dict)  # by thing, (T,)
    streams: Mapping[str, Floats] = field(default_factory=dict)  # likewise
    steady: Floats | float = 0.0  # (T,), 0 to 1: how firmly the head waits for a cup

    def moment(self, things: Things, frame: int) -> Things:
        """The loose things at one frame of a whole Clip, without the table and its clutter."""
        transforms = {name: each[frame] for name, each in self.transforms.items()}
        return Things(things.props, transforms, {name: each[frame] for name, each in self.states.items()}, (), False)

    def still(self, things: Things, frames: Ints) -> Things:
        """Those that are not moved during these frames."""
        moving = [name for name, each in self.transforms.items() if np.ptp(each[frames], axis=0).any()]
        return self.moment(things, frames[len(frames) // 2]).without(moving)


@dataclass(frozen=True, eq=False)
class Timeline:
    place: Place
    things: Things
    hands: Mapping[str, Contact]
    rests: Mapping[str, Contact]
    clips: tuple[Clip, ...] = ()
    marks: tuple[int, ...] = ()  # the frame at which each step on a thing begins
    held: tuple[str, ...] = ()  # the thing in the hands, and what lies in it
    holding: tuple[str, ...] = ()  # the sides that hold it
    forced: bool = False  # a strained arm or a brush does not stop it; only what is out of reach does

    def __len__(self) -> int:
        return sum(len(clip.gazes) for clip in self.clips)

    def then(self, clip: Clip) -> Timeline:
        things = replace(
            self.things,
            transforms={**self.things.transforms, **{name: each[-1] for name, each in clip.transforms.items()}},
            states={**self.things.states, **{name: float(each[-1]) for name, each in clip.states.items()}},
        )
        hands = {side: self.hands[side]._replace(frame=frames[-1]) for side, frames in clip.frames.items()}
        return replace(self, things=things, hands={**self.hands, **hands}, clips=(*self.clips, clip))

    def still(self, seconds: float, gaze: Floats, steady: float = 0.0) -> Timeline:
        return self.then(Clip(np.tile(gaze, (len(self.place.shares(seconds)), 1)), steady=steady))

    def middle(self, name: str) -> Floats:
        middle: Floats = self.things.transforms[name][:3] @ (*self.things.box(name).mean(axis=0), 1)
        return middle

    def whole(self, start: Timeline) -> Clip:
        """Every channel at every frame since an earlier Timeline."""

        def joined(kind: str, firsts: Mapping[str, Floats | float]) -> dict[str, Floats]:
            channels = {}
            for name, first in firsts.items():
                last, runs = np.asarray(first), []
                for clip in self.clips[len(start.clips) :]:
                    runs.append(getattr(clip, kind).get(name, np.broadcast_to(last, (len(clip.gazes), *last.shape))))
                    last = runs[-1][-1]
                channels[name] = np.concatenate(runs)
            return channels

        clips = self.clips[len(start.clips) :]
        return Clip(
            np.concatenate([clip.gazes for clip in clips]),
            joined("frames", {side: hand.frame for side, hand in start.hands.items()}),
            joined("shapes", {side: hand.shape for side, hand in start.hands.items()}),
            joined("transforms", start.things.transforms),
            joined("states", start.things.states),
            joined("streams", dict.fromkeys(start.things.states, 0.0)),
            np.concatenate([np.broadcast_to(clip.steady, len(clip.gazes)) for clip in clips]),
        )
