"""How easy a frame of the hand is for an arm at a table, and the elbow that suits it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, cheapest_way, cross, dot, unit
from ..body import joints
from ..body.arms import chain_of, reached
from ..body.limits import both_sides
from ..body.pose import Posed
from ..geometry.scenery import UP
from .things import FAR, Things

AT_EASE = both_sides({"upperarm": (-25, -18, -15), "lowerarm": (-70, 0, -15), "hand": (3, -12, -10)})
SPREADS = np.abs(both_sides({"": (5, 5, 5), "upperarm": (50, 19, 35), "lowerarm": (50, 5, 40), "hand": (17, 30, 30)}))
BEYOND = np.radians(3)  # past a limit: one standard deviation
SWIVELS = np.radians([5, 20, 35, 50, 68, 88])  # of the elbow, outwards from hanging straight down
STRETCHED = 0.92  # of the arm's length, past which the trunk leans
LEAN, LEAN_SPREAD = 0.45, 0.16  # arm lengths by which leaning can bring the shoulder forward at most, and with ease
RISE = 1.4  # leaning lowers the shoulder, so it is no help to a hand that must rise at 45 degrees
STOOPS = 0.33  # m from the table to a seated shoulder. One that is higher can also come down by the rest
# Balls along the arm, from 0 at the shoulder to 1 at the elbow and 2 at the wrist; and their radii in arm lengths.
ALONG = np.array([0.55, 0.78, 1.0, 1.17, 1.34, 1.5, 1.66, 1.82, 1.97])
THICK = np.array([0.095, 0.09, 0.085, 0.085, 0.08, 0.072, 0.064, 0.056, 0.048])
SHIFT, SETTLED = 0.5, 10.0  # the cost of going to the next swivel, and how much more the ends of a move count
SUNK = 0.004  # m of the forearm in something: one standard deviation
FOREARM_DEEP, TOO_DEEP = 0.006, 12.0  # m of that which the solver mends; and the cost of more, which fails a move


class Effort(NamedTuple):
    costs: Floats  # (N,), in squared standard deviations
    poles: Floats  # (N, 3): the way that the elbow points
    short: Floats  # (N,): m by which the hand is out of reach
    sunk: Floats  # (N,): m by which the arm is in something

    def of(self, swivels: Ints) -> Effort:
        return Effort._make(column[np.arange(len(swivels)), swivels] for column in self)

    def steadily(self) -> Effort:
        """The cheapest way through a sequence on which the elbow never jumps, as it could past a bottle."""
        steps = np.abs(np.subtract.outer(*[np.arange(len(SWIVELS))] * 2))
        costs = self.costs.copy()
        for end in (0, -1):  # as it is while the hand stays there
            costs[end] += SETTLED * (costs[end] - costs[end].min())
        return self.of(cheapest_way(costs, np.where(steps > 1, np.inf, SHIFT * steps)))


@dataclass(frozen=True, eq=False)
class Arm:
    """One arm of someone at the table, by which a plan is judged before the whole body is solved."""

    posed: Posed
    side: str

    @cached_property
    def length(self) -> float:
        return float(np.linalg.norm(self.posed.character.skeleton.offsets[chain_of(self.side)[1:]], axis=1).sum())

    @property
    def shoulder(self) -> Floats:
        shoulder: Floats = self.posed.positions[chain_of(self.side)[0]]
        return shoulder

    @property
    def outwards(self) -> Floats:
        return np.array([1.0 if self.side == "r" else -1.0, 0, 0])

    def sunk(self, shoulders: Floats, elbows: Floats, wrists: Floats, things: Things) -> Floats:
        """(...): m by which the arm is in anything, for joints (..., 3). Negative if it is clear."""
        upper, lower = (elbows - shoulders)[..., None, :], (wrists - elbows)[..., None, :]
        centres = shoulders[..., None, :] + np.minimum(ALONG, 1)[:, None] * upper + (ALONG - 1).clip(0)[:, None] * lower
        deepest: Floats = (np.minimum(THICK * self.length, 0.8 * FAR) - things.around.gaps(centres)).max(axis=-1)
        return deepest

    def effort(self, hands: Floats, things: Things) -> Effort:
        """Of frames (N, 4, 4), each with the elbow that suits it best."""
        every = self.efforts(hands, things)
        return every.of(every.costs.argmin(axis=1))

    def efforts(self, hands: Floats, things: Things) -> Effort:
        """With each of SWIVELS, along a second axis."""
        chain, character, line = chain_of(self.side), self.posed.character, hands[:, :3, 3] - self.shoulder
        lean = np.maximum(np.sqrt(dot(line, line)) - STRETCHED * self.length, 0)
        shoulders, along = self.shoulder + lean[:, None] * unit(line), unit(line)[:, None]
        hanging = unit(-UP - (0, 0.3, 0) - dot(-UP - (0, 0.3, 0), along)[..., None] * along)
        out = cross(hanging, along) * self.outwards[0]
        poles = np.cos(SWIVELS)[:, None] * hanging + np.sin(SWIVELS)[:, None] * out
        above = self.posed.turns[joints.PARENTS[chain[0]]]
        wide = np.repeat(hands[:, None], len(SWIVELS), axis=1)
        angles, elbows = reached(character.skeleton, self.side, shoulders[:, None], above, wide, poles)
        limits = character.limits[chain]
        excess = (angles - np.clip(angles, limits[..., 0], limits[..., 1])) / BEYOND
        sunk = self.sunk(shoulders[:, None], elbows, wide[..., :3, 3], things).clip(0)
        costs = (((angles - AT_EASE[chain]) / SPREADS[chain]) ** 2 + excess**2).sum(axis=(2, 3)) + (sunk / SUNK) ** 2
        leans = LEAN * self.length * (1 - RISE * unit(line)[:, 2].clip(0, 1 / RISE))
        short = np.maximum(lean - leans - max(self.shoulder[2] - STOOPS, 0), 0)
        costs += (lean[:, None] / (LEAN_SPREAD * self.length)) ** 2 + TOO_DEEP * (sunk > FOREARM_DEEP)
        return Effort(costs, poles, np.broadcast_to(short[:, None], costs.shape), sunk)
