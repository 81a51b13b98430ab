"""Cuts a walk or a run into cycles, each from one passing of the left ankle beyond the right to the next."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline

from ..learning.arrays import Floats, dot
from ..learning.body import joints
from ..learning.body.legs import legs_of
from ..learning.body.limits import MIRROR
from ..learning.body.motion import Motion
from ..learning.body.rotations import from_quaternions, to_angles, to_quaternions
from ..learning.geometry.transforms import about_z, wrapped
from ..learning.locomotion.clip import reference
from ..learning.locomotion.feet import CONTACTS, footfalls, levelled, planted
from ..learning.locomotion.stance import ahead_of, heading_along, headings_of

PHASES = np.arange(40) / 40
SECONDS = (0.45, 2.6)  # of a cycle
SLOWEST, ASKEW = 0.2, np.radians(20)  # m/s; and between the way that the hips face and go
STRAIGHT, EVEN = np.radians(32), 0.13  # a steady cycle's turn, and the share by which its speed changes


class Cycle(NamedTuple):
    """At PHASES. One that begins with the right foot is mirrored."""

    angles: Floats  # (N, J, 3); the pelvis's from the way that it goes
    offsets: Floats  # (N, 3): the pelvis, from a point on the floor that goes straight and evenly
    bearing: Floats  # (N,): of the left foot, 0 to 1
    seconds: float
    speed: float  # m/s
    turn: float  # radians to the left
    gain: float  # m/s by which its second half is quicker than its first

    @property
    def steady(self) -> bool:
        return abs(self.turn) < STRAIGHT and abs(self.gain) < EVEN * self.speed


def cycles_of(motion: Motion) -> list[Cycle]:
    """Of a motion on the reference body."""
    skeleton = reference().skeleton
    if not set(CONTACTS) <= set(motion.contacts):
        motion = levelled(skeleton, footfalls(skeleton, motion))
    facings, ankles = np.unwrap(headings_of(from_quaternions(motion.rotations[:, 0]))), legs_of(skeleton, motion).ankles
    lead, cycles = dot((ankles[:, 0] - ankles[:, 1])[:, :2], ahead_of(facings)), []
    for side, ahead in enumerate((lead, -lead)):
        before = np.flatnonzero((ahead[:-1] <= 0) & (ahead[1:] > 0))
        for first, last in pairwise(before + ahead[before] / (ahead[before] - ahead[before + 1])):
            if SECONDS[0] < (last - first) / motion.fps < SECONDS[1] and (
                cycle := _cycle(motion, facings, side, first, last)
            ):
                cycles.append(cycle)
    return cycles


def _cycle(motion: Motion, facings: Floats, side: int, first: float, last: float) -> Cycle | None:
    frames, seconds = np.arange(len(motion)), (last - first) / motion.fps
    times, root = first + PHASES * (last - first), CubicSpline(frames, motion.root)
    start, middle, end = root([first, (first + last) / 2, last]) * (1, 1, 0)
    course, speed = float(heading_along(end - start)), float(np.linalg.norm(end - start)) / seconds
    if speed < SLOWEST or abs(wrapped(np.interp(times, frames, facings).mean() - course)) > ASKEW:
        return None
    rotations, back = motion.rotations.copy(), about_z(-course)
    rotations[:, 0] = to_quaternions(back @ from_quaternions(rotations[:, 0]))
    angles = CubicSpline(frames, to_angles(rotations))(times)
    offsets = (root(times) - start - np.outer(PHASES, end - start)) @ back.T
    offsets[:, :2] -= offsets[:, :2].mean(axis=0)
    turn = float(np.diff(np.interp([first, last], frames, facings))[0])
    gain = float(np.linalg.norm(end - middle) - np.linalg.norm(middle - start)) * 2 / seconds
    if side:
        angles, offsets, turn = angles[:, joints.MIRRORED] * MIRROR, offsets * (-1, 1, 1), -turn
    return Cycle(angles, offsets, np.interp(times, frames, planted(motion)[:, side]), seconds, speed, turn, gain)
