"""Colours of clothes, by which people of one body are told apart."""

from __future__ import annotations

import colorsys
import itertools
from dataclasses import replace

from bpy.types import Object

from ...learning.body.character import Character
from ...learning.geometry.mesh import Material
from .. import tags
from ..scene import scene
from ..writing.belongings import body_of
from ..writing.materials import blender_materials

TURN = 0.382  # of the colour wheel from one outfit to the next: the golden angle, so that no two come close for long
LEAST_SATURATION = 0.75  # in linear RGB; a greyer cloth looks the same in any hue
SHADES = (1.0, 0.8, 1.0, 0.4, 1.6)  # of successive outfits, for those who do not see hues


def free_outfit(body: str) -> int:
    """The first that no one of this body wears in the scene."""
    same = [other for other in scene().objects if other.data and other.data.get(tags.BODY) == body]
    worn = [other.get(tags.OUTFIT, 0) for other in same]
    return next(outfit for outfit in itertools.count() if outfit not in worn)


def dressed(character: Character, outfit: int) -> Character:
    """Outfit zero is the body's own. The others change the top and what is cut from the same cloth."""
    if not outfit or character.look is None:
        return character
    cloth = {m.colour for m in character.look.materials if m.name.endswith((" top", " rib"))}
    materials = tuple(_dyed(m, outfit) if m.colour in cloth else m for m in character.look.materials)
    return replace(character, look=replace(character.look, materials=materials))


def change_outfit(person: Object, character: Character, outfit: int) -> None:
    """Of a built-in person who is in the scene."""
    look = dressed(character, outfit).look
    assert look
    for body in body_of(person):
        for slot, material in zip(body.material_slots, blender_materials(look.materials), strict=True):
            slot.material = material
    person[tags.OUTFIT] = outfit


def _dyed(material: Material, outfit: int) -> Material:
    hue, saturation, value = colorsys.rgb_to_hsv(*material.colour)
    shade = min(value * SHADES[outfit % len(SHADES)], 0.8)
    colour = colorsys.hsv_to_rgb((hue + outfit * TURN) % 1, max(saturation, LEAST_SATURATION), shade)
    return replace(material, name=f"{material.name} {outfit + 1}", colour=colour)
