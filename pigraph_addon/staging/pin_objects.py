"""The empties that pin a person's hands, feet and eyes. Each points at its person, so deleting one unpins."""

from __future__ import annotations

from bpy.types import Object

from ...learning.beat import PINNABLE
from .. import tags
from ..reading.shapes import world_matrix
from ..scene import in_metres, scene


def pins_of(person: Object) -> dict[str, Object]:
    """By part. Of a pin and its copies, the first by name counts."""
    empties = sorted(every_pin(person), key=lambda empty: empty.name, reverse=True)
    found = {str(empty.get(tags.PIN)): empty for empty in empties}
    return {part: found[part] for part in PINNABLE if part in found}


def every_pin(person: Object) -> list[Object]:
    return [empty for empty in scene().objects if empty.type == "EMPTY" and empty.get(tags.PINNED) == person]


def pin_points(person: Object) -> dict[str, list[float]]:
    """By part, in metres."""
    return {part: in_metres(world_matrix(empty))[:3, 3].tolist() for part, empty in pins_of(person).items()}
