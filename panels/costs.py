"""The Cost Map panel: who goes from where and how, a rival, and what is to be timed."""

from __future__ import annotations

from bpy.types import Context, UILayout

from ..operators.settings import PiGraphSettings
from ..operators.walks.cost_settings import PiGraphAgent
from ..operators.walks.costs import PIGRAPH_OT_cost_map
from .base import Sidebar, progress_bar, tall


class PIGRAPH_PT_costs(Sidebar):
    bl_label = "Cost Map"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        given = settings.costs
        _draw_agent(layout.column(align=True), given.agent)
        layout.prop(given, "compare")
        if given.compare:
            _draw_agent(layout.column(align=True), given.rival)
        layout.prop(given, "goal", text="", placeholder="Goal")
        layout.prop(given, "plans", text="", placeholder="run Door > sneak Desk | walk Desk")
        sizes = layout.column(align=True)
        sizes.prop(given, "reach", text="Reach, m")
        sizes.prop(given, "exemplars")
        if not progress_bar(layout, PIGRAPH_OT_cost_map.job):
            row = tall(layout).row(align=True)
            row.operator("pigraph.cost_map", icon="TIME")
            row.operator("pigraph.clear_overlays", text="", icon="X")


def _draw_agent(layout: UILayout, agent: PiGraphAgent) -> None:
    layout.prop(agent, "start", text="", placeholder="From the 3D cursor")
    row = layout.row(align=True)
    row.prop(agent, "behaviour", text="")
    row.prop(agent, "speed")
    layout.prop(agent, "model", text="", placeholder="The model in use")
