"""What all of the operators share: when they can run, and how they answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

import bpy

from ..learning.errors import PiGraphError


class PiGraphOperator(bpy.types.Operator):
    """One undo step. A refusal is reported, and cancels."""

    bl_options: ClassVar[Any] = {"UNDO"}  # type: ignore[misc]

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        """Why the operator cannot work just now, for its tooltip."""
        return None

    def run(self, context: Any) -> Sequence[str]:
        """Do the work, and return sentences for the report."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Any) -> bool:
        # The other modes keep an undo history of their own, which would not hold what is added.
        reason = cls.obstacle(context) if context.mode in ("OBJECT", "POSE") else "Go to Object Mode or Pose Mode"
        if reason:
            cls.poll_message_set(reason)
        return not reason

    def execute(self, context: Any) -> set[Any]:
        try:
            return self.finish(context, self.run(context))
        except PiGraphError as error:
            return self.refuse(error)

    def finish(self, context: Any, report: Sequence[str]) -> set[Any]:
        if report:
            context.scene.pigraph.report = "\n".join(report)
            self.report({"INFO"}, report[0])
        redraw(context)
        return {"FINISHED"}

    def refuse(self, error: PiGraphError) -> set[Any]:
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}


def redraw(context: Any) -> None:
    for area in context.screen.areas if context.screen else ():
        area.tag_redraw()
