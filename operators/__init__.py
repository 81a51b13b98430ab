"""Operators: properties, one call into pigraph_addon, a report. What is heavy is imported when one runs."""

from __future__ import annotations

from typing import Any

import bpy

from . import bone_map
from .boards import beats, storyboards
from .boards.settings import PiGraphBeatRow, PiGraphRole, PiGraphStoryboard
from .exporting import PIGRAPH_OT_export_bvh
from .gestures import capture, gesturing
from .gestures.settings import PiGraphGesture, PiGraphPlace, PiGraphSegment
from .settings import PiGraphSettings
from .show import PIGRAPH_OT_clear_overlays, PIGRAPH_OT_save_histograms, PIGRAPH_OT_show, PIGRAPH_OT_show_surfaces
from .staging import edits, people, refitting
from .staging.stage import PIGRAPH_OT_analyze, PIGRAPH_OT_stage
from .tables import plot_list, tabletop
from .tables.settings import PiGraphStep, PiGraphTabletop
from .training import teach
from .training.importing import PIGRAPH_FH_scan, PIGRAPH_FH_track, PIGRAPH_OT_import_scan, PIGRAPH_OT_import_track
from .training.learn import PIGRAPH_OT_add_range, PIGRAPH_OT_learn
from .video import corners, labels, set_up, watching
from .video.settings import PiGraphVideo
from .walks import graph
from .walks.animate import PIGRAPH_OT_animate, PIGRAPH_OT_remove_animation
from .walks.animation_settings import PiGraphAnimation
from .walks.cost_settings import PiGraphAgent, PiGraphCosts
from .walks.costs import PIGRAPH_OT_cost_map
from .walks.graph_settings import PiGraphCut, PiGraphGraph, PiGraphKept

CLASSES: tuple[Any, ...] = (
    PiGraphAnimation,
    PiGraphStep,
    PiGraphTabletop,
    PiGraphVideo,
    PiGraphPlace,
    PiGraphSegment,
    PiGraphGesture,
    PiGraphKept,
    PiGraphCut,
    PiGraphGraph,
    PiGraphAgent,
    PiGraphCosts,
    PiGraphRole,
    PiGraphBeatRow,
    PiGraphStoryboard,
    PiGraphSettings,
    storyboards.PIGRAPH_OT_open_script,
    storyboards.PIGRAPH_FH_script,
    storyboards.PIGRAPH_OT_storyboard,
    storyboards.PIGRAPH_OT_show_board_options,
    storyboards.PIGRAPH_OT_show_board_scene,
    storyboards.PIGRAPH_OT_write_boards,
    storyboards.PIGRAPH_OT_remove_storyboard,
    beats.PIGRAPH_OT_reword_beat,
    beats.PIGRAPH_OT_move_beat,
    beats.PIGRAPH_OT_remove_beat,
    beats.PIGRAPH_OT_discard_changes,
    beats.PIGRAPH_OT_restage,
    beats.PIGRAPH_OT_retake_beat,
    beats.PIGRAPH_OT_lock_beat,
    beats.PIGRAPH_OT_lock_shot,
    beats.PIGRAPH_OT_jump_to_flag,
    bone_map.PiGraphBones,
    bone_map.PIGRAPH_OT_guess_bones,
    bone_map.PIGRAPH_OT_load_bones,
    bone_map.PIGRAPH_OT_save_bones,
    PIGRAPH_OT_stage,
    PIGRAPH_OT_analyze,
    PIGRAPH_OT_animate,
    PIGRAPH_OT_remove_animation,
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
    tabletop.PIGRAPH_OT_tabletop,
    tabletop.PIGRAPH_OT_play_list,
    tabletop.PIGRAPH_OT_continue_plot,
    tabletop.PIGRAPH_OT_do_next,
    tabletop.PIGRAPH_OT_show_steps,
    tabletop.PIGRAPH_OT_remove_tabletop,
    tabletop.PIGRAPH_OT_show_places,
    tabletop.PIGRAPH_OT_save_grasp,
    plot_list.PIGRAPH_OT_add_step,
    plot_list.PIGRAPH_OT_remove_step,
    plot_list.PIGRAPH_OT_move_step,
    plot_list.PIGRAPH_OT_jump_to_step,
    plot_list.PIGRAPH_OT_load_plot,
    plot_list.PIGRAPH_OT_save_plot,
    watching.PIGRAPH_OT_watch,
    watching.PIGRAPH_OT_use_video_model,
    corners.PIGRAPH_OT_click_corners,
    labels.PIGRAPH_OT_split_step,
    labels.PIGRAPH_OT_save_labels,
    set_up.PIGRAPH_OT_copy_video_set_up,
    set_up.PIGRAPH_OT_choose_video_python,
    gesturing.PIGRAPH_OT_gesture,
    gesturing.PIGRAPH_OT_gesture_from_here,
    gesturing.PIGRAPH_OT_next_gesture,
    gesturing.PIGRAPH_OT_edit_gesture,
    gesturing.PIGRAPH_OT_remove_gesture,
    gesturing.PIGRAPH_OT_add_target,
    gesturing.PIGRAPH_OT_remove_target,
    gesturing.PIGRAPH_OT_add_segment,
    gesturing.PIGRAPH_OT_remove_segment,
    gesturing.PIGRAPH_OT_move_segment,
    gesturing.PIGRAPH_OT_load_gesture,
    gesturing.PIGRAPH_OT_save_gesture,
    capture.PIGRAPH_OT_mark_gesture,
    capture.PIGRAPH_OT_toggle_boundary,
    capture.PIGRAPH_OT_clear_boundaries,
    capture.PIGRAPH_OT_learn_gesture,
    teach.PIGRAPH_OT_add_figure,
    teach.PIGRAPH_OT_teach,
    teach.PIGRAPH_OT_forget,
    teach.PIGRAPH_OT_add_word,
    teach.PIGRAPH_OT_forget_word,
    PIGRAPH_OT_import_track,
    PIGRAPH_OT_import_scan,
    PIGRAPH_OT_export_bvh,
    PIGRAPH_FH_track,
    PIGRAPH_FH_scan,
    PIGRAPH_OT_add_range,
    PIGRAPH_OT_learn,
    graph.PIGRAPH_OT_list_graph,
    graph.PIGRAPH_OT_add_cut,
    graph.PIGRAPH_OT_remove_cut,
    graph.PIGRAPH_OT_draw_graph,
    graph.PIGRAPH_OT_save_graph,
    PIGRAPH_OT_cost_map,
    PIGRAPH_OT_show,
    PIGRAPH_OT_show_surfaces,
    PIGRAPH_OT_save_histograms,
    PIGRAPH_OT_clear_overlays,
)
_SCENE: Any = bpy.types.Scene
_MANAGER: Any = bpy.types.WindowManager


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    _SCENE.pigraph = bpy.props.PointerProperty(type=PiGraphSettings)  # type: ignore[func-returns-value]
    _MANAGER.pigraph_rows = bpy.props.CollectionProperty(type=PiGraphBeatRow)  # type: ignore[func-returns-value]
    _SCENE.pigraph_bones = bpy.props.PointerProperty(type=bone_map.PiGraphBones)  # type: ignore[func-returns-value]


def is_registered() -> bool:
    return hasattr(_SCENE, "pigraph")


def unregister() -> None:
    del _SCENE.pigraph, _MANAGER.pigraph_rows, _SCENE.pigraph_bones
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)
