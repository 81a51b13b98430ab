# mypy: disable-error-code="valid-type"
"""From Capture: trails and boundaries on a clip, and writing its schema."""

from collections.abc import Sequence

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context

from ..base import OnFile, PiGraphOperator
from ..context import scene_of
from ..fields import RELATIVE, full_path
from ..settings import settings_of
from .segment_list import fill_list


class _OnClip(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        from ...pigraph_addon.writing.keys import is_animated

        moving = any(each.type == "ARMATURE" and is_animated(each) for each in scene_of(context).objects)
        return None if moving else "Import a track first"


class PIGRAPH_OT_mark_gesture(_OnClip):
    """Draw the trails of the person's hands, and propose where each hand's segments end, as timeline markers"""

    bl_idname = "pigraph.mark_gesture"
    bl_label = "Find Segments"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.gestures.marks import mark_gesture

        given = settings_of(context).gesture
        return mark_gesture(given.person, given.start or None, given.end or None).report


class PIGRAPH_OT_toggle_boundary(_OnClip):
    """Put a boundary between two of this hand's segments at the current frame, or take away the one that is there"""

    bl_idname = "pigraph.toggle_boundary"
    bl_label = "Boundary"

    side: EnumProperty(items=[("l", "Left", ""), ("r", "Right", "")], options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.gestures.boundaries import add_boundary, boundary_markers, remove_boundaries

        frame = scene_of(context).frame_current
        if self.side in (side for side, _ in boundary_markers([frame])):
            remove_boundaries([frame], self.side)
        else:
            add_boundary(self.side, frame)
        return ()


class PIGRAPH_OT_clear_boundaries(PiGraphOperator):
    """Delete the trails, and the markers of both hands"""

    bl_idname = "pigraph.clear_boundaries"
    bl_label = "Clear Boundaries"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        from ...pigraph_addon.gestures.boundaries import boundary_markers

        return None if boundary_markers() else "There are no boundaries"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.display.overlays import overlays, remove_overlays
        from ...pigraph_addon.gestures.boundaries import remove_boundaries
        from ...pigraph_addon.gestures.marks import TRAILS

        remove_boundaries()
        remove_overlays(overlays(TRAILS))
        return ()


class PIGRAPH_OT_learn_gesture(OnFile, _OnClip):
    """Write the clip as a schema with a snippet between each two boundaries, and show that in the panel"""

    bl_idname = "pigraph.learn_gesture"
    bl_label = "Write Gesture"

    filepath: StringProperty(subtype="FILE_PATH", default="captured.json", options=RELATIVE)
    filter_glob: StringProperty(default="*.json;*.pigraph", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    called: StringProperty(name="Name", description="By default that of the JSON file, or in a model the clip's")

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.gestures.sources import learn_gesture, schema_given

        given, path = settings_of(context).gesture, full_path(self.filepath) or ""
        learned = learn_gesture(given.person, path, self.called.strip() or None, given.start or None, given.end or None)
        alone = learned.path.suffix.lower() == ".json"
        fill_list(context, schema_given(learned.path if alone else learned.gestures[-1], learned.path))
        given.played = None
        return learned.report
