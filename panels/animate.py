"""The Animate panel: a text, one click, and where the first person goes."""

from __future__ import annotations

from typing import Any

from bpy.types import Context, UILayout

from ..operators.settings import PiGraphSettings
from ..operators.walks.animate import ANIMATING
from .base import Sidebar, paragraph, progress_bar, tall

FITS = 36  # letters that the field shows


class PIGRAPH_PT_animate(Sidebar):
    bl_label = "Animate"

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        given = settings.animation
        layout.prop(given, "text", text="")
        if len(given.text) > FITS:
            paragraph(layout, context, given.text)
        layout.prop(given, "seed")
        if not progress_bar(layout, ANIMATING):
            row = tall(layout).row(align=True)
            row.operator("pigraph.animate", icon="ARMATURE_DATA")
            another: Any = row.operator("pigraph.animate", text="", icon="FILE_REFRESH")
            another.another = True
            row.operator("pigraph.remove_animation", text="", icon="TRASH")


class PIGRAPH_PT_route(Sidebar):
    bl_label = "Route"
    bl_parent_id = "PIGRAPH_PT_animate"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        layout.use_property_split = True
        for name in ("start", "goal", "curve", "steering", "noise", "speed"):
            layout.prop(settings.animation, name)
