"""The colour of each part of the body and of each behaviour, the same in the viewport and in pictures."""

from __future__ import annotations

from ...learning.body.regions import kind

Colour = tuple[float, float, float]

# sRGB. Okabe and Ito's colours, which colour-blind readers tell apart, with lighter ones for the neighbouring parts.
_COLOURS = {
    "hips": "0072B2",
    "thigh": "56B4E9",
    "waist": "009E73",
    "chest": "7FD1A8",
    "head": "CC79A7",
    "gaze": "F0E442",
    "hand": "E69F00",
    "forearm": "D55E00",
    "upperarm": "8C3B00",
    "calf": "B3A2E0",
    "heel": "6A51A3",
    "toes": "3F2A75",
}
_BEHAVIOURS = {
    "stand": "F0E442",
    "turn": "B8A300",
    "walk": "0072B2",
    "back": "56B4E9",
    "run": "D55E00",
    "run back": "F2A679",
    "side-step left": "009E73",
    "side-step right": "7FD1A8",
    "sneak": "6A51A3",
    "crouch": "B3A2E0",
    "crawl": "3F2A75",
    "carry": "8C3B00",
    "dribble": "E69F00",
    "skip": "CC79A7",
    "jump": "A01858",
    "other": "4D4D4D",
}
_NAMED = "00A5B8"  # the rarer behaviours, which only a clip's name tells


def node_colour(node: str) -> Colour:
    """sRGB from 0 to 1. Left and right share one."""
    return _colour(_COLOURS.get(kind(node), "808080"))


def behaviour_colour(behaviour: str) -> Colour:
    return _colour(_BEHAVIOURS.get(behaviour, _NAMED))


def _colour(digits: str) -> Colour:
    red, green, blue = bytes.fromhex(digits)
    return red / 255, green / 255, blue / 255


def node_name(node: str) -> str:
    """`left hand` for `hand_l`."""
    return {"_l": "left ", "_r": "right "}.get(node[-2:], "") + kind(node)
