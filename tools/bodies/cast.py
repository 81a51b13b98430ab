"""Who the six people are, and what they wear."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from . import hairstyles
from .hairstyles import Hairstyle


@dataclass(frozen=True)
class Build:
    sex: str
    age: str
    ancestry: tuple[float, float, float]  # shares of MakeHuman's african, asian and caucasian targets
    height: float  # metres, barefoot
    weight: float  # from -1, MakeHuman's thinnest, to 1, its heaviest

    @property
    def targets(self) -> dict[str, float]:
        kind = f"{self.sex}-{self.age}"
        shares = dict(zip(("african", "asian", "caucasian"), self.ancestry, strict=True))
        extreme = "maxweight" if self.weight > 0 else "minweight"
        return {f"macrodetails/{name}-{kind}": share for name, share in shares.items() if share} | {
            f"macrodetails/universal-{kind}-averagemuscle-averageweight": 1 - abs(self.weight),
            f"macrodetails/universal-{kind}-averagemuscle-{extreme}": abs(self.weight),
        }


@dataclass(frozen=True)
class Face:
    targets: Mapping[str, float]  # they move no joint; a * stands for both l and r
    brow: float  # its greatest width, in millimetres
    lashes: float = 0.002  # metres from the eyeball within which the upper lid is dark
    moustache: bool = False
    glasses: bool = False


@dataclass(frozen=True)
class Outfit:
    neck: str  # crew or roll, or a collar: shirt or round
    front: str = "plain"  # or stripes, cardigan
    sleeve: float = 1.8  # where its cuff starts: 1 at the elbow, 2 at the wrist
    hem: float = 0.045  # metres on a man from the hip joints up to the hem
    hang: float = 0.7  # from 0, following the waist, to 1, straight from chest to hips


@dataclass(frozen=True)
class Person:
    build: Build
    face: Face
    hair: Hairstyle
    outfit: Outfit
    colours: Mapping[str, str]  # sRGB; palette.py derives the rest


_AT_EASE = {
    "expression/units/caucasian/mouth-corner-puller": 0.22,
    "expression/units/caucasian/mouth-compression": 0.15,
    "expression/units/caucasian/eye-left-opened-up": 0.15,
    "expression/units/caucasian/eye-right-opened-up": 0.15,
    "mouth/mouth-angles-up": 0.45,
    "eyes/*-eye-scale-incr": 0.4,
}
_SOFT = _AT_EASE | {"eyes/*-eye-scale-incr": 0.7, "nose/nose-scale-horiz-decr": 0.2, "chin/chin-width-decr": 0.2}

CAST = {
    "man": Person(
        Build("male", "young", (0.1, 0.1, 0.8), 1.75, 0.0),
        Face(_AT_EASE | {"chin/chin-prominent-incr": 0.25, "head/head-fat-decr": 0.3}, brow=6.4),
        hairstyles.SIDE_PART,
        Outfit("shirt"),
        {
            "skin": "d4a182",
            "hair": "45301f",
            "iris": "4b6470",
            "top": "2f5d86",
            "shirt": "e6e8ea",
            "trousers": "a08a68",
            "shoe": "573622",
            "sole": "2b221d",
        },
    ),
    "woman": Person(
        Build("female", "young", (0.45, 0.1, 0.45), 1.63, -0.1),
        Face(_SOFT, brow=4.6, lashes=0.004),
        hairstyles.PONYTAIL,
        Outfit("roll", sleeve=1.72, hem=0.06, hang=0.35),
        {
            "skin": "a87251",
            "lips": "964d45",
            "hair": "261b17",
            "iris": "4a2c18",
            "top": "cf962e",
            "trousers": "2f4260",
            "shoe": "e4e0d8",
            "sole": "c8bca6",
        },
    ),
    "boy": Person(
        Build("male", "child", (0.65, 0.05, 0.3), 1.35, 0.0),
        Face(_AT_EASE, brow=5.5),
        hairstyles.CURLY_CROP,
        Outfit("crew", "stripes", sleeve=0.55, hang=1.0),
        {
            "skin": "86563a",
            "hair": "241b16",
            "iris": "38200f",
            "top": "b93f34",
            "shirt": "ece6da",
            "trousers": "44638a",
            "shoe": "27324a",
            "sole": "e8e6e0",
        },
    ),
    "girl": Person(
        Build("female", "child", (0.05, 0.35, 0.6), 1.29, 0.0),
        Face(_SOFT, brow=4.2, lashes=0.003),
        hairstyles.BOB,
        Outfit("round", hang=1.0),
        {
            "skin": "d9a685",
            "hair": "63371f",
            "iris": "553519",
            "top": "3a9088",
            "shirt": "f0ece4",
            "trousers": "4c4066",
            "shoe": "c4504e",
            "sole": "e8e6e0",
        },
    ),
    "old_man": Person(
        Build("male", "old", (0.3, 0.1, 0.6), 1.70, 0.3),
        Face(_AT_EASE | {"mouth/mouth-angles-up": 0.8}, brow=7, moustache=True),
        hairstyles.RECEDING,
        Outfit("shirt", "cardigan", hang=1.0),
        {
            "skin": "b98667",
            "hair": "bdbab5",
            "iris": "4a3522",
            "top": "536347",
            "shirt": "c3d2e0",
            "trousers": "4d4b4c",
            "shoe": "2e2420",
            "sole": "1e1a18",
        },
    ),
    "old_woman": Person(
        Build("female", "old", (0.0, 0.25, 0.75), 1.57, 0.25),
        Face(
            _SOFT | {"head/head-age-incr": 0.4, "breast/breast-trans-up": 0.6, "breast/breast-point-decr": 0.8},
            brow=4.2,
            glasses=True,
        ),
        hairstyles.BUN,
        Outfit("round", "cardigan"),
        {
            "skin": "d4a58c",
            "hair": "c9c6c4",
            "iris": "5a7078",
            "top": "874563",
            "shirt": "ece3d2",
            "trousers": "3b4050",
            "shoe": "7a5c46",
            "sole": "3a2e27",
        },
    ),
}
