# mypy: disable-error-code="valid-type"
"""Playing a gesture, choosing among a person's, and editing, loading and saving its lists."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context, Object

from ...learning.errors import PiGraphError
from ..base import OnFile, PiGraphOperator
from ..context import scene_of
from ..fields import RELATIVE, full_path
from ..settings import settings_of
from .segment_list import fill_by_name, fill_list, go_to_segment, listed_schema, play_list, quietly, replay
from .words import NONE

if TYPE_CHECKING:
    from ...pigraph_addon.gestures.records import SavedGesture

NEW_END = (0.2, 0.35, -0.15)  # of a new segment: before the chest, to the right


def gesturer(context: Context) -> Object | None:
    """Whose gestures the panel lists: the chosen person, or the selected one, or the last who was given one."""
    from ...pigraph_addon.gestures.records import gesturers

    given, people, active = settings_of(context).gesture, gesturers(), context.active_object
    selected = (active, active.parent) if active and active.select_get() else ()
    wanted = [given.person] if given.person else [*selected, given.played, *people]
    return next((each for each in wanted if each in people), None)


class PIGRAPH_OT_gesture(PiGraphOperator):
    """Key the gesture over what the person does. From then on it follows each edit"""

    bl_idname = "pigraph.gesture"
    bl_label = "Gesture"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if settings_of(context).gesture.kind.strip() else "Choose a gesture"

    def run(self, context: Context) -> Sequence[str]:
        report = play_list(context)
        go_to_segment(context)
        return report


class PIGRAPH_OT_gesture_from_here(PiGraphOperator):
    """Begin the gesture at the current frame"""

    bl_idname = "pigraph.gesture_from_here"
    bl_label = "From the Current Frame"

    def run(self, context: Context) -> Sequence[str]:
        settings_of(context).gesture.frame = scene_of(context).frame_current
        return ()


class _OnGestures(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if gesturer(context) else "The person has no gesture yet"

    def gestures(self, context: Context) -> tuple[Object, tuple["SavedGesture", ...]]:
        from ...pigraph_addon.gestures.records import gestures_on

        person = gesturer(context)
        assert person
        return person, gestures_on(person)


class PIGRAPH_OT_next_gesture(_OnGestures):
    """Keep the person's gestures as they are, and set up another that follows the last"""

    bl_idname = "pigraph.next_gesture"
    bl_label = "Add Next"

    def run(self, context: Context) -> Sequence[str]:
        (person, own), given = self.gestures(context), settings_of(context).gesture
        with quietly():
            given.person, given.frame = person, own[-1].last
        return (f"Choose what {person.name} does from frame {given.frame}, and press Gesture.",)


class PIGRAPH_OT_edit_gesture(_OnGestures):
    """Show this gesture in the panel, to change it"""

    bl_idname = "pigraph.edit_gesture"
    bl_label = "Edit Gesture"

    index: IntProperty(min=0, options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        from ...learning.gestures.files import schema_from_json

        (person, own), given = self.gestures(context), settings_of(context).gesture
        chosen = own[min(self.index, len(own) - 1)]
        fill_list(context, schema_from_json(chosen.schema), with_targets=True)
        with quietly():
            given.frame, given.hand = chosen.frame, chosen.hand or NONE
        given.played, given.played_from = person, chosen.frame
        scene_of(context).frame_set((chosen.frame + chosen.last) // 2)
        return ()


class PIGRAPH_OT_remove_gesture(_OnGestures):
    """Take this gesture away. What was under it plays again"""

    bl_idname = "pigraph.remove_gesture"
    bl_label = "Remove Gesture"

    index: IntProperty(default=-1, description="At -1, all of the person's", options={"HIDDEN", "SKIP_SAVE"})

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.gestures.gesturing import remove_gesture

        person, own = self.gestures(context)
        gone = own if self.index < 0 else own[min(self.index, len(own) - 1) :][:1]
        remove_gesture(person, None if self.index < 0 else gone[0].frame)
        return (f"{person.name}: removed {', '.join(each.name for each in gone)}.",)


class PIGRAPH_OT_add_target(PiGraphOperator):
    """Add the selected objects as targets, or with none the 3D cursor. They are taken in turn"""

    bl_idname = "pigraph.add_target"
    bl_label = "Add Target"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if settings_of(context).gesture.aimed else "This gesture has no target"

    def run(self, context: Context) -> Sequence[str]:
        from ...learning.gestures.schema import Place
        from ...pigraph_addon.gestures.gesturing import people_shown
        from ...pigraph_addon.scene import metres_per_unit

        given, people = settings_of(context).gesture, people_shown()
        only = people if len(people) == 1 else ()  # who is selected in order to gesture, and not to be pointed at
        taken = {given.person, given.played, *only, *(row.object for row in given.targets)} - {None}
        chosen = [each for each in context.selected_objects or () if not taken & {each, each.parent}]
        cursor = Place(at=(scene_of(context).cursor.location * metres_per_unit())[:], frame="world")
        with quietly():
            for place in [Place(object=each.name) for each in chosen] or [cursor]:
                given.targets.add().take(place)
        replay(context)
        return ()


class PIGRAPH_OT_remove_target(PiGraphOperator):
    """Take this target out"""

    bl_idname = "pigraph.remove_target"
    bl_label = "Remove Target"

    index: IntProperty(min=0, options={"HIDDEN"})

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if settings_of(context).gesture.targets else "There is no target"

    def run(self, context: Context) -> Sequence[str]:
        settings_of(context).gesture.targets.remove(self.index)
        replay(context)
        return ()


class PIGRAPH_OT_add_segment(PiGraphOperator):
    """Add a stroke after the chosen segment"""

    bl_idname = "pigraph.add_segment"
    bl_label = "Add Segment"

    def run(self, context: Context) -> Sequence[str]:
        from ...learning.gestures.schema import Path, Place, Segment

        if not (given := settings_of(context).gesture).segments:
            fill_by_name(context)
        with quietly():
            given.segments.add().take(Segment(Path("straight", end=Place(at=NEW_END), hold=0.2)))
        given.index = min(given.index + 1, len(given.segments) - 1)
        given.segments.move(len(given.segments) - 1, given.index)
        replay(context)
        go_to_segment(context)
        return ()


class _OnSegments(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if len(settings_of(context).gesture.segments) > 1 else "The gesture has no other segment"


class PIGRAPH_OT_remove_segment(_OnSegments):
    """Take the chosen segment out"""

    bl_idname = "pigraph.remove_segment"
    bl_label = "Remove Segment"

    def run(self, context: Context) -> Sequence[str]:
        given = settings_of(context).gesture
        given.segments.remove(given.index)
        given.index = max(min(given.index, len(given.segments) - 1), 0)
        replay(context)
        return ()


class PIGRAPH_OT_move_segment(_OnSegments):
    """Make the chosen segment earlier or later"""

    bl_idname = "pigraph.move_segment"
    bl_label = "Move Segment"

    by: IntProperty(default=1, options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        given = settings_of(context).gesture
        place = max(min(given.index + self.by, len(given.segments) - 1), 0)
        given.segments.move(given.index, place)
        given.index = place
        replay(context)
        go_to_segment(context)
        return ()


class PIGRAPH_OT_load_gesture(OnFile):
    """Fill the panel from a gesture's JSON file"""

    bl_idname = "pigraph.load_gesture"
    bl_label = "Load Gesture"

    filepath: StringProperty(subtype="FILE_PATH", options=RELATIVE)
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        from ...learning.gestures.files import read_schema

        if not (path := full_path(self.filepath)):
            raise PiGraphError("Choose a gesture's JSON file.")
        fill_list(context, schema := read_schema(path), with_targets=True)
        replay(context)
        return (f"Loaded {schema.name!r}, of {len(schema.segments)} segment(s).",)


class PIGRAPH_OT_save_gesture(OnFile):
    """Save the gesture as JSON under the file's name, with its targets, count and timing"""

    bl_idname = "pigraph.save_gesture"
    bl_label = "Save Gesture"
    bl_options: Any = set()  # noqa: RUF012

    filepath: StringProperty(subtype="FILE_PATH", default="gesture.json", options=RELATIVE)
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        from ...learning.gestures.files import write_schema
        from ...learning.gestures.learning import named
        from ...pigraph_addon.outputs import checked_output

        path, schema = checked_output(full_path(self.filepath) or "", ".json"), listed_schema(context)
        write_schema(schema if schema.name == path.stem else named(schema, path.stem), path)
        return (f"Wrote {path}",)
