"""An operator whose work is long: it shows its progress, and Esc stops it."""

import time
from collections.abc import Sequence
from typing import Any, ClassVar

from bpy.types import Context, Event

from ..learning.blas import one_thread
from ..learning.errors import PiGraphError
from ..learning.progress import Progress, Steps, finish
from .base import PiGraphOperator, redraw
from .context import manager_of

SLICE = 0.1  # seconds of work between two looks at the keyboard
# Meanwhile, the view may be moved. All else waits, since an edit or an undo would pull the scene from under it.
NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF_MOTION")

_running: dict[str, Progress] = {}


def progress_of(job: str) -> Progress | None:
    return _running.get(job)


class SteppedOperator(PiGraphOperator):
    """A click steps through `steps` on a timer; a script's call runs them all at once."""

    job: ClassVar[str]  # such as "Learning", for the status bar and `progress_of`

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        """Do the work, and return sentences for the report. Nothing may change before the last yield."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        if _running:
            cls.poll_message_set(f"{next(iter(_running))} is under way")
        return not _running and super().poll(context)

    def run(self, context: Context) -> Sequence[str]:
        return finish(self.steps(context))

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self._work = self.steps(context)
        self._timer = manager_of(context).event_timer_add(0.01, window=context.window)
        manager_of(context).modal_handler_add(self)
        self._show(context, Progress(0, "Starting"))
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[Any]:
        if event.type == "ESC":
            self.cancel(context)
            self.report({"WARNING"}, f"{self.job} was stopped; nothing was changed.")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH" if event.type.startswith(NAVIGATION) else "RUNNING_MODAL"}
        try:
            with one_thread():
                until, progress = time.monotonic() + SLICE, next(self._work)
                while time.monotonic() < until:
                    progress = next(self._work)
        except BaseException as end:
            self.cancel(context)
            if isinstance(end, StopIteration):
                return self.finish(context, end.value)
            if isinstance(end, PiGraphError):
                return self.refuse(end)
            raise
        if progress != progress_of(self.job):  # redrawing would take time from a process that is waited for
            self._show(context, progress)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        self._work.close()
        manager_of(context).event_timer_remove(self._timer)
        self._show(context, None)

    def _show(self, context: Context, progress: Progress | None) -> None:
        _running.pop(self.job, None)
        if progress:
            _running[self.job] = progress
        if context.workspace:
            text = progress and f"{self.job}, {progress.share:.0%}: {progress.doing}. Esc stops."
            context.workspace.status_text_set(text)
        redraw(context)
