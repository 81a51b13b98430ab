"""Where hands and feet can be put on the way into a pose."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..body.character import Character
from ..body.joints import INDEX
from ..body.legs import CALVES
from ..body.limits import RELAXED, both_sides
from ..body.rotations import from_vectors
from ..geometry.scenery import UP
from ..geometry.transforms import about_z
from .bulk import bulk_of, some_of
from .limbs import Limb, closed
from .obstacles import Obstacles
from .poses import Poses
from .script import SEAT, Hold

SITTING = both_sides({"pelvis": (-10, 0, 0), "spine": (5, 0, 0), "thigh": (-78, -5, 0), "calf": (85, 0, 0)})
PROPPED = both_sides({"upperarm": (25, -22, -15), "lowerarm": (-60, 0, -45)}) + 0.5 * RELAXED
FORWARD = both_sides({"upperarm": (-32, -10, -8), "lowerarm": (-42, 0, -20)}) + RELAXED
PALM = 0.075  # arm lengths from a wrist to what its hand lies on
DROOP = np.radians(22)  # of a hand that bears weight, from the wrist to the fingers
ARMREST = (0.12, 0.34)  # m above the seat
LEVEL = 0.035  # m by which what is under a hand may be uneven
PLANTED = np.array([0.52, 0.62, 0.42, 0.72, 0.32, 0.82])  # leg lengths from the hip to a foot that stands on something
HANGING = np.radians([(84, 84), (72, 72), (88, 65), (58, 58), (90, 45), (92, 25), (96, 10)])  # a thigh's lift, its knee
RIM = np.array([(aside, ahead) for aside in np.arange(0.33, 0.16, -0.03) for ahead in (0, -0.08)])  # leg lengths
SPLAYED, TIPTOE = np.radians([35, 36])  # of fingers over a rim, and of a foot on its ball
TOUCHING, NEXT_BEST = 0.008, 0.002  # m of depth that is none, and that the next choice is worth


def _pitched(angle: float) -> Floats:
    return from_vectors(np.array([angle, 0.0, 0.0]))


def _palm_down(arm: Limb) -> Floats:
    """A hand's rotation with its fingers towards -Y."""
    thumb, back = np.array([0.0, 0.0, arm.outwards]), np.array([0.0, 1.0, 0.0])
    return np.column_stack([thumb, np.cross(back, thumb), back])


@dataclass(frozen=True, eq=False)
class Holds:
    character: Character
    obstacles: Obstacles
    presses: bool = True  # whether hands may go to the seat and its armrests

    def as_in(self, key: Poses, limb: Limb) -> Hold:
        positions, turns = key.joints(self.character.skeleton)
        return Hold(key.angles[0], positions[0, limb.end], turns[0, limb.end])

    def on_thigh(self, arm: Limb, leg: Limb) -> Hold:
        bulk, skeleton = bulk_of(self.character), self.character.skeleton
        thigh = bulk.probes.where(bulk.of("thigh", side=leg.side) & (bulk.probes.joints[:, 0] == leg.chain[0]))
        middle = np.abs(thigh.along - 0.5) < 0.2
        thick = (thigh.radii - thigh.offsets[:, 0, 1])[middle].max(initial=0.05)
        place = 0.42 * skeleton.offsets[CALVES[0]] + (
            0.03 * arm.outwards,
            -thick - 0.8 * PALM * arm.length(skeleton),
            0,
        )
        return Hold(PROPPED, place, _pitched(np.pi / 2 + DROOP / 2) @ _palm_down(arm), int(leg.chain[0]))

    def on_armrest(self, arm: Limb, key: Poses, shift: Floats) -> Hold | None:
        seat = key.hips[0, 2] - self.seat_depth
        spots = [(aside, ahead) for ahead in (0.12, 0.04, -0.04) for aside in np.arange(0.2, 0.42, 0.015)]
        return self._pressing(arm, key, shift, np.array(spots), (seat + ARMREST[0], seat + ARMREST[1]))

    def on_seat(self, arm: Limb, key: Poses, shift: Floats, behind: float = 0.0) -> Hold | None:
        seat, length = key.hips[0, 2] - self.seat_depth, self.character.skeleton.leg_length
        spots = [(aside, ahead - behind) for ahead in (0, -0.08, -0.16) for aside in (0.31, 0.27, 0.35)]
        return self._pressing(arm, key, shift, length * np.array(spots), (seat - 0.06, seat + 0.1))

    def on_rim(self, arm: Limb, key: Poses, shift: Floats) -> Hold | None:
        """As far out as a seat goes that is too narrow for a flat hand beside the hips."""
        seat, facing = key.hips[0, 2] - self.seat_depth, about_z(key.headings[0])[:2, :2]
        places = key.hips[0, :2] + (self.character.skeleton.leg_length * RIM * (arm.outwards, -1)) @ facing.T
        heights = self.obstacles.heights(places, seat + ARMREST[1], shift)
        if not (self.presses and (fit := np.abs(heights - seat) < 2 * LEVEL).any()):
            return None
        place = np.append(places[fit.argmax()], heights[fit.argmax()]) - shift
        return self.on_top(arm, place, float(key.headings[0]) + SPLAYED * arm.outwards)

    def on_tiptoe(self, key: Poses, leg: Limb) -> Hold:
        """With the ball of the foot where it is."""
        flat, ball, angles = self.as_in(key, leg), INDEX[f"ball_{leg.side}"], key.angles[0].copy()
        turn, angles[ball, 0] = flat.turn @ _pitched(TIPTOE), -TIPTOE
        return Hold(angles, flat.place + (flat.turn - turn) @ self.character.skeleton.offsets[ball], turn)

    def on_top(self, arm: Limb, place: Floats, heading: float) -> Hold:
        """With the palm at a place (3,) of the seat, and the fingers along a heading."""
        length, facing = arm.length(self.character.skeleton), about_z(heading)
        wrist = place + facing @ (0, 0.13 * length, (PALM + 0.13 * np.sin(DROOP)) * length)
        return Hold(PROPPED, wrist, facing @ _pitched(DROOP) @ _palm_down(arm), SEAT)

    def _pressing(self, arm: Limb, key: Poses, shift: Floats, spots: Floats, band: tuple[float, float]) -> Hold | None:
        """At the first of the spots (N, 2), outwards and ahead of the hips, that is level and in a band of heights."""
        facing = about_z(key.headings[0])[:2, :2]
        patch = np.array([(0, 0), (0, 0.05), (0, -0.05), (0.012, 0), (-0.012, 0)])
        places = key.hips[0, :2] + ((spots[:, None] + patch) * (arm.outwards, -1)) @ facing.T
        heights = self.obstacles.heights(places.reshape(-1, 2), band[1] + 0.25, shift).reshape(len(spots), -1)
        fit = (heights.min(axis=1) > band[0]) & (heights.max(axis=1) < band[1]) & (np.ptp(heights, axis=1) < LEVEL)
        if not (self.presses and fit.any()):
            return None
        place = np.append(places[fit.argmax(), 0], heights[fit.argmax()].max()) - shift
        return self.on_top(arm, place, float(key.headings[0]) + 0.2 * arm.outwards)

    @property
    def seat_depth(self) -> float:
        """From the hip joints down to a firm seat."""
        bulk = bulk_of(self.character)
        balls = bulk.placed(*Poses(np.zeros((1, 3)), np.zeros(1), SITTING[None]).joints(self.character.skeleton))
        return float((balls.radii - balls.centres[..., 2])[0, bulk.of("hips")].max()) - TOUCHING

    def sunk(self, leg: Limb, keys: Poses, ankles: Floats, turns: Floats, shift: Floats) -> Floats:
        """(N,): how deep the leg of each key would be in anything, or how far short, with its foot there."""
        skeleton, bulk, keys = self.character.skeleton, bulk_of(self.character), keys.at(slice(None))
        body = keys.joints(skeleton)
        keys.angles[:, leg.chain] = closed(skeleton, leg, body, keys.angles[:, leg.chain], ankles, turns)
        own = np.flatnonzero(leg.regions[bulk.probes.regions])
        balls = some_of(bulk.placed(*keys.joints(skeleton)), own)
        depths = -self.obstacles.gaps(bulk.probes.where(own), balls, np.tile(shift, (len(keys), 1)))[0].min(axis=1)
        short = np.linalg.norm(ankles - body[0][:, leg.chain[0]], axis=1) - 0.985 * leg.length(skeleton)
        worst: Floats = np.maximum(depths - TOUCHING, 3 * short).clip(0)
        return worst

    def foothold(self, leg: Limb, key: Poses, shift: Floats, on_seat: bool = True) -> Hold:
        """For someone who sits: on the floor or `on_seat`, whichever is under it, or else hanging."""
        skeleton, facing = self.character.skeleton, about_z(key.headings[0])
        hip, length = key.joints(skeleton)[0][0, leg.chain[0]], leg.length(skeleton)
        stood = hip + np.outer(PLANTED * length, -facing[:, 1]) + 0.02 * leg.outwards * facing[:, 0]
        soles = stood[:, None, :2] + np.outer([-0.04, 0.06, 0.16], -facing[:2, 1])
        under = self.obstacles.heights(soles.reshape(-1, 2), hip[2] + 0.05, shift).reshape(len(stood), -1)
        stood[:, 2] = under.max(axis=1) + skeleton.heads[leg.end, 2]
        pitches = np.column_stack([HANGING[:, 0], HANGING[:, 0] - HANGING[:, 1]])
        bones = np.linalg.norm(skeleton.offsets[leg.chain[1:]], axis=1)
        hung = hip - np.outer(np.sin(pitches) @ bones, facing[:, 1]) - np.outer(np.cos(pitches) @ bones, UP)
        tilts = np.concatenate([np.zeros(len(stood)), np.radians(15) - pitches[:, 1]])
        ankles, turns = np.vstack([stood, hung]), facing @ from_vectors(np.outer(tilts, (1, 0, 0)))
        costs = self.sunk(leg, key.held(len(ankles)), ankles, turns, shift) + NEXT_BEST * np.arange(len(ankles))
        costs[: len(stood)] += (np.ptp(under, axis=1) > LEVEL) | (np.linalg.norm(stood - hip, axis=1) < 0.45 * length)
        costs[: len(stood)] += (not on_seat) & (under.max(axis=1) > hip[2] - 2 * self.seat_depth)
        return Hold(key.angles[0], ankles[costs.argmin()], turns[costs.argmin()])

    def drawn_up(self, leg: Limb, key: Poses) -> Hold:
        """In the air before the hips, high enough to pass over the seat."""
        facing, length = about_z(key.headings[0]), leg.length(self.character.skeleton)
        hold = self.as_in(key, leg)
        place = key.hips[0] + facing @ (0.11 * leg.outwards * length, -0.74 * length, 0.13 * length)
        return replace(hold, place=place, turn=facing @ _pitched(np.radians(-25)))
