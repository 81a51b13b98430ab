"""Materials to draw from. The colours are muted, so that any of them go together and people stand out."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..geometry.mesh import Material


@dataclass(frozen=True)
class Swatches:
    """One kind of material in several colours."""

    kind: str
    colours: dict[str, int]  # name to sRGB
    roughness: float
    finish: str = "plain"
    metallic: float = 0.0

    def named(self, name: str) -> Material:
        colour = linear(np.array(list(self.colours[name].to_bytes(3, "big"))) / 255)
        return Material(f"{name} {self.kind}", colour, self.roughness, self.metallic, self.finish)

    def draw(self, rng: np.random.Generator) -> Material:
        return self.named(list(self.colours)[rng.integers(len(self.colours))])


def linear(srgb: Floats) -> tuple[float, float, float]:
    """An sRGB colour from 0 to 1, as linear light."""
    red, green, blue = np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4).tolist()
    return red, green, blue


def shaded(material: Material, use: str, brightness: float) -> Material:
    """The same material, darker or lighter."""
    red, green, blue = (min(1.0, channel * brightness) for channel in material.colour)
    return replace(material, name=f"{material.name} {use}", colour=(red, green, blue))


_NEUTRALS = {"Oatmeal": 0xC4B69E, "Stone": 0xA39C91, "Flax": 0xB5A07F}
_DYES = {
    "Sage": 0x8A9582,
    "Teal": 0x3C6A6D,
    "Denim": 0x5B6F86,
    "Terracotta": 0xA5674F,
    "Ochre": 0xBF9345,
    "Moss": 0x666D50,
    "Rosewood": 0x9F6D68,
}
CLOTH = Swatches("cloth", _NEUTRALS | _DYES, 0.9, "fabric")
DYED = Swatches("cloth", _DYES, 0.9, "fabric")
NEUTRAL = Swatches("cloth", _NEUTRALS, 0.9, "fabric")
LINEN = Swatches("linen", {"White": 0xE6E4DF, "Ivory": 0xE5DDCC}, 0.9, "fabric")
LEATHER = Swatches("leather", {"Cognac": 0x96582F, "Tan": 0xAC7A4B, "Chestnut": 0x683C28}, 0.45, "leather")
WOOD = Swatches("wood", {"Oak": 0xB98E5C, "Ash": 0xCBAA7C, "Teak": 0x99653A, "Walnut": 0x69462F}, 0.42, "wood")
PAINT = Swatches("paint", {"Chalk": 0xE2DFD6, "Slate": 0x46525C, "Celadon": 0x93AC9C, "Brick": 0xAF5640}, 0.38)
METAL = Swatches("metal", {"Steel": 0xC4C6C8, "Brass": 0xC9A765, "Black": 0x38383A}, 0.33, metallic=1.0)
PLASTIC = Swatches("plastic", {"Graphite": 0x2C2D30}, 0.5)
CASING = Swatches("casing", {"Charcoal": 0x34363A, "White": 0xE4E4E2, "Grey": 0x8D9094, "Putty": 0xCFC8B6}, 0.42)
ALLOY = Swatches("alloy", {"Silver": 0xC9CBCE, "Gunmetal": 0x777A80, "Champagne": 0xCDBFA8}, 0.42, metallic=0.7)
GLAZE = Swatches("glaze", {"Cream": 0xECE6D8, "Cobalt": 0x3B5686, "Coral": 0xC9694F, "Mint": 0x9DBFAE}, 0.18)
GLASS = Swatches("glass", {"Green": 0x28502C, "Amber": 0x6B3A12, "Aqua": 0xA9CDD6, "Black": 0x0C0D10}, 0.12)
_DRINKS = {"Coffee": 0x2E1A0E, "Latte": 0xA97B50, "Tea": 0x86421A, "Orange": 0xEBA02C, "Wine": 0x6A1226}
DRINK = Swatches("drink", _DRINKS, 0.1)
_CITRUS = {"Orange": 0xEE8318, "Amber": 0xF29A22, "Red": 0xE2661E}
_BANANA = {"Yellow": 0xEDCB45, "Gold": 0xE5B93A, "Green": 0xC3C548, "Stalk": 0x4A3A20}
PEEL = Swatches("peel", _CITRUS | _BANANA, 0.45, "skin")
PAPER = Swatches("paper", {"White": 0xF1F0EB, "Cream": 0xEDE4CD, "Yellow": 0xEFE29A, "Kraft": 0xB38F62}, 0.8)
INK = Swatches("ink", {"Black": 0x38383C, "Blue": 0x27478F, "Red": 0xB8352F, "Green": 0x2A7A4E}, 0.7)
_BINDINGS = {"Navy": 0x2B3F5E, "Claret": 0x7E2F33, "Forest": 0x35594A, "Mustard": 0xC79A3B, "Rust": 0xB55F3C}
BINDING = Swatches("binding", _BINDINGS | {"Sky": 0x7C9FB5}, 0.6)
_TINTS = {"Blue": 0x4A86D8, "Coral": 0xEE7B62, "Gold": 0xF2C14E, "Green": 0x55B389, "Violet": 0x8A72D0}
TINT = Swatches("pixels", _TINTS, 0.35, "lit")
PIXELS = Swatches("pixels", {"White": 0xF3F5F8, "Mist": 0xD3DAE4, "Slate": 0x5A6578, "Night": 0x1F2838}, 0.35, "lit")
