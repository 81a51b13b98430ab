"""The colour of each part of the body, the same in the viewport and in the histograms."""

from __future__ import annotations

from ..learning.body.regions import kind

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


def node_colour(node: str) -> Colour:
    """sRGB from 0 to 1. Left and right share one."""
    red, green, blue = bytes.fromhex(_COLOURS.get(kind(node), "808080"))
    return red / 255, green / 255, blue / 255


def node_name(node: str) -> str:
    """`left hand` for `hand_l`."""
    return {"_l": "left ", "_r": "right "}.get(node[-2:], "") + kind(node)
