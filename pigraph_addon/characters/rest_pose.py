"""A whole Skeleton from the joints that a rig has.

A rig's own tails are not used: after an FBX or glTF import they point anywhere.
"""

from __future__ import annotations

import numpy as np

from ...learning.arrays import Floats, unit
from ...learning.body import joints
from ...learning.body.joints import INDEX, NAMES, PARENTS
from ...learning.body.rotations import between, hanging_frame
from ...learning.body.skeleton import BENT_ELBOW, FORWARD, Skeleton

STIFF_TOES = 0.9  # of the way from the ball to the tip: where a foot that cannot bend rolls on the floor


def _successors() -> list[int]:
    """For each joint, the one at the end of its bone, or -1."""
    firsts = [next(iter(np.flatnonzero(joint == PARENTS)), -1) for joint in range(joints.COUNT)]
    middles = {INDEX[f"hand_{side}"]: INDEX[f"middle_01_{side}"] for side in joints.SIDES}
    return [middles.get(joint, int(first)) for joint, first in enumerate(firsts)]


_NEXT = _successors()


def filled_skeleton(heads: Floats, reference: Skeleton) -> Skeleton:
    """`heads` (J, 3) is upright, facing -Y, and NaN where the rig has no bone. The rest is as in the reference."""
    heads, toeless = heads.copy(), np.isnan(heads[:, 0]) & joints.named("ball")
    thigh, calf, foot = (heads[INDEX[f"{name}_l"]] for name in ("thigh", "calf", "foot"))
    size = float(np.linalg.norm(calf - thigh) + np.linalg.norm(foot - calf)) / reference.leg_length
    for joint in np.flatnonzero(np.isnan(heads[:, 0])).tolist():
        parent, later, steps = int(PARENTS[joint]), joint, 1
        while later >= 0 and np.isnan(heads[later, 0]):
            later, steps = _NEXT[later], steps + 1
        if later >= 0:
            heads[joint] = heads[parent] + (heads[later] - heads[parent]) / steps
        else:
            heads[joint] = _beyond(heads, reference, parent, reference.heads[joint], size)
    tails = [
        heads[later] if later >= 0 else _beyond(heads, reference, joint, reference.tails[joint], size)
        for joint, later in enumerate(_NEXT)
    ]
    heads[toeless] += (np.array(tails) - heads)[toeless] * STIFF_TOES
    return Skeleton(heads, np.array(tails))


def _is_straight(heads: Floats, hand: int) -> bool:
    upper, lower = unit(np.diff(heads[[PARENTS[PARENTS[hand]], PARENTS[hand], hand]], axis=0))
    return bool(np.linalg.norm(np.cross(upper, lower)) <= BENT_ELBOW)


def _beyond(heads: Floats, reference: Skeleton, joint: int, point: Floats, size: float) -> Floats:
    """A point of the reference that a joint carries, moved to the rig. Along an arm it follows the limb's direction."""
    offset = size * (point - reference.heads[joint])
    if NAMES[joint].startswith("hand") and _is_straight(heads, joint):  # as in a T pose, whose thumbs are ahead
        offset = hanging_frame(heads[joint] - heads[PARENTS[joint]], FORWARD) @ reference.bind[joint].T @ offset
    elif NAMES[joint].startswith(("hand", *joints.FINGERS)):
        parent = PARENTS[joint]
        offset = between(reference.heads[joint] - reference.heads[parent], heads[joint] - heads[parent]) @ offset
    elif NAMES[joint].startswith("ball"):
        ahead, own = (points[joint] - points[PARENTS[joint]] for points in (reference.heads, heads))
        offset = between(ahead * (1, 1, 0), own * (1, 1, 0)) @ offset
    moved: Floats = heads[joint] + offset
    return moved
