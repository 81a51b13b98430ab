"""Where a posed person's eyes look."""

from __future__ import annotations

from ..learning.arrays import Floats
from .posing import Rig


def aim_eyes(rig: Rig, point: Floats | None) -> None:
    """Turn both eyes of a posed rig to a point in metres, or straight ahead. A rig without eye bones is left alone."""
