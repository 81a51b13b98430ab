"""What the operators share: when they can run, how they ask, and how they answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import Context, Event, Object

from ..learning.errors import PiGraphError
from .context import manager_of
from .settings import settings_of


class PiGraphOperator(bpy.types.Operator):
    """One undo step. A refusal is reported, and cancels."""

    bl_options = {"UNDO"}  # noqa: RUF012

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        """Why the operator cannot work just now, for its tooltip."""
        return None

    def run(self, context: Context) -> Sequence[str]:
        """Do the work, and return sentences for the report."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        # The other modes keep an undo history of their own, which would not hold what is added.
        reason = cls.obstacle(context) if context.mode in ("OBJECT", "POSE") else "Go to Object Mode or Pose Mode"
        if reason:
            cls.poll_message_set(reason)
        return not reason

    def execute(self, context: Context) -> set[Any]:
        try:
            return self.finish(context, self.run(context))
        except PiGraphError as error:
            return self.refuse(error)

    def finish(self, context: Context, report: Sequence[str]) -> set[Any]:
        if report:
            settings_of(context).report = "\n".join(report)
            self.report({"INFO"}, report[0])
        redraw(context)
        return {"FINISHED"}

    def refuse(self, error: PiGraphError) -> set[Any]:
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}


def draw_fields(operator: bpy.types.Operator, *names: str) -> None:
    """A dialog's fields, with the first ready to be typed in."""
    layout: Any = operator.layout
    for name in names:
        row = layout.row()
        row.activate_init = name == names[0]
        row.prop(operator, name)


def redraw(context: Context) -> None:
    for area in context.screen.areas if context.screen else ():
        area.tag_redraw()


class OnFile(PiGraphOperator):
    """A click opens the file browser."""

    def invoke(self, context: Context, event: Event) -> set[Any]:
        manager_of(context).fileselect_add(self)
        return {"RUNNING_MODAL"}


class ViewportDrop(bpy.types.FileHandler):
    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return bool(context.area and context.area.type == "VIEW_3D")


def select_only_shown(context: Context, objects: Sequence[Object]) -> None:
    from ..pigraph_addon.scene import select_only

    if context.mode == "OBJECT" and (shown := [each for each in objects if each.visible_get()]):
        select_only(shown, shown[0])
