# mypy: disable-error-code="valid-type"
"""What can be done to one staged person: the selected one, or else the latest."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

import bpy
from bpy.props import StringProperty
from bpy.types import Context

from ...learning.errors import PiGraphError
from ..base import PiGraphOperator, select_only_shown
from ..fields import full_path
from ..settings import model_in_use, settings_of

if TYPE_CHECKING:
    from ...pigraph_addon.results import StagedBeat


class PIGRAPH_OT_select(PiGraphOperator):
    """Select this person, and show what they do"""

    bl_idname = "pigraph.select"
    bl_label = "Select Person"

    person: StringProperty()

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.characters.armatures import staged_person

        person = staged_person(self.person)
        if not person.visible_get() or person.hide_select:
            raise PiGraphError(f"{person.name!r} is hidden, or cannot be selected.")
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        select_only_shown(bpy.context, [person])
        return ()


class OnPerson(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        from ...pigraph_addon.staging.beats import beat_in_hand

        try:
            return cls.objection(told) if (told := beat_in_hand()) else "Stage someone first"
        except PiGraphError as error:
            return str(error)

    @classmethod
    def objection(cls, told: "StagedBeat") -> str | None:
        return "This person is locked" if told.locked else None

    @property
    def told(self) -> "StagedBeat":
        from ...pigraph_addon.staging.beats import beat_in_hand

        return cast("StagedBeat", beat_in_hand())

    def model(self, context: Context) -> str | None:
        """The one that is chosen, or else the person's own, or else the user's taught actions."""
        from ...pigraph_addon.staging.beats import read_beat

        own = read_beat(self.told.person).model
        return full_path(settings_of(context).model) or (own if own and Path(own).is_file() else model_in_use(context))


class PIGRAPH_OT_another_take(OnPerson):
    """Pose this person again, on the same seat"""

    bl_idname = "pigraph.another_take"
    bl_label = "Another Take"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.staging.revisions import another_take

        return another_take(self.told.person, self.model(context)).report


class PIGRAPH_OT_previous_take(OnPerson):
    """Go back to the take before this one, with its props and furniture"""

    bl_idname = "pigraph.previous_take"
    bl_label = "Previous Take"

    @classmethod
    def objection(cls, told: "StagedBeat") -> str | None:
        return super().objection(told) or (None if told.take > 1 else "This is the first take")

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.staging.revisions import show_take

        return show_take(self.told.person, self.told.take - 1).report


class PIGRAPH_OT_next_take(OnPerson):
    """Go forward to the take after this one"""

    bl_idname = "pigraph.next_take"
    bl_label = "Next Take"

    @classmethod
    def objection(cls, told: "StagedBeat") -> str | None:
        return super().objection(told) or (None if told.take < told.takes else "This is the last take")

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.staging.revisions import show_take

        return show_take(self.told.person, self.told.take + 1).report


class PIGRAPH_OT_lock(OnPerson):
    """Keep this person from being changed or removed, or allow it again"""

    bl_idname = "pigraph.lock"
    bl_label = "Lock or Unlock"

    @classmethod
    def objection(cls, told: "StagedBeat") -> str | None:
        return None

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.staging.revisions import lock

        lock(self.told.person, not self.told.locked)
        return ()


class PIGRAPH_OT_remove(OnPerson):
    """Delete this person, their takes, and what was added for them alone. Your own rig is put back as it was"""

    bl_idname = "pigraph.remove"
    bl_label = "Remove Person"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.staging.revisions import remove

        name = self.told.person.name
        remove(self.told.person)
        return (f"Removed {name}.",)
