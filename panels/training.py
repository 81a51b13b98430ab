"""The Teach, Learn and Model panels: making a model, and choosing and looking at one."""

from __future__ import annotations

from bpy.types import Context, UILayout

from ..learning.beat import spec_of
from ..learning.errors import PiGraphError
from ..operators.context import scene_of
from ..operators.settings import PiGraphSettings
from ..operators.training.learn import PIGRAPH_OT_learn
from .base import Sidebar, paragraph, progress_bar, tall


class PIGRAPH_PT_teach(Sidebar):
    bl_label = "Teach"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        layout.operator("pigraph.add_figure", icon="POSE_HLT")
        fields = layout.column()
        fields.use_property_split = True
        fields.prop(settings, "lesson", placeholder="kneel")
        fields.prop(settings, "target", placeholder="The one touched")
        fields.prop(settings, "noun", placeholder="By its name")
        row = tall(layout).row(align=True)
        row.operator("pigraph.teach", icon="GREASEPENCIL")
        row.operator("pigraph.forget", text="", icon="TRASH")
        row = layout.row(align=True)
        row.operator("pigraph.add_word", icon="SYNTAX_OFF")
        row.operator("pigraph.forget_word", text="", icon="TRASH")


class PIGRAPH_PT_learn(Sidebar):
    bl_label = "Learn"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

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
        if not progress_bar(layout, PIGRAPH_OT_learn.job):
            tall(layout).operator("pigraph.learn", icon="PLAY")


class PIGRAPH_PT_model(Sidebar):
    bl_label = "Model"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        layout.prop(settings, "model", text="", placeholder="Starter, and what you taught")
        layout.prop(settings, "library", text="", placeholder="Generated furniture")
        layout.prop(settings, "shown", text="", placeholder="Action to show")
        row = layout.row(align=True)
        row.operator("pigraph.show", text="Show What It Learned", icon="HIDE_OFF")
        row.operator("pigraph.save_histograms", text="", icon="FILE_IMAGE")
        row.operator("pigraph.clear_overlays", text="", icon="X")
        layout.operator("pigraph.show_surfaces", icon="FACESEL")


def _draw_ranges(layout: UILayout, context: Context) -> None:
    from ..pigraph_addon.training.markers import read_ranges

    try:
        ranges = read_ranges()
    except PiGraphError as error:
        paragraph(layout, context, str(error), alert=True)
        return
    now = [spec_of(span.actions) for span in ranges if span.start <= scene_of(context).frame_current <= span.end]
    if ranges:
        paragraph(layout, context, f"{len(ranges)} range(s). Now: {', '.join(now) or 'none'}")
