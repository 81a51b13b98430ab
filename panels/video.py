"""The From Video panel: a video becomes the Tabletop list, and a folder of them a model."""

from __future__ import annotations

from os.path import isdir, isfile  # unlike those of a Path, they do not raise for a place that is forbidden
from pathlib import Path
from typing import Any

from bpy.types import Context, UILayout

from ..operators.settings import PiGraphSettings
from ..operators.video.set_up import set_up_problem
from ..operators.video.settings import BOARD, CORNERS, GUESS, PiGraphVideo
from ..operators.video.watching import ANNOTATED, TIMELINE, WATCHING, learned_model
from ..pigraph_addon.profile import video_environment
from ..pigraph_addon.video.environment import SET_UP
from .base import Sidebar, paragraph, progress_bar, tall

BOX = 12  # pixels that a box's edges take


class PIGRAPH_PT_video(Sidebar):
    bl_label = "From Video"
    bl_parent_id = "PIGRAPH_PT_tabletop"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        if problem := set_up_problem():
            _draw_set_up(layout, context, problem)
            return
        given, folder = settings.video, settings.video.folder()
        fields = layout.column()
        fields.use_property_split = True
        fields.prop(given, "path", placeholder="Or a folder")
        fields.prop(given, "out", placeholder=folder.name if folder else "Beside it")
        _draw_table(fields, given)
        fields.prop(given, "states", placeholder="Optional")
        fields.prop(given, "until")
        if not progress_bar(layout, WATCHING):
            tall(layout).operator("pigraph.watch", icon="FILE_MOVIE")
        if folder is None:
            return
        if not isdir(given.source()):  # noqa: PTH112
            row = layout.row(align=True)
            _draw_opener(row, folder / ANNOTATED, "Annotated", "PLAY")
            _draw_opener(row, folder / TIMELINE, "Timeline", "IMAGE_DATA")
        elif learned_model(context):
            layout.operator("pigraph.use_video_model", icon="CHECKMARK")


class PIGRAPH_PT_video_advanced(Sidebar):
    bl_label = "Advanced"
    bl_parent_id = "PIGRAPH_PT_video"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        fields = layout.column()
        fields.use_property_split = True
        fields.prop(settings.video, "detector", placeholder="DETR")
        if chosen := video_environment():
            paragraph(layout, context, f"Python: {chosen}")
        row = layout.row(align=True)
        row.operator("pigraph.choose_video_python", text="Choose Python", icon="FILE_FOLDER")
        row.operator("pigraph.copy_video_set_up", text="", icon="COPYDOWN")


def _draw_set_up(layout: UILayout, context: Context, problem: str) -> None:
    paragraph(layout, context, f"{problem} Install Python 3.11, and run these in a terminal:")
    box = layout.box()
    for command in SET_UP:
        paragraph(box, context, command, inset=2 * BOX)
    layout.operator("pigraph.copy_video_set_up", icon="COPYDOWN")
    paragraph(layout, context, "They make a folder, pigraph-video.")
    layout.operator("pigraph.choose_video_python", icon="FILE_FOLDER")


def _draw_table(fields: UILayout, given: PiGraphVideo) -> None:
    fields.prop(given, "ground")
    if given.ground == CORNERS:
        row = fields.row(align=True)
        row.prop(given, "corners", placeholder="Click them")
        row.operator("pigraph.click_corners", text="", icon="EYEDROPPER")
        sides = fields.column(align=True)
        sides.prop(given, "first_side")
        sides.prop(given, "second_side")
    if given.ground == BOARD:
        fields.prop(given, "square")
    if given.ground == BOARD or (given.ground == CORNERS and given.calibration):
        fields.row(align=True).prop(given, "checkerboard")
    if given.ground != GUESS:
        fields.prop(given, "calibration", placeholder="Optional")


def _draw_opener(layout: UILayout, path: Path, text: str, icon: Any) -> None:  # noqa: ANN401 (one of Blender's names)
    if isfile(path):  # noqa: PTH113
        opener: Any = layout.operator("wm.path_open", text=text, icon=icon)
        opener.filepath = str(path)
