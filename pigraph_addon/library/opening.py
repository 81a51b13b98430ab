"""The user's library, opened as a Catalog. Blender is not loaded for it."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from ...learning.catalog.library import Catalog
from .loader import BlenderLoader

CACHE_VARIABLE = "PIGRAPH_CACHE"
_PACKAGE = __name__.partition(".pigraph_addon.")[0]


def open_catalog(library: Path | str | None) -> Catalog:
    """`library` is a folder, a file, or the name of an asset library in Blender's preferences."""
    if library is None:
        return Catalog()
    return Catalog(_by_name(Path(library)) or Path(library), BlenderLoader(), _cache_folder())


def _by_name(library: Path) -> Path | None:
    """A name may have been made absolute on its way here, as any relative path is."""
    if "bpy" not in sys.modules or os.path.lexists(library):
        return None
    import bpy

    assert bpy.context.preferences
    for known in bpy.context.preferences.filepaths.asset_libraries:
        if known.path and library in (Path(known.name), Path(known.name).absolute()):
            return Path(bpy.path.abspath(known.path))
    return None


def _cache_folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen, "libraries")
    if _PACKAGE.startswith("bl_ext."):  # an extension may write only there
        import bpy

        return Path(bpy.utils.extension_path_user(_PACKAGE), "libraries")
    variable, usual = {"win32": ("LOCALAPPDATA", "~/AppData/Local"), "darwin": ("", "~/Library/Caches")}.get(
        sys.platform, ("XDG_CACHE_HOME", "~/.cache")
    )
    return Path(os.environ.get(variable) or Path(usual).expanduser(), "pigraph", "libraries")
