# mypy: disable-error-code="valid-type"
"""Correcting the chosen beat. Staging takes seconds, so words, order and removals wait in the list for Apply."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Event

from ...learning.errors import PiGraphError
from ...learning.progress import Progress, Steps
from ..base import PiGraphOperator, draw_fields
from ..context import manager_of, scene_of
from ..stepped import SteppedOperator
from .options import board_scenes
from .rows import (
    Row,
    choose,
    chosen,
    chosen_index,
    drafted,
    fields_of,
    has_changes,
    record_of,
    revise,
    reword,
    rows_of,
    with_change,
)
from .storyboards import OnBoard, show_result
from .view import open_scene

if TYPE_CHECKING:
    from ...pigraph_addon.boards.records import SavedScene

RESTAGING = "Restaging"
DIALOG = 560  # pixels: a sentence fits


def _row(context: Context) -> Row:
    if row := chosen(context.scene):
        return row
    raise PiGraphError("This scene has no storyboard.")


class _OnBeat(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if chosen(context.scene) else "This scene has no storyboard"


class _OnOpenBeat(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return _OnBeat.obstacle(context) or ("The beat is locked" if _row(context).beat.locked else None)


class PIGRAPH_OT_reword_beat(_OnOpenBeat):
    """Change the sentence or the speech that this beat comes of. The script's file stays as it is"""

    bl_idname = "pigraph.reword_beat"
    bl_label = "Edit Words"

    text: StringProperty(name="Words", options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self.text = _row(context).words
        return set(manager_of(context).invoke_props_dialog(self, width=DIALOG))

    def draw(self, context: Context) -> None:
        draw_fields(self, "text")

    def run(self, context: Context) -> Sequence[str]:
        if self.text != _row(context).words:
            reword(scene_of(context), self.text)
        return ()


class PIGRAPH_OT_move_beat(_OnOpenBeat):
    """Make the beat earlier or later"""

    bl_idname = "pigraph.move_beat"
    bl_label = "Move Beat"

    by: IntProperty(default=1, options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        owner = scene_of(context)
        revise(owner, position=max(min(chosen_index(owner) + self.by, len(rows_of(owner)) - 1), 0) + 1)
        return ()


class PIGRAPH_OT_remove_beat(_OnOpenBeat):
    """Take the beat out of the list. The script's file stays as it is"""

    bl_idname = "pigraph.remove_beat"
    bl_label = "Remove Beat"

    def run(self, context: Context) -> Sequence[str]:
        index = chosen_index(context.scene)
        revise(context.scene, remove=True)
        choose(context.scene, index)
        return ()


class PIGRAPH_OT_discard_changes(_OnBeat):
    """Have the list show the beats as they are staged"""

    bl_idname = "pigraph.discard_changes"
    bl_label = "Discard"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if has_changes(scene_of(context)) else "No change is waiting"

    def run(self, context: Context) -> Sequence[str]:
        fields_of(context.scene).draft = ""
        return ()


class _Restaging(SteppedOperator):
    job = RESTAGING

    def wanted(self, context: Context) -> "SavedScene":
        return drafted(scene_of(context))

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        yield Progress(0, "Reading the beats")
        from ...pigraph_addon.boards.edits import restaging

        picked = _row(context).beat.id
        return show_result(context, (yield from restaging(self.wanted(context))), picked)


class PIGRAPH_OT_restage(_Restaging, _OnBeat):
    """Play this scene again with your changes to its beats, in its set as that now stands"""

    bl_idname = "pigraph.restage"
    bl_label = "Restage"


class PIGRAPH_OT_retake_beat(_Restaging, _OnOpenBeat):
    """Play the beat another way, or go back to its previous take. Changes that wait are applied too"""

    bl_idname = "pigraph.retake_beat"
    bl_label = "Another Take"

    by: IntProperty(default=1, options={"HIDDEN", "SKIP_SAVE"})

    def wanted(self, context: Context) -> "SavedScene":
        if (take := _row(context).beat.take + self.by) < 0:
            raise PiGraphError("That is the beat's first take.")
        return with_change(scene_of(context), take=take)


class PIGRAPH_OT_lock_beat(_OnBeat):
    """A locked beat keeps its words, its take, its place and its camera, whatever becomes of the script"""

    bl_idname = "pigraph.lock_beat"
    bl_label = "Lock Beat"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return super().obstacle(context) or ("Apply its changes first" if _row(context).changed else None)

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.boards.edits import lock_beat

        beat = _row(context).beat
        lock_beat([each.id for each in record_of(scene_of(context)).edited.beats].index(beat.id) + 1, not beat.locked)
        return ()


class PIGRAPH_OT_lock_shot(_OnBeat):
    """A locked shot keeps its camera. So does one whose camera you have moved"""

    bl_idname = "pigraph.lock_shot"
    bl_label = "Lock Shot"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return super().obstacle(context) or (None if _row(context).shot else "Apply its changes first")

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.boards.edits import lock_shot

        if shot := _row(context).shot:
            lock_shot(shot.label, not shot.locked)
        return ()


def flagged() -> list[tuple[int, int]]:
    """The index of each doubtful beat's scene, and its own."""
    return [(s, b) for s, each in enumerate(board_scenes()) for b, row in enumerate(rows_of(each)) if row.doubts]


class PIGRAPH_OT_jump_to_flag(OnBoard):
    """Go to the next or the previous beat that is flagged as doubtful, in any scene"""

    bl_idname = "pigraph.jump_to_flag"
    bl_label = "Jump to Flagged Beat"

    by: IntProperty(default=1, options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if flagged() else "No beat is doubtful"

    def run(self, context: Context) -> Sequence[str]:
        scenes, flags = board_scenes(), flagged()[:: -1 if self.by < 0 else 1]
        here = (scenes.index(scene_of(context)) if context.scene in scenes else -1), chosen_index(context.scene)
        place, index = next((flag for flag in flags if (flag < here if self.by < 0 else flag > here)), flags[0])
        open_scene(scenes[place])
        choose(scenes[place], index)
        return ()
