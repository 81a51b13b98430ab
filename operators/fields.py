"""What the fields of several panels share."""

from __future__ import annotations

from typing import Any

import bpy

ANY_BODY = "any"
# Written out, since the module of the bodies loads scipy. A saved file holds the position, so only append.
_BODIES = ("man", "woman", "boy", "girl", "old_man", "old_woman")
BODY_ITEMS = [(name, name.replace("_", " ").title(), "") for name in _BODIES]
RELATIVE: Any = {"PATH_SUPPORTS_BLEND_RELATIVE"}


def full_path(path: str) -> str | None:
    """A path field's value with Blender's `//` resolved, or None if it is empty."""
    return bpy.path.abspath(path) if path.strip() else None


def is_armature(settings: bpy.types.PropertyGroup, candidate: bpy.types.Object) -> bool:
    return candidate.type == "ARMATURE"
