# mypy: disable-error-code="valid-type"
"""Add Range and Learn."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Event

from ...learning.progress import Steps
from ...pigraph_addon.outputs import MODEL_SUFFIX, unused_path
from ...pigraph_addon.profile import data_folder
from ..base import PiGraphOperator
from ..context import manager_of, scene_of
from ..fields import full_path
from ..settings import settings_of
from ..stepped import SteppedOperator

if TYPE_CHECKING:
    from ...pigraph_addon.results import Learned

NEW_RANGE = 2.0  # seconds that a new range is offered to last


class PIGRAPH_OT_add_range(PiGraphOperator):
    """Mark what is being done, and when, with a pair of timeline markers"""

    bl_idname = "pigraph.add_range"
    bl_label = "Add Range"

    spec: StringProperty(name="Action", description="Such as sit-couch+read-book", default="sit-chair")
    start: IntProperty(name="Start")
    end: IntProperty(name="End")
    who: StringProperty(name="Only For", description="The name of an armature, if several play at that time")

    def invoke(self, context: Context, event: Event) -> set[Any]:
        from ...pigraph_addon.scene import frame_rate

        scene = scene_of(context)
        self.start, self.end = scene.frame_current, scene.frame_current + round(NEW_RANGE * frame_rate())
        if scene.use_preview_range:
            self.start, self.end = scene.frame_preview_start, scene.frame_preview_end
        return set(manager_of(context).invoke_props_dialog(self))

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.training.markers import MarkedRange, actions_in, add_ranges

        span = MarkedRange(self.start, self.end, actions_in(self.spec), self.who.strip())
        add_ranges([span])
        return (f"Marked {span}.",)


class PIGRAPH_OT_learn(SteppedOperator):
    """Learn a new model file, and stage from it from now on. Esc stops it"""

    bl_idname = "pigraph.learn"
    bl_label = "Learn"

    job = "Learning"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        from ...pigraph_addon.training.markers import has_ranges

        if settings_of(context).source == "FOLDER":
            return None if full_path(settings_of(context).folder) else "Choose a folder of recordings"
        return None if has_ranges() else "Import a track with action ranges, or add a range"

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        return _adopt(context, (yield from _steps(context)))


def _steps(context: Context) -> Steps["Learned"]:
    from ...pigraph_addon.training.models import learning

    settings = settings_of(context)
    folder = full_path(settings.folder) if settings.source == "FOLDER" else None
    stem = Path(folder or bpy.data.filepath).stem or "scene"
    return learning(folder, unused_path(model_folder(), stem, MODEL_SUFFIX))


def model_folder() -> Path:
    """Beside the .blend, or else among the user's Blender data, where removing the add-on does not take it along."""
    beside = Path(bpy.data.filepath).parent
    if bpy.data.filepath and os.access(beside, os.W_OK):
        return beside
    return data_folder()


def _adopt(context: Context, learned: "Learned") -> Sequence[str]:
    settings_of(context).model = str(learned.path)
    gaits = f" and {len(learned.gaits)} gait(s)" if learned.gaits else ""
    gestures = f" and {len(learned.gestures)} gesture(s)" if learned.gestures else ""
    return (f"Learned {len(learned.actions)} action(s){gaits}{gestures} into {learned.path.name}.", *learned.report)
