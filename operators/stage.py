"""Stage."""

from __future__ import annotations

from collections.abc import Sequence

from bpy.types import Context, Object

from .base import PiGraphOperator
from .settings import ANY_BODY, full_path, model_in_use, settings_of


class PIGRAPH_OT_stage(PiGraphOperator):
    """Pose the people of the text on the furniture that is there, and add what is missing"""

    bl_idname = "pigraph.stage"
    bl_label = "Stage"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if settings_of(context).text.strip() else "Type a sentence, such as: A man sits on the couch"

    def run(self, context: Context) -> Sequence[str]:
        from ..pigraph_addon.pointing import CURSOR
        from ..pigraph_addon.profile import words_file
        from ..pigraph_addon.snapshots import snapshot

        given = settings_of(context)
        body = None if given.body == ANY_BODY else given.body
        model, library = model_in_use(context), full_path(given.library)
        where = given.on, CURSOR if given.at_cursor else None, given.fitted
        staged = snapshot(given.text, given.seed, model, library, body, given.rig, words_file(), *where)
        select_people(context, staged.people)
        return staged.report or (f"Staged {given.text}.",)


def select_people(context: Context, people: Sequence[Object]) -> None:
    from ..pigraph_addon.scene import select_only

    if context.mode == "OBJECT" and (shown := [person for person in people if person.visible_get()]):
        select_only(shown, shown[0])
