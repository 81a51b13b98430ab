"""Where a hand is kept while the body does something else: before the chest, at the ear, or at a point of the room."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from ..arrays import Floats, dot
from ..body import joints
from ..body.arms import chain_of, reached
from ..body.character import Character
from ..body.motion import Motion
from ..body.rotations import from_angles, to_angles, to_quaternions
from ..geometry.rays import cast
from ..geometry.scenery import UP, Scenery
from ..geometry.transforms import about_z
from ..locomotion.joining import cut
from ..locomotion.stance import headings_of
from ..manipulation.paths import carried, eased, shifted
from ..settling.limbs import turned
from .items import joint_frames

FREE, CHEST, HEAD, WORLD = "free", "chest", "head", "world"
BOWED = np.array([0, 0.06, 0.26])  # m that a load comes back and up as the chest bows level, to clear the thighs
RECLINED, LAP = np.array([0, -0.3, 0.1]), 0.11  # likewise as it leans back, to clear the belly; and m over the knees
MOST_LIFT, OVER = 0.3, 0.03  # m by which a load is raised to pass over something, and clears it
LOWERING = 0.9  # s in which a hand comes down to carry a thing
EARLY = 8  # frames by which it is raised before that
_KNEES = joints.named("calf")
Body = tuple[Floats, Floats]
_SHOULDERS, _CHEST = joints.named("upperarm"), joints.INDEX["spine_03"]


class Hold(NamedTuple):
    """The chest's frame is between the shoulders, and stays upright."""

    anchor: str = FREE  # a free hand does as the body's motion has it
    frame: Floats = np.eye(4)  # of the hand, in the anchor's
    shape: Floats = np.zeros((15, 3))
    pole: Floats = np.zeros(3)  # the way that the elbow points, in the chest's frame
    load: Floats = np.zeros((0, 3))  # in the chest's frame: the lowest points, which must pass over the furniture


class Move(NamedTuple):
    """From the hold before. One hand's do not overlap."""

    first: int
    last: int
    to: Hold
    bulge: Floats = np.zeros(3)  # in the chest's frame


def chest_frames(body: Body) -> Floats:
    """(T, 4, 4)."""
    frames = np.tile(np.eye(4), (len(body[0]), 1, 1))
    frames[:, :3, :3], frames[:, :3, 3] = about_z(headings_of(body[1][:, _CHEST])), body[0][:, _SHOULDERS].mean(axis=1)
    return frames


def frames_of(hold: Hold, side: str, body: Body, scenery: Scenery) -> Floats:
    """(T, 4, 4): the hand's, in the world."""
    if hold.anchor == WORLD:
        return np.tile(hold.frame, (len(body[0]), 1, 1))
    if hold.anchor != CHEST:
        return joint_frames(*body, f"hand_{side}" if hold.anchor == FREE else "head") @ hold.frame
    chests = chest_frames(body)
    bows = -np.einsum("ta,ta->t", body[1][:, _CHEST, :, 2], chests[:, :3, 1])
    leaning = np.outer(bows.clip(0), BOWED) - np.outer(bows.clip(max=0), RECLINED)
    chests = shifted(chests, dot(chests[:, :3, :3], leaning[:, None]))
    tops = carried(chests, hold.load).reshape(-1, 3) + MOST_LIFT * UP
    drops = cast(scenery, tops, np.tile(-UP, (len(tops), 1)), MOST_LIFT + OVER).distance.reshape(len(chests), -1)
    lows = tops[:, 2].reshape(drops.shape).min(axis=1, initial=np.inf) - MOST_LIFT
    needs = np.maximum(
        (MOST_LIFT + OVER - drops).max(axis=1, initial=0), body[0][:, _KNEES, 2].max(axis=1) + LAP - lows
    )
    lifts = maximum_filter1d(needs, 2 * EARLY + 1, mode="nearest")
    return shifted(chests @ hold.frame, np.outer(gaussian_filter1d(lifts, EARLY / 2, mode="nearest"), UP))


def kept(
    character: Character, motion: Motion, moves: Mapping[str, Sequence[Move]], scenery: Scenery, only: str = ""
) -> Motion:
    """With the arms in their holds; or `only` in those of one anchor, once they have got there."""
    rotations = motion.rotations.copy()
    for side, own in moves.items():
        arm = [*chain_of(side), *np.flatnonzero(joints.named(*joints.FINGERS, side=side))]
        ends, before = [*(move.first for move in own[1:]), len(motion)], [Hold(), *(move.to for move in own)]
        for old, move, end in zip(before, own, ends, strict=False):
            span = slice(move.last if only else move.first, min(move.last + 1 if move.to.anchor == FREE else end, end))
            if len(part := cut(motion, span)) and only in ("", move.to.anchor):
                shares = eased((span.start + np.arange(len(part)) - move.first + 1) / (move.last - move.first + 1))
                angles = _moved(character, part, side, (old, move), shares, scenery, to_angles(part.rotations[:, arm]))
                rotations[span, arm] = to_quaternions(from_angles(angles))
    return replace(motion, rotations=rotations)


def _moved(
    character: Character,
    motion: Motion,
    side: str,
    way: tuple[Hold, Move],
    shares: Floats,
    scenery: Scenery,
    own: Floats,
) -> Floats:
    """(T, 18, 3): between two holds the hand goes straight, and to or from being free the joints do."""
    (old, move), body, share = way, motion.joints(character.skeleton), shares[:, None, None]
    shoulder, chests = chain_of(side)[0], chest_frames(body)[:, :3, :3]

    def angles(frames: Floats, poles: Floats, shapes: Floats) -> Floats:
        above, poles = body[1][:, joints.PARENTS[shoulder]], (chests @ poles[..., None])[..., 0]
        arm = reached(character.skeleton, side, body[0][:, shoulder], above, frames, poles)[0]
        return np.concatenate([arm, np.broadcast_to(shapes, (len(arm), 15, 3))], axis=1)

    if FREE in (old.anchor, move.to.anchor):
        start, end = (
            own if hold.anchor == FREE else angles(frames_of(hold, side, body, scenery), hold.pole, hold.shape)
            for hold in (old, move.to)
        )
        return np.asarray(start + share * (end - start))
    start, frames = (frames_of(hold, side, body, scenery) for hold in (old, move.to))
    frames[:, :3, :3] = turned(start[:, :3, :3], frames[:, :3, :3], shares)
    frames[:, :3, 3] += (1 - share[:, 0]) * (start - frames)[:, :3, 3]
    frames[:, :3, 3] += 4 * (share * (1 - share))[:, 0] * (chests @ move.bulge)
    poles = old.pole + share[:, 0] * (move.to.pole - old.pole)
    return angles(frames, poles, old.shape + share * (move.to.shape - old.shape))
