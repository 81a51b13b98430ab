"""Where someone starts and ends, and the curve that they follow, as a script or an artist gives them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import bpy
import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats
from ...learning.errors import PiGraphError
from ...learning.locomotion.stance import Stance, headings_of
from ..characters.armatures import object_called
from ..scene import in_metres, metres_per_unit, scene, values, view_layer
from .pointing import CURSOR
from .shapes import world_matrix

Spot: TypeAlias = Object | Sequence[float] | str | None
Drawn: TypeAlias = Object | Sequence[Sequence[float]] | str | None
FURTHEST = 1000.0  # m from the origin


def stance_at(spot: Spot, role: str) -> Stance | None:
    """From an object, whose -Y is the heading; from `cursor`; or from x, y and, if it matters, a heading in radians."""
    if spot is None:
        return None
    if isinstance(spot, str) and spot == CURSOR and CURSOR not in scene().objects:
        return Stance(_checked(np.array(scene().cursor.location[:2]) * metres_per_unit(), role), np.nan)
    if isinstance(spot, str | Object):
        view_layer().update()
        matrix = in_metres(world_matrix(object_called(spot)))
        return Stance(_checked(matrix[:2, 3], role), float(headings_of(matrix[:3, :3])))
    numbers = _numbers(spot)
    if numbers.shape not in ((2,), (3,)) or not np.isfinite(numbers).all():
        raise PiGraphError(f"The {role} {spot!r} is not an object, {CURSOR!r}, (x, y) or (x, y, heading).")
    return Stance(_checked(numbers[:2] * metres_per_unit(), role), float(np.append(numbers, np.nan)[2]))


def curve_points(curve: Drawn) -> Floats | None:
    """(N, 2) in metres, seen from above."""
    if curve is None:
        return None
    points = _along(object_called(curve)) if isinstance(curve, str | Object) else _numbers(curve) * metres_per_unit()
    if points.ndim != 2 or len(points) < 2 or points.shape[1] not in (2, 3) or not np.isfinite(points).all():
        raise PiGraphError("The curve is neither a curve object nor two or more points.")
    return _checked(points[:, :2], "curve")


def _along(source: Object) -> Floats:
    """Its one spline as Blender draws it, without any bevel."""
    data: Any = source.data
    if source.type != "CURVE" or len(data.splines) != 1:
        cause = f"has {len(data.splines)} splines, and needs one" if source.type == "CURVE" else "is not a curve"
        raise PiGraphError(f"{source.name!r} {cause}.")
    view_layer().update()
    bare = data.copy()
    bare.bevel_depth, bare.extrude, bare.bevel_object, bare.dimensions = 0, 0, None, "3D"
    bare.splines[0].resolution_u = max(bare.splines[0].resolution_u, 32)
    holder = bpy.data.objects.new("route", bare)
    try:
        points = values(holder.to_mesh().vertices, "co", 3)
    finally:
        bpy.data.batch_remove([holder, bare])
    points = np.vstack([points, points[: int(data.splines[0].use_cyclic_u)]])
    matrix = in_metres(world_matrix(source))
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])


def _numbers(given: object) -> Floats:
    try:
        return np.array(given, float)
    except (TypeError, ValueError):
        return np.zeros(0)


def _checked(places: Floats, role: str) -> Floats:
    if np.abs(places).max() > FURTHEST:
        raise PiGraphError(f"The {role} is more than {FURTHEST:g} m from the origin.")
    return places
