"""An arm that flips or snaps, as when its hand passes close by the shoulder, takes longer over it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from ..arrays import Bools, Floats, unit
from ..body.motion import Motion
from ..body.rotations import from_angles, to_angles, to_quaternions
from ..locomotion.joining import continuous
from ..settling.limbs import ARMS, closed, turned
from .surroundings import Surroundings

JOLT, SNAP = 65.0, 22.0  # m/s^2 of an elbow or a wrist from its shoulder. A clap or a runner's arm has less
BLURS = (0.05, 0.08, 0.12)  # s over which the angles are smoothed, in turn, until it is calm


def calmed(around: Surroundings) -> Motion:
    """A hand that takes, leaves or works something still does so at the same place."""
    motion, skeleton, before = around.motion, around.character.skeleton, around.body
    for arm in ARMS:
        exact = np.any([each.exact & (each.carriers == arm.end) for each in around.loose] or [[False]], axis=0)
        places = before[0]
        for blur in np.multiply(BLURS, motion.fps):
            if not (jolts := _jolts(places[:, arm.chain[1:]] - places[:, arm.chain[:1]], motion.fps)).any():
                break
            shares, rotations = _around(jolts, 2 * blur), motion.rotations.copy()
            own = continuous(rotations[:, arm.chain])
            rotations[:, arm.chain] = unit(
                own + shares[:, None, None] * (gaussian_filter1d(own, blur, 0, mode="nearest") - own)
            )
            motion = replace(motion, rotations=rotations)
            if len(kept := np.flatnonzero((shares > 0) & ((firm := _around(exact, blur)) > 0))):
                body, firm = tuple(each[kept] for each in motion.joints(skeleton)), firm[kept]
                ends = body[0][:, arm.end] + firm[:, None] * (before[0][kept] - body[0])[:, arm.end]
                turns, chain = turned(body[1][:, arm.end], before[1][kept, arm.end], firm), np.ix_(kept, arm.chain)
                rotations[chain] = to_quaternions(
                    from_angles(closed(skeleton, arm, (body[0], body[1]), to_angles(rotations[chain]), ends, turns))
                )
            places = motion.joints(skeleton)[0]
    return motion


def _jolts(places: Floats, fps: float) -> Bools:
    """(T,), of points (T, N, 3): a hard start or stop, or a lesser one that is undone at once."""
    bends = np.pad(np.diff(places, 2, axis=0), ((1, 2), (0, 0), (0, 0))) * fps**2
    undone = np.minimum(np.abs(bends[1:]), np.abs(bends[:-1])) * (bends[1:] * bends[:-1] < 0)
    return np.asarray(
        ((np.linalg.norm(bends[:-1], axis=2) > JOLT) | (np.linalg.norm(undone, axis=2) > SNAP)).any(axis=1)
    )


def _around(marked: Bools, frames: float) -> Floats:
    """(T,): one where marked, and falling to zero over about twice so many frames."""
    reach = max(round(frames), 1)
    shares: Floats = gaussian_filter1d(
        maximum_filter1d(1.0 * marked, 2 * reach + 1), reach / 2, mode="nearest", radius=reach
    )
    return shares
