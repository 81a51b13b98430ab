"""How a hand is turned on its forearm. It is blended as joint angles, so it always goes the way round that a wrist can.

Angles (..., 3) are the wrist's two bends, and the roll of forearm and hand together.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ..arrays import Floats, cross, dot, unit
from ..body.arms import FOREARM_SHARE, angles_of, chain_of
from ..body.limits import MIRROR
from ..body.rotations import from_angles
from ..geometry.transforms import about_z
from ..locomotion.easing import least_jerk
from .landmarks import forefinger
from .places import AXES, Body, outwards
from .score import Lane, weights_of
from .travel import sampled

AT_EASE = np.radians([4, -10, -40])  # of a left hand: a little extended, and half way to palm down
STRAINS = np.radians([22, 42, 70])  # from that: one standard deviation
ROUND = np.radians([110, 180])  # of roll, over which it fades, so that it does not flip between its limits
VAGUE = 0.3  # the length of a direction below which it says less and less
CALM = 0.045  # s over which what is not captured is smoothed


def bends_of(turns: Floats) -> Floats:
    """From rotations (..., 3, 3) of a hand in the frame of a forearm that is only hinged."""
    rolls = angles_of(turns)[..., 2]
    return np.concatenate([angles_of(about_z(-FOREARM_SHARE * rolls) @ turns)[..., :2], rolls[..., None]], axis=-1)


def turns_of(bends: Floats) -> Floats:
    return np.asarray(about_z(FOREARM_SHARE * bends[..., 2]) @ from_angles(bends * (1, 1, 1 - FOREARM_SHARE)))


@dataclass(frozen=True, eq=False)
class Wrist:
    body: Body
    lane: Lane
    shapes: Floats
    rest: Floats  # (T, 3): its angles without the gesture

    @cached_property
    def weights(self) -> Floats:
        """(K, T): of the lane's turns. What is left of one is at rest."""
        weights = weights_of([turn.span for turn in self.lane.turns], self.body.times)
        return np.asarray(weights * np.array([not turn.rests for turn in self.lane.turns]).reshape(-1, 1))

    @cached_property
    def _wishes(self) -> tuple[Floats, ...]:
        """A row for each turn at each of its frames: frame, weight, palm, fingers, elbow, aim, and if it aims."""
        rows = [np.zeros((0, 15))]
        for turn, weights in zip(self.lane.turns, self.weights, strict=True):
            frames = np.flatnonzero(weights > 0)
            ways = (
                sampled(each, turn.lasts, self.body.times[frames]) for each in (turn.palm, turn.fingers, turn.elbow)
            )
            aims = turn.aim.itself(self.body)[frames] if turn.aim else np.zeros((len(frames), 3))
            world = [dot(self.body.turns[frames, turn.joint] @ AXES, way[:, None]) for way in ways]
            rows.append(np.c_[frames, weights[frames], *world, aims, np.full(len(frames), bool(turn.aim))])
        return tuple(np.split(np.concatenate(rows), [1, 2, 5, 8, 11, 14], axis=1))

    @cached_property
    def _sums(self) -> Floats:
        """(T, N): adds up those rows by their weights."""
        frames, weights = self._wishes[:2]
        return np.asarray((np.arange(len(self.rest))[:, None] == frames.T) * weights.T)

    @cached_property
    def elbows(self) -> Floats:
        """(T, 3): the way that a captured elbow points, as long as its share."""
        return np.asarray(self._sums @ self._wishes[4])

    @cached_property
    def aims(self) -> tuple[Floats, Floats]:
        """(T, 3) and (T,): what the forefinger points at, and how surely. Between two things it points at neither."""
        frames, weights, *_, points, aiming = self._wishes
        sure = least_jerk((weights * aiming - 0.6) / 0.4)[:, 0]
        own, shares = np.zeros((len(self.rest), 3)), np.zeros(len(self.rest))
        own[frames[sure > 0, 0].astype(int)], shares[frames[sure > 0, 0].astype(int)] = points[sure > 0], sure[sure > 0]
        return own, shares

    @cached_property
    def finger(self) -> tuple[Floats, Floats]:
        return forefinger(self.body.character, self.lane.side, self.shapes)

    @property
    def easy(self) -> Floats:
        return np.asarray(AT_EASE * (MIRROR if self.lane.side == "r" else 1))

    def wanted(self, wrists: Floats, forearms: Floats) -> Floats:
        """(..., T, 3): angles, within its limits or not, for wrists (T, 3) and hinged forearms (..., T, 3, 3)."""
        frames, _, palms, ways, _, aims, aiming = self._wishes
        frames = frames[:, 0].astype(int)
        back, inwards = forearms[..., frames, :, :].swapaxes(-1, -2), outwards(self.lane.side)
        palms, ways = (
            dot(back, each[:, None]) for each in (palms, np.where(aiming, unit(aims - wrists[frames]), ways))
        )
        easy = turns_of(self.easy)
        faces, points = palms.any(axis=-1, keepdims=True), ways.any(axis=-1, keepdims=True)
        # A palm that faces along the forearm has its fingers up.
        free = -easy[:, 2] + 0.35 * back[..., 2] * dot(palms, easy[:, 2])[..., None] ** 2
        ways = np.where(points, ways, free - palms * dot(free, palms)[..., None])
        sure, ways = least_jerk(np.linalg.norm(ways, axis=-1, keepdims=True) / VAGUE), unit(ways)
        across = inwards * unit(np.where(faces, palms, 0) + 0.02 * inwards * easy[:, 0])
        sideways = unit(cross(-ways, across))
        bends = bends_of(np.stack([cross(sideways, -ways), sideways, -ways], axis=-1))
        bends[..., 2] *= least_jerk((ROUND[1] - np.abs(bends[..., 2])) / (ROUND[1] - ROUND[0]))
        bends = self.easy + (faces | points) * sure * (bends - self.easy)
        return np.asarray(self._sums @ bends + (1 - self._sums.sum(axis=1))[:, None] * self.rest)

    @cached_property
    def limits(self) -> tuple[Floats, Floats]:
        """(T, 3) twice. They hold however it rests."""
        _, forearm, hand = self.body.character.limits[chain_of(self.lane.side)]
        low, high = np.vstack([hand[:2], hand[2] + forearm[2]]).T
        return np.minimum(low, self.rest), np.maximum(high, self.rest)

    def taken(self, wrists: Floats, forearms: Floats) -> Floats:
        """(T, 3): as it is wanted, but within its limits and never at a jerk."""
        bends = self.wanted(wrists, forearms).clip(*self.limits)
        calm = ndimage.gaussian_filter1d(bends, CALM * self.body.motion.fps, axis=0, mode="nearest")
        shares = self._sums.sum(axis=1) - np.linalg.norm(self.elbows, axis=1)
        return np.asarray(bends + shares[:, None] * (calm - bends))

    def strain(self, bends: Floats) -> Floats:
        """(..., T), in squared standard deviations."""
        excess = bends - bends.clip(*self.limits)
        return np.asarray((((bends - self.easy) / STRAINS) ** 2 + (excess / np.radians(12)) ** 2).sum(axis=-1))
