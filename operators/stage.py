"""Stage, Another Take and Lock."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from bpy.types import Context

from ..learning.errors import PiGraphError
from .base import PiGraphOperator
from .settings import ANY_BODY, full_path, settings_of


class PIGRAPH_OT_stage(PiGraphOperator):
    """Pose a person on the furniture that is there, and add what is missing"""

    bl_idname = "pigraph.stage"
    bl_label = "Stage"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if settings_of(context).text.strip() else "Type an action, such as sit-couch"

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.scene import select_only
        from ..pigraph_addon.snapshots import snapshot

        given = settings_of(context)
        body = None if given.body == ANY_BODY else given.body
        staged = snapshot(given.text, given.seed, full_path(given.model), full_path(given.library), body, given.rig)
        if context.mode == "OBJECT" and (shown := [person for person in staged.people if person.visible_get()]):
            select_only(shown, shown[0])
        return staged.report or (f"Staged {given.text}.",)


class _OnPerson(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        from ..pigraph_addon.beats import person_in_hand, read_beat

        try:
            person = person_in_hand()
            return cls.objection(read_beat(person).beat.locked) if person else "Stage someone first"
        except PiGraphError as error:
            return str(error)

    @classmethod
    def objection(cls, locked: bool) -> str | None:
        return None


class PIGRAPH_OT_another_take(_OnPerson):
    """Pose the selected person, or else the latest, again with the next seed"""

    bl_idname = "pigraph.another_take"
    bl_label = "Another Take"

    @classmethod
    def objection(cls, locked: bool) -> str | None:
        return "This person is locked" if locked else None

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.beats import person_in_hand
        from ..pigraph_addon.snapshots import another_take

        return another_take(person_in_hand(), full_path(settings_of(context).model)).report


class PIGRAPH_OT_lock(_OnPerson):
    """Keep this person's pose from being replaced, or allow it again"""

    bl_idname = "pigraph.lock"
    bl_label = "Lock or Unlock"

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.beats import person_in_hand, read_beat, save_beat

        if person := person_in_hand():
            saved = read_beat(person)
            save_beat(person, replace(saved, beat=replace(saved.beat, locked=not saved.beat.locked)))
        return ()
