"""Where a nose or a shoulder is on a Character's own skin, and where a fingertip is in the hand."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, dot
from ..body import joints
from ..body.character import Character
from ..body.hand import HOLLOW, PALM_DEPTH
from ..body.joints import INDEX
from ..body.rotations import from_angles
from .schema import DIGITS

FRONT, ABOVE, ASIDE = (0, -1, 0), (0, 0, 1), (1, 0, 0)
GAP = 0.004  # m off the skin
BEAM = 12  # vertices nearest to a line, of which the outermost is where it meets the skin
NOSE = (-0.25, 0.35)  # head heights above the head's joint, between which the tip of a nose lies


class _Landmark(NamedTuple):
    """For the left hand. A line runs through a point of a joint's frame, and is followed outwards to the skin."""

    joint: str
    point: tuple[float, float, float]  # in lengths of its bone; for a face, from the tip of the nose in head heights
    outwards: tuple[float, float, float]


_FACE = {
    "forehead": _Landmark("head", (0, 0, 0.48), FRONT),
    "nose": _Landmark("head", (0, 0, 0), FRONT),
    "lips": _Landmark("head", (0, 0, -0.22), FRONT),
    "chin": _Landmark("head", (0, 0, -0.41), FRONT),
    "cheek": _Landmark("head", (0.28, 0, -0.08), FRONT),
}
_OTHERS = {
    "head": _Landmark("head", (0, -0.2, 0), ABOVE),
    "ear": _Landmark("head", (0, 0, 0.15), ASIDE),
    "chest": _Landmark("spine_03", (0, 0, 0.6), FRONT),
    "belly": _Landmark("spine_02", (0, 0, 0), FRONT),
    "hip": _Landmark("spine_01", (0, 0, 0), ASIDE),
    "shoulder": _Landmark("clavicle_r", (-0.85, 0, 0), (0, -0.8, 0.6)),
    "forearm": _Landmark("lowerarm_r", (0, 0, -0.6), FRONT),
}


@lru_cache(maxsize=256)
def landmark(character: Character, name: str, side: str) -> tuple[int, Floats, Floats]:
    """The joint, and in its frame the point and the normal. A shoulder, forearm or palm is the other one."""
    if name == "palm":
        other = joints.other_side(f"hand_{side}")
        return INDEX[other], _palm(character, other[-1], GAP), np.array([1.0 if side == "l" else -1.0, 0, 0])
    mark, flip = (_FACE | _OTHERS)[name], np.array([1 if side == "l" else -1, 1, 1])
    joint = INDEX[mark.joint if side == "l" else joints.other_side(mark.joint)]
    skeleton, outwards = character.skeleton, flip * mark.outwards
    near = joints.named("head") if mark.joint == "head" else joints.named("pelvis", "spine", "clavicle")
    near = np.arange(joints.COUNT) == joint if name == "forearm" else near
    skin = (character.skin.mesh.vertices[near[character.skin.joints[:, 0]]] - skeleton.heads[joint]) @ skeleton.bind[
        joint
    ]
    size = np.linalg.norm(skeleton.bones[joint])
    point = size * flip * mark.point
    if name in _FACE:
        face = skin[(skin[:, 2] > NOSE[0] * size) & (skin[:, 2] < NOSE[1] * size)]
        point[2] += face[face[:, 1].argmin(), 2] if len(face) else 0
    depths = (skin - point) @ outwards
    off = skin - point - np.outer(depths, outwards)
    nearest = np.argsort(dot(off, off) + (depths < 0))[:BEAM]
    return joint, point + (depths[nearest].max(initial=0) + GAP) * outwards, outwards


def _palm(character: Character, side: str, gap: float = 0.0) -> Floats:
    knuckle = character.skeleton.offsets[INDEX[f"middle_01_{side}"]]
    depth = (PALM_DEPTH * np.linalg.norm(knuckle) + gap) * (-1 if side == "l" else 1)
    return np.asarray(HOLLOW * knuckle + (depth, 0, 0))


def in_hand(character: Character, side: str, part: str, shapes: Floats) -> Floats:
    """(T, 3): a part from the wrist, in the hand's frame, for finger angles (T, 15, 3). A digit's is its tip."""
    if part in ("wrist", "palm"):
        return np.tile(_palm(character, side) * (part == "palm"), (len(shapes), 1))
    return (
        _along(character, side, "index", shapes, 1) if part == "knuckles" else _along(character, side, part, shapes, 3)
    )


def _along(character: Character, side: str, digit: str, shapes: Floats, bones: int) -> Floats:
    """The end of so many bones of a digit."""
    first, skeleton = 3 * DIGITS.index(digit), character.skeleton
    joint = INDEX[f"thumb_01_{side}"] + first
    spans = np.vstack([skeleton.offsets[joint : joint + 3], skeleton.bones[joint + 2]])
    point, turn = np.tile(spans[0], (len(shapes), 1)), np.eye(3)
    for number in range(bones):
        turn = turn @ from_angles(shapes[:, first + number])
        point = point + turn @ spans[number + 1]
    return point


def forefinger(character: Character, side: str, shapes: Floats) -> tuple[Floats, Floats]:
    """(T, 3) twice: its knuckle and its tip."""
    return _along(character, side, "index", shapes, 0), _along(character, side, "index", shapes, 3)
