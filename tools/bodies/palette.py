"""A person's materials, from the few colours that the cast gives."""

from __future__ import annotations

import numpy as np

from ...learning.arrays import Floats
from ...learning.geometry.mesh import Material
from .cast import Person

_SHARED = {
    "eye": "e4ded8",
    "pupil": "0d0a09",
    "lashes": "2a1c17",
    "sock": "38363a",
    "button": "d2c3a5",
    "glasses": "5c4034",
}
_DERIVED: dict[str, tuple[str, tuple[float, ...]]] = {  # another colour, times so much in linear RGB
    "lips": ("skin", (0.82, 0.56, 0.6)),
    "hair shade": ("hair", (0.76,)),
    "brow": ("hair", (0.7,)),
    "rib": ("top", (0.8,)),
    "lace": ("sole", (1.0,)),
}
_SURFACES = {  # roughness and finish; the rest is fabric
    "skin": (0.55, "skin"),
    "lips": (0.42, "skin"),
    **dict.fromkeys(("hair", "hair shade"), (0.62, "hair")),
    **dict.fromkeys(("brow", "lashes", "sole"), (0.8, "plain")),
    **dict.fromkeys(("eye", "iris", "pupil"), (0.15, "plain")),
    **dict.fromkeys(("button", "glasses"), (0.35, "plain")),
    "shoe": (0.5, "leather"),
}


def material(name: str, person: Person, part: str) -> Material:
    red, green, blue = _colour(person, part).round(5).tolist()
    roughness, finish = _SURFACES.get(part, (0.85, "fabric"))
    return Material(f"{name} {part}", (red, green, blue), roughness, finish=finish)


def _colour(person: Person, part: str) -> Floats:
    if part == "collar":
        return _colour(person, "rib" if person.outfit.neck in ("crew", "roll") else "shirt")
    if code := person.colours.get(part) or _SHARED.get(part):
        srgb = np.array(list(bytes.fromhex(code))) / 255
        return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    source, factor = _DERIVED[part]
    return np.asarray(_colour(person, source) * factor)
