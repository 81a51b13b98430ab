"""The points of a built-in body that COCO and OpenPose name."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..body import joints, regions
from ..body.character import Character

SIDES = {"left": "l", "right": "r"}
EYE_DEPTH, NOSE_DROP, MIDLINE = 0.012, 0.06, 0.008  # m: an eyeball's radius; below the eyes; beside the middle
EAR_DROP, EAR_REACH = 0.018, 0.008  # m below the eyes, over the head's joint; an ear, or its hair, is that near
# Each joint's bone, and the regions whose skin lies over it.
_LIMBS = {
    "shoulder": ("upperarm", ("upperarm", "chest")),
    "elbow": ("lowerarm", ("upperarm", "forearm")),
    "wrist": ("hand", ("forearm", "hand")),
    "hip": ("thigh", ("hips", "thigh", "waist")),
    "knee": ("calf", ("thigh", "calf")),
    "ankle": ("foot", ("calf", "heel", "toes")),
}
FACE = ("nose", "left_eye", "right_eye", "left_ear", "right_ear")
COCO = (*FACE, *(f"{side}_{limb}" for limb in _LIMBS for side in SIDES))
HAND = 21  # the wrist, then four along each finger from the thumb on
COUNT = len(COCO) + 2 * HAND  # COCO's, then the left hand's and the right's


def keypoints(character: Character, skin: Floats, heads: Floats, tails: Floats) -> Floats:
    """(COUNT, 3), from the posed skin's vertices (V, 3) and the ends (J, 3) of the posed bones."""
    limbs = [heads[joints.INDEX[f"{bone}_{side}"]] for bone, _ in _LIMBS.values() for side in joints.SIDES]
    hands = []
    for side in joints.SIDES:
        hands.append(heads[joints.INDEX[f"hand_{side}"]])
        for finger in joints.FINGERS:
            bones = np.flatnonzero(joints.named(finger, side=side))
            hands += [*heads[bones], tails[bones[-1]]]
    return np.array([*skin[_face(character)], *limbs, *hands])


def _covers() -> Bools:
    limbs = [
        regions.named(*kinds, side=side) | regions.named(*set(kinds) & set(regions.TRUNK))
        for _, kinds in _LIMBS.values()
        for side in joints.SIDES
    ]
    hands = [regions.named("hand", "forearm", side=side) for side in joints.SIDES for _ in range(HAND)]
    return np.array([regions.named("head")] * len(FACE) + limbs + hands)


COVERS = _covers()  # (COUNT, R): the regions through which a point counts as seen
# m of its own flesh through which it does. A hip is deep, but not as deep as the one on the other side.
DEPTHS: Floats = np.array([0.015] + [0.025] * 4 + [0.2] * 2 * len(_LIMBS) + [0.03] * 2 * HAND)


@lru_cache(maxsize=8)
def _face(character: Character) -> Ints:
    """The vertices that stand for FACE."""
    assert character.eyes and character.look
    mesh, (left, right) = character.skin.mesh, character.eyes.centres
    finishes = np.array([material.finish for material in character.look.materials])[character.look.face_materials]
    bare = np.unique(mesh.faces[finishes == "skin"])
    x, y, z = (mesh.vertices[bare] - (left + right) / 2).T
    nose = bare[np.where((np.abs(x) < MIDLINE) & (z < 0) & (z > -NOSE_DROP), y, np.inf).argmin()]
    eyes = [np.linalg.norm(mesh.vertices - eye + (0, EYE_DEPTH, 0), axis=1).argmin() for eye in (left, right)]
    x, _, z = (mesh.vertices - (left + right) / 2).T
    beside = np.hypot(mesh.vertices[:, 1] - character.skeleton.heads[joints.INDEX["head"], 1], z + EAR_DROP) - EAR_REACH
    return np.array([nose, *eyes, *((side * x - 10 * beside.clip(0)).argmax() for side in (1, -1))])
