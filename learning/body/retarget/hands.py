"""Wrists, the roll of the forearms, and fingers."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...arrays import Floats, unit
from ...geometry.transforms import about_z
from ..joints import FINGERS, INDEX
from ..limits import HUMAN_LIMITS
from ..rotations import between, from_angles
from ..skeleton import Skeleton
from .frames import QUIET, Frames
from .measures import Points, first_of
from .turns import angles_of, applied, limited, ramp, relative, upright_frame, within

FOREARM_SHARE = 0.62  # of the hand's roll, as in the joints' limits
MAX_ROLL = np.radians(120)  # of the hand against the elbow, either way
HAND_SMOOTHING = 0.12  # seconds; a depth sensor's thumbs and fingertips jump about far more than its other joints
THUMB_DOUBT = 0.01  # metres: a thumb that is nearer to the hand's axis says little of the hand's roll
STILL = 0.01  # the spread of a finger's direction below which it was not captured
MIN_FINGERS = 3  # skeletons with fewer have stand-ins for fingers, which move at random


def hand(frames: Frames, upper: Floats, lower: Floats, side: str) -> tuple[Floats, Floats] | None:
    """The forearm's roll and the hand's local rotation, given the world rotations of an arm that is only hinged."""
    name = f"hand_{side}"
    if name in frames.turns:
        at_rest = _at_rest(frames, upper, side)
        turn = None if at_rest is None else frames.turns[name] @ at_rest
    else:
        turn = _palm(frames.points, lower[..., 0], side)
    if turn is None:
        return None
    angles = angles_of(relative(lower, turn))
    # No forearm turns half-way round. Fading such a roll out also keeps it from flipping between its two limits.
    angles[:, 2] *= ramp(np.abs(angles[:, 2]), np.pi, MAX_ROLL)
    if frames.noise > QUIET:
        angles = gaussian_filter1d(angles, min(HAND_SMOOTHING * frames.fps, 100), axis=0, mode="nearest")
    roll = about_z(np.clip(FOREARM_SHARE * angles[:, 2], *HUMAN_LIMITS[INDEX[f"lowerarm_{side}"], 2]))
    local = relative(roll, from_angles(angles))
    return roll, local if name in frames.turns else limited(local, name)


def _palm(points: Points, hinge: Floats, side: str) -> Floats | None:
    """The hand's rotation. Without knuckles or a thumb it is not rolled against the elbow's hinge."""
    wrist, index, pinky, knuckle = (
        points.get(f"{name}_{side}") for name in ("hand", "index_01", "pinky_01", "middle_01")
    )
    knuckles = None if index is None or pinky is None else (index + pinky) / 2
    tip = first_of(knuckle, knuckles, points.get(f"handtip_{side}"), index, points.get(f"hand_{side}.end"))
    if wrist is None or tip is None:
        return None
    thumb = first_of(points.get(f"thumb_01_{side}.end"), points.get(f"thumb_01_{side}"))
    up = unit(wrist - tip)
    if index is not None and pinky is not None:
        return upright_frame(up, np.cross(up, index - pinky) + 1e-4 * hinge)
    return upright_frame(up, hinge if thumb is None else np.cross(up, thumb - wrist) + THUMB_DOUBT * hinge)


def _at_rest(frames: Frames, upper: Floats, side: str) -> Floats | None:
    """The hand's rotation in the rig's rest pose, where every bone has the same axes."""
    rest, name, arm = dict(frames.rest), f"hand_{side}", f"upperarm_{side}"
    if arm not in frames.turns or f"lowerarm_{side}" not in rest:
        return None
    forearm = rest[name] - rest[f"lowerarm_{side}"]
    for tip in (f"handtip_{side}", f"index_01_{side}", f"{name}.end"):
        if tip in rest and np.allclose(rest[tip], rest[name]):
            del rest[tip]
    if f"thumb_01_{side}" in rest or f"{name}.end" not in rest:  # the hand's tips would include the thumb's
        rest[f"{name}.end"] = rest[name] + forearm
    return _palm(rest, unit(within(frames.turns[arm], upper[..., 0]).mean(axis=0)), side)


def fingers(frames: Frames, skeleton: Skeleton, palm: Floats, side: str) -> dict[str, Floats]:
    """Local rotations of the finger joints whose bones were captured."""
    bones = {finger: _finger_bones(frames, finger, side) for finger in FINGERS}
    moving = [any(within(palm, bone).std(axis=0).max() > STILL for bone in chain) for chain in bones.values()]
    if sum(map(bool, bones.values())) < MIN_FINGERS or (len(palm) > 1 and not any(moving) and _flat(bones, palm)):
        return {}
    turns = {}
    for finger, chain in bones.items():
        parent = palm
        for number, bone in enumerate(chain, 1):
            name = f"{finger}_0{number}_{side}"
            turn = between(skeleton.bones[INDEX[name]], within(parent, bone))
            turns[name] = turn if frames.turns else limited(turn, name)
            parent = parent @ turns[name]
    return turns


def _flat(bones: dict[str, list[Floats]], palm: Floats) -> bool:
    """Whether the fingers are straight, as in a rest pose; curled ones were posed on purpose."""
    tips = [within(palm[0], chain[-1][0])[2] for finger, chain in bones.items() if chain and finger != "thumb"]
    return bool(np.mean(tips) < -0.85)


def _finger_bones(frames: Frames, finger: str, side: str) -> list[Floats]:
    """The directions (T, 3) of as many of a finger's bones as have both ends."""
    names = [name for number in (1, 2, 3, 4) if (name := f"{finger}_0{number}_{side}") in frames.points]
    bones = [unit(frames.points[end] - frames.points[start]) for start, end in pairwise(names)]
    if 0 < len(names) < 4 and f"{names[-1]}.end" in frames.rest:
        last = names[-1]
        bones.append(applied(frames.turns[last], unit(frames.rest[f"{last}.end"] - frames.rest[last])))
    return bones
