"""Opening a .blend, a mesh or a scan as the scene to work in."""

from __future__ import annotations

from pathlib import Path
from typing import Any, TypeAlias

import bpy

from ..learning.errors import PiGraphError
from ..learning.io.scans import SCAN_SUFFIXES, is_scan
from .reading.scans import import_scan
from .saving import blamed_on

Axes: TypeAlias = dict[str, Any]  # `up`, `units` and `floor` of a scan; None for what is to be found
# Formats that only Blender reads, and .glb when it is opened for its armature.
_IMPORTERS = {
    ".fbx": "import_scene.fbx",
    ".glb": "import_scene.gltf",
    ".gltf": "import_scene.gltf",
    ".stl": "wm.stl_import",
}


def open_scene(path: Path | None, axes: Axes | None = None, rigged: bool = False) -> tuple[str, ...]:
    """Start from an empty scene, a .blend with its scripts off, or a mesh or scan. Returns notes for the user."""
    scanned = path is not None and is_scan(path) and not (rigged and path.suffix.lower() in _IMPORTERS)
    check_axes_used(axes or {}, scanned)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    if path is None:
        return ()
    suffix = path.suffix.lower()
    if not path.is_file():
        raise PiGraphError(f"{path}: {'is not a file' if path.exists() else 'no such file'}.")
    if scanned:
        return import_scan(path, **axes or {}).report
    if suffix != ".blend" and suffix not in _IMPORTERS:
        known = ", ".join(sorted({".blend", *SCAN_SUFFIXES, *_IMPORTERS}))
        raise PiGraphError(f"{path}: is not a scene. Scenes are {known} files.")
    with blamed_on(path):
        if suffix == ".blend":
            bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
        else:
            group, name = _IMPORTERS[suffix].split(".")
            getattr(getattr(bpy.ops, group), name)(filepath=str(path.absolute()))
    return ()


def check_axes_used(axes: Axes, scanned: bool) -> None:
    if not scanned and (given := [flag for flag, value in axes.items() if value is not None]):
        raise PiGraphError(
            f"--{given[0]} is for a scan, and none is given. Scans are {', '.join(SCAN_SUFFIXES)} files."
        )
