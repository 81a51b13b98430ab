"""A Script as frames. Each move of a limb goes by the lowest of a few arcs that is clear."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from ..arrays import Bools, Floats, Ints, dot
from ..body import joints
from ..body.character import Character
from ..body.legs import BALLS, FEET
from ..body.limits import MIRROR, both_sides
from ..body.skeleton import Skeleton
from ..geometry.transforms import about_z
from ..locomotion.clip import FPS
from ..locomotion.easing import ease, least_jerk
from .bulk import apart, bulk_of, some_of
from .limbs import ARMS, LEGS, Limb, closed, turned, within
from .obstacles import Obstacles
from .poses import Poses
from .script import SEAT, Hold, Move, Script, arch
from .ways import STEP_UP

# For each radian of the trunk's pitch. The neck takes some back, since the eyes stay on the room.
BOW = both_sides({"pelvis": (0.72, 0, 0), "spine": (0.17, 0, 0), "neck": (-0.3, 0, 0), "head": (-0.3, 0, 0)})
BOW = BOW / np.radians(1)
# Leg lengths outwards, ahead and up, at the middle of a step.
STEPS = np.array(
    [
        (0, 0, 0.055),
        (0, 0.08, 0.07),
        (0, 0, 0.15),
        (0.1, 0.04, 0.1),
        (0, 0.18, 0.17),
        (0, -0.12, 0.2),
        (0, 0, 0.32),
        (0.12, 0.15, 0.3),
        (0, -0.22, 0.4),
    ]
)
# Degrees at the middle of a reach: the left shoulder's swings and roll, then the elbow's bend.
REACHES = np.radians(
    [
        (2, -4, 0, -14),
        (8, -10, 0, -35),
        (-18, -10, 12, -10),
        (0, -25, 10, -25),
        (25, -12, 0, -60),
        (-25, -8, 0, -45),
        (35, -30, 10, -30),
        (-40, -30, 20, -30),
        (10, -45, 0, -65),
    ]
)
PARTED = both_sides({"thigh": (0, -5, 0)})  # in the middle of a roll
TRIED = 8  # frames of a move at which its arcs are tried
FUSS, THROUGH = 0.004, 0.05  # m of depth that the next higher arc is worth, and a bone through something
EASY_ARM, EASY_LEG, TAUT = 0.9, 0.96, 0.994  # of a limb's length
OVER, DRAGGING = 0.035, 0.15  # m by which a foot clears a seat, and the m/s from which it does so in full
SOON = 6  # it is that high within a tenth of its move
FOREARM_SHARE = 0.6  # of the twist between the elbow and the palm
WRIST = 0.85  # of its range, which a hand that bears weight does not pass


@dataclass(frozen=True, eq=False)
class Draft:
    """Frames that may still brush things."""

    poses: Poses
    seat: Floats  # (T, 3): how far the seat is from its place
    pinned: Bools  # (T, 4): whether each of LEGS and ARMS is staying in a place


def played(character: Character, script: Script, obstacles: Obstacles) -> Draft:
    times = np.arange(int(np.ceil(script.seconds * FPS)) + 1) / FPS
    poses, seat = _trunk(script, times)
    draft = Draft(poses, seat, np.zeros((len(times), 4), bool))
    player = _Player(character, obstacles, draft, times)
    moves = sorted(script.moves, key=lambda move: move.span.start)
    player.legs([move for move in moves if move.limb in LEGS and move.hold.place is not None])
    player.loose([move for move in moves if move.limb in LEGS and move.hold.place is None])
    player.arms([move for move in moves if move.limb in ARMS])
    return draft


def skimming(skeleton: Skeleton, obstacles: Obstacles, own: Ints, points: Floats, shifts: Floats) -> Floats:
    """(T, N): how high joints (N,) of the feet must be, at points (T, N, 3), to clear a seat that is under them."""
    flat, floor = points.reshape(-1, 3), obstacles.room.floor
    tops = flat[:, 2] + skeleton.heads[FEET[0], 2]
    under = obstacles.heights(flat[:, :2], tops, np.repeat(shifts, len(own), axis=0)).reshape(len(points), -1)
    return np.asarray(np.where(under > floor + STEP_UP, under + skeleton.heads[own, 2] + OVER, floor))


def _trunk(script: Script, times: Floats) -> tuple[Poses, Floats]:
    poses, seat = script.start.held(len(times)), np.tile(script.seat, (len(times), 1))
    hips, headings, angles = poses.hips, poses.headings, poses.angles
    trunk, bows, lifts = joints.named("pelvis", "spine", "neck", "head", "clavicle"), 0 * times, 0 * times
    for shift in script.shifts:
        shares, key = shift.span.shares(times), shift.key
        hips += (key.hips - hips) * np.column_stack([shift.along(shares)] * 2 + [shift.upwards(shares)])
        headings += (key.headings - headings) * ease(shares)
        angles[:, trunk] += (key.angles - angles)[:, trunk] * ease(shares)[:, None, None]
        if shift.seat is not None:
            seat += (shift.seat - seat) * shift.along(shares)[:, None]
        bows, lifts = bows + shift.bow * shift.bowing(shares), lifts + shift.lift * arch(shares)
    hips[:, 2] += lifts
    angles += np.multiply.outer(bows, BOW)
    return poses, seat


@dataclass(frozen=True, eq=False)
class _Player:
    """Fills in the limbs of a Draft."""

    character: Character
    obstacles: Obstacles
    draft: Draft
    times: Floats

    def legs(self, moves: list[Move]) -> None:
        """Ankles go in straight lines under their arcs, since a leg that swung would scuff the floor."""
        skeleton, poses, count = self.character.skeleton, self.draft.poses, len(self.times)
        body, first = poses.joints(skeleton), poses.at([0]).joints(skeleton)
        places, turns = ({leg: np.repeat(each[:, leg.end], count, axis=0) for leg in LEGS} for each in first)
        bases, aloft = poses.angles.copy(), {leg: np.zeros(count) for leg in LEGS}

        def close(leg: Limb) -> None:
            length = leg.length(skeleton)
            easy = length * (1 - (1 - EASY_LEG) * np.minimum(3 * aloft[leg], 1))
            near = within(body[0][:, leg.chain[0]], places[leg], easy, length)
            poses.angles[:, leg.joints] = bases[:, leg.joints]
            poses.angles[:, leg.chain] = closed(skeleton, leg, body, bases[:, leg.chain], near, turns[leg])

        for leg in LEGS:
            close(leg)
        for move in moves:
            leg, shares = move.limb, move.span.shares(self.times)
            bases[:, leg.joints] += (move.hold.angles - bases)[:, leg.joints] * least_jerk(shares)[:, None, None]
            places[leg] += (move.hold.place - places[leg]) * least_jerk(shares)[:, None]
            turns[leg] = turned(turns[leg], move.hold.turn, least_jerk(shares))
            aloft[leg] = np.maximum(aloft[leg], arch(shares) * (not move.bears))
            if move.lifted:
                heading = about_z(poses.headings[np.abs(shares - 0.5).argmin()])
                arcs = skeleton.leg_length * (STEPS * (leg.outwards, -1, 1)) @ heading.T
                frames, which = self._trials(shares, len(arcs))
                tried, there = poses.at(frames), (body[0][frames], body[1][frames])
                ankles = places[leg][frames] + arcs[which] * arch(shares)[frames, None]
                tried.angles[:, leg.chain] = closed(
                    skeleton, leg, there, bases[frames][:, leg.chain], ankles, turns[leg][frames]
                )
                places[leg] += np.outer(arch(shares), arcs[self._clearest(leg, tried, frames)])
            close(leg)
        for number, leg in enumerate(LEGS):
            self.draft.pinned[:, number] = aloft[leg] == 0
            places[leg][:, 2] += self._lifts(leg, places[leg], turns[leg]) * np.minimum(SOON * aloft[leg], 1)
        drops = self._drops(body[0], places)
        poses.hips[:, 2] -= drops
        body[0][..., 2] -= drops[:, None]
        for leg in LEGS:
            close(leg)

    def loose(self, moves: list[Move]) -> None:
        """Legs that go with the trunk from then on."""
        angles = self.draft.poses.angles
        for move in moves:
            leg, shares = move.limb, move.span.shares(self.times)
            first = max(int((shares > 0).argmax()) - 1, 0)
            changes = (move.hold.angles - angles[first]) * least_jerk(shares)[:, None, None] + np.multiply.outer(
                arch(shares), PARTED
            )
            angles[first:, leg.joints] = (angles[first] + changes)[first:, leg.joints]
            self.draft.pinned[first:, LEGS.index(leg)] = False

    def _lifts(self, leg: Limb, ankles: Floats, turns: Floats) -> Floats:
        """(T,): how far a foot rises so as not to drag over a seat."""
        skeleton, own = self.character.skeleton, np.array([leg.end, BALLS[LEGS.index(leg)]])
        points = np.stack([ankles, ankles + turns @ skeleton.offsets[own[1]]], axis=1)
        needs = (skimming(skeleton, self.obstacles, own, points, self.draft.seat) - points[..., 2]).max(axis=1).clip(0)
        speeds = np.linalg.norm(np.gradient(ankles[:, :2], axis=0), axis=1) * FPS
        lifts: Floats = gaussian_filter1d(maximum_filter1d(needs * np.minimum(speeds / DRAGGING, 1), 7), 1.8)
        return lifts

    def _drops(self, positions: Floats, places: dict[Limb, Floats]) -> Floats:
        """(T,): how far the hips come down, so that no leg is too short for a foot that is planted."""
        needs = np.zeros(len(self.times))
        for number, leg in enumerate(LEGS):
            line = positions[:, leg.chain[0]] - places[leg]
            reach = max(TAUT * leg.length(self.character.skeleton), *np.linalg.norm(line[[0, -1]], axis=1))
            need = line[:, 2] - np.sqrt((reach**2 - dot(line[:, :2], line[:, :2])).clip(0))
            needs = np.maximum(needs, need * (self.draft.pinned[:, number] & (line[:, 2] > 0.75 * reach)))
        ends = np.minimum(self.times, self.times[-1] - self.times) * FPS
        drops: Floats = gaussian_filter1d(maximum_filter1d(needs, 7), 2.0) * ease(np.minimum(ends / 4, 1))
        return np.maximum(drops, needs)

    def arms(self, moves: list[Move]) -> None:
        """Arms are blended by their angles, which gives a hand its natural arc."""
        poses, limits = self.draft.poses, self.character.limits
        body = poses.joints(self.character.skeleton)
        for move in moves:
            arm, shares = move.limb, move.span.shares(self.times)
            goal = self._holding(arm, move.hold, body)
            poses.angles[:, arm.joints] += (goal - poses.angles)[:, arm.joints] * least_jerk(shares)[:, None, None]
            pinned = self.draft.pinned[:, 2 + ARMS.index(arm)]
            pinned[shares > 0] = (shares[shares > 0] == 1) & (move.hold.place is not None)
            if move.lifted:
                arcs = np.zeros((len(REACHES), 2, 3))
                arcs[:, 0], arcs[:, 1, 0] = REACHES[:, :3] * (MIRROR if arm.side == "r" else 1), REACHES[:, 3]
                bones, (frames, which) = arm.chain[:2], self._trials(shares, len(arcs))
                low, high = (limits[bones, :, end] - poses.angles[:, bones] for end in range(2))
                room = np.where(arcs[:, None] < 0, -low, high).clip(1e-6)
                bulges = room * np.tanh(arcs[:, None] * arch(shares)[:, None, None] / room)
                tried = poses.at(frames)
                tried.angles[:, bones] += bulges[which, frames]
                poses.angles[:, bones] += bulges[self._clearest(arm, tried, frames)]

    def _holding(self, arm: Limb, hold: Hold, body: tuple[Floats, Floats]) -> Floats:
        """(T, J, 3): the angles that keep to a hold at every frame."""
        skeleton, angles = self.character.skeleton, np.tile(hold.angles, (len(self.times), 1, 1))
        if hold.place is None:
            return angles
        places, turns = hold.place + self.draft.seat * (hold.on == SEAT), hold.turn
        if isinstance(hold.on, int):
            places, turns = body[0][:, hold.on] + body[1][:, hold.on] @ hold.place, body[1][:, hold.on] @ hold.turn
        length = arm.length(skeleton)
        places = within(body[0][:, arm.chain[0]], places, EASY_ARM * length, 0.985 * length)
        own = closed(skeleton, arm, body, angles[:, arm.chain], places, turns)
        own[:, 1, 2] += FOREARM_SHARE * np.sin(own[:, 2, 2])
        own = closed(skeleton, arm, body, own, places, turns)
        own[:, 2] = own[:, 2].clip(*(WRIST * self.character.limits[arm.end].T))
        angles[:, arm.chain] = gaussian_filter1d(own, 1.0, axis=0, mode="nearest")
        return angles

    def _trials(self, shares: Floats, count: int) -> tuple[Ints, Ints]:
        """The frame and the arc of each trial."""
        frames = np.abs(shares[:, None] - np.linspace(0.15, 0.85, TRIED)).argmin(axis=0)
        return np.tile(frames, count), np.repeat(np.arange(count), TRIED)

    def _clearest(self, limb: Limb, tried: Poses, frames: Ints) -> int:
        first = slice(TRIED)
        if self._depths(limb, tried.at(first), frames[first]).mean() < FUSS:
            return 0
        depths = self._depths(limb, tried, frames).reshape(-1, TRIED).mean(axis=1)
        return int((depths + FUSS / 2 * np.sqrt(np.arange(len(depths)))).argmin())

    def _depths(self, limb: Limb, tried: Poses, frames: Ints) -> Floats:
        """(N,): how deep the limb is in anything."""
        bulk, (positions, turns) = bulk_of(self.character), tried.joints(self.character.skeleton)
        balls, own = bulk.placed(positions, turns), bulk.swinging(limb.kinds, limb.side)
        mine, seat = some_of(balls, own), self.draft.seat[frames]
        room = self.obstacles.gaps(bulk.probes.where(own), mine, seat)[0].min(axis=1)
        body = apart(balls, own, bulk.others(limb.kinds, limb.side))[0].min(axis=1)
        bones = limb.joints & joints.named("foot", "ball", "lowerarm", "hand", "middle")
        depths: Floats = THROUGH * self.obstacles.threaded(positions, bones, seat) - room.clip(max=0) - body.clip(max=0)
        return depths
