"""What a bone's name says by itself: the kind of bone, its side and its number."""

from __future__ import annotations

import re
from typing import NamedTuple


class Word(NamedTuple):
    kind: str
    side: str  # l, r or empty
    number: str  # its digits, if any


def _vocabulary(**kinds: str) -> dict[str, str]:
    return {word: kind for kind, words in kinds.items() for word in words.split()}


_MIDDLE = _vocabulary(
    pelvis="pelvis hips hip spinebase basespine baseofspine midhip hipmid hipcenter hipcentre centerhip",
    spine="spine tospine spinemid midspine middleofspine spinenavel spinenaval abdomen abdomenlower abdomenupper waist"
    " lowerback upperback torso belly",
    chest="chest thorax upperchest chestlower chestupper spinechest spineshoulder shouldercenter sternum",
    neck="neck lowerneck upperneck necklower neckupper neckbase",
    head="head",
    crown="headtop headtopend headend tophead headtip headnub",
    nose="nose",
)
# `shoulder`, `arm`, `hip`, `leg`, `hand` and `foot` mean different joints in different skeletons.
_SIDED = _vocabulary(
    clavicle="clavicle collar collarbone",
    shoulder="shoulder shldr shldrbend",
    upperarm="upperarm uparm armupper humerus",
    arm="arm",
    lowerarm="lowerarm forearm forearmbend lowarm armlower elbow radius",
    wrist="wrist",
    hand="hand palm",
    handtip="handtip tipofhand handend",
    hip="hip",
    thigh="thigh thighbend upleg upperleg legupper femur",
    leg="leg",
    calf="calf shin knee lowerleg lowleg leglower tibia",
    ankle="ankle",
    foot="foot",
    ball="ball toe toes toebase footindex bigtoe forefoot",
    heel="heel",
    eye="eye faceeye",
    ear="ear",
    thumb="thumb",
    index="index indexfinger",
    middle="middle mid middlefinger",
    ring="ring ringfinger",
    pinky="pinky pinkie little pinkyfinger littlefinger",
    finger="finger handfinger",
)
_KNUCKLES = {"cmc": "0", "metacarpal": "0", "mcp": "1", "proximal": "1", "pip": "2", "ip": "2", "intermediate": "2"}
_KNUCKLES |= {"dip": "3", "distal": "3", "tip": "4"}
_DIGIT_KINDS = {"thumb", "index", "middle", "ring", "pinky"}
_HELPERS = {"ik", "fk", "mch", "ctrl", "pole", "target", "twist", "roll", "tweak", "vis", "share"}
_SIDES = {"left": "l", "right": "r", "l": "l", "r": "r"}
_TOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_NAMESPACE = re.compile(r"^(.*[:|]|mixamorig\d*)", re.IGNORECASE)
MAX_NAME = 200  # characters; longer names are no bone's


def read_name(name: str) -> Word | None:
    """The meaning of `mixamorig:LeftUpLeg`, `thigh.L` or `lfemur`; None for a helper bone or an unknown word."""
    tokens = [token.lower() for token in _TOKEN.findall(_NAMESPACE.sub("", name[-MAX_NAME:]))]
    if _HELPERS.intersection(tokens):
        return None
    side = next((_SIDES[token] for token in tokens if token in _SIDES), "")
    tokens = [token for token in tokens if token not in _SIDES and token not in ("jnt", "bone", "bind")]
    # Leading words that mean nothing are the rig's own prefix.
    return next((word for start in range(len(tokens)) if (word := _word(tokens[start:], side))), None)


def _word(tokens: list[str], side: str) -> Word | None:
    letters = "".join(token for token in tokens if not token.isdigit())
    number = "".join(token for token in tokens if token.isdigit())
    if tokens[0].isdigit():
        return None
    if side:
        return _sided(letters, side, number)
    if letters in _MIDDLE:
        return Word(_MIDDLE[letters], "", number)
    for mark, fused_side in _SIDES.items():
        for rest in (letters.removeprefix(mark), letters.removesuffix(mark)):
            if rest != letters and (word := _sided(rest, fused_side, number)):
                return word
    return None


def _sided(letters: str, side: str, number: str) -> Word | None:
    if letters in _SIDED:
        return Word(_SIDED[letters], side, number)
    for ending, knuckle in {"": number, **_KNUCKLES}.items():
        kind = _SIDED.get(letters.removeprefix("hand").removesuffix(ending), "")
        if kind in _DIGIT_KINDS:
            return Word(kind, side, knuckle)
    return None
