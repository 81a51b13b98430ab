"""Curves through the air, and their timing."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from ..arrays import Floats
from ..geometry.scenery import UP
from ..locomotion.easing import least_jerk

LEVER = 0.07  # m that a turn by one radian counts as
KNOTS = np.linspace(0, 1, 80)
ROUNDING = 3.5  # knots of time over which a corner is rounded, which at full speed would be a jolt
QUICKEST, PACE = 0.35, 1.1  # s that the shortest move takes, and more for each square root of a metre


def eased(shares: Floats, start: float = 0.0, end: float = 1.0) -> Floats:
    """From 0 to 1 between two shares, with the least jerk."""
    return least_jerk((shares - start) / (end - start))


def blended(start: Floats, end: Floats, shares: Floats) -> Floats:
    """(N, 4, 4): rigid transforms at these shares of the straight way between two."""
    turn = Rotation.from_matrix(start[:3, :3].T @ end[:3, :3]).as_rotvec()
    frames = np.tile(np.eye(4), (len(shares), 1, 1))
    frames[:, :3, :3] = start[:3, :3] @ Rotation.from_rotvec(np.outer(shares, turn)).as_matrix()
    frames[:, :3, 3] = start[:3, 3] + np.outer(shares, end[:3, 3] - start[:3, 3])
    return frames


def heading_of(frame: Floats) -> float:
    """Its turn about the vertical, once it has been righted by the shortest way."""
    return float(np.arctan2(frame[1, 0] - frame[0, 1], frame[0, 0] + frame[1, 1]))


def shifted(frames: Floats, steps: Floats) -> Floats:
    """Transforms (..., 4, 4) moved by steps (..., 3)."""
    moved: Floats = np.broadcast_to(frames, (*np.broadcast_shapes(frames.shape[:-2], steps.shape[:-1]), 4, 4)).copy()
    moved[..., :3, 3] += steps
    return moved


def carried(frames: Floats, points: Floats) -> Floats:
    """(T, N, 3): points (N, 3) or (T, N, 3) of moving frames (T, 4, 4), in their parent's."""
    moved: Floats = points @ frames[:, :3, :3].swapaxes(1, 2) + frames[:, None, :3, 3]
    return moved


class Arc(NamedTuple):
    """A spline of overlapping strokes: out of one place, over to another, and into that."""

    start: Floats  # (4, 4)
    end: Floats
    out: Floats  # (3,): the way out of the start
    back: Floats  # and that out of the end
    bulge: Floats = 0.02 * UP
    late: float = 0.0  # the share of the curve that only leads out, and likewise in

    def at(self, knots: Floats) -> Floats:
        over = eased(knots, self.late, 1 - self.late)
        out, back = eased(knots, 0, 0.42), 1 - eased(knots, 0.58, 1)
        steps = np.outer(out * (1 - over), self.out) + np.outer(back * over, self.back)
        return shifted(blended(self.start, self.end, over), steps + np.outer(out * back, self.bulge))

    def lengths(self) -> Floats:
        """Up to each of KNOTS."""
        frames = self.at(KNOTS)
        steps = np.linalg.norm(np.diff(frames[:, :3] * (LEVER, LEVER, LEVER, 1), axis=0), axis=(1, 2))
        return np.append(0, np.cumsum(steps + 1e-9))

    def timed(self, shares: Floats) -> Floats:
        """(N, 4, 4), at shares of the time."""
        lengths = self.lengths()
        frames = self.at(np.interp(eased(np.append(KNOTS, shares)) * lengths[-1], lengths, KNOTS))
        points, fade = frames[: len(KNOTS), :3, 3], eased(KNOTS, 0, 0.25) - eased(KNOTS, 0.75, 1)
        cuts = (gaussian_filter1d(points, ROUNDING, axis=0, mode="nearest") - points) * fade[:, None]
        frames[len(KNOTS) :, :3, 3] += np.column_stack([np.interp(shares, KNOTS, cut) for cut in cuts.T])
        return frames[len(KNOTS) :]

    @property
    def least_time(self) -> float:
        return QUICKEST + PACE * float(np.sqrt(self.lengths()[-1]))
