"""The angles that put a hand exactly in a frame, in closed form and for many frames at once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, cross, dot, unit
from ..body import joints
from ..body.limits import both_sides
from ..body.pose import Posed
from ..body.rotations import from_angles
from ..body.skeleton import Skeleton
from ..geometry.scenery import UP
from ..geometry.transforms import about_z
from .things import FAR, Things

BONES = ("upperarm", "lowerarm", "hand")
FOREARM_SHARE = 0.6  # of the twist between the elbow and the palm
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


def chain_of(side: str) -> list[int]:
    return [joints.INDEX[f"{bone}_{side}"] for bone in BONES]


def reached(
    skeleton: Skeleton, side: str, shoulders: Floats, above: Floats, hands: Floats, poles: Floats
) -> tuple[Floats, Floats]:
    """The angles (..., 3, 3) of an arm, and its elbows (..., 3), which bend towards the poles (..., 3).

    `above` (..., 3, 3) is the world rotation of the collarbone. A hand that is too far is pointed at.
    """
    upper, lower = np.linalg.norm(skeleton.offsets[chain_of(side)[1:]], axis=1)
    line = hands[..., :3, 3] - shoulders
    length, along = np.sqrt(dot(line, line)).clip(abs(upper - lower) + 1e-3, upper + lower - 1e-5), unit(line)
    aside = unit(poles - dot(poles, along)[..., None] * along)
    cosine = ((upper**2 + length**2 - lower**2) / (2 * upper * length))[..., None]
    down, hinge = cosine * along + np.sqrt(1 - cosine**2) * aside, cross(along, aside)
    arm = np.stack([hinge, cross(-down, hinge), -down], axis=-1)
    bend = np.arccos((length**2 - upper**2 - lower**2) / (2 * upper * lower))
    elbow = np.zeros(down.shape)
    elbow[..., 0] = -bend
    rest = (arm @ from_angles(elbow)).swapaxes(-1, -2) @ hands[..., :3, :3]
    elbow[..., 2] = FOREARM_SHARE * _angles(rest)[..., 2]
    angles = _angles(above.swapaxes(-1, -2) @ arm), elbow, _angles(about_z(-elbow[..., 2]) @ rest)
    return np.stack(angles, axis=-2), shoulders + upper * down


def _angles(turns: Floats) -> Floats:
    """As `to_angles`, but from matrices; by way of quaternions it takes five times as long."""
    x, y, z = turns[..., 0, 2], turns[..., 1, 2], turns[..., 2, 2]
    scale = np.arctan2(sine := np.hypot(x, y) + 1e-12, z) / sine
    roll = np.arctan2(turns[..., 1, 0] - turns[..., 0, 1], turns[..., 0, 0] + turns[..., 1, 1])
    return np.stack([-y * scale, x * scale, roll], axis=-1)


class Effort(NamedTuple):
    costs: Floats  # (N,), in squared standard deviations
    poles: Floats  # (N, 3): the way that the elbow points
    short: Floats  # (N,): m by which the hand is out of reach
    sunk: Floats  # (N,): m by which the arm is in something

    def of(self, swivels: Ints) -> Effort:
        return Effort._make(column[np.arange(len(swivels)), swivels] for column in self)

    def steadily(self) -> Effort:
        """The cheapest way through a sequence on which the elbow never jumps, as it could past a bottle (Viterbi)."""
        steps = np.abs(np.subtract.outer(*[np.arange(len(SWIVELS))] * 2))
        steps, costs, backs = np.where(steps > 1, np.inf, SHIFT * steps), self.costs.copy(), []
        for end in (0, -1):  # as it is while the hand stays there
            costs[end] += SETTLED * (costs[end] - costs[end].min())
        totals = costs[0]
        for row in costs[1:]:
            backs.append((ways := totals + steps).argmin(axis=1))
            totals = ways.min(axis=1) + row
        path = [totals.argmin()]
        for back in reversed(backs):
            path.append(back[path[-1]])
        return self.of(np.array(path[::-1]))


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
