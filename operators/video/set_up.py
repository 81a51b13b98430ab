# mypy: disable-error-code="valid-type"
"""Setting up the Python that watches video."""

from collections.abc import Sequence
from pathlib import Path

from bpy.props import StringProperty
from bpy.types import Context

from ...learning.errors import PiGraphError
from ...pigraph_addon.profile import save_video_environment, video_environment
from ...pigraph_addon.video.environment import SET_UP, video_python
from ..base import OnFile, PiGraphOperator
from ..context import manager_of
from ..fields import full_path


def set_up_problem() -> str | None:
    try:
        return None if video_python(video_environment()) else "Video needs a Python of its own, which is set up once."
    except PiGraphError as error:
        return str(error)


class PIGRAPH_OT_copy_video_set_up(PiGraphOperator):
    """Copy the commands, to be pasted into a terminal"""

    bl_idname = "pigraph.copy_video_set_up"
    bl_label = "Copy Commands"
    bl_options = set()  # noqa: RUF012

    def run(self, context: Context) -> Sequence[str]:
        manager_of(context).clipboard = "".join(f"{command}\n" for command in SET_UP)
        return ("Copied. Paste the commands into a terminal, and then choose the folder pigraph-video.",)


class PIGRAPH_OT_choose_video_python(OnFile):
    """Choose the folder of the Python environment that watches video. It is kept in your profile, for every file"""

    bl_idname = "pigraph.choose_video_python"
    bl_label = "Choose Its Folder"
    bl_options = set()  # noqa: RUF012

    directory: StringProperty(subtype="DIR_PATH", options={"SKIP_SAVE"})

    def run(self, context: Context) -> Sequence[str]:
        if (folder := full_path(self.directory)) is None:
            save_video_environment(None)
            return ("Forgot the Python for video.",)
        video_python(folder)
        save_video_environment(Path(folder).absolute())
        return ("The Python for video is chosen.",)
