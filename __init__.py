"""PiGraph stages people in Blender. docs/reference.md describes the public names.

They are loaded on first use, so that Blender starts quickly and `pigraph.learning` works without it.
"""

from __future__ import annotations

import atexit
import importlib
from typing import TYPE_CHECKING

from .learning.errors import PiGraphError

if TYPE_CHECKING:
    from .learning.language.spec import parse
    from .pigraph_addon.inspection import inspect
    from .pigraph_addon.models import learn
    from .pigraph_addon.overlays import show
    from .pigraph_addon.scans import import_scan
    from .pigraph_addon.snapshots import another_take, snapshot
    from .pigraph_addon.tracks import import_track

__all__ = [
    "PiGraphError",
    "another_take",
    "import_scan",
    "import_track",
    "inspect",
    "learn",
    "parse",
    "show",
    "snapshot",
]

_MODULES = {
    "another_take": ".pigraph_addon.snapshots",
    "import_scan": ".pigraph_addon.scans",
    "import_track": ".pigraph_addon.tracks",
    "inspect": ".pigraph_addon.inspection",
    "learn": ".pigraph_addon.models",
    "parse": ".learning.language.spec",
    "show": ".pigraph_addon.overlays",
    "snapshot": ".pigraph_addon.snapshots",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def register() -> None:
    """Called by Blender when the add-on is enabled."""
    from . import operators, panels

    operators.register()
    panels.register()
    atexit.register(unregister)  # Blender 4.5 as a Python module never exits while the classes are registered


def unregister() -> None:
    """Called by Blender when the add-on is disabled, which may be after Python's exit has done it."""
    from . import operators, panels

    atexit.unregister(unregister)
    if operators.is_registered():
        panels.unregister()
        operators.unregister()
