"""Operators: properties, one call into pigraph_addon, a report. What is heavy is imported when one runs."""

from __future__ import annotations

from typing import Any

import bpy

from . import (
    bone_map,
    edits,
    gesture_capture,
    gestures,
    graph,
    people,
    plot_list,
    refitting,
    storyboard,
    storyboard_beats,
    tabletop,
    teach,
    video,
    video_corners,
    video_labels,
    video_set_up,
)
from .animate import PIGRAPH_OT_animate, PIGRAPH_OT_remove_animation
from .animation_settings import PiGraphAnimation
from .cost_settings import PiGraphAgent, PiGraphCosts
from .costs import PIGRAPH_OT_cost_map
from .exporting import PIGRAPH_OT_export_bvh
from .gesture_settings import PiGraphGesture, PiGraphPlace, PiGraphSegment
from .graph_settings import PiGraphCut, PiGraphGraph, PiGraphKept
from .importing import PIGRAPH_FH_scan, PIGRAPH_FH_track, PIGRAPH_OT_import_scan, PIGRAPH_OT_import_track
from .learn import PIGRAPH_OT_add_range, PIGRAPH_OT_learn
from .plot_settings import PiGraphStep, PiGraphTabletop
from .settings import PiGraphSettings
from .show import PIGRAPH_OT_clear_overlays, PIGRAPH_OT_save_histograms, PIGRAPH_OT_show, PIGRAPH_OT_show_surfaces
from .stage import PIGRAPH_OT_analyze, PIGRAPH_OT_stage
from .storyboard_settings import PiGraphBeatRow, PiGraphRole, PiGraphStoryboard
from .video_settings import PiGraphVideo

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
    storyboard.PIGRAPH_OT_open_script,
    storyboard.PIGRAPH_FH_script,
    storyboard.PIGRAPH_OT_storyboard,
    storyboard.PIGRAPH_OT_show_board_options,
    storyboard.PIGRAPH_OT_show_board_scene,
    storyboard.PIGRAPH_OT_write_boards,
    storyboard.PIGRAPH_OT_remove_storyboard,
    storyboard_beats.PIGRAPH_OT_reword_beat,
    storyboard_beats.PIGRAPH_OT_move_beat,
    storyboard_beats.PIGRAPH_OT_remove_beat,
    storyboard_beats.PIGRAPH_OT_discard_changes,
    storyboard_beats.PIGRAPH_OT_restage,
    storyboard_beats.PIGRAPH_OT_retake_beat,
    storyboard_beats.PIGRAPH_OT_lock_beat,
    storyboard_beats.PIGRAPH_OT_lock_shot,
    storyboard_beats.PIGRAPH_OT_jump_to_flag,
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
    video.PIGRAPH_OT_watch,
    video.PIGRAPH_OT_use_video_model,
    video_corners.PIGRAPH_OT_click_corners,
    video_labels.PIGRAPH_OT_split_step,
    video_labels.PIGRAPH_OT_save_labels,
    video_set_up.PIGRAPH_OT_copy_video_set_up,
    video_set_up.PIGRAPH_OT_choose_video_python,
    gestures.PIGRAPH_OT_gesture,
    gestures.PIGRAPH_OT_gesture_from_here,
    gestures.PIGRAPH_OT_next_gesture,
    gestures.PIGRAPH_OT_edit_gesture,
    gestures.PIGRAPH_OT_remove_gesture,
    gestures.PIGRAPH_OT_add_target,
    gestures.PIGRAPH_OT_remove_target,
    gestures.PIGRAPH_OT_add_segment,
    gestures.PIGRAPH_OT_remove_segment,
    gestures.PIGRAPH_OT_move_segment,
    gestures.PIGRAPH_OT_load_gesture,
    gestures.PIGRAPH_OT_save_gesture,
    gesture_capture.PIGRAPH_OT_mark_gesture,
    gesture_capture.PIGRAPH_OT_toggle_boundary,
    gesture_capture.PIGRAPH_OT_clear_boundaries,
    gesture_capture.PIGRAPH_OT_learn_gesture,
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
