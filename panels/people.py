"""Everyone who is staged: their words, and what was understood of them. The one in hand can be edited."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bpy.types import Context, UILayout

from ..learning.errors import PiGraphError
from ..operators.settings import PiGraphSettings
from .base import Sidebar, paragraph

if TYPE_CHECKING:
    from ..pigraph_addon.results import StagedBeat

BOX, BUTTON = 8, 24  # pixels that a box's edges take, and an icon beside a text


class PIGRAPH_PT_people(Sidebar):
    bl_label = "People"

    @classmethod
    def poll(cls, context: Context) -> bool:
        from ..pigraph_addon.staging.beats import staged_people

        return bool(staged_people())

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        from ..pigraph_addon.staging.beats import beat_in_hand, beats

        try:
            everyone, in_hand = beats(), beat_in_hand()
        except PiGraphError as error:
            paragraph(layout, context, str(error), alert=True)
            return
        if any(told.moved and not told.locked and told != in_hand for told in everyone):
            layout.operator("pigraph.refit", text="Refit All That Moved", icon="SNAP_ON")
        for told in everyone:
            (_draw_open if told == in_hand else _draw_closed)(layout.box().column(), context, told)


def _draw_closed(layout: UILayout, context: Context, told: StagedBeat) -> None:
    row = layout.row(align=True)
    _draw_name(row, told, "RIGHTARROW")
    if told.locked:
        row.label(icon="LOCKED")
    paragraph(layout, context, f"\N{LEFT DOUBLE QUOTATION MARK}{told.source}\N{RIGHT DOUBLE QUOTATION MARK}", inset=BOX)
    paragraph(layout, context, ", ".join(action.replace("-", " ") for action in told.actions), inset=BOX)
    _draw_moved(layout, context, told)


def _draw_open(layout: UILayout, context: Context, told: StagedBeat) -> None:
    row = layout.row(align=True)
    _draw_name(row, told, "DOWNARROW_HLT")
    row.operator("pigraph.lock", text="", icon="LOCKED" if told.locked else "UNLOCKED", emboss=False)
    row.operator("pigraph.remove", text="", icon="TRASH", emboss=False)
    row = layout.row()
    source = f"\N{LEFT DOUBLE QUOTATION MARK}{told.source}\N{RIGHT DOUBLE QUOTATION MARK}"
    paragraph(row, context, source, inset=BOX + BUTTON)
    row.operator("pigraph.edit_text", text="", icon="GREASEPENCIL")
    layout.separator(factor=0.5)
    _draw_actions(layout.column(align=True), told)
    layout.separator(factor=0.5)
    row = layout.row(align=True)
    row.operator_menu_enum("pigraph.change_body", "body", text=(told.body or "own rig").replace("_", " ").title())
    row.operator("pigraph.swap_hands", depress=told.left_handed)
    row = layout.row(align=True)
    row.operator("pigraph.previous_take", text="", icon="TRIA_LEFT")
    row.operator("pigraph.another_take", text=f"Another Take ({told.take}/{told.takes})", icon="FILE_REFRESH")
    row.operator("pigraph.next_take", text="", icon="TRIA_RIGHT")
    _draw_pins_and_refit(layout, told)
    _draw_moved(layout, context, told)


def _draw_pins_and_refit(layout: UILayout, told: StagedBeat) -> None:
    row = layout.row(align=True)
    row.enabled = not told.locked
    row.operator_menu_enum("pigraph.pin", "part", icon="PINNED")
    refit: Any = row.operator("pigraph.refit", icon="SNAP_ON", depress=bool(told.moved))
    refit.person = told.person.name
    pins = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    for part in told.pins:
        unpin: Any = pins.operator("pigraph.unpin", text=part.replace("_", " ").title(), icon="X")
        unpin.part = part


def _draw_moved(layout: UILayout, context: Context, told: StagedBeat) -> None:
    if told.moved:
        paragraph(layout, context, f"Moved since this take: {', '.join(told.moved)}", alert=True, inset=BOX)


def _draw_name(row: UILayout, told: StagedBeat, icon: Any) -> None:  # noqa: ANN401 (one of Blender's many icons)
    left = row.row()
    left.alignment = "LEFT"
    button: Any = left.operator("pigraph.select", text=told.person.name, icon=icon, emboss=False, translate=False)
    button.person = told.person.name
    row.label()


def _draw_actions(layout: UILayout, told: StagedBeat) -> None:
    for index, action in enumerate(told.actions):
        row = layout.row(align=True)
        edit: Any = row.operator("pigraph.edit_action", text=action.replace("-", "  \N{MIDDLE DOT}  "), translate=False)
        remove: Any = row.operator("pigraph.remove_action", text="", icon="X")
        edit.index = remove.index = index
    layout.operator("pigraph.edit_action", text="Add Action", icon="ADD")
