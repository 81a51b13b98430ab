"""The Motion Graph panel: a model's behaviours and clips, and the edits that make another agent of it."""

from __future__ import annotations

from typing import Any

import bpy
from bpy.types import Context, UILayout

from ..operators.settings import PiGraphSettings
from ..operators.walks.graph import is_listed
from ..operators.walks.graph_settings import PiGraphGraph, PiGraphKept
from .base import Sidebar, tall


class PIGRAPH_UL_kept(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: UILayout, data: object, item: PiGraphKept, icon: int, owner: object, name: str
    ) -> None:
        row = layout.row(align=True)
        row.active = item.connected
        row.prop(item, "keep", text="")
        row.label(text=item.name, translate=False)
        end = row.row()
        end.alignment = "RIGHT"
        end.label(text=f"{item.seconds:.1f} s" if item.connected else "cut off")


class PIGRAPH_PT_graph(Sidebar):
    bl_label = "Motion Graph"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        layout.prop(settings, "model", text="", placeholder="Starter")
        if not is_listed(context):
            layout.operator("pigraph.list_graph", icon="LINENUMBERS_ON")
            return
        given = settings.graph
        layout.label(text="Behaviours")
        layout.template_list("PIGRAPH_UL_kept", "behaviours", given, "behaviours", given, "behaviour", rows=4)
        layout.label(text="Clips")
        layout.template_list("PIGRAPH_UL_kept", "clips", given, "clips", given, "clip", rows=4)
        _draw_cuts(layout.column(align=True), given)
        fields = layout.column()
        fields.use_property_split = True
        fields.prop(given, "above", text="Cut Above, cm")
        fields.prop(given, "speed")
        fields.prop(given, "title")
        row = layout.row(align=True)
        row.operator("pigraph.draw_graph", icon="IMAGE_DATA")
        row.operator("pigraph.list_graph", text="", icon="LOOP_BACK")
        tall(layout).operator("pigraph.save_graph", icon="FILE_TICK")


def _draw_cuts(layout: UILayout, given: PiGraphGraph) -> None:
    for index, cut in enumerate(given.cuts):
        row = layout.row(align=True)
        row.prop(cut, "one", text="", placeholder="Between")
        row.prop(cut, "other", text="", placeholder="and")
        cross: Any = row.operator("pigraph.remove_cut", text="", icon="X")
        cross.index = index
    layout.operator("pigraph.add_cut", icon="ADD")
