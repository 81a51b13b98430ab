# mypy: disable-error-code="valid-type"
"""Add Range and Learn."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Event

from ..learning.errors import PiGraphError
from ..learning.progress import Progress, Steps, finish
from ..pigraph_addon.outputs import MODEL_SUFFIX, unused_path
from ..pigraph_addon.profile import data_folder
from ..pigraph_addon.results import Learned
from .base import PiGraphOperator, redraw
from .context import manager_of, scene_of
from .settings import full_path, settings_of

SLICE = 0.1  # seconds of work between two looks at the keyboard
NEW_RANGE = 2.0  # seconds that a new range is offered to last
# While learning, the view may be moved. All else waits, since an edit or an undo would pull the scene from under it.
_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF_MOTION")


class PIGRAPH_OT_add_range(PiGraphOperator):
    """Mark what is being done, and when, with a pair of timeline markers"""

    bl_idname = "pigraph.add_range"
    bl_label = "Add Range"

    spec: StringProperty(name="Action", description="Such as sit-couch+read-book", default="sit-chair")
    start: IntProperty(name="Start")
    end: IntProperty(name="End")
    who: StringProperty(name="Only For", description="The name of an armature, if several play at that time")

    def invoke(self, context: Context, event: Event) -> set[Any]:
        from ..pigraph_addon.scene import frame_rate

        scene = scene_of(context)
        self.start, self.end = scene.frame_current, scene.frame_current + round(NEW_RANGE * frame_rate())
        if scene.use_preview_range:
            self.start, self.end = scene.frame_preview_start, scene.frame_preview_end
        return set(manager_of(context).invoke_props_dialog(self))

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.markers import MarkedRange, actions_in, add_ranges

        span = MarkedRange(self.start, self.end, actions_in(self.spec), self.who.strip())
        add_ranges([span])
        return (f"Marked {span}.",)


class PIGRAPH_OT_learn(PiGraphOperator):
    """Learn a new model file, and stage from it from now on. Esc stops it"""

    bl_idname = "pigraph.learn"
    bl_label = "Learn"

    progress: ClassVar[Progress | None] = None  # while one is running

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        from ..pigraph_addon.markers import has_ranges

        if cls.progress:
            return "Already learning"
        if settings_of(context).source == "FOLDER":
            return None if full_path(settings_of(context).folder) else "Choose a folder of recordings"
        return None if has_ranges() else "Import a track with action ranges, or add a range"

    def run(self, context: Context) -> Sequence[str]:
        return _adopt(context, finish(_steps(context)))

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self._work = _steps(context)
        self._timer = manager_of(context).event_timer_add(0.01, window=context.window)
        manager_of(context).modal_handler_add(self)
        _show(context, Progress(0, "Starting"))
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[Any]:
        if event.type == "ESC":
            self.cancel(context)
            self.report({"WARNING"}, "Learning was stopped; nothing was changed.")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH" if event.type.startswith(_NAVIGATION) else "RUNNING_MODAL"}
        try:
            until, progress = time.monotonic() + SLICE, next(self._work)
            while time.monotonic() < until:
                progress = next(self._work)
        except BaseException as end:
            self.cancel(context)
            if isinstance(end, StopIteration):
                return self.finish(context, _adopt(context, end.value))
            if isinstance(end, PiGraphError):
                return self.refuse(end)
            raise
        _show(context, progress)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        self._work.close()
        manager_of(context).event_timer_remove(self._timer)
        _show(context, None)


def _steps(context: Context) -> Steps[Learned]:
    from ..pigraph_addon.models import learning

    settings = settings_of(context)
    folder = full_path(settings.folder) if settings.source == "FOLDER" else None
    stem = Path(folder or bpy.data.filepath).stem or "scene"
    return learning(folder, unused_path(_model_folder(), stem, MODEL_SUFFIX))


def _model_folder() -> Path:
    """Beside the .blend, or else among the user's Blender data, where removing the add-on does not take it along."""
    beside = Path(bpy.data.filepath).parent
    if bpy.data.filepath and os.access(beside, os.W_OK):
        return beside
    return data_folder()


def _adopt(context: Context, learned: Learned) -> Sequence[str]:
    settings_of(context).model = str(learned.path)
    return (f"Learned {len(learned.actions)} action(s) into {learned.path.name}.", *learned.report)


def _show(context: Context, progress: Progress | None) -> None:
    PIGRAPH_OT_learn.progress = progress
    if context.workspace:
        context.workspace.status_text_set(progress and f"Learning, {progress.share:.0%}: {progress.doing}. Esc stops.")
    redraw(context)
