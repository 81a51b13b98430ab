"""PiGraph stages people in Blender. docs/reference.md describes the public names.

They are loaded on first use, so that Blender starts quickly and `pigraph.learning` works without it.
"""

from __future__ import annotations

import atexit
import importlib
from typing import TYPE_CHECKING

from .learning.errors import PiGraphError

if TYPE_CHECKING:
    from .pigraph_addon.analysis import analyze
    from .pigraph_addon.batches.running import batch
    from .pigraph_addon.beats import beats
    from .pigraph_addon.boards.edits import lock_beat, lock_shot, revise_beat
    from .pigraph_addon.boards.files import save_storyboard
    from .pigraph_addon.boards.removal import remove_storyboard
    from .pigraph_addon.boards.storyboards import storyboard
    from .pigraph_addon.boards.views import board_beats
    from .pigraph_addon.capabilities import cost_map
    from .pigraph_addon.exporting import export_bvh
    from .pigraph_addon.gestures.gesturing import gesture, remove_gesture
    from .pigraph_addon.gestures.marks import mark_gesture
    from .pigraph_addon.gestures.sources import learn_gesture
    from .pigraph_addon.graphs import motion_graph
    from .pigraph_addon.grasping import save_grasp
    from .pigraph_addon.inspection import inspect
    from .pigraph_addon.mannequin import add_figure
    from .pigraph_addon.mapping import map_bones
    from .pigraph_addon.models import forget, learn, predict
    from .pigraph_addon.overlays import show
    from .pigraph_addon.pinning import pin, unpin
    from .pigraph_addon.plots import next_actions, save_plot, show_places
    from .pigraph_addon.profile import words_file
    from .pigraph_addon.refitting import refit
    from .pigraph_addon.revisions import another_take, edit_beat, lock, remove, show_take
    from .pigraph_addon.scans import import_scan
    from .pigraph_addon.snapshots import snapshot
    from .pigraph_addon.stories import animate, remove_animation
    from .pigraph_addon.surface_overlay import show_surfaces
    from .pigraph_addon.tabletop import remove_tabletop, tabletop
    from .pigraph_addon.teaching import teach
    from .pigraph_addon.texts import parse
    from .pigraph_addon.tracks import import_track
    from .pigraph_addon.video.videos import video

__all__ = [
    "PiGraphError",
    "add_figure",
    "analyze",
    "animate",
    "another_take",
    "batch",
    "beats",
    "board_beats",
    "cost_map",
    "edit_beat",
    "export_bvh",
    "forget",
    "gesture",
    "import_scan",
    "import_track",
    "inspect",
    "learn",
    "learn_gesture",
    "lock",
    "lock_beat",
    "lock_shot",
    "map_bones",
    "mark_gesture",
    "motion_graph",
    "next_actions",
    "parse",
    "pin",
    "predict",
    "refit",
    "remove",
    "remove_animation",
    "remove_gesture",
    "remove_storyboard",
    "remove_tabletop",
    "revise_beat",
    "save_grasp",
    "save_plot",
    "save_storyboard",
    "show",
    "show_places",
    "show_surfaces",
    "show_take",
    "snapshot",
    "storyboard",
    "tabletop",
    "teach",
    "unpin",
    "video",
    "words_file",
]

_MODULES = {
    "add_figure": "mannequin",
    "analyze": "analysis",
    "animate": "stories",
    "another_take": "revisions",
    "batch": "batches.running",
    "beats": "beats",
    "board_beats": "boards.views",
    "cost_map": "capabilities",
    "edit_beat": "revisions",
    "export_bvh": "exporting",
    "forget": "models",
    "gesture": "gestures.gesturing",
    "import_scan": "scans",
    "import_track": "tracks",
    "inspect": "inspection",
    "learn": "models",
    "learn_gesture": "gestures.sources",
    "lock": "revisions",
    "lock_beat": "boards.edits",
    "lock_shot": "boards.edits",
    "map_bones": "mapping",
    "mark_gesture": "gestures.marks",
    "motion_graph": "graphs",
    "next_actions": "plots",
    "parse": "texts",
    "pin": "pinning",
    "predict": "models",
    "refit": "refitting",
    "remove": "revisions",
    "remove_animation": "stories",
    "remove_gesture": "gestures.gesturing",
    "remove_storyboard": "boards.removal",
    "remove_tabletop": "tabletop",
    "revise_beat": "boards.edits",
    "save_grasp": "grasping",
    "save_plot": "plots",
    "save_storyboard": "boards.files",
    "show": "overlays",
    "show_places": "plots",
    "show_surfaces": "surface_overlay",
    "show_take": "revisions",
    "snapshot": "snapshots",
    "storyboard": "boards.storyboards",
    "tabletop": "tabletop",
    "teach": "teaching",
    "unpin": "pinning",
    "video": "video.videos",
    "words_file": "profile",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".pigraph_addon.{_MODULES[name]}", __name__), name)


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
