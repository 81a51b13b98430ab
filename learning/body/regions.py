"""The regions of the body that touch things: the nodes of an interaction graph."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from . import joints


class Region(NamedTuple):
    joint: int  # the one whose frame it turns with
    load: float  # how far it sinks into a cushion, as a share of how far the hips do
    probes: int  # how many balls stand for it


def _regions() -> dict[str, Region]:
    middle = {
        "hips": ("pelvis", 1.0, 40),
        "waist": ("spine_02", 0.9, 26),
        "chest": ("spine_03", 0.9, 42),
        "head": ("head", 0.9, 34),
    }
    paired = {
        "thigh": ("thigh", 1.0, 26),
        "calf": ("calf", 0.7, 26),
        "heel": ("foot", 0.3, 14),
        "toes": ("ball", 0.2, 14),
        "upperarm": ("upperarm", 0.6, 18),
        "forearm": ("lowerarm", 0.3, 20),
        "hand": ("hand", 0.1, 60),
    }
    sided = {f"{name}_{s}": (f"{row[0]}_{s}", row[1], row[2]) for s in joints.SIDES for name, row in paired.items()}
    return {name: Region(joints.INDEX[joint], load, probes) for name, (joint, load, probes) in (middle | sided).items()}


REGIONS = _regions()
NAMES = tuple(REGIONS)
INDEX = {name: number for number, name in enumerate(NAMES)}
TRUNK = ("hips", "waist", "chest", "head")
LEG = ("thigh", "calf", "heel", "toes")
ARM = ("upperarm", "forearm", "hand")

_OF_BONE = {
    "pelvis": "hips",
    "spine_01": "waist",
    "spine_02": "waist",
    "spine_03": "chest",
    "clavicle": "chest",
    "neck": "head",
    "foot": "heel",
    "ball": "toes",
    "lowerarm": "forearm",
    **dict.fromkeys(joints.FINGERS, "hand"),
}


def _region_of(joint: str) -> int:
    name = _OF_BONE.get(joint) or _OF_BONE.get(joint.split("_")[0], joint.split("_")[0])
    return INDEX[name if name in TRUNK else f"{name}{joint[-2:]}"]


OF_JOINT: Ints = np.array([_region_of(name) for name in joints.NAMES])

# Shares of the body's mass, as in the PiGraphs authors' code, with the trunk's 0.507 spread over its bones.
_MASSES = {
    "pelvis": 0.142,
    "spine_01": 0.07,
    "spine_02": 0.08,
    "spine_03": 0.215,
    "head": 0.073,
    "upperarm": 0.026,
    "lowerarm": 0.016,
    "hand": 0.007,
    "thigh": 0.103,
    "calf": 0.043,
    "foot": 0.015,
}
MASSES: Floats = np.sum([share * joints.named(name) for name, share in _MASSES.items()], axis=0)  # (J,)


@cache
def kind(region: str) -> str:
    """`hand` for `hand_l`."""
    return region.split("_")[0]


def named(*kinds: str, side: str = "") -> Bools:
    """(R,): the regions of these kinds, on one side or on both."""
    return _named(kinds, side).copy()


@lru_cache(maxsize=256)
def _named(kinds: tuple[str, ...], side: str) -> Bools:
    return np.array([kind(name) in kinds and (not side or name.endswith(f"_{side}")) for name in NAMES])


def flat_side(region: str) -> Floats | None:
    """The direction in which a sole or a palm faces in the neutral pose. Other regions have no such side."""
    if kind(region) == "hand":
        return np.array([-1.0 if region.endswith("_l") else 1.0, 0, 0])
    return np.array([0, 0, -1.0]) if kind(region) in ("heel", "toes") else None
