"""The PiGraph tab of the 3D viewport's sidebar. It draws, and does nothing else."""

from __future__ import annotations

from typing import Any

import bpy

from .animate import PIGRAPH_PT_animate, PIGRAPH_PT_route
from .bone_map import PIGRAPH_PT_bone_map
from .costs import PIGRAPH_PT_costs
from .gesture import PIGRAPH_PT_capture, PIGRAPH_PT_gesture, PIGRAPH_PT_segments, PIGRAPH_UL_segments
from .graph import PIGRAPH_PT_graph, PIGRAPH_UL_kept
from .people import PIGRAPH_PT_people
from .report import PIGRAPH_PT_report
from .stage import PIGRAPH_PT_stage
from .storyboard import PIGRAPH_PT_board_notes, PIGRAPH_PT_board_output, PIGRAPH_PT_storyboard, PIGRAPH_UL_cast
from .storyboard_beats import PIGRAPH_MT_board_scenes, PIGRAPH_PT_beats, PIGRAPH_UL_beats
from .tabletop import PIGRAPH_PT_tabletop, PIGRAPH_PT_tabletop_options, PIGRAPH_UL_steps
from .training import PIGRAPH_PT_learn, PIGRAPH_PT_model, PIGRAPH_PT_teach
from .video import PIGRAPH_PT_video, PIGRAPH_PT_video_advanced

CLASSES: tuple[Any, ...] = (
    PIGRAPH_UL_steps,
    PIGRAPH_UL_kept,
    PIGRAPH_UL_segments,
    PIGRAPH_UL_beats,
    PIGRAPH_UL_cast,
    PIGRAPH_MT_board_scenes,
    PIGRAPH_PT_storyboard,
    PIGRAPH_PT_beats,
    PIGRAPH_PT_board_notes,
    PIGRAPH_PT_board_output,
    PIGRAPH_PT_stage,
    PIGRAPH_PT_bone_map,
    PIGRAPH_PT_people,
    PIGRAPH_PT_animate,
    PIGRAPH_PT_route,
    PIGRAPH_PT_tabletop,
    PIGRAPH_PT_tabletop_options,
    PIGRAPH_PT_video,
    PIGRAPH_PT_video_advanced,
    PIGRAPH_PT_gesture,
    PIGRAPH_PT_segments,
    PIGRAPH_PT_capture,
    PIGRAPH_PT_report,
    PIGRAPH_PT_teach,
    PIGRAPH_PT_learn,
    PIGRAPH_PT_model,
    PIGRAPH_PT_graph,
    PIGRAPH_PT_costs,
)


def _draw_export(menu: Any, context: bpy.types.Context) -> None:  # noqa: ANN401 (the stubs leave its layout optional)
    menu.layout.operator("pigraph.export_bvh", text="PiGraph Motion (.bvh)")


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    bpy.types.TOPBAR_MT_file_export.append(_draw_export)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_draw_export)
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)
