"""The lamps of a generated set."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Collection, Object

from ...learning.sets.setting import Lamp
from ..scene import metres_per_unit, new_object


def add_lamps(lamps: Iterable[Lamp], collection: Collection) -> tuple[Object, ...]:
    """Soft point lamps, which no camera sees."""
    return tuple(_add(lamp, collection) for lamp in lamps)


def _add(lamp: Lamp, collection: Collection) -> Object:
    unit = metres_per_unit()
    data: Any = bpy.data.lights.new("Set lamp", "POINT")
    data.color, data.energy, data.shadow_soft_size = lamp.colour, lamp.watts / unit**2, lamp.radius / unit
    added = new_object("Set lamp", data, collection)
    added.location, added.visible_camera = (lamp.place / unit).tolist(), False
    return added
