"""How the trunk turns and leans for the hands, and the head looks and nods."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, dot, unit
from ..body import joints
from ..body.joints import INDEX
from ..body.legs import CALVES, THIGHS
from ..body.rotations import from_quaternions, from_vectors, to_quaternions, to_vectors
from ..geometry.transforms import about_z
from ..locomotion.easing import least_jerk
from .places import AXES, CHEST, HEAD, WORLD, Body, Spot, arm_length, bearings_of, outwards
from .score import Knot, Score, Swing, weights_of

SPINE, NECK = np.flatnonzero(joints.named("spine")), INDEX["neck_01"]
EASY = np.radians([-12, 50])  # the bearings, outwards, between which an arm is held out with little help
WITH_IT, BEYOND = 0.14, 0.62  # of a bearing, and of what is outside of those, that the trunk turns
TWIST, LEAN, REACHING = np.radians([44, 38, 24])  # at most; the last is the twist that brings a shoulder forward
TETHERED = 0.6  # of the twist that is left if the other hand stays where it is
OFF_THE_BACK = 0.16  # of a twist, by which someone who sits leans off the backrest
OVER_THE_LAP, SITTING_UP = 0.45, np.radians(24)  # arm lengths from a thigh's bone to a hand; and for that, at most
EXTENDED = 0.93  # of the arm's length, past which the trunk helps
BEYOND_WRIST = {"wrist": 0.0, "palm": 0.08, "knuckles": 0.16, "thumb": 0.14}  # arm lengths; 0.26 for a fingertip
EFFORTS = np.linspace(0, 1, 7)
YAW, PITCHES = np.radians(66), np.radians([-32, 44])  # of the face from the chest, at most; down is positive
HEAD_SHARE, NECK_SHARE = 0.9, 0.4  # of a look, that is not left to the eyes; and of that, what the neck does
EYES = np.array([0, -0.55, 0.28])  # head heights from the head's joint


class Gaze(NamedTuple):
    points: Floats  # (T, 3) in the world
    shares: Floats  # (T,): how far the eyes are on them


def turned_for(body: Body, score: Score, tethered: bool, seated: bool) -> Body:
    """For what the hands and the head go to in the world."""
    needs, total = np.zeros((len(body.frames), 3)), np.zeros(len(body.frames))
    for lane in score.lanes.values():
        weights = weights_of([move.span for move in lane.moves], body.times)
        for move, own in zip(lane.moves, weights, strict=True):
            if move.end.spot.joint == WORLD:
                needs += own[:, None] * _need(body, move.end)
                total += own
    needs /= np.maximum(total, 1)[:, None]
    for look, own in zip(score.looks, weights_of([look.span for look in score.looks], body.times), strict=True):
        if look.spot and look.spot.joint == WORLD:
            yaws = _angles(_sight(body, look.spot))[:, 0]
            needs[:, 2] += own * (1 - total.clip(max=1)) * BEYOND * (yaws - yaws.clip(-EASY[1], EASY[1]))
    needs[:, 0] -= _sitting_up(body, score) if seated else 0
    if not needs.any():
        return body
    most = TWIST * (TETHERED if tethered else 1)
    needs[:, 2] = most * np.tanh(needs[:, 2] / most)
    needs[:, 0] += seated * OFF_THE_BACK * needs[:, 2] ** 2 / TWIST
    rotations, step = body.motion.rotations.copy(), from_vectors(needs / len(SPINE))
    rotations[:, SPINE] = to_quaternions(from_quaternions(rotations[:, SPINE]) @ step[:, None])
    # The head stays nearly as it was, unless it looks somewhere.
    rotations[:, NECK] = to_quaternions(from_vectors(-NECK_SHARE * needs) @ from_quaternions(rotations[:, NECK]))
    return body.posed(rotations)


def _sitting_up(body: Body, score: Score) -> Floats:
    """(T,): radians by which someone who leans over their knees straightens, to make room for their hands."""
    length, spine = arm_length(body.character), unit(body.positions[:, NECK] - body.positions[:, SPINE[0]])
    hips, thighs = body.positions[:, THIGHS], body.positions[:, CALVES] - body.positions[:, THIGHS]
    leans = np.arcsin(dot(spine, unit(thighs.sum(axis=1) * (1, 1, 0))).clip(0, 1))
    needs = np.zeros(len(leans))
    for lane in score.lanes.values():
        ends, own = [move.end.spot for move in lane.moves], np.zeros(len(leans))
        for spot, weights in zip(ends, weights_of([move.span for move in lane.moves], body.times), strict=True):
            if spot.joint in (CHEST, HEAD) or spot.reach:
                lines = body.world(spot.on(body))[:, None] - hips
                lines -= (dot(lines, thighs) / dot(thighs, thighs)).clip(0, 1)[..., None] * thighs
                gaps = np.linalg.norm(lines.clip((-np.inf, -np.inf, 0)), axis=2) + lines[..., 2].clip(max=0)
                own += weights * (OVER_THE_LAP - gaps.min(axis=1) / length).clip(0, np.minimum(leans, SITTING_UP))
        needs = np.maximum(needs, own)
    return needs


def _need(body: Body, knot: Knot) -> Floats:
    """(T, 3): a rotation vector of the chest, in its joint's frame."""
    side, length = knot.spot.side, arm_length(body.character)
    points, shoulders = body.local(knot.spot.itself(body)), body.local(body.positions[:, INDEX[f"upperarm_{side}"]])
    bearings, twist = bearings_of(points - shoulders, side), np.array([0, 0, -outwards(side)])
    turns = np.outer(WITH_IT * bearings + BEYOND * (bearings - bearings.clip(*EASY)), twist).clip(-TWIST, TWIST)
    if knot.spot.reach is None:
        pivots, towards = body.local(body.positions[:, SPINE[1]]), unit((points - shoulders) * (1, 1, 0))
        most = LEAN * np.cross((0, 0, 1), towards) * (1, 0.5, 1) - np.outer(REACHING * np.cos(bearings).clip(0), twist)
        most[:, 0] = most[:, 0].clip(max=0)  # no one leans over backwards
        tried = from_vectors(turns + np.multiply.outer(EFFORTS, most))
        gaps = np.linalg.norm(points - pivots - dot(tried, (shoulders - pivots)[:, None]), axis=2)
        gaps = np.minimum.accumulate(gaps - (EXTENDED + BEYOND_WRIST.get(knot.part, 0.26)) * length)
        gains = gaps[:-1] - gaps[1:]
        turns += (
            most
            * ((gaps[:-1].clip(0) / np.maximum(gains, 1e-9)).clip(max=1) * least_jerk(gains / 0.01)).mean(axis=0)[
                :, None
            ]
        )
    return np.asarray(turns * (-1, -1, 1))


def _sight(body: Body, spot: Spot) -> Floats:
    """(T, 3): from the eyes, in the frame of the chest's joint."""
    height = np.linalg.norm(body.character.skeleton.bones[HEAD])
    eyes = body.positions[:, HEAD] + body.turns[:, HEAD] @ (height * EYES)
    return dot(body.turns[:, CHEST].swapaxes(1, 2), (spot.itself(body) - eyes)[:, None])


def _angles(lines: Floats) -> Floats:
    """(T, 2): to the left and down."""
    return np.asarray(
        np.c_[bearings_of(lines @ AXES, "l"), np.arctan2(-lines[:, 2], np.hypot(lines[:, 0], lines[:, 1]))]
    )


def looking(body: Body, score: Score) -> tuple[Body, Gaze]:
    times, head = body.times, body.turns[:, CHEST].swapaxes(1, 2) @ body.turns[:, HEAD]
    points, shares, own = np.zeros((len(times), 3)), np.zeros(len(times)), _angles(-head[:, :, 1])
    if not (score.looks or score.nods):
        return body, Gaze(points, shares)
    change = np.zeros((len(times), 3))
    for look, weights in zip(score.looks, weights_of([look.span for look in score.looks], times), strict=True):
        if look.spot:
            wanted = (own + HEAD_SHARE * (_angles(_sight(body, look.spot)) - own)).clip(
                (-YAW, PITCHES[0]), (YAW, PITCHES[1])
            )
            wanted[:, 1] *= 1 - 0.45 * (wanted[:, 0] / YAW) ** 2  # a neck does not do both in full
            change[:, :2] += weights[:, None] * (wanted - own)
            points, shares = points + weights[:, None] * look.spot.itself(body), shares + weights
    for nod in score.nods:
        change += _nodding(nod, times)
    new = own + change[:, :2]
    turn = _facing(new) @ from_vectors(np.outer(change[:, 2], (0, 1, 0))) @ _facing(own).swapaxes(1, 2)
    rotations = body.motion.rotations.copy()
    neck = from_vectors(NECK_SHARE * to_vectors(turn)) @ from_quaternions(rotations[:, NECK])
    rotations[:, NECK], rotations[:, HEAD] = to_quaternions(neck), to_quaternions(neck.swapaxes(1, 2) @ turn @ head)
    return body.posed(rotations), Gaze(points / np.maximum(shares, 1e-9)[:, None], shares)


def _facing(angles: Floats) -> Floats:
    return np.asarray(about_z(angles[:, 0]) @ from_vectors(np.outer(angles[:, 1], (1, 0, 0))))


def _nodding(nod: Swing, times: Floats) -> Floats:
    """(T, 3): to the left, down, and over to one side. Each is a little smaller than the last."""
    shares = nod.span.shares(times)
    cycles, fading = shares * nod.repeat, 1 - 0.3 * shares * (nod.repeat > 1)
    ends = least_jerk(np.minimum(cycles, nod.repeat - cycles) / 0.3)
    if nod.motion == "shake":
        return np.outer(nod.size * fading * ends * np.sin(2 * np.pi * cycles), (1, 0, 0))
    if nod.motion == "nod":
        return np.outer(np.abs(nod.size) * fading * np.sin(np.pi * cycles) ** 2, (0, 1, 0))
    return np.outer(nod.size * least_jerk(np.minimum(cycles % 1, 1 - cycles % 1) / 0.35), (0, 0, -1))
