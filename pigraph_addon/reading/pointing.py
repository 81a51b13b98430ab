"""Which object and which place the artist means: by naming it, by selecting it, or by a point."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
from bpy.types import Object

from ...learning.errors import PiGraphError
from ...learning.geometry.room import PERSON
from ..characters.armatures import object_called
from ..scene import metres_per_unit, scene, view_layer
from ..writing.belongings import find, handle_of
from .rooms import Set

CURSOR = "cursor"
Objects: TypeAlias = Object | str | Iterable[Object | str] | None
Point: TypeAlias = Sequence[float] | str | None


def handles_of(named: Objects) -> tuple[str, ...]:
    """Of one object or several, each given as itself or by its name. A part of a scan is named `SCAN/couch`."""
    several = named if isinstance(named, Iterable) and not isinstance(named, str) else [] if named is None else [named]
    return tuple(str(each) if _is_scan_part(each) else handle_of(object_called(each)) for each in several)


def selection() -> tuple[str, ...]:
    return tuple(sorted(map(handle_of, view_layer().objects.selected)))


def point_in_metres(point: Point) -> tuple[float, float, float] | None:
    """From three numbers in the scene's units, or the word `cursor`."""
    if point is None:
        return None
    try:
        x, y, z = np.array(scene().cursor.location if isinstance(point, str) and point == CURSOR else point, float)
        place = float(x) * metres_per_unit(), float(y) * metres_per_unit(), float(z) * metres_per_unit()
    except (TypeError, ValueError) as error:
        raise PiGraphError(f"{point!r} is neither a point of three numbers nor {CURSOR!r}.") from error
    if not np.isfinite(place).all():
        raise PiGraphError(f"The point {point!r} is not finite.")
    return place


def parts_of(handles: Sequence[str], found: Set) -> dict[str, tuple[str, ...]]:
    """By handle, the names of the parts that it stands for. People, and what they hold, serve as nothing."""
    people = {thing.part.name for thing in found.room.things if thing.part.category == PERSON}
    free = {t.part.name for t in found.room.things if t.part.name not in people and t.support not in people}
    objects = find(handles)
    names = {handle: found.names_of(objects[handle]) if handle in objects else (handle,) for handle in handles}
    return {handle: tuple(name for name in parts if name in free) for handle, parts in names.items()}


def _is_scan_part(named: object) -> bool:
    return isinstance(named, str) and named not in scene().objects and named.rpartition("/")[0] in scene().objects
