# mypy: disable-error-code="valid-type"
"""Staging a script, writing its boards, and taking it away."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Event

from ...learning.errors import PiGraphError
from ...learning.progress import Progress, Steps
from ...pigraph_addon import tags
from ...pigraph_addon.profile import words_file
from ..base import OnFile, PiGraphOperator, ViewportDrop
from ..context import scene_of
from ..fields import RELATIVE
from ..stepped import SteppedOperator
from .options import (
    adopt_options,
    board_scenes,
    cast_chosen,
    fill_options,
    filling,
    folder_of,
    home_of,
    is_foreign,
    list_cast,
    options_in,
    roles_written,
    script_chosen,
    sources_of,
)
from .rows import choose, chosen, fields_of, has_changes, record_of, rows_of
from .settings import AUTO, FILE
from .view import open_scene, show_sidebar, show_timeline

if TYPE_CHECKING:
    from ...pigraph_addon.results import Boarded

STAGING, WRITING = "Staging", "Writing"
SCRIPT_SUFFIXES = (".fountain", ".txt")
_LISTED = ("Doubtful: ", "Skipped: ")  # lines of a report that the panel shows in places of their own


def waiting_changes(context: Context) -> str | None:
    if (waiting := next(filter(has_changes, board_scenes()), None)) is None:
        return None
    where = "" if waiting == context.scene else f" of scene {record_of(waiting).edited.number}"
    return f"Apply or discard the changes to the beats{where} first"


def show_result(context: Context, boarded: "Boarded", picked: str) -> Sequence[str]:
    """At the beat with that id, or else at the first. Returns the report."""
    options_in(context).notes = "\n".join(line for line in boarded.report if not line.startswith(_LISTED))
    owner = scene_of(context) if context.scene in boarded.scenes else boarded.scenes[0]
    open_scene(owner)
    fields_of(owner).draft = ""
    choose(owner, next((number for number, row in enumerate(rows_of(owner)) if row.beat.id == picked), 0))
    return boarded.report


class OnBoard(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if board_scenes() else "Stage a script first"


class PIGRAPH_OT_open_script(OnFile):
    """Choose a screenplay in Fountain or plain text, and list its cast"""

    bl_idname = "pigraph.open_script"
    bl_label = "Open Script"

    filepath: StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE"} | RELATIVE)
    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in SCRIPT_SUFFIXES), options={"HIDDEN"})

    def invoke(self, context: Context, event: Event) -> set[Any]:
        return self.execute(context) if self.filepath else super().invoke(context, event)

    def run(self, context: Context) -> Sequence[str]:
        if is_foreign(context):
            adopt_options(context)
        given = options_in(context)
        earlier = given.source, given.script
        with filling():
            given.source, given.script = FILE, self.filepath
            try:
                names = roles_written(context)
            except PiGraphError:
                given.source, given.script = earlier
                raise
        list_cast(context)
        show_sidebar()
        button = "Re-import" if board_scenes() else "Stage"
        return (f"The script has {', '.join(names) or 'no one'}. Press {button} in the sidebar's PiGraph tab.",)


class PIGRAPH_FH_script(ViewportDrop):
    bl_label = "PiGraph Script"
    bl_import_operator = PIGRAPH_OT_open_script.bl_idname
    bl_file_extensions = ";".join(SCRIPT_SUFFIXES)


class PIGRAPH_OT_storyboard(SteppedOperator):
    """Read the script, and stage it with its cameras. Done again, it keeps your edits, locks and shot numbers"""

    bl_idname = "pigraph.storyboard"
    bl_label = "Stage Script"
    job = STAGING

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if is_foreign(context):
            return "Press Show Its Options first"
        return waiting_changes(context) if script_chosen(context) else "Choose a script, or drop one on the viewport"

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        yield Progress(0, "Reading the script")
        from ...pigraph_addon.boards.storyboards import storyboarding

        given, roles, row = options_in(context), roles_written(context), chosen(context.scene)
        cast = {role: who for role, who in cast_chosen(context).items() if role in roles}
        is_cleared = bool(board_scenes() and record_of(home_of(context)).options.marker)
        door, aspect = given.door or ("" if is_cleared else None), None if given.aspect == AUTO else given.aspect
        script, sources = script_chosen(context) or "", sources_of(context)
        boarded = yield from storyboarding(
            script, None, given.seed, *sources, words_file(), cast, door, given.motion, aspect
        )
        fill_options(context)
        show_timeline()
        return show_result(context, boarded, row.beat.id if row else "")


class PIGRAPH_OT_show_board_options(OnBoard):
    """A script staged this storyboard. Fill the fields with the options that it used"""

    bl_idname = "pigraph.show_board_options"
    bl_label = "Show Its Options"

    def run(self, context: Context) -> Sequence[str]:
        adopt_options(context)
        return ()


class PIGRAPH_OT_show_board_scene(OnBoard):
    """Go to this scene of the script"""

    bl_idname = "pigraph.show_board_scene"
    bl_label = "Show Scene"

    index: IntProperty(min=0, options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        scenes = board_scenes()
        open_scene(owner := scenes[min(self.index, len(scenes) - 1)])
        choose(owner, fields_of(owner).index)
        return ()


class PIGRAPH_OT_write_boards(SteppedOperator):
    """Write the PDF, the panels, the shot list and a copy of the .blend, as the storyboard now stands"""

    bl_idname = "pigraph.write_boards"
    bl_label = "Write"
    bl_options = set()  # noqa: RUF012
    job = WRITING

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        nowhere = None if folder_of(context) else "Choose a folder, or save the .blend"
        return OnBoard.obstacle(context) or waiting_changes(context) or nowhere

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        from ...pigraph_addon.boards.files import Printing, printing

        given, folder = options_in(context), folder_of(context)
        assert folder
        paths = yield from printing(Printing(folder, given.paper, int(given.per_page), given.animatic, given.gltf))
        names = [path.name for path in paths if path.suffix != ".png"]
        return (f"Wrote {', '.join(names)} and {len(paths) - len(names)} panels in {folder}",)


class PIGRAPH_OT_remove_storyboard(OnBoard):
    """Delete the storyboard's people, cameras, set and scenes, and put your own objects and rigs back"""

    bl_idname = "pigraph.remove_storyboard"
    bl_label = "Remove Storyboard"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.boards.removal import remove_storyboard

        open_scene(home := home_of(context))
        for each in (each for each in bpy.data.scenes if tags.has(each, tags.SCRIPT)):
            fields_of(each).draft = ""
        remove_storyboard()
        fields_of(home).notes = ""
        return ("Removed the storyboard.",)
