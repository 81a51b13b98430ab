"""The least smooth change to a whole passage that keeps it out of the room and of itself.

It is one least-squares problem over every second frame. The errors of a frame involve only that frame, and smoothness
only its neighbours, so the normal equations are banded. The first and the last frame do not change.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from ..arrays import Floats, Ints, cross, dot
from ..body import joints
from ..body.character import Character
from ..body.legs import BALLS, FEET
from ..body.limits import both_sides
from ..body.pose import Freedom
from ..body.solver import freedom_of
from ..geometry.scenery import UP
from ..geometry.transforms import about_z
from .bulk import apart, bulk_of
from .limbs import ARMS, LEGS, closed, turned
from .linear import Rows, normal, solved, twists_of
from .obstacles import Obstacles
from .playing import Draft, skimming
from .poses import Poses

EVERY, ROUNDS, TRIES = 2, 6, 3  # frames to a sample; times that gaps are measured; guesses at which of them will close
_DEGREES = {
    "pelvis": (6, 3, 3),
    "spine": (4, 3, 3),
    "neck": (6, 4, 4),
    "thigh": (12, 8, 8),
    "calf": (16, 1, 2),
    "foot": (14, 6, 6),
    "upperarm": (14, 12, 14),
    "lowerarm": (18, 1, 14),
    "hand": (10, 16, 8),
}
SPREADS = np.abs(both_sides(_DEGREES))  # of a change: one standard deviation
SHIFT = 0.025  # m of the hips: likewise
STIFF = 30.0  # the weight of a change's acceleration, from sample to sample, against that of its size
_SMOOTHNESS = np.array([[1 + 6 * STIFF], [-4 * STIFF], [STIFF]])
SOLID, LIMITS = 260.0, 40.0  # per metre of depth, and per radian beyond a joint's range
PINS, LEVER = np.array([900.0, 900.0, 60.0, 60.0]), 0.12  # per metre for feet and hands; m that a radian is worth
CLEAR, NEAR = 0.005, 0.015  # m of depth that is left alone, and of a gap that a step might close
LONGEST = 1.6  # standard deviations in one round
SOLES, HELD_UP = np.append(FEET, BALLS), 0.6  # and the share of a depth that their sagging towards a seat counts as
ENDS = np.array([limb.end for limb in (*LEGS, *ARMS)])


def cleared(character: Character, draft: Draft, obstacles: Obstacles) -> tuple[Poses, float]:
    """And the greatest depth that is left, in metres."""
    count = len(draft.poses)
    frames = np.linspace(0, count - 1, max(count // EVERY, 5)).round().astype(int)
    problem = _Problem(character, obstacles, Draft(draft.poses.at(frames), draft.seat[frames], draft.pinned[frames]))
    changes = np.zeros((len(frames), len(problem.spreads)))
    best = np.inf, 0.0, changes
    for left in range(ROUNDS, -1, -1):
        poses = problem.changed(problem.draft.poses, changes)
        gaps, pins = problem.rows(poses)
        depths = -gaps.errors.clip(max=0) / SOLID
        if (cost := float((depths**3).sum())) < best[0]:
            best = cost, float(depths.max(initial=0)), changes
        if depths.max(initial=0) < CLEAR or not left:
            break
        changes = changes + problem.step(poses, changes, gaps, pins)
    poses = problem.changed(draft.poses, CubicSpline(frames, best[2], bc_type="clamped")(np.arange(count)))
    return _replanted(character, poses, draft), best[1]


def _replanted(character: Character, poses: Poses, draft: Draft) -> Poses:
    """Feet exactly where they were planted."""
    body, before = poses.joints(character.skeleton), draft.poses.joints(character.skeleton)
    for leg, pinned in zip(LEGS, draft.pinned.T, strict=False):
        shares = np.maximum(gaussian_filter1d(maximum_filter1d(pinned * 1.0, 5), 1.0), pinned)
        places = body[0][:, leg.end] + (before[0] - body[0])[:, leg.end] * shares[:, None]
        turns = turned(body[1][:, leg.end], before[1][:, leg.end], shares)
        poses.angles[:, leg.chain] = closed(character.skeleton, leg, body, poses.angles[:, leg.chain], places, turns)
    return poses


@dataclass(frozen=True, eq=False)
class _Problem:
    character: Character
    obstacles: Obstacles
    draft: Draft  # of the samples

    @cached_property
    def freedom(self) -> Freedom:
        return freedom_of(self.character, joints.named(*_DEGREES), root=True)

    @cached_property
    def spreads(self) -> Floats:
        return np.concatenate([np.full(3, SHIFT), SPREADS[self.freedom.angles]])

    @cached_property
    def _carried(self) -> Floats:
        """(P, D): the share of each probe that each unknown moves."""
        probes = bulk_of(self.character).probes
        shares: Floats = np.einsum("pk,pkd->pd", probes.weights, self.freedom.moves[probes.joints])
        return shares

    @cached_property
    def _pins(self) -> tuple[Floats, Floats]:
        positions, turns = self.draft.poses.joints(self.character.skeleton)
        return positions[:, ENDS], turns[:, ENDS]

    @cached_property
    def _lowest(self) -> Floats:
        """(S, 4): of SOLES. A foot that was lifted over a seat is not let down to drag on it."""
        points = self.draft.poses.joints(self.character.skeleton)[0][:, SOLES]
        clear = skimming(self.character.skeleton, self.obstacles, SOLES, points, self.draft.seat)
        lifted = ~np.tile(self.draft.pinned[:, :2], 2) & (clear > self.obstacles.room.floor)
        return np.asarray(np.where(lifted, np.minimum(clear, points[..., 2]), -np.inf))

    def _sagging(self, positions: Floats, twists: Floats) -> tuple[Ints, Floats, Floats]:
        spare = positions[:, SOLES, 2] - self._lowest
        samples, which = np.nonzero(np.isfinite(spare))
        wrenches = np.hstack([cross(positions[samples, SOLES[which]], UP), np.tile(UP, (len(samples), 1))])
        rates = np.einsum("nw,nwd->nd", wrenches, twists[samples]) * self.freedom.moves[SOLES[which]]
        return samples, HELD_UP * spare[samples, which], HELD_UP * rates

    def changed(self, poses: Poses, changes: Floats) -> Poses:
        steps, angles = changes * self.spreads, poses.angles.copy()
        angles[:, self.freedom.angles] += steps[:, 3:]
        return Poses(poses.hips + steps[:, :3], poses.headings, angles)

    def rows(self, poses: Poses) -> tuple[Rows, Rows]:
        """Of the gaps that are narrow, and of the hands and feet that stay."""
        bulk, (positions, turns) = bulk_of(self.character), poses.joints(self.character.skeleton)
        balls, twists = bulk.placed(positions, turns), self._twists(poses, positions, turns)
        every = np.arange(len(bulk.probes))
        sets = [(every, *self.obstacles.gaps(bulk.probes, balls, self.draft.seat), None)]
        for limb in (*LEGS, *ARMS):
            own = bulk.swinging(limb.kinds, limb.side)
            sets.append((own, *apart(balls, own, bulk.others(limb.kinds, limb.side))))  # type: ignore[arg-type]
        found = [self._sagging(positions, twists)]
        for own, gaps, normals, partners in sets:
            spare = gaps - gaps[[0, -1]].min(axis=0).clip(max=0)  # what the ends have is no fault
            samples, which = np.nonzero(spare < NEAR)
            ways, moved = normals[samples, which], self._carried[own[which]]
            if partners is not None:
                moved = moved - self._carried[partners[samples, which]]
            wrenches = np.hstack([cross(balls.centres[samples, own[which]], ways), ways])
            found.append((samples, spare[samples, which], np.einsum("nw,nwd->nd", wrenches, twists[samples]) * moved))
        samples, errors, rates = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(samples, kind="stable")
        return Rows(samples[order], SOLID * errors[order], SOLID * rates[order]), self._pinned(positions, turns, twists)

    def _pinned(self, positions: Floats, turns: Floats, twists: Floats) -> Rows:
        samples, limbs = np.nonzero(self.draft.pinned)
        places, own = positions[samples, ENDS[limbs]], twists[samples].swapaxes(1, 2)
        twisted = cross(self._pins[1][samples, limbs].swapaxes(1, 2), turns[samples, ENDS[limbs]].swapaxes(1, 2))
        errors = np.hstack([places - self._pins[0][samples, limbs], LEVER * twisted.sum(axis=1) / 2])
        rates = np.concatenate([own[..., 3:] + cross(own[..., :3], places[:, None]), LEVER * own[..., :3]], axis=2)
        rates = (rates * self.freedom.moves[ENDS[limbs], :, None]).swapaxes(1, 2) * PINS[limbs, None, None]
        return Rows(np.repeat(samples, 6), (errors * PINS[limbs, None]).ravel(), rates.reshape(-1, len(self.spreads)))

    def _twists(self, poses: Poses, positions: Floats, turns: Floats) -> Floats:
        """(S, 6, D): as `Posed` has them, for all samples at once, and with the pelvis turning about the hips."""
        above, pivots = turns[:, joints.PARENTS], positions.copy()
        above[:, 0], pivots[:, 0] = about_z(poses.headings), poses.hips
        turning = twists_of(self.freedom.angles, poses.angles, above, pivots, turns)
        shifting = np.broadcast_to(np.eye(6)[3:], (len(poses), 3, 6))
        twists: Floats = np.concatenate([shifting, turning], axis=1).swapaxes(1, 2) * self.spreads
        return twists

    def step(self, poses: Poses, changes: Floats, gaps: Rows, pins: Rows) -> Floats:
        """(S, D). Only gaps that would close push, so it guesses which those are, solves, and guesses again."""
        count, size = changes.shape
        blocks, slopes = normal(pins, count)
        angles, ends = poses.angles[:, self.freedom.angles], self.draft.poses.angles[[0, -1]][:, self.freedom.angles]
        low, high = self.character.limits[self.freedom.angles].T
        excess = angles - angles.clip(np.minimum(low, ends.min(axis=0)), np.maximum(high, ends.max(axis=0)))
        stiffness = (LIMITS * self.spreads[3:]) ** 2 * (excess != 0)
        blocks[:, np.arange(3, size), np.arange(3, size)] += stiffness
        slopes[:, 3:] += stiffness * excess / self.spreads[3:]
        slopes += changes + STIFF * np.diff(np.pad(changes, ((2, 2), (0, 0))), 4, axis=0)
        step, pushing = np.zeros_like(changes), gaps.errors < 0
        for _ in range(TRIES):
            own, pushes = normal(gaps.where(pushing), count)
            step[1:-1] = solved((blocks + own)[1:-1], _SMOOTHNESS, -(slopes + pushes)[1:-1])
            closing = gaps.errors + dot(gaps.rates, step[gaps.samples]) < 0
            if (closing == pushing).all():
                break
            pushing = closing
        longest = gaussian_filter1d(maximum_filter1d(np.abs(step).max(axis=1), 7), 1.5)
        return np.asarray(step / np.maximum(longest / LONGEST, 1)[:, None])
