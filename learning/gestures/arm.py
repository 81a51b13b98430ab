"""One arm, closed on where its hand is to be at every frame, with an elbow that suits it and nothing in the way."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ..arrays import Floats, cheapest_way, cross, dot, unit
from ..body import joints
from ..body.arms import FOREARM_SHARE, angles_of, chain_of, hinged
from ..body.limits import MIRROR
from ..body.rotations import between, from_angles, from_quaternions, from_vectors, to_quaternions, to_vectors
from ..locomotion.easing import least_jerk
from ..settling.limbs import within
from .places import CHEST, Body, arm_length, outwards
from .score import Lane, weights_of
from .surroundings import Surroundings
from .travel import Travel
from .wrists import Wrist, bends_of, turns_of

SWIVELS = np.radians(np.arange(-30, 100, 14))  # of the elbow, outwards from hanging
HANGS, LIFTS = np.radians([18, 20])  # its usual one, and one standard deviation
SWERVES = 3 * np.subtract.outer(SWIVELS, SWIVELS) ** 2  # the cost of going from one to another between two samples
BEYOND = np.radians(9)  # past a shoulder's limit: one standard deviation
CALM = 0.11  # s over which they are smoothed
ALONG, THICK = np.array([0.0, 0.35, 0.7]), np.array([0.095, 0.09, 0.07])  # balls on the forearm; radii in arm lengths
SUNK = 0.008  # m of them in something: one standard deviation
STRAIGHT = (0.972, 0.998)  # of an arm's length: up to which it is exact, and at most
SHRUG, LIFTING, REACHING = np.radians([20, 22, 12])  # of the collarbone: for those, at most
MOST_AIM = np.radians(30)  # by which a wrist goes on past where it would be, to point true
ROUNDS, SETTLING = 4, 4  # of giving way, and of finding the wrist for a fingertip
EAGER = 0.7  # of the way to how a wrist should bend, in each of those
FOLDED = np.radians(156)  # of an elbow, at most
CRAMPED = 0.4  # arm lengths from a shoulder to its wrist
BRUSH, CLEAR, WIDE = 0.004, 0.006, 0.1  # m of depth that is left alone, m that are added to a push, s that it spreads


@dataclass(frozen=True, eq=False)
class Arm:
    """All is in the world, and by frame."""

    body: Body  # without this arm's part in the gesture
    lane: Lane
    shapes: Floats
    travel: Travel
    around: Surroundings

    @property
    def chain(self) -> list[int]:
        return chain_of(self.lane.side)

    @property
    def clavicle(self) -> int:
        return int(joints.PARENTS[self.chain[0]])

    @cached_property
    def _collarbone(self) -> Floats:
        """(T, 3, 3), local. It rises with a hand above the shoulder, and comes forward with one that is far."""
        body, side, away = self.body, self.lane.side, self.travel.away
        line = (self.travel.points - body.local(body.positions[:, self.chain[0]])) / arm_length(body.character)
        sizes = np.array([size for _, size in self.lane.shrugs])
        shrug = sizes @ weights_of([span for span, _ in self.lane.shrugs], body.times)
        rise = np.maximum(away * LIFTING * least_jerk((line[:, 2] + 0.25) / 1.4), SHRUG * shrug)
        forward = away * REACHING * least_jerk((line[:, 1] - 0.6 * outwards(side) * line[:, 0] - 0.4) / 0.9)
        change = np.c_[0 * rise, -rise, -forward] * (MIRROR if side == "r" else 1)
        return np.asarray(from_vectors(change) @ from_quaternions(body.motion.rotations[:, self.clavicle]))

    @cached_property
    def above(self) -> Floats:
        return np.asarray(self.body.turns[:, CHEST] @ self._collarbone)

    @cached_property
    def shoulders(self) -> Floats:
        offset = self.body.character.skeleton.offsets[self.chain[0]]
        return np.asarray(self.body.positions[:, self.clavicle] + self.above @ offset)

    def _hinged(self, wrists: Floats, poles: Floats, shoulders: Floats | None = None) -> tuple[Floats, Floats, Floats]:
        """The rotations of upper arm and forearm, and the elbow's own."""
        origins = self.shoulders if shoulders is None else shoulders
        upper, bends = hinged(self.body.character.skeleton, self.lane.side, wrists - origins, poles)
        elbow = from_vectors(np.multiply.outer(np.broadcast_to(bends, upper.shape[:-2]), (-1, 0, 0)))
        return upper, upper @ elbow, elbow

    @cached_property
    def _rest(self) -> tuple[Floats, Floats, Floats]:
        """Without the gesture: the way that the elbow points, the wrist's angles, and the arm as it is made here."""
        positions, turns = self.body.positions[:, self.chain], self.body.turns[:, self.chain]
        poles = cross(turns[:, 0, :, 0], positions[:, 2] - positions[:, 0])
        upper, lower, elbow = self._hinged(positions[:, 2], poles, positions[:, 0])
        bends = bends_of(lower.swapaxes(1, 2) @ turns[:, 2])
        return unit(poles), bends, _locals(self.body.turns[:, self.clavicle], upper, elbow, bends)

    @cached_property
    def wrist(self) -> Wrist:
        return Wrist(self.body, self.lane, self.shapes, self._rest[1])

    def _compass(self, wrists: Floats) -> tuple[Floats, Floats]:
        """The ways of an elbow that hangs and of one that is out. They are carried over from an arm held forwards."""
        along, sign = unit(wrists - self.shoulders), outwards(self.lane.side)
        hanging = _carried(-self.body.axes[..., 2], self.body.axes @ unit(np.array([0.2 * sign, 1, 0])), along)
        return hanging, sign * cross(hanging, along)

    def _poles(self, wrists: Floats, swivels: Floats) -> Floats:
        hanging, out = self._compass(wrists)
        return np.asarray(np.cos(swivels)[..., None] * hanging + np.sin(swivels)[..., None] * out)

    def _swivels(self, wrists: Floats) -> Floats:
        """(T,): the easiest way through them all, drawn to a captured elbow and to the one at rest."""
        away, fps, (hanging, out) = self.travel.away, self.body.motion.fps, self._compass(wrists)
        lines = unit(self.body.positions[:, self.chain[2]] - self.shoulders), unit(wrists - self.shoulders)
        own, captured = (
            np.arctan2(dot(poles, out), dot(poles, hanging))
            for poles in (_carried(self._rest[0], *lines), self.wrist.elbows)
        )
        known, (strains, sunk) = np.linalg.norm(self.wrist.elbows, axis=1), self._troubles(wrists)
        lifts = (SWIVELS[:, None] - HANGS - known * (captured - HANGS)) / LIFTS
        costs, some = strains * (1 - known) + lifts**2 * (1 + 3 * known), self.around.sampled
        costs = (costs[:, some] + (sunk / SUNK) ** 2) * away[some]
        easiest = np.interp(np.arange(len(away)), some, SWIVELS[cheapest_way(costs.T, SWERVES)])
        return np.asarray(own + away * (ndimage.gaussian_filter1d(easiest, CALM * fps, mode="nearest") - own))

    def _troubles(self, wrists: Floats) -> tuple[Floats, Floats]:
        """For each of SWIVELS: the strain of wrist and shoulder (K, T), and the forearm's depth at sampled frames."""
        character, some = self.body.character, self.around.sampled
        upper, lower, _ = self._hinged(wrists, self._poles(wrists, SWIVELS[:, None]))
        angles = angles_of(self.above.swapaxes(1, 2) @ upper)
        excess = (angles - angles.clip(*character.limits[self.chain[0]].T)) / BEYOND
        elbows = (self.shoulders + upper @ character.skeleton.offsets[self.chain[1]])[:, some]
        balls = (elbows + np.multiply.outer(ALONG, wrists[some] - elbows)).reshape(-1, len(some), 3)
        gaps = self.around.gaps(balls.swapaxes(0, 1), np.repeat(THICK * arm_length(character), len(SWIVELS)), some)
        sunk = -gaps.T.reshape(len(ALONG), len(SWIVELS), -1).min(axis=0).clip(max=0)
        return self.wrist.strain(self.wrist.wanted(wrists, lower)) + dot(excess, excess), sunk

    def _closed(self, points: Floats, wrists: Floats, swivels: Floats) -> tuple[Floats, Floats, Floats]:
        """The wrists, hands' rotations and poles that put the part at these points.

        How a wrist should bend depends on where it is, so that is found by turns. The arm is closed last, which keeps
        the wrist within its limits even where the two do not settle.
        """
        bends, rigid = None, bool(self.travel.parts.any())
        wrists = wrists if rigid else self._reachable(points)
        for _ in range(SETTLING if rigid else 1):
            upper, lower, _ = self._hinged(wrists, poles := self._poles(wrists, swivels))
            wanted = self.wrist.taken(wrists, lower)
            bends = wanted if bends is None else bends + EAGER * (wanted - bends)
            if rigid:
                wrists, poles = self._reaching(points, upper, dot(turns_of(bends), self.travel.parts[:, None]))
        assert bends is not None
        return wrists, self._aimed(wrists, self._hinged(wrists, poles)[1] @ turns_of(bends)), poles

    def _reaching(self, points: Floats, upper: Floats, parts: Floats) -> tuple[Floats, Floats]:
        """The wrists and poles, by the least turn of the upper arm, for parts (T, 3) that are fixed to the forearm."""
        arm, forearm = self.body.character.skeleton.offsets[self.chain[1:]]
        lines, ends = points - self.shoulders, forearm + parts
        cosines = (dot(lines, lines) - arm @ arm - dot(ends, ends)) / (-2 * arm[2] * np.hypot(ends[:, 1], ends[:, 2]))
        bends = (np.arctan2(ends[:, 1], -ends[:, 2]) + np.arccos(cosines.clip(-1, 1))).clip(0, FOLDED)
        elbow = from_vectors(np.outer(bends, (-1, 0, 0)))
        upper = between(dot(upper, (arm + dot(elbow, ends[:, None]))[:, None]), lines) @ upper
        spans = dot(upper, (arm + elbow @ forearm)[:, None])
        # What is out of reach pulls the arm as straight as it would pull a wrist.
        short = lines - dot(upper, (arm + dot(elbow, ends[:, None]))[:, None])
        return self._reachable(self.shoulders + spans + short * (cosines > 0)[:, None]), cross(upper[..., 0], spans)

    def _reachable(self, wrists: Floats) -> Floats:
        length, positions = arm_length(self.body.character), self.body.positions
        own = np.linalg.norm(positions[:, self.chain[2]] - positions[:, self.chain[0]], axis=1) / length
        easy = STRAIGHT[0] + (own - STRAIGHT[0]).clip(0) * (1 - self.travel.away)
        return within(self.shoulders, wrists, easy * length, STRAIGHT[1] * length)

    def _aimed(self, wrists: Floats, hands: Floats) -> Floats:
        (points, shares), (knuckles, tips) = self.wrist.aims, self.wrist.finger
        if shares.any():
            turns = cross(
                unit(dot(hands, (tips - knuckles)[:, None])), unit(points - wrists - dot(hands, knuckles[:, None]))
            )
            sizes = np.linalg.norm(turns, axis=1, keepdims=True).clip(max=MOST_AIM / 2)
            hands = from_vectors(unit(turns) * sizes * shares[:, None]) @ hands
        return hands

    def _posed(self, wrists: Floats, hands: Floats, poles: Floats) -> Body:
        upper, lower, elbow = self._hinged(wrists, poles)
        local = _locals(self.above, upper, elbow, bends_of(lower.swapaxes(1, 2) @ hands))
        rotations = self.body.motion.rotations.copy()
        # A pose may share a roll out otherwise than is done here, and that difference fades.
        odd = to_vectors(self._rest[2].swapaxes(2, 3) @ from_quaternions(rotations[:, self.chain]))
        local = local @ from_vectors(odd * (1 - self.travel.away)[:, None, None])
        rotations[:, self.chain], rotations[:, self.clavicle] = to_quaternions(local), to_quaternions(self._collarbone)
        rotations[:, joints.named(*joints.FINGERS, side=self.lane.side)] = to_quaternions(from_angles(self.shapes))
        return self.body.posed(rotations)

    def _uncramping(self, wrists: Floats) -> Floats:
        """(T, 3): what takes a passing hand further before its shoulder, since close by it the elbow whips round."""
        fps, ahead, lines = self.body.motion.fps, self.body.axes[..., 1], wrists - self.shoulders
        forwards, least = dot(lines, ahead), CRAMPED * arm_length(self.body.character)
        clear = np.sqrt((least**2 - dot(lines, lines) + forwards**2).clip(0))
        sizes = ndimage.maximum_filter1d((clear - forwards).clip(0) * (clear > 0) * self.travel.yielding**2, 5)
        return np.asarray(ahead * (ndimage.gaussian_filter1d(sizes, WIDE * fps * 0.7) * self.travel.yielding)[:, None])

    def solved(self) -> tuple[Body, Floats, float]:
        """With the points (T, 3) that the hand was sent to once it had given way, and the depth that is left."""
        points, fps = self.body.world(self.travel.points), self.body.motion.fps
        wrists = self._reachable(
            points - np.linalg.norm(self.travel.parts, axis=1)[:, None] * unit(points - self.shoulders)
        )
        if self.travel.parts.any():
            wrists = self._closed(points, wrists, self._swivels(wrists))[0]
        room = self._uncramping(wrists)
        points, wrists, tried = points + room, wrists + room, []
        for number in range(ROUNDS):
            if number % 2 == 0:
                swivels = self._swivels(wrists)
            wrists, hands, poles = self._closed(points, wrists, swivels)
            pushes = self.around.pushes(body := self._posed(wrists, hands, poles), self.travel.away)
            depths = np.linalg.norm(pushes, axis=1)
            tried.append((float((depths**3).sum()), body, points, float(depths.max())))
            if (depths * self.travel.yielding).max() < BRUSH:
                break
            sizes = ndimage.maximum_filter1d((depths + CLEAR) * (depths > BRUSH), 2 * round(WIDE * fps) + 1)
            sizes = ndimage.gaussian_filter1d(sizes, WIDE * fps * 0.7) * self.travel.yielding
            ways = ndimage.gaussian_filter1d(pushes, 1.5 * WIDE * fps, axis=0)
            ways /= ndimage.gaussian_filter1d(depths, 1.5 * WIDE * fps)[:, None] + 1e-9
            points, wrists = points + sizes[:, None] * ways, wrists + sizes[:, None] * ways
        return min(tried, key=lambda each: each[0])[1:]


def _carried(vectors: Floats, start: Floats, end: Floats) -> Floats:
    """Vectors (T, 3) that are square to some unit directions, as the shortest turn onto others leaves them."""
    return np.asarray(vectors - (dot(vectors, end) / (1 + 1e-9 + dot(start, end)))[:, None] * (start + end))


def _locals(above: Floats, upper: Floats, elbow: Floats, bends: Floats) -> Floats:
    """(T, 3, 3, 3): the rotations of the three joints."""
    rolls = from_angles(bends * (0, 0, FOREARM_SHARE))
    return np.stack(
        [above.swapaxes(1, 2) @ upper, elbow @ rolls, from_angles(bends * (1, 1, 1 - FOREARM_SHARE))], axis=1
    )
