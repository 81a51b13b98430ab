"""Stage, and where that could be."""

from __future__ import annotations

from collections.abc import Sequence

from bpy.types import Context

from ..base import PiGraphOperator, select_only_shown
from ..fields import full_path
from ..settings import body_chosen, model_in_use, settings_of


class _OnText(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if settings_of(context).text.strip() else "Type a sentence, such as: A man sits on the couch"


class PIGRAPH_OT_analyze(_OnText):
    """Draw on the scene where the text's action can happen, and what the things there are taken to be"""

    bl_idname = "pigraph.analyze"
    bl_label = "Where?"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.display.analysis import analyze
        from ...pigraph_addon.profile import words_file

        given = settings_of(context)
        return analyze(given.text, model_in_use(context), body_chosen(context), words=words_file()).report


class PIGRAPH_OT_stage(_OnText):
    """Pose the people of the text on the furniture that is there, and add what is missing"""

    bl_idname = "pigraph.stage"
    bl_label = "Stage"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.profile import words_file
        from ...pigraph_addon.reading.pointing import CURSOR
        from ...pigraph_addon.staging.snapshots import snapshot

        given = settings_of(context)
        model, library = model_in_use(context), full_path(given.library)
        where = given.on, CURSOR if given.at_cursor else None, given.fitted
        staged = snapshot(given.text, given.seed, model, library, body_chosen(context), given.rig, words_file(), *where)
        select_only_shown(context, staged.people)
        return staged.report or (f"Staged {given.text}.",)
