"""Clicking the table's corners on the video's first frame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

from bpy.types import Area, Context, Event

from ...learning.errors import PiGraphError
from ..base import PiGraphOperator
from ..context import manager_of
from ..settings import settings_of
from ..stepped import NAVIGATION
from .settings import CORNERS

DRAWN = 0.1  # s after which the editor has been drawn once


class PIGRAPH_OT_click_corners(PiGraphOperator):
    """Show the video's first frame, and click the table's four corners on it, going round"""

    bl_idname = "pigraph.click_corners"
    bl_label = "Click Corners"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if settings_of(context).video.source() else "Choose a video first"

    def run(self, context: Context) -> Sequence[str]:
        raise PiGraphError("Clicking needs a window. A script sets `scene.pigraph.video.corners`.")

    def invoke(self, context: Context, event: Event) -> set[Any]:
        from ...pigraph_addon.video.frame import FrameView, first_frame

        try:
            self._view = FrameView(cast(Area, context.area), first_frame(settings_of(context).video.source()))
        except PiGraphError as error:
            return self.refuse(error)
        self._timer: Any = manager_of(context).event_timer_add(DRAWN, window=context.window)
        manager_of(context).modal_handler_add(self)
        self._prompt()
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[Any]:
        view, pressed = self._view, event.type if event.value == "PRESS" else None
        if event.type.startswith(NAVIGATION):
            return {"PASS_THROUGH"}
        if pressed in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        if event.type == "TIMER" and self._timer:
            self._stop_timer(context)
            view.fit()
        view.pointer = view.under(event.mouse_x, event.mouse_y)
        if pressed == "BACK_SPACE" or (pressed == "Z" and (event.ctrl or event.oskey)):
            del view.points[-1:]
        elif pressed == "LEFTMOUSE" and view.pointer:
            view.points.append(view.pointer)
        if len(view.points) == 4 and self._go_round():
            self.cancel(context)
            given = settings_of(context).video
            given.ground, given.corners = CORNERS, " ".join(f"{round(x)},{round(y)}" for x, y in view.points)
            return self.finish(context, ("Now give the table's sides: from corner 1 to 2, and from 2 to 3.",))
        self._prompt()
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        self._stop_timer(context)
        self._view.close()

    def _go_round(self) -> bool:
        """If they do not, the last is taken back."""
        import numpy as np

        from ...learning.video.ground import check_corners

        try:
            check_corners(np.round(self._view.points))
        except PiGraphError as error:
            self.report({"WARNING"}, str(error))
            self._view.points.pop()
            return False
        return True

    def _prompt(self) -> None:
        asked = f"Click corner {len(self._view.points) + 1} of 4, going round the table."
        self._view.area.header_text_set(f"{asked}   Wheel zooms.   Backspace takes one back.   Esc cancels.")
        self._view.area.tag_redraw()

    def _stop_timer(self, context: Context) -> None:
        if self._timer:
            manager_of(context).event_timer_remove(self._timer)
        self._timer = None
