"""Operators: properties, one call into pigraph_addon, a report. What is heavy is imported when one runs."""

from __future__ import annotations

from typing import Any

import bpy

from . import edits, people, refitting, teach
from .importing import PIGRAPH_FH_scan, PIGRAPH_FH_track, PIGRAPH_OT_import_scan, PIGRAPH_OT_import_track
from .learn import PIGRAPH_OT_add_range, PIGRAPH_OT_learn
from .settings import PiGraphSettings
from .show import PIGRAPH_OT_clear_overlays, PIGRAPH_OT_save_histograms, PIGRAPH_OT_show, PIGRAPH_OT_show_surfaces
from .stage import PIGRAPH_OT_analyze, PIGRAPH_OT_stage

CLASSES: tuple[Any, ...] = (
    PiGraphSettings,
    PIGRAPH_OT_stage,
    PIGRAPH_OT_analyze,
    people.PIGRAPH_OT_select,
    people.PIGRAPH_OT_another_take,
    people.PIGRAPH_OT_previous_take,
    people.PIGRAPH_OT_next_take,
    edits.PIGRAPH_OT_edit_text,
    edits.PIGRAPH_OT_edit_action,
    edits.PIGRAPH_OT_remove_action,
    edits.PIGRAPH_OT_change_body,
    edits.PIGRAPH_OT_swap_hands,
    refitting.PIGRAPH_OT_refit,
    refitting.PIGRAPH_OT_pin,
    refitting.PIGRAPH_OT_unpin,
    people.PIGRAPH_OT_lock,
    people.PIGRAPH_OT_remove,
    teach.PIGRAPH_OT_add_figure,
    teach.PIGRAPH_OT_teach,
    teach.PIGRAPH_OT_forget,
    teach.PIGRAPH_OT_add_word,
    teach.PIGRAPH_OT_forget_word,
    PIGRAPH_OT_import_track,
    PIGRAPH_OT_import_scan,
    PIGRAPH_FH_track,
    PIGRAPH_FH_scan,
    PIGRAPH_OT_add_range,
    PIGRAPH_OT_learn,
    PIGRAPH_OT_show,
    PIGRAPH_OT_show_surfaces,
    PIGRAPH_OT_save_histograms,
    PIGRAPH_OT_clear_overlays,
)
_SCENE: Any = bpy.types.Scene


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    _SCENE.pigraph = bpy.props.PointerProperty(type=PiGraphSettings)  # type: ignore[func-returns-value]


def is_registered() -> bool:
    return hasattr(_SCENE, "pigraph")


def unregister() -> None:
    del _SCENE.pigraph
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)
