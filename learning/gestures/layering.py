"""A gesture over a pose or a walk: the trunk, then the head, then each arm. The legs and the hips are left alone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, dot, unit
from ..body import joints
from ..body.character import Character
from ..body.motion import Motion
from ..body.rotations import from_angles, to_angles, to_quaternions
from ..errors import PiGraphError
from ..locomotion.joining import cut
from ..settling.limbs import ARMS, closed, within
from ..settling.poses import key_of, stands
from .arm import Arm
from .casting import cast_of
from .landmarks import forefinger, in_hand
from .places import Body, Reader, Setting, arm_length
from .planning import plan
from .schema import LONGEST, Schema
from .score import Lane, Score, Span
from .surroundings import Surroundings, obstacles_of
from .travel import Travel, shapes_of, travel_of
from .trunk import Gaze, looking, turned_for

HANGING = 0.85  # arm lengths under the shoulder, past which the hand of someone who stands rests on nothing
SHORT, ASKEW = 0.02, np.radians(3)  # m by which an end may be missed without a word, and an aim
EASY_ARM = 0.96  # of its length, past which an arm draws a resting hand after it
DOUBTFUL, HURRIED = 0.02, 6.0  # m of depth, and m/s of a hand


class Met(NamedTuple):
    """How a touch or an aim came out."""

    label: str  # the path of its field
    side: str
    frame: int
    miss: float  # m, or radians


class Gestured(NamedTuple):
    motion: Motion  # the whole of the base, and longer if need be
    frames: range  # those that were changed
    segments: tuple[tuple[int, Span], ...]  # each as it was played: its index in the schema, and its seconds
    touches: tuple[Met, ...]
    aims: tuple[Met, ...]
    paths: dict[str, Floats]  # by side, (len(frames), 3): where the working part of the hand goes
    gaze: Gaze  # at `frames`
    depth: float  # m: the deepest that an arm is left in anything
    notes: tuple[str, ...]


def span_of(
    schema: Schema, character: Character, base: Motion, setting: Setting, first: int = 0, hand: str | None = None
) -> range:
    """The frames that `layered` will change, so that a base can be made long enough."""
    return _frames(_scored(schema, character, base, setting, first, hand)[0], base.fps, first)


def layered(
    schema: Schema, character: Character, base: Motion, setting: Setting, first: int = 0, hand: str | None = None
) -> Gestured:
    """From the frame `first`, from which the schema's start counts. A base that ends too soon keeps its last frame.

    `hand` is `left` or `right`, for a gesture of one hand; of two, the one that does the right one's part.
    """
    score, notes = _scored(schema, character, base, setting, first, hand)
    frames = _frames(score, base.fps, first)
    base = cut(base, np.arange(max(len(base), frames.stop)).clip(max=len(base) - 1))
    before = Body(character, cut(base, slice(frames.start, frames.stop)), np.array(frames))
    seated = not stands(character.skeleton, key_of(character.skeleton, cut(before.motion, slice(1))))
    staying = [arm.side for arm in ARMS if arm.side in setting.holding or seated or not _hangs(before, arm.side)]
    body = turned_for(before, score, bool(set(staying) - set(score.lanes)), seated)
    body, gaze = looking(body if body is before else _staying(before, body, staying), score)
    obstacles, paths, moved = obstacles_of(setting.room), dict[str, Floats](), list[tuple[Surroundings, Floats]]()
    depth = 0.0
    for lane in sorted(score.lanes.values(), key=lambda lane: (_follows(lane), lane.side == "l")):
        around, shapes = Surroundings(body, lane.side, obstacles), shapes_of(body, lane)
        travel = travel_of(body, lane, shapes, around.hand_depths)
        travel = _constrained(travel, body, Reader(schema, setting, character, lane.side, False), paths.get("r"))
        body, paths[lane.side], depth = Arm(body, lane, shapes, travel, around).solved()
        # The first arm was measured against the second as it rested.
        depth = max([depth, *(np.linalg.norm(each.pushes(body, away), axis=1).max() for each, away in moved)])
        moved.append((around, travel.away))
    touches, aims = (
        tuple(met for lane in score.lanes.values() for met in each(body, lane)) for each in (_touches, _aims)
    )
    notes += _shortcomings(body, score, paths, aims, depth)
    rotations = base.rotations.copy()
    rotations[frames.start + 1 : frames.stop - 1] = body.motion.rotations[1:-1]
    motion = replace(base, rotations=rotations)
    return Gestured(
        motion, frames, tuple(score.segments), touches, aims, paths, gaze, depth, tuple(dict.fromkeys(notes))
    )


def _scored(
    schema: Schema, character: Character, base: Motion, setting: Setting, first: int, hand: str | None
) -> tuple[Score, list[str]]:
    frames = np.array([first + round((schema.start or 0) * base.fps)])
    cast, notes = cast_of(schema, setting, Body(character, cut(base, frames.clip(max=len(base) - 1)), frames), hand)
    score = plan(schema, cast, character, base, first / base.fps)
    if score.span.end - score.span.start > LONGEST:
        raise PiGraphError(
            f"The gesture would last {score.span.end - score.span.start:.0f} s; the limit is {LONGEST:g}."
        )
    late = score.segments[0][1].start - cast[0][1].delay - first / base.fps - (schema.start or 0)
    if schema.start is not None and late > 1 / base.fps:
        notes.append(f"It starts {late:.2f} s late, since the hand must first get there.")
    return score, notes


def _frames(score: Score, fps: float, first: int) -> range:
    return range(max(int(score.span.start * fps + 1e-6), first), int(np.ceil(score.span.end * fps - 1e-6)) + 1)


def _hangs(body: Body, side: str) -> bool:
    shoulder, wrist = (body.positions[:, joints.INDEX[f"{name}_{side}"], 2] for name in ("upperarm", "hand"))
    return bool((shoulder - wrist).max() > HANGING * arm_length(body.character))


def _staying(before: Body, after: Body, sides: list[str]) -> Body:
    """Hands that hold or rest on something stay where they were, as the trunk moves."""
    rotations, skeleton = after.motion.rotations.copy(), before.character.skeleton
    for arm in (arm for arm in ARMS if arm.side in sides):
        angles, wrists, length = to_angles(rotations[:, arm.chain]), before.positions[:, arm.end], arm.length(skeleton)
        easy = np.linalg.norm(wrists - before.positions[:, arm.chain[0]], axis=1).clip(EASY_ARM * length)
        ends = within(after.positions[:, arm.chain[0]], wrists, easy, length), before.turns[:, arm.end]
        rotations[:, arm.chain] = to_quaternions(
            from_angles(closed(skeleton, arm, (after.positions, after.turns), angles, *ends))
        )
    return after.posed(rotations)


def _follows(lane: Lane) -> bool:
    """Whether it goes to the other arm, which must then move first."""
    other = joints.named("lowerarm", "hand", side="l" if lane.side == "r" else "r")
    return any(move.end.spot.joint >= 0 and other[move.end.spot.joint] for move in lane.moves)


def _constrained(travel: Travel, body: Body, reader: Reader, right: Floats | None) -> Travel:
    """The overall constraint takes hold as the hand leaves its rest."""
    if (constraint := reader.schema.constraint) is None:
        return travel
    spot, points = reader.spot(constraint.place), body.world(travel.points)
    origins, axes, wanted = spot.itself(body), spot.axes_on(body), points.copy()
    if constraint.ratio and right is not None:
        wanted[:, 2] = origins[:, 2] + constraint.ratio * (right[:, 2] - origins[:, 2]).clip(0)
    if constraint.within:
        inside = reader.into(constraint.within, spot, dot(axes.swapaxes(1, 2), (wanted - origins)[:, None]))
        wanted = origins + dot(axes, inside[:, None])
    return travel._replace(points=body.local(points + travel.away[:, None] * (wanted - points)))


def _in_world(body: Body, side: str, frame: int, offsets: Floats) -> Floats:
    hand = joints.INDEX[f"hand_{side}"]
    return np.asarray(body.positions[frame, hand] + body.turns[frame, hand] @ offsets[0])


def _shape_at(body: Body, side: str, time: float) -> tuple[int, Floats]:
    frame = int(np.abs(body.times - time).argmin())
    return frame, to_angles(body.motion.rotations[frame, joints.named(*joints.FINGERS, side=side)])[None]


def _part(body: Body, side: str, part: str, time: float) -> tuple[int, Floats]:
    frame, shape = _shape_at(body, side, time)
    return frame, _in_world(body, side, frame, in_hand(body.character, side, part, shape))


def _touches(body: Body, lane: Lane) -> Iterator[Met]:
    for move in (move for move in lane.moves if move.end.tolerance is not None):
        frame, point = _part(body, lane.side, move.end.part, move.span.end)
        miss = np.linalg.norm(point - body.world(move.end.spot.on(body))[frame])
        yield Met(move.end.label, lane.side, int(body.frames[frame]), float(miss))


def _aims(body: Body, lane: Lane) -> Iterator[Met]:
    for turn in lane.turns:
        if turn.aim:
            frame, shape = _shape_at(body, lane.side, turn.span.end + 0.499 / body.motion.fps)
            knuckle, tip = (
                _in_world(body, lane.side, frame, each) for each in forefinger(body.character, lane.side, shape)
            )
            cosine = unit(tip - knuckle) @ unit(turn.aim.itself(body)[frame] - tip)
            yield Met(turn.label, lane.side, int(body.frames[frame]), float(np.arccos(np.clip(cosine, -1, 1))))


def _shortcomings(
    body: Body, score: Score, paths: dict[str, Floats], aims: tuple[Met, ...], depth: float
) -> Iterator[str]:
    for side, lane in score.lanes.items():
        for knot, time in ((move.end, move.span.end) for move in lane.moves if move.end.label):
            frame, point = _part(body, side, knot.part, time)
            wanted = paths[side] if knot.tolerance is None else body.world(knot.spot.on(body))
            if (miss := float(np.linalg.norm(point - wanted[frame]))) > (knot.tolerance or SHORT):
                yield f"{knot.label} is {100 * miss:.0f} cm out of reach."
        wrists = body.local(body.positions[:, joints.INDEX[f"hand_{side}"]])
        if (speed := np.linalg.norm(np.diff(wrists, axis=0), axis=1).max(initial=0) * body.motion.fps) > HURRIED:
            yield f"Doubtful: a hand moves at {speed:.0f} m/s. Give it more time."
    for aim in (aim for aim in aims if aim.miss > ASKEW):
        yield f"{aim.label} is {np.degrees(aim.miss):.0f} degrees out of reach: they would have to turn round."
    if depth > DOUBTFUL:
        yield f"Doubtful: an arm is {100 * depth:.0f} cm inside something for a moment."
