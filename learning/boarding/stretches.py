"""The least smooth change to trunk, limbs and fingers that takes a stretch of someone's motion out of things.

It is one banded least-squares problem, as in `clearing`. Hands stay where they take, leave or work something.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import ndimage, sparse
from scipy.interpolate import PchipInterpolator

from ..arrays import Bools, Floats, Ints, cross, dot
from ..body import joints, regions
from ..body.character import Character
from ..body.limits import both_sides
from ..body.pose import Freedom
from ..body.rotations import from_angles, from_quaternions, to_angles, to_quaternions, to_vectors
from ..body.solver import freedom_of
from ..settling.limbs import LEGS
from ..settling.linear import Rows, normal, solved, twists_of
from .clashes import Clashes, clashes_of
from .holds import Body
from .surroundings import NO_JOINT, Loose, Surroundings

_DEGREES = {
    "spine": (2, 2, 2),
    "neck": (5, 3, 3),
    "thigh": (6, 4, 6),
    "calf": (10, 1, 2),
    "foot": (10, 4, 8),
    "clavicle": (1, 4, 4),
    "upperarm": (14, 14, 14),
    "lowerarm": (18, 1, 14),
    "hand": (10, 16, 8),
    **dict.fromkeys(joints.FINGERS, (8, 14, 8)),
}
SPREADS = np.abs(both_sides(_DEGREES))  # of a change: one standard deviation
CLEAR = 0.0015  # m of depth at which a stretch is done
GRADUAL = 0.3  # s over which a change spreads
UNIT = 0.1  # s of a change that count as one error
SOLID, LIMITS = 700.0, 60.0  # per metre of depth, and per radian beyond a joint's range
KEPT, PINNED = 50.0, 6000.0  # per metre that any hand moves, and one that must not
LEVER = 0.1  # m that a radian of it is worth
TOUCHING, TRAPPED = 0.009, 0.008  # m of a gap, with its slack; and of a depth that no hand at work has
STRAINED = np.radians(6)  # by which a wrist may stay beyond its range
LEVEL = 0.5  # m that a radian is worth to a hand with something to spill
LED = 4.0  # times as firmly a hand keeps to a detour, and a foot to its place
TRIES, LONGEST = 3, 1.3  # guesses at which gaps will close, and standard deviations in one step
_HANDS, _HEAD = np.flatnonzero(joints.named("hand")), joints.INDEX["head"]
_ENDS: Ints = np.array([region.joint for region in regions.REGIONS.values()])[
    regions.OF_JOINT
]  # a finger's is its hand


def depths_of(clashes: Clashes, angles: Floats, character: Character) -> Floats:
    """(S,): the deepest at each sample. A wrist that is bent too far counts as the way that its fingers must go."""
    wrists, limits = angles[:, _HANDS, :2], character.limits[_HANDS, :2]
    depths: Floats = LEVER * (np.abs(wrists - wrists.clip(limits[..., 0], limits[..., 1])) - 2 * STRAINED).max(
        axis=(1, 2)
    ).clip(0)
    np.maximum.at(depths, clashes.samples, -clashes.gaps)
    return depths


class Solution(NamedTuple):
    cost: float  # of what is left
    depths: Floats  # (S,)
    changes: Floats  # (S, D), in standard deviations


@dataclass(frozen=True, eq=False)
class Stretch:
    around: Surroundings
    frames: Ints  # its samples
    detours: Mapping[int, Floats] = field(default_factory=dict)  # by hand, (S, 3): how far from its path it is led

    @cached_property
    def before(self) -> Body:
        return self.around.at(self.frames)

    @cached_property
    def angles(self) -> Floats:
        return to_angles(self.around.motion.rotations[self.frames])

    @cached_property
    def first(self) -> Clashes:
        return clashes_of(self.around, self.frames, self.before)

    @cached_property
    def freedom(self) -> Freedom:
        """Of the fingers and the legs, only those that are in something."""
        free, deep = joints.named("spine", "neck", "clavicle", "upperarm", "lowerarm", "hand"), self.first.gaps < -CLEAR
        for finger in (joints.named(name, side=side) for name in joints.FINGERS for side in joints.SIDES):
            free |= finger & finger[self.first.movers[deep]].any()
        for leg in (leg for leg in LEGS if leg.joints[self.first.movers[deep]].any()):
            free[leg.chain] = True
        return freedom_of(self.around.character, free)

    @cached_property
    def spreads(self) -> Floats:
        return np.asarray(SPREADS[self.freedom.angles])

    @cached_property
    def moves(self) -> Floats:
        """(J + 1, D), so that nothing moves NO_JOINT."""
        return np.vstack([self.freedom.moves, np.zeros(len(self.spreads))])

    @cached_property
    def free(self) -> slice:
        """The samples that may change: not the ends, unless they are the Take's."""
        return slice(int(self.frames[0] > 0), len(self.frames) - int(self.frames[-1] < len(self.around.motion) - 1))

    @cached_property
    def shares(self) -> Floats:
        """(S,): the time that each sample stands for, in UNIT."""
        return np.asarray(np.gradient(self.frames) / self.around.motion.fps / UNIT)

    @cached_property
    def smoothness(self) -> Floats:
        """(S, S): the cost of a change's size and acceleration. It is at rest beyond the ends."""
        steps = np.pad(np.diff(self.frames), 1, "edge") / self.around.motion.fps / GRADUAL
        slopes = np.diff(np.pad(np.eye(len(self.frames)), ((1, 1), (0, 0)), "edge"), axis=0) / steps[:, None]
        bends = sparse.csr_array(np.diff(slopes, axis=0) * (2 * self.shares**0.5 / (steps[1:] + steps[:-1]))[:, None])
        return np.asarray(np.diag(self.shares) + (bends.T @ bends).toarray())

    def _touching(self, end: int, among: Bools) -> Bools:
        """(S,): whether the head or that hand is on a loose part, in one of these of the first clashes."""
        own = among & (self.first.parts >= 0) & (self.first.gaps < TOUCHING) & (_ENDS[self.first.movers] == end)
        return np.isin(np.arange(len(self.frames)), self.first.samples[own])

    def _carrying(self, hand: int) -> Bools:
        carriers = np.reshape([loose.carriers[self.frames] for loose in self.around.loose], (-1, len(self.frames)))
        return np.asarray((carriers == hand).any(axis=0))

    def seconds_from(self, samples: Ints | Bools) -> Floats:
        """(S,): from the nearest of these."""
        gaps = np.abs(self.frames[:, None] - np.unique(self.frames[samples])) / self.around.motion.fps
        return np.asarray(gaps.min(axis=1, initial=np.inf))

    def pinned(self, hand: int) -> Bools:
        """(S,): whether it takes, leaves or works something. One on which a lid closes does not."""
        pinned = np.zeros(len(self.frames), bool)
        for number, loose in enumerate(self.around.loose):
            own, exact = self.first.parts == number, loose.exact[self.frames]
            trapped = self._touching(hand, own & (self.first.gaps < -TRAPPED))
            spare = self.seconds_from(trapped) > GRADUAL
            idle = trapped.any() and (self._touching(joints.MIRRORED[hand], self._beside(loose)) & exact).any()
            pinned |= exact & ((self._touching(hand, own) & spare & (not idle)) | (loose.carriers[self.frames] == hand))
        return pinned

    def _beside(self, loose: Loose) -> Bools:
        """The first clashes with any piece of the same prop."""
        return np.isin(self.first.parts, [n for n, each in enumerate(self.around.loose) if each.group == loose.group])

    @cached_property
    def ties(self) -> list[tuple[int, int, Floats]]:
        """Each hand or foot, what it stays with, and how firmly (S,): the world, or what is on the thing it carries."""
        legs = (leg for leg in LEGS if self.freedom.angles[leg.end].any())
        ties = [(leg.end, NO_JOINT, LED * KEPT * self.shares**0.5) for leg in legs]
        two_handed = [number for number, loose in enumerate(self.around.loose) if loose.both]
        for hand, other in (_HANDS, _HANDS[::-1]):
            kept = KEPT * self.shares**0.5 * (LED if hand in self.detours else 1)
            ties.append((hand, NO_JOINT, np.where(self.pinned(hand), PINNED, kept)))
            own, shared = self.first.partners == hand, np.isin(self.first.parts, two_handed)
            meetings = (other, self._touching(other, own & shared)), (_HEAD, self._touching(_HEAD, own))
            ties += [(hand, end, SOLID * meets) for end, meets in meetings if meets.any()]
        return ties

    def solution(self, rounds: int) -> Solution:
        """The best of so many steps, and of none."""
        changes, clashes = np.zeros((len(self.frames), len(self.spreads))), self.first
        angles, body, best = self.angles, self.before, Solution(np.inf, np.zeros(0), changes)
        for done in range(rounds + 1):
            depths = depths_of(clashes, angles, self.around.character)
            cost = float((clashes.gaps.clip(max=0) ** 2).sum() + 4 * (depths**2).sum())
            stalled = done > 2 and cost > 0.85 * best.cost
            best = min(best, Solution(cost, depths, changes), key=lambda each: each.cost)
            if depths.max() < CLEAR or stalled or done == rounds:
                break
            if self.detours and not done:  # what it is led round must not hold it back
                clashes = Clashes._make(column[:0] for column in clashes)
            changes, angles = changes + self._step(changes, angles, body, clashes), self.angles.copy()
            angles[:, self.freedom.angles] += changes * self.spreads
            turns = from_angles(angles)
            turns[:, 0] = from_quaternions(self.around.motion.rotations[self.frames, 0])
            body = self.around.character.skeleton.forward(self.before[0][:, 0], turns)
            clashes = clashes_of(self.around, self.frames, body)
        return best

    def apply(self, solution: Solution, rotations: Floats) -> None:
        """To those (T, J, 4) of the whole motion."""
        span, free = slice(self.frames[0], self.frames[-1] + 1), self.freedom.angles
        angles = to_angles(rotations[span])
        angles[:, free] += PchipInterpolator(self.frames, solution.changes * self.spreads)(
            np.arange(span.start, span.stop)
        )
        rotations[span, free.any(axis=1)] = to_quaternions(from_angles(angles[:, free.any(axis=1)]))

    def _step(self, changes: Floats, angles: Floats, body: Body, clashes: Clashes) -> Floats:
        """Only gaps that would close push, so it guesses which those are, solves, and guesses again."""
        (count, size), free = changes.shape, self.free
        twists = twists_of(self.freedom.angles, angles, body[1][:, joints.PARENTS], *body) * self.spreads[:, None]
        blocks, slopes = np.zeros((count, size, size)), self.smoothness @ changes
        for tie in self.ties:
            errors, rates = self._tied(*tie, body, twists)
            blocks += rates @ rates.swapaxes(1, 2)
            slopes += dot(rates, errors[:, None])
        now, before = angles[:, self.freedom.angles], self.angles[:, self.freedom.angles]
        low, high = self.around.character.limits[self.freedom.angles].T
        leeway = np.where(np.isin(self.freedom.owners, _HANDS), STRAINED, np.inf)
        excess = now - now.clip(before.clip(low - leeway, low), before.clip(high, high + leeway))
        stiffness = (LIMITS * self.spreads) ** 2 * (excess != 0)
        blocks[:, np.arange(size), np.arange(size)] += stiffness
        slopes += stiffness * excess / self.spreads
        gaps, step = self._rows(clashes, twists), np.zeros_like(changes)
        bands, pushing = np.array([np.pad(np.diag(self.smoothness, n), (0, n)) for n in range(3)]), gaps.errors < 0
        for _ in range(TRIES):
            own, pushes = normal(gaps.where(pushing), count)
            step[free] = solved((blocks + own)[free], bands[:, free], -(slopes + pushes)[free])
            closing = gaps.errors + dot(gaps.rates, step[gaps.samples]) < 0
            if (closing == pushing).all():
                break
            pushing = closing
        longest = ndimage.gaussian_filter1d(ndimage.maximum_filter1d(np.abs(step).max(axis=1), 9), 2.0)
        return np.asarray(step / np.maximum(longest / LONGEST / (1 + bool(self.detours)), 1)[:, None])

    def _rows(self, clashes: Clashes, twists: Floats) -> Rows:
        wrenches = np.hstack([cross(clashes.points, clashes.ways), clashes.ways])
        bounds = np.searchsorted(clashes.samples, np.arange(1, len(twists)))
        rates = np.vstack([own @ twist.T for own, twist in zip(np.split(wrenches, bounds), twists, strict=True)])
        rates *= self.moves[clashes.movers] - self.moves[clashes.partners]
        weights = SOLID * self.shares[clashes.samples].clip(max=1) ** 0.5
        return Rows(clashes.samples, weights * clashes.gaps, weights[:, None] * rates)

    def _tied(self, hand: int, anchor: int, weights: Floats, body: Body, twists: Floats) -> tuple[Floats, Floats]:
        """The errors (S, 6) of a hand from where it was beside its anchor, and their rates (S, D, 6)."""
        (places, turns), (old_places, old_turns) = body, self.before
        place, turn = old_places[:, hand], old_turns[:, hand]
        if anchor == NO_JOINT:
            place = place + (weights < PINNED)[:, None] * self.detours.get(hand, 0.0)
        else:
            since = turns[:, anchor] @ old_turns[:, anchor].swapaxes(1, 2)
            place, turn = places[:, anchor] + dot(since, (place - old_places[:, anchor])[:, None]), since @ turn
        levers = np.where(self._carrying(hand) & (weights < SOLID), LEVEL, LEVER)[:, None]
        errors = np.hstack([places[:, hand] - place, levers * to_vectors(turns[:, hand] @ turn.swapaxes(1, 2))])
        spins = twists[..., :3]
        rates = np.concatenate(
            [twists[..., 3:] + cross(spins, places[:, None, hand]), levers[..., None] * spins], axis=2
        )
        return weights[:, None] * errors, weights[:, None, None] * rates * (self.moves[hand] - self.moves[anchor])[
            :, None
        ]
