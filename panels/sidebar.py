"""The four panels."""

from __future__ import annotations

import textwrap
from typing import Any, cast

import bpy
from bpy.types import Context, Preferences, Region, UILayout

from ..learning.beat import spec_of
from ..learning.errors import PiGraphError
from ..operators.context import scene_of
from ..operators.learn import PIGRAPH_OT_learn
from ..operators.settings import PiGraphSettings, settings_of

LETTER, PADDING = 6.2, 44  # pixels at a UI scale of one: a letter's mean width, and what a panel's edges take


class _Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "PiGraph"

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.use_property_decorate = False
        self.fill(layout, context, settings_of(context))

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        raise NotImplementedError


class PIGRAPH_PT_stage(_Sidebar):
    bl_label = "Stage"

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        layout.prop(settings, "text", text="", icon="ARMATURE_DATA", placeholder="sit-couch")
        fields = layout.column()
        fields.use_property_split = True
        body = fields.row()
        body.active = settings.rig is None or "|" in settings.text
        body.prop(settings, "body")
        fields.prop(settings, "rig")
        fields.prop(settings, "seed")
        _tall(layout).operator("pigraph.stage", icon="OUTLINER_OB_ARMATURE")
        try:
            _draw_person(layout)
        except PiGraphError as error:
            _paragraph(layout, context, str(error), alert=True)


class PIGRAPH_PT_learn(_Sidebar):
    bl_label = "Learn"

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        layout.row().prop(settings, "source", expand=True)
        if settings.source == "FOLDER":
            layout.prop(settings, "folder", text="", placeholder="Folder of recordings")
        else:
            row = layout.row(align=True)
            row.operator("pigraph.import_track", text="Track", icon="IMPORT")
            row.operator("pigraph.import_scan", text="Scan", icon="IMPORT")
            layout.operator("pigraph.add_range", icon="MARKER_HLT")
            _draw_ranges(layout, context)
        if progress := PIGRAPH_OT_learn.progress:
            _tall(layout).progress(factor=progress.share, text=f"{progress.share:.0%}   Esc stops")
        else:
            _tall(layout).operator("pigraph.learn", icon="PLAY")


class PIGRAPH_PT_model(_Sidebar):
    bl_label = "Model"

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        layout.prop(settings, "model", text="", placeholder="Starter model")
        layout.prop(settings, "library", text="", placeholder="Generated furniture")
        row = layout.row(align=True)
        row.operator("pigraph.show", text="Show What It Learned", icon="HIDE_OFF")
        row.operator("pigraph.save_histograms", text="", icon="FILE_IMAGE")
        row.operator("pigraph.clear_overlays", text="", icon="X")


class PIGRAPH_PT_report(_Sidebar):
    bl_label = "Report"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(settings_of(context).report)

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        for sentence in settings.report.splitlines():
            _paragraph(layout, context, sentence)


def _draw_person(layout: UILayout) -> None:
    from ..pigraph_addon.beats import person_in_hand, read_beat

    person = person_in_hand()
    beat = read_beat(person).beat if person else None
    row = layout.row(align=True)
    row.operator("pigraph.another_take", icon="FILE_REFRESH")
    row.operator("pigraph.lock", text="", icon="LOCKED" if beat and beat.locked else "UNLOCKED")
    if person and beat:
        layout.label(text=f"{person.name}: {spec_of(beat.actions)}, seed {beat.seed}")


def _draw_ranges(layout: UILayout, context: Context) -> None:
    from ..pigraph_addon.markers import read_ranges

    try:
        ranges = read_ranges()
    except PiGraphError as error:
        _paragraph(layout, context, str(error), alert=True)
        return
    now = [spec_of(span.actions) for span in ranges if span.start <= scene_of(context).frame_current <= span.end]
    if ranges:
        _paragraph(layout, context, f"{len(ranges)} range(s). Now: {', '.join(now) or 'none'}")


def _tall(layout: UILayout) -> UILayout:
    row = layout.row()
    row.scale_y = 1.4
    return row


def _paragraph(layout: UILayout, context: Context, text: str, alert: bool = False) -> None:
    """A label does not wrap by itself."""
    column = layout.column(align=True)
    column.alert, column.scale_y = alert, 0.8
    width = cast(Region, context.region).width / cast(Preferences, context.preferences).system.ui_scale
    letters = (width - PADDING) / LETTER
    for line in textwrap.wrap(text, max(int(letters), 12), break_on_hyphens=False):
        column.label(text=line)
