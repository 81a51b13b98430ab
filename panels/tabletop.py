"""The Tabletop panel: one click to generate, and the steps as a list to edit."""

from __future__ import annotations

from typing import Any

import bpy
from bpy.types import Context, UILayout

from ..operators.settings import PiGraphSettings
from ..operators.show import has_overlays
from ..operators.tables.settings import PiGraphStep, PiGraphTabletop
from ..operators.tables.tabletop import GENERATING
from ..pigraph_addon import tags
from ..pigraph_addon.video.segment_times import is_after
from .base import Sidebar, progress_bar, tall

HEADS = 0.72  # the share of the list's width that is left of the frames


class PIGRAPH_UL_steps(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self,
        context: Context,
        layout: UILayout,
        data: PiGraphTabletop,
        item: PiGraphStep,
        icon: int,
        active_data: object,
        active_property: str,
        index: int,
    ) -> None:
        from ..learning.action_plots.actions import text_of

        row = layout.row(align=True)
        row.label(text=f"{index + 1}  {text_of(item.step())}", translate=False)
        end = row.row(align=True)
        end.alignment, end.enabled = "RIGHT", item.played or data.measured
        text = str(item.frame) if item.played else "new"
        if data.measured:
            start = sum(data.durations()[:index])
            text = "after" if is_after(start, data.seconds) else f"{start:.2f} s"
        jump: Any = end.operator("pigraph.jump_to_step", text=text, emboss=False)
        jump.index = index


class PIGRAPH_PT_tabletop(Sidebar):
    bl_label = "Tabletop"

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        from ..pigraph_addon.tables.plays import player

        given, person = settings.tabletop, player()
        row = layout.row(align=True)
        row.prop(given, "count")
        row.prop(given, "seed")
        if not progress_bar(layout, GENERATING):
            row = tall(layout).row(align=True)
            row.operator("pigraph.tabletop", icon="VIEW_PAN")
            another: Any = row.operator("pigraph.tabletop", text="", icon="FILE_REFRESH")
            another.another = True
            row.operator("pigraph.remove_tabletop", text="", icon="TRASH")
        if person and person.get(tags.PLAY) != given.play:
            layout.operator("pigraph.show_steps", icon="LINENUMBERS_ON")
        if given.steps:
            _draw_list(layout, given)
        else:
            row = layout.row(align=True)
            row.operator("pigraph.add_step", text="List Steps", icon="ADD")
            row.operator("pigraph.load_plot", text="Load", icon="FILEBROWSER")
        if person:
            row = layout.row(align=True)
            row.operator("pigraph.show_places")
            row.prop(given, "heated", text="")
            if has_overlays(context):  # not a cross, which the field beside it has for clearing itself
                row.operator("pigraph.clear_overlays", text="Hide")


class PIGRAPH_PT_tabletop_options(Sidebar):
    bl_label = "Options"
    bl_parent_id = "PIGRAPH_PT_tabletop"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        fields = layout.column()
        fields.use_property_split = True
        fields.prop(settings.tabletop, "objects", placeholder="By chance")
        fields.prop(settings, "on", placeholder="What is selected")
        fields.prop(settings, "body")
        fields.prop(settings, "rig")
        for name in ("at", "posture", "hand", "hands_only", "robot", "own_grasps"):
            fields.prop(settings.tabletop, name)
        layout.operator("pigraph.save_grasp", icon="ADD")


def _draw_list(layout: UILayout, given: PiGraphTabletop) -> None:
    from ..learning.action_plots.actions import text_of

    row = layout.row()
    table = row.column(align=True)
    heads = table.split(factor=HEADS)
    heads.label(text="Step")
    heads.label(text="Time" if given.measured else "Frame")
    table.template_list("PIGRAPH_UL_steps", "", given, "steps", given, "index", rows=5)
    side = row.column(align=True)
    side.operator("pigraph.add_step", text="", icon="ADD")
    side.operator("pigraph.remove_step", text="", icon="REMOVE")
    side.separator()
    up: Any = side.operator("pigraph.move_step", text="", icon="TRIA_UP")
    down: Any = side.operator("pigraph.move_step", text="", icon="TRIA_DOWN")
    up.by, down.by = -1, 1
    side.separator()
    side.operator("pigraph.load_plot", text="", icon="FILEBROWSER")
    side.operator("pigraph.save_plot", text="", icon="FILE_TICK")
    if 0 <= given.index < len(given.steps):
        _draw_step(layout.column(align=True), given)
    row = layout.row(align=True)
    row.operator("pigraph.play_list", icon="PLAY")
    row.operator("pigraph.continue_plot")
    row.prop(given, "more")
    if given.video:
        layout.operator("pigraph.save_labels", icon="FILE_TICK")
    buttons = layout.column(align=True)
    for index, step in enumerate(given.likely):
        text = f"Next: {text_of(step.step())}  {step.chance:.0%}"
        button: Any = buttons.operator("pigraph.do_next", text=text, translate=False)
        button.index = index


def _draw_step(layout: UILayout, given: PiGraphTabletop) -> None:
    step = given.steps[given.index]
    row = layout.row(align=True)
    row.prop(step, "action", text="")
    for role, name in enumerate(("first", "second")):
        if step.nouns(role):
            row.prop(step, name, text="")
    row = layout.row(align=True)
    if given.measured:
        first = row.row(align=True)
        first.enabled = given.index > 0
        first.prop(given, "start")
        row.prop(given, "end")
        row = layout.row(align=True)
        row.operator("pigraph.split_step", text="Split")
    else:
        row.prop(step, "duration")
    row.prop(step, "hand", text="")
