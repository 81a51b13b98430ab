"""The few flat tones of a panel: greys for the set, and a tint for each person."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from bpy.types import Material

Colour = tuple[float, float, float]  # sRGB

PAPER: Colour = (1.0, 1.0, 1.0)
INK: Colour = (0.1, 0.1, 0.12)
# They differ in lightness as well as in hue, for a grey printer.
TINTS: tuple[Colour, ...] = (
    (0.93, 0.58, 0.42),
    (0.38, 0.58, 0.84),
    (0.62, 0.8, 0.5),
    (0.7, 0.5, 0.78),
    (0.3, 0.7, 0.7),
    (0.93, 0.6, 0.72),
    (0.62, 0.54, 0.42),
)
GREYS = {0.0: 0.72, 0.06: 0.88, 0.3: 0.97}  # of the set, from each luminance of a material up
CLOTHES = {0.0: 0.36, 0.03: 0.78, 0.09: 1.0}  # shares of a tint, likewise
LIGHT_CLOTH, LIGHT_SKIN = 0.45, 0.28  # luminances
PLAIN = 0.2  # the luminance of what has no material, or a picture for a colour
ACCENT: Colour = (1.0, 0.88, 0.42)  # of props
PALE_SKIN, DARK_SKIN = (0.99, 0.93, 0.88), (0.92, 0.81, 0.72)
# By the last word of a material's name.
FEATURES: dict[str, Colour] = {
    **dict.fromkeys(("eye", "eyes", "sclera", "teeth"), PAPER),
    **dict.fromkeys(("brow", "brows", "eyebrow", "eyebrows", "lashes", "eyelashes", "iris"), (0.27, 0.24, 0.24)),
    "pupil": INK,
    "lips": (0.82, 0.6, 0.56),
}
SKIN_WORDS = frozenset(("skin", "face", "head"))


def grey_of(material: Material | None) -> Colour:
    grey = _step(GREYS, _luminance(material))
    return grey, grey, grey


def accent_of(material: Material | None) -> Colour:
    red, green, blue = (grey_of(material)[0] / max(GREYS.values()) * channel for channel in ACCENT)
    return red, green, blue


def tint_of(material: Material | None, person: int) -> Colour:
    """Skin is pale enough to draw an expression on, and eyes and brows stand out from it."""
    tint, luminance = np.array(TINTS[person % len(TINTS)]), _luminance(material)
    words = re.findall(r"[a-z]+", material.name.lower()) if material else []
    if words and words[-1] in FEATURES:
        return FEATURES[words[-1]]
    if words and words[-1] in SKIN_WORDS:
        return PALE_SKIN if luminance > LIGHT_SKIN else DARK_SKIN
    share = 0.4 if luminance > LIGHT_CLOTH else _step(CLOTHES, luminance) - 1  # of white, or if negative of black
    if "hair" in words and luminance < PLAIN:
        share = min(CLOTHES.values()) - 1
    red, green, blue = (tint + share * (1 - tint if share > 0 else tint)).tolist()
    return red, green, blue


def _step(steps: dict[float, float], luminance: float) -> float:
    return steps[max(least for least in steps if least <= max(luminance, 0))]


def _luminance(material: Material | None) -> float:
    if material is None:
        return PLAIN
    colour: Any = material.diffuse_color
    nodes: Any = material.node_tree.nodes if material.node_tree else ()
    for node in nodes:
        if node.type == "BSDF_PRINCIPLED" and not node.inputs["Base Color"].is_linked:
            colour = node.inputs["Base Color"].default_value
    return float(np.nan_to_num(np.dot(colour[:3], (0.2126, 0.7152, 0.0722))))
