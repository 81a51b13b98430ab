"""PiGraph stages people in Blender. docs/reference.md describes the public names.

They are loaded on first use, so that Blender starts quickly and `pigraph.learning` works without it.
"""

from __future__ import annotations

import atexit
import importlib
from typing import TYPE_CHECKING

from .learning.errors import PiGraphError

if TYPE_CHECKING:
    from .pigraph_addon.batches.running import batch
    from .pigraph_addon.boards.edits import lock_beat, lock_shot, revise_beat
    from .pigraph_addon.boards.files import save_storyboard
    from .pigraph_addon.boards.removal import remove_storyboard
    from .pigraph_addon.boards.storyboards import storyboard
    from .pigraph_addon.boards.views import board_beats
    from .pigraph_addon.characters.exporting import export_bvh
    from .pigraph_addon.characters.mannequin import add_figure
    from .pigraph_addon.characters.mapping import map_bones
    from .pigraph_addon.display.analysis import analyze
    from .pigraph_addon.display.learned import show
    from .pigraph_addon.display.surface_overlay import show_surfaces
    from .pigraph_addon.gestures.gesturing import gesture, remove_gesture
    from .pigraph_addon.gestures.marks import mark_gesture
    from .pigraph_addon.gestures.sources import learn_gesture
    from .pigraph_addon.inspection import inspect
    from .pigraph_addon.profile import words_file
    from .pigraph_addon.reading.scans import import_scan
    from .pigraph_addon.staging.beats import beats
    from .pigraph_addon.staging.pinning import pin, unpin
    from .pigraph_addon.staging.refitting import refit
    from .pigraph_addon.staging.revisions import another_take, edit_beat, lock, remove, show_take
    from .pigraph_addon.staging.snapshots import snapshot
    from .pigraph_addon.tables.grasping import save_grasp
    from .pigraph_addon.tables.plots import next_actions, save_plot, show_places
    from .pigraph_addon.tables.tabletop import remove_tabletop, tabletop
    from .pigraph_addon.texts import parse
    from .pigraph_addon.training.models import forget, learn, predict
    from .pigraph_addon.training.teaching import teach
    from .pigraph_addon.training.tracks import import_track
    from .pigraph_addon.video.videos import video
    from .pigraph_addon.walks.costs import cost_map
    from .pigraph_addon.walks.graphs import motion_graph
    from .pigraph_addon.walks.stories import animate, remove_animation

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
    "add_figure": "characters.mannequin",
    "analyze": "display.analysis",
    "animate": "walks.stories",
    "another_take": "staging.revisions",
    "batch": "batches.running",
    "beats": "staging.beats",
    "board_beats": "boards.views",
    "cost_map": "walks.costs",
    "edit_beat": "staging.revisions",
    "export_bvh": "characters.exporting",
    "forget": "training.models",
    "gesture": "gestures.gesturing",
    "import_scan": "reading.scans",
    "import_track": "training.tracks",
    "inspect": "inspection",
    "learn": "training.models",
    "learn_gesture": "gestures.sources",
    "lock": "staging.revisions",
    "lock_beat": "boards.edits",
    "lock_shot": "boards.edits",
    "map_bones": "characters.mapping",
    "mark_gesture": "gestures.marks",
    "motion_graph": "walks.graphs",
    "next_actions": "tables.plots",
    "parse": "texts",
    "pin": "staging.pinning",
    "predict": "training.models",
    "refit": "staging.refitting",
    "remove": "staging.revisions",
    "remove_animation": "walks.stories",
    "remove_gesture": "gestures.gesturing",
    "remove_storyboard": "boards.removal",
    "remove_tabletop": "tables.tabletop",
    "revise_beat": "boards.edits",
    "save_grasp": "tables.grasping",
    "save_plot": "tables.plots",
    "save_storyboard": "boards.files",
    "show": "display.learned",
    "show_places": "tables.plots",
    "show_surfaces": "display.surface_overlay",
    "show_take": "staging.revisions",
    "snapshot": "staging.snapshots",
    "storyboard": "boards.storyboards",
    "tabletop": "tables.tabletop",
    "teach": "training.teaching",
    "unpin": "staging.pinning",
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
