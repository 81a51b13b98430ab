"""The Storyboard panel: a script, its cast, one click, and the files."""

from __future__ import annotations

import os
import textwrap
from typing import Any

import bpy
from bpy.types import Context, UILayout

from ..learning.errors import PiGraphError
from ..operators.boards.options import board_scenes, folder_of, has_new_options, is_foreign, options_in
from ..operators.boards.rows import record_of
from ..operators.boards.settings import TEXT, PiGraphRole, PiGraphStoryboard
from ..operators.boards.storyboards import STAGING, WRITING
from ..operators.settings import PiGraphSettings
from .base import Sidebar, paragraph, progress_bar, tall
from .people import BOX

NAME, BODY = 0.27, 0.48  # shares of a role's row, and of what its name leaves
MOST_ROLES = 4  # a larger cast scrolls, so that the beats stay in sight
MOST_SKIPPED = 60  # lines that are drawn; the PDF has them all
MOST_QUOTED = 160  # letters


class PIGRAPH_PT_storyboard(Sidebar):
    bl_label = "Storyboard"

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        from ..pigraph_addon.boards.records import boarded_scenes

        try:
            is_staged = bool(boarded_scenes())
        except PiGraphError as error:
            paragraph(layout, context, str(error), alert=True)
            return
        if is_foreign(context):
            row = layout.row(align=True)
            row.operator("pigraph.show_board_options", icon="PREFERENCES")
            row.operator("pigraph.remove_storyboard", text="", icon="TRASH")
            return
        _draw_options(layout, context, options_in(context))
        if not progress_bar(layout, STAGING):
            row, is_due = tall(layout).row(align=True), is_staged and has_new_options(context)
            text = "Re-import with These Options" if is_due else "Re-import" if is_staged else "Stage"
            row.operator(
                "pigraph.storyboard", text=text, icon="FILE_REFRESH" if is_staged else "VIEW_CAMERA", depress=is_due
            )
            row.operator("pigraph.remove_storyboard", text="", icon="TRASH")


def _draw_options(layout: UILayout, context: Context, given: PiGraphStoryboard) -> None:
    row = layout.row(align=True)
    row.prop(given, "source", expand=True, icon_only=True)
    if given.source == TEXT:
        row.prop(given, "text", text="", placeholder="A text of the Text Editor")
    else:
        row.prop(given, "script", text="", placeholder="Script, or drop one in")
    if given.problem:
        paragraph(layout, context, given.problem, alert=True)
    fields = layout.column(align=True)
    fields.row(align=True).prop(given, "motion", expand=True)
    row = fields.row(align=True)
    row.prop(given, "aspect", text="")
    row.prop(given, "seed")
    fields.prop(given, "door", text="", placeholder="Door marker, if the set has no door")
    if len(given.cast) > MOST_ROLES:
        layout.template_list("PIGRAPH_UL_cast", "", given, "cast", given, "role", rows=MOST_ROLES, maxrows=MOST_ROLES)
    else:
        cast = layout.column(align=True)
        for role in given.cast:
            _draw_role(cast, role)


def _draw_role(layout: UILayout, role: PiGraphRole) -> None:
    row = layout.split(factor=NAME, align=True)
    row.label(text=role.name, translate=False)
    row = row.split(factor=BODY, align=True)
    body = row.row(align=True)
    body.active = not role.rig
    body.prop(role, "body", text="")
    row.prop(role, "rig", text="", icon="ARMATURE_DATA", placeholder="Own rig")


class PIGRAPH_UL_cast(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: UILayout, data: object, item: PiGraphRole, icon: int, active: object, name: str
    ) -> None:
        _draw_role(layout, item)


class OfBoard(Sidebar):
    bl_parent_id = "PIGRAPH_PT_storyboard"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(board_scenes())


class PIGRAPH_PT_board_notes(OfBoard):
    bl_label = ""
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def draw_header(self, context: Context) -> None:
        layout: Any = self.layout
        count = sum(len(record_of(each).skipped) for each in board_scenes())
        layout.label(text=f"Notes, and {count} Skipped Line{'s' * (count != 1)}" if count else "Notes")

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        for note in () if is_foreign(context) else options_in(context).notes.splitlines():
            paragraph(layout, context, note)
        skipped = [line for each in board_scenes() for line in record_of(each).skipped]
        for line in skipped[:MOST_SKIPPED]:
            box = layout.box().column(align=True)
            paragraph(box, context, f"Line {line.line}: {quoted(line.text)}", inset=BOX)
            reason = box.column()
            reason.active = False
            paragraph(reason, context, line.reason, inset=BOX)
        if len(skipped) > MOST_SKIPPED:
            paragraph(layout, context, f"The PDF lists these and {len(skipped) - MOST_SKIPPED} more.")


class PIGRAPH_PT_board_output(OfBoard):
    bl_label = "Output"

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        from ..pigraph_addon.boards.outputs.folder import PDF

        given, folder = options_in(context), folder_of(context)
        if not progress_bar(layout, WRITING):
            row = tall(layout).row(align=True)
            row.operator("pigraph.write_boards", icon="EXPORT")
            row = row.row(align=True)
            row.enabled = bool(folder and os.path.isfile(folder / PDF))  # noqa: PTH113 (Path's raises for a bad name)
            opener: Any = row.operator("wm.path_open", text="Open PDF", icon="FILE")
            opener.filepath = str(folder / PDF) if folder else ""
        fields = layout.column(align=True)
        fields.prop(
            given, "folder", text="", placeholder=f"\N{HORIZONTAL ELLIPSIS}/{folder.name}" if folder else "Folder"
        )
        row = fields.row(align=True)
        row.prop(given, "paper", text="")
        row.prop(given, "per_page", text="")
        row = layout.row()
        row.prop(given, "animatic")
        row.prop(given, "gltf")


def quoted(text: str) -> str:
    words = textwrap.shorten(text, MOST_QUOTED, placeholder="") or text[:MOST_QUOTED]
    more = "\N{HORIZONTAL ELLIPSIS}" * (len(words) < len(" ".join(text.split())))
    return f"\N{LEFT DOUBLE QUOTATION MARK}{words}{more}\N{RIGHT DOUBLE QUOTATION MARK}"
