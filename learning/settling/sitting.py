"""The Script from standing before a seat to any pose on it: down to a perch, along the seat, and back."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..arrays import Floats
from ..body import joints
from ..body.legs import CALVES, FEET
from ..body.limits import RELAXED, both_sides
from ..geometry.transforms import wrapped
from ..locomotion.easing import ease, least_jerk
from ..locomotion.fairing import lengths_along
from ..locomotion.stance import ahead_of
from .figures import Manner
from .holds import FORWARD, SITTING, Holds
from .limbs import ARMS, LEGS, Limb
from .lying import ROLLED, roll_over
from .playing import BOW
from .poses import NECK, Poses, lies
from .script import Hold, Move, Script, Shift, Span

PERCHES = np.arange(0.06, 0.42, 0.02)  # m from the edge of a seat to the hips
STRIDE = 0.6  # leg lengths from the ankles to the hips, at most
THERE = 0.05  # m from the pose, within which no one scoots
HOP, HOP_SECONDS, HOP_LIFT = 0.36, 0.7, 0.018  # leg lengths of one scoot; its time; m that the hips rise
ROCK, LEAN = np.radians(14), np.radians(-24)  # of the trunk: in a scoot, and while the legs are up
SWIVEL, SWIVEL_SECONDS = np.radians(40), 1.5  # a wider turn on the seat is a move of its own
STEP_SECONDS, REACH_SECONDS, SETTLE_SECONDS = 0.42, 0.6, 0.8
LEAN_SECONDS, HITCH_SECONDS = 0.75, 0.5  # to lean on a high seat; and to get up, with a second more for each metre
DIP, LEANING = 0.06, 0.3  # leg lengths by which the knees give first, and the share of the sitting posture by then
BEHIND, PERCHED = 1.15, 0.2  # of the hips' height above a seat: how far they reach back, and the least that they rise
LAST_OFF = 0.6  # of a hitch, by when the feet have left the floor
OUTSTRETCHED = 0.8  # leg lengths from the hips to an ankle
CROOKED = np.radians(60)  # of an elbow that carries something
USUAL_DROP = 0.5  # leg lengths that the hips come down to a chair
LOW = 0.3  # leg lengths from the floor to hips that are got down to by a squat
BALANCING = both_sides({"upperarm": (-50, -34, 0), "lowerarm": (-25, 0, -20)}) + RELAXED  # outside the knees of a squat
_LEGS = joints.named("thigh", "calf", "foot", "ball")


def step_seconds(distance: float) -> float:
    return STEP_SECONDS + 0.55 * distance


def _by_length(lengths: Floats, values: Floats, shares: Floats) -> Floats:
    return np.asarray(np.interp(ease(shares), lengths, values))


def finish(script: Script, holds: Holds, goal: Poses, span: Span, busy: frozenset[str]) -> None:
    """Each limb goes to the pose as the trunk does. Whichever ends on top of the other goes last."""
    positions, time = goal.joints(holds.character.skeleton)[0][0], span.start
    for leg in sorted(LEGS, key=lambda leg: positions[leg.chain[1:], 2].sum()):
        hold = holds.as_in(goal, leg)
        before = next((m.hold for m in reversed(script.moves) if m.limb is leg), holds.as_in(script.start, leg))
        distance, start = (
            float(np.linalg.norm(np.asarray(hold.place) - np.asarray(before.place))),
            max(time, script.free_from(leg)),
        )
        time = start + step_seconds(distance)
        script.moves.append(Move(leg, hold, Span(start, time)))
    end = max(span.end, time - 0.1)
    for number, arm in enumerate(sorted(ARMS, key=lambda arm: positions[arm.chain[1:], 2].sum())):
        far = float(np.abs(goal.angles[0] - FORWARD)[arm.chain[:2]].max())
        start = max(end - 0.5 - 0.25 * far + 0.2 * number, script.free_from(arm) - 0.1, 0)
        span = Span(start, start + 0.6 + 0.25 * far)
        script.moves.append(Move(arm, Hold(goal.angles[0]), span, arm.side not in busy))  # a prop is not waved about


@dataclass(eq=False)
class Sitting:
    holds: Holds
    script: Script
    goal: Poses
    manner: Manner
    busy: frozenset[str]  # the sides whose hands hold something
    time: float = 0.0  # when the trunk's last move ends
    seat: Floats = field(init=False)  # how far from its place the seat then is

    def __post_init__(self) -> None:
        self.seat, own = self.script.seat, self.script.start.headings
        self.goal = replace(self.goal, headings=own + wrapped(self.goal.headings - own))

    def written(self, edge: Floats) -> Script:
        key = self._down(edge + self.seat)
        key = self._slid(key) if self.seat.any() else key
        self.back(self.scooted(key))
        return self.script

    @property
    def _length(self) -> float:
        return self.holds.character.skeleton.leg_length

    def upright(self, places: Floats, heading: float, lean: float = 0.0) -> Poses:
        """Sitting at places (N, 2), with the actor's own carriage of the head and shoulders."""
        angles = np.where(_LEGS[:, None], SITTING, self.script.start.angles[0] + SITTING) + lean * BOW
        angles[0, 1:] = 0
        spread = places[:, None] + np.vstack([np.zeros(2), 0.05 * ahead_of(np.arange(4) * np.pi / 2)])
        hips, depth = self.goal.hips[0], self.holds.seat_depth
        under = self.holds.obstacles.heights(spread.reshape(-1, 2), hips[2] + 0.08, self.seat)
        own = np.linalg.norm(places - hips[:2] - self.seat[:2], axis=1) < THERE
        heights = np.maximum(under.reshape(len(places), -1).max(axis=1) + depth - 0.008, hips[2] - 0.12)
        heights = np.where(own & (not lies(self.holds.character.skeleton, self.goal)), hips[2], heights)
        return Poses(
            np.column_stack([places, heights]), np.full(len(places), heading), np.tile(angles, (len(own), 1, 1))
        )

    def _perch(self, edge: Floats) -> tuple[Poses, bool]:
        """As far onto the seat as the feet allow where they stand; and whether they must leave the floor instead."""
        start, skeleton = self.script.start, self.holds.character.skeleton
        heading, goal = float(start.headings[0]), self.goal.hips[0, :2] + self.seat[:2]
        ahead, (positions, turns) = ahead_of(heading), start.joints(skeleton)
        deepest = float((edge[:2] - goal) @ ahead)
        places = edge[:2] - np.outer(np.append(PERCHES[deepest - THERE > PERCHES], deepest), ahead)
        if np.linalg.norm(places[-1] - goal) < 2 * THERE:
            places[-1] = goal
        keys = self.upright(places, heading)
        fits = np.linalg.norm(places - positions[0, FEET, :2].mean(axis=0), axis=1) < STRIDE * self._length
        if keys.hips[-1, 2] - positions[0, FEET, 2].min() < LOW * self._length:
            return keys.at([-1]), False
        for leg in LEGS:
            ankles, feet = (np.repeat(each[:, leg.end], len(keys), axis=0) for each in (positions, turns))
            fits &= self.holds.sunk(leg, keys, ankles, feet, self.seat) < 0.012
        if fits.any():
            return keys.at([int(np.flatnonzero(fits)[-1])]), False
        return keys.at([int(np.abs((edge[:2] - places) @ ahead - 0.22 * self._length).argmin())]), True

    def _down(self, edge: Floats) -> Poses:
        key, hitched = self._perch(edge)
        if hitched:
            self._hitch(key, edge)
            return key
        drop = float(self.script.start.hips[0, 2] - key.hips[0, 2]) / self._length
        share, low, high = np.clip(drop / USUAL_DROP, 0.2, 1.6), self.manner.low, self.manner.high
        descent, squat = low if share > 0.5 else high, drop > 1 - LOW
        span = Span(0, float(np.interp(share, (0.2, 1, 1.6), (high.seconds, low.seconds, 1.5 * low.seconds))))
        bow = np.interp(share, (0.2, 1, 1.6), (high.bow, low.bow, 1.1 * low.bow))
        back = (lambda shares: ease(shares**1.5)) if squat else descent.back
        self.script.shifts.append(Shift(key, span, back, descent.down, 0.0, float(bow), descent.bowing))
        for arm, leg in zip(ARMS, LEGS, strict=True):
            if arm.side in self.busy:
                self._level(arm, span, float(bow))
            elif squat:
                self._hand(arm, Hold(BALANCING), span.part(0.05, 0.45))
                self._hand(arm, self.holds.on_seat(arm, key, self.seat, 0.08), span.part(0.5, 0.95))
            else:
                hold = self.holds.on_armrest(arm, key, self.seat) or self.holds.on_thigh(arm, leg)
                self._hand(arm, hold, span.part(0.04, 0.6))
        self.time = span.end
        return key

    def _hitch(self, key: Poses, edge: Floats) -> None:
        """Onto a seat that is too high to sit down on, as a child does it.

        They lean back on its edge and take hold of it, rise on their toes, and push their hips up and over that edge.
        """
        start, way = self.script.start, self._over(edge, key)
        lengths = lengths_along(way)
        angles = start.angles + LEANING * (key.angles - start.angles) + ROCK / 2 * BOW
        span = Span(LEAN_SECONDS - 0.1, LEAN_SECONDS + HITCH_SECONDS + float(lengths[-1]))
        along, up = (
            partial(_by_length, lengths / lengths[-1], each / max(each[-1], 1e-9))
            for each in (np.linalg.norm((way - way[0])[:, :2], axis=1), way[:, 2] - way[0, 2])
        )
        leaning = Shift(replace(start, hips=way[:1], angles=angles), Span(0, LEAN_SECONDS))
        self.script.shifts += [leaning, Shift(key, span, along, up, bow=ROCK)]
        there = np.linalg.norm(key.hips[0, :2] - self.goal.hips[0, :2]) < THERE
        shares, grip = np.linspace(0, LAST_OFF, 13), replace(key, hips=(key.hips + way[-2]) / 2)
        heights = way[0, 2] + up(shares) * (way[-1, 2] - way[0, 2])
        for number, (arm, leg) in enumerate(zip(ARMS, LEGS, strict=True)):
            hold = self.holds.on_seat(arm, key, self.seat) or self.holds.on_armrest(arm, key, self.seat)
            hold = hold or self.holds.on_rim(arm, grip, self.seat) or self.holds.on_thigh(arm, leg)
            self._hand(arm, hold, Span(0, LEAN_SECONDS))
            toes = self.holds.on_tiptoe(start, leg)
            risen = np.asarray(toes.place)[2] - np.asarray(self.holds.as_in(start, leg).place)[2]
            off = shares[heights < start.hips[0, 2] + risen / 2].max(initial=0) - 0.1 * (1 - number)
            foot = (
                self.holds.as_in(self.goal, leg) if there and not number else self.holds.foothold(leg, key, self.seat)
            )
            self.script.moves.append(Move(leg, toes, span.part(off - 0.45, off), lifted=False, bears=True))
            self.script.moves.append(Move(leg, foot, span.part(off, 1 + 0.1 * number)))
        self.time = span.end

    def _over(self, edge: Floats, key: Poses) -> Floats:
        """(N, 3): the way of hips that stay against an edge, from where they lean on it to the key."""
        depth, top = self.holds.seat_depth, key.hips[0, 2]
        lowest = min(self.script.start.hips[0, 2] - DIP * self._length, top - PERCHED * depth)
        heights = lowest + (top - lowest) * np.sin(np.linspace(0, np.pi / 2, 16))
        before = BEHIND * depth * np.sqrt(1 - (1 - (top - heights) / depth).clip(0) ** 2)
        places = edge[:2] + np.outer(before, ahead_of(float(key.headings[0])))
        return np.vstack([np.column_stack([places, heights]), key.hips])

    def _slid(self, key: Poses) -> Poses:
        """The chair is drawn in under its sitter, in a shuffle or two, each after the feet."""
        count = int(np.ceil(np.linalg.norm(self.seat) / (HOP * self._length)))
        for step in [self.seat / count] * count:
            key, self.seat = replace(key, hips=key.hips - step), self.seat - step
            feet = Span(self.time - 0.15, self.time + 0.5)
            span = Span(feet.end - 0.15, feet.end - 0.15 + HOP_SECONDS)
            self.script.shifts.append(Shift(key, span, least_jerk, bow=ROCK / 2, seat=self.seat))
            for number, leg in enumerate(LEGS):
                hold = self.holds.foothold(leg, replace(key, hips=key.hips + 0.4 * step), self.seat + 0.4 * step)
                self.script.moves.append(Move(leg, hold, feet.part(number / 2, (number + 1) / 2)))
            self.time = span.end
        self.seat = np.zeros(3)
        return key

    def scooted(self, key: Poses) -> Poses:
        """Round on the seat and along it, a little at a time."""
        heading, way = float(self.goal.headings[0]), self.goal.hips[0, :2] - key.hips[0, :2]
        turn, distance = heading - float(key.headings[0]), float(np.linalg.norm(way))
        if distance < THERE and abs(turn) < SWIVEL:
            return key
        count, origin = max(int(np.ceil(distance / (HOP * self._length) - 0.2)), 1), key.hips[:, :2]
        positions = self.goal.joints(self.holds.character.skeleton)[0][0]
        raised = positions[FEET, 2].min() > self.goal.hips[0, 2] - 0.25 * self._length
        straight = np.linalg.norm(positions[FEET] - self.goal.hips, axis=1).min() > OUTSTRETCHED * self._length
        treads = lies(self.holds.character.skeleton, self.goal) or abs(turn) >= SWIVEL or not straight
        for number in range(count):
            swivels = not number and abs(turn) >= SWIVEL
            before, key = (
                key,
                self.upright(origin + way * (number + 1) / count, heading, LEAN * (raised and abs(turn) >= SWIVEL)),
            )
            span = Span(self.time - 0.1, self.time - 0.1 + (SWIVEL_SECONDS if swivels else HOP_SECONDS))
            middle = Poses((before.hips + key.hips) / 2, (before.headings + key.headings) / 2, key.angles)
            self._press(middle if not swivels else key, span, raised)
            span = Span(span.start + 0.2, span.end + 0.2)
            self.script.shifts.append(Shift(key, span, lift=HOP_LIFT, bow=0.0 if raised else ROCK))
            leftwards = turn if swivels else way @ ahead_of(heading + np.pi / 2)
            for order, leg in enumerate(LEGS if leftwards > 0 else LEGS[::-1]):
                hold = self.holds.foothold(leg, key, self.seat, treads)
                if swivels and raised:
                    lifted = self.holds.drawn_up(leg, replace(middle, headings=before.headings + 0.3 * turn))
                    self.script.moves.append(Move(leg, lifted, span.part(0.08 * order - 0.1, 0.55), lifted=False))
                    self.script.moves.append(Move(leg, hold, span.part(0.25 + 0.08 * order, 0.95 + 0.08 * order)))
                elif swivels:
                    for half, each in enumerate((self.holds.foothold(leg, middle, self.seat), hold)):
                        first = half / 2 + order / 4
                        self.script.moves.append(Move(leg, each, span.part(first - 0.05, first + 0.22)))
                else:  # on the floor, one foot always stays
                    own = (0.1 * order, 0.9 + 0.1 * order) if raised else (0.5 * order - 0.05, 0.5 * order + 0.47)
                    self.script.moves.append(Move(leg, hold, span.part(*own)))
            self.time = span.end
        return key

    def _press(self, key: Poses, span: Span, raised: bool) -> None:
        for arm, leg in zip(ARMS, LEGS, strict=True):
            hold = self.holds.on_armrest(arm, key, self.seat) or self.holds.on_seat(arm, key, self.seat, 0.1 * raised)
            start = max(span.start - 0.2, self.script.free_from(arm))
            self._hand(arm, hold or self.holds.on_thigh(arm, leg), Span(start, start + 0.75 * REACH_SECONDS))

    def back(self, key: Poses) -> None:
        """The trunk goes to the pose, and takes the longer the further it has to tip."""
        if lies(self.holds.character.skeleton, self.goal) and abs(self.goal.angles[0, 0, 2]) > ROLLED:
            roll_over(
                self.script, self.holds, key, self.goal, Span(self.time - 0.3, self.time - 0.3 + self.manner.reclining)
            )
            return
        necks = [each.joints(self.holds.character.skeleton)[0][0, [NECK, *CALVES]] for each in (key, self.goal)]
        tipped = float(np.linalg.norm(necks[0][0] - necks[1][0])) / self._length
        seconds = np.interp(tipped, (0.1, 0.8), (SETTLE_SECONDS, self.manner.reclining))
        span = Span(self.time - 0.3, self.time - 0.3 + float(seconds))
        self.script.shifts.append(Shift(self.goal, span))
        finish(self.script, self.holds, self.goal, Span(self.time - 0.1, span.end), self.busy)

    def _level(self, arm: Limb, span: Span, bow: float) -> None:
        """An arm that carries something rises as the trunk bows, which keeps it level and off the knees."""
        own = self.script.start.angles[0]
        if own[arm.chain[1], 0] < -CROOKED:
            raised = own.copy()
            raised[arm.chain[0], 0] -= bow
            self.script.moves.append(Move(arm, Hold(raised), span.part(0, 0.55), lifted=False))
            self.script.moves.append(Move(arm, Hold(own + (raised - own) / 3), span.part(0.65, 1.1), lifted=False))

    def _hand(self, arm: Limb, hold: Hold | None, span: Span) -> None:
        if hold is not None and arm.side not in self.busy:
            self.script.moves.append(Move(arm, hold, span))
