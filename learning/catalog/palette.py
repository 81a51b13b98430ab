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
