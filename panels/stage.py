"""The Stage panel: a text, who plays it and on what, and where that could be."""

from __future__ import annotations

from bpy.types import Context, UILayout

from ..operators.context import scene_of
from ..operators.settings import PiGraphSettings
from ..operators.show import has_overlays
from ..pigraph_addon import tags
from .base import Sidebar, tall


class PIGRAPH_PT_stage(Sidebar):
    bl_label = "Stage"

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        layout.prop(settings, "text", text="", placeholder="Who does what")
        fields = layout.column()
        fields.use_property_split = True
        row = fields.row(align=True)
        row.prop(settings, "on", placeholder="What is selected")
        row.prop(settings, "at_cursor", text="", icon="PIVOT_CURSOR")
        fields.prop(settings, "body")
        fields.prop(settings, "rig")
        fields.prop(settings, "seed")
        if settings.fitted or any(tags.has(source, tags.SCAN) for source in scene_of(context).objects):
            fields.prop(settings, "fitted")
        buttons = tall(layout).split(factor=0.6, align=True)
        buttons.operator("pigraph.stage", icon="OUTLINER_OB_ARMATURE")
        row = buttons.row(align=True)
        row.operator("pigraph.analyze")
        if has_overlays(context):
            row.operator("pigraph.clear_overlays", text="", icon="X")
