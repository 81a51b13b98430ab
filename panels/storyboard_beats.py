"""The beats of a storyboard as a list, and under it the chosen one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Context, Scene, UILayout

from ..operators.boards.beats import RESTAGING, flagged
from ..operators.boards.options import board_scenes
from ..operators.boards.rows import Row, chosen_index, has_changes, record_of, row_holder, rows_of
from ..operators.boards.settings import SIZE_NAMES, PiGraphStoryboard
from ..operators.context import scene_of
from ..operators.settings import PiGraphSettings
from .base import paragraph, progress_bar, tall
from .people import BOX
from .storyboard import OfBoard, quoted

if TYPE_CHECKING:
    from ..learning.screenplay.script import ScriptBeat

ROWS, SHOT_WIDTH = 7, 1.15  # of the list at first; of its shot numbers, in Blender's units


def told(beat: ScriptBeat) -> str:
    """Who, action and object; or who, and what they say."""
    from ..learning.screenplay import script

    if beat.speech:
        said = " ".join(line for line in beat.speech.text.splitlines() if not line.startswith("("))
        return f"{beat.actor}  {quoted(said or beat.speech.text)}"
    goal = f"\N{RIGHTWARDS ARROW} {_called(beat.second)}" if beat.verb in (script.GIVE, script.PUT_INTO) else ""
    spelled = {
        script.STAND_UP: "stand up",
        script.PICK_UP: "pick up",
        script.PUT_DOWN: "put down",
        script.PUT_INTO: "put",
        script.HANG_UP: "hang up",
        script.SHAKE_HANDS: "shake hands",
    }
    return f"{beat.actor}  {spelled.get(beat.verb, beat.verb)} {_called(beat.object)} {goal}".rstrip()


def _called(key: str) -> str:
    """A person's name may have a full stop too."""
    noun, _, number = key.rpartition(".")
    return f"{noun} {number}" if noun and number.isdigit() else key


class PIGRAPH_UL_beats(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self,
        context: Context,
        layout: UILayout,
        data: object,
        item: object,
        icon: int,
        active_data: object,
        active_property: str,
        index: int,
    ) -> None:
        rows, line = rows_of(scene_of(context)), layout.row(align=True)
        row, number = rows[index], line.row()
        number.ui_units_x, number.active = SHOT_WIDTH, not index or row.shot != rows[index - 1].shot
        number.label(text=row.shot.label if row.shot else "", translate=False)
        line.label(text=told(row.beat), translate=False)
        marks: dict[Any, object] = {
            "GREASEPENCIL": row.changed,
            "ERROR": row.doubts,
            "CAMERA_DATA": row.shot and row.shot.locked,
            "LOCKED": row.beat.locked,
        }
        for mark in filter(marks.get, marks):
            line.label(icon=mark)

    def draw_filter(self, context: Context, layout: Any) -> None:  # noqa: ANN401 (the stubs leave it optional)
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")

    def filter_items(self, context: Context, data: Any, name: str) -> tuple[list[int], list[int]]:  # type: ignore[override]  # noqa: ANN401
        """Leaves out the spare items too."""
        wanted, rows = self.filter_name.casefold(), rows_of(scene_of(context))
        shown = [self.bitflag_filter_item * (wanted in f"{told(row.beat)} {row.words}".casefold()) for row in rows]
        return shown + [0] * (len(getattr(data, name)) - len(rows)), []


class PIGRAPH_MT_board_scenes(bpy.types.Menu):
    bl_label = "Scenes of the Script"

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        for index, each in enumerate(board_scenes()):
            layout.operator("pigraph.show_board_scene", text=_heading(each), translate=False).index = index


def _heading(owner: Scene) -> str:
    return f"{record_of(owner).edited.number}  {record_of(owner).edited.heading}"


class PIGRAPH_PT_beats(OfBoard):
    bl_label = "Beats"

    def fill(self, layout: UILayout, context: Context, settings: PiGraphSettings) -> None:
        owner, given = scene_of(context), settings.storyboard
        rows = rows_of(owner)
        if board_scenes() != [owner]:
            text = _heading(owner) if rows else "Go to a Scene of the Script"
            layout.menu("PIGRAPH_MT_board_scenes", text=text, icon="SCENE_DATA", translate=False)
        if not rows:
            return
        _draw_list(layout.row(), given, len(rows))
        if not progress_bar(layout, RESTAGING):
            line = tall(layout).row(align=True)
            if has_changes(owner):
                line.operator("pigraph.restage", text="Apply", icon="CHECKMARK", depress=True)
                line.operator("pigraph.discard_changes", icon="X")
            else:
                line.operator("pigraph.restage", icon="SNAP_ON")
        _draw_fields(layout.column(align=True), given, row := rows[chosen_index(owner)])
        _draw_account(layout.box().column(align=True), context, row)


def _draw_list(layout: UILayout, given: PiGraphStoryboard, count: int) -> None:
    layout.template_list("PIGRAPH_UL_beats", "", row_holder(count), "pigraph_rows", given, "index", rows=ROWS)
    side = layout.column(align=True)
    side.operator("pigraph.reword_beat", text="", icon="GREASEPENCIL")
    side.operator("pigraph.remove_beat", text="", icon="REMOVE")
    side.separator()
    _step(side, "pigraph.move_beat", -1, icon="TRIA_UP")
    _step(side, "pigraph.move_beat", 1, icon="TRIA_DOWN")
    if flagged():
        side.separator()
        _step(side, "pigraph.jump_to_flag", -1, icon="TRIA_UP_BAR")
        _step(side, "pigraph.jump_to_flag", 1, icon="ERROR")


def _draw_fields(layout: UILayout, given: PiGraphStoryboard, row: Row) -> None:
    fields = layout.column(align=True)
    fields.enabled = not row.beat.locked
    line = fields.row(align=True)
    line.prop(given, "shot", text="")
    line.prop(given, "hand", text="")
    fields.prop(given, "seconds", text="Seconds" if row.beat.seconds else "Seconds (as it takes)")
    line = fields.row(align=True)
    back = line.row(align=True)
    back.enabled = row.beat.take > 0
    _step(back, "pigraph.retake_beat", -1, icon="TRIA_LEFT")
    _step(line, "pigraph.retake_beat", 1, f"Another Take (now {row.beat.take + 1})", "FILE_REFRESH")
    line, is_fixed = layout.row(align=True), bool(row.shot and row.shot.locked)
    line.operator("pigraph.lock_beat", icon="LOCKED" if row.beat.locked else "UNLOCKED", depress=row.beat.locked)
    line.operator("pigraph.lock_shot", icon="CAMERA_DATA", depress=is_fixed)


def _draw_account(layout: UILayout, context: Context, row: Row) -> None:
    paragraph(layout, context, quoted(row.words), inset=BOX)
    facts = [f"Line {row.beat.line}"]
    if row.played:
        facts.append(f"frames {row.played.first}\N{EN DASH}{row.played.last}")
    if row.shot:
        facts.append(SIZE_NAMES.get(row.shot.size, "").lower())
    quiet = layout.column(align=True)
    quiet.active = False
    paragraph(quiet, context, ", ".join(filter(None, facts)), inset=BOX)
    if row.played and row.played.implied:
        paragraph(quiet, context, f"First: {', '.join(row.played.implied)}", inset=BOX)
    for doubt in row.doubts:
        paragraph(layout, context, doubt, alert=True, inset=BOX)


def _step(layout: UILayout, operator: str, by: int, text: str = "", icon: Any = "NONE") -> None:  # noqa: ANN401
    button: Any = layout.operator(operator, text=text, icon=icon)
    button.by = by
