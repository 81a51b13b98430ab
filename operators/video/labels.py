# mypy: disable-error-code="valid-type"
"""Correcting the steps that were found in a video, and keeping them as its labels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from bpy.props import BoolProperty
from bpy.types import Context, Event

from ...learning.errors import PiGraphError
from ...pigraph_addon.video.segment_times import SHORTEST
from ..context import manager_of
from ..settings import settings_of
from ..tables.plot_list import OnList, listed_plot


class PIGRAPH_OT_split_step(OnList):
    """Cut the chosen step into two halves, so that one can be made another action"""

    bl_idname = "pigraph.split_step"
    bl_label = "Split Step"

    def run(self, context: Context) -> Sequence[str]:
        given = settings_of(context).tabletop
        at = min(given.index, len(given.steps) - 1)
        step = given.steps[at].step()
        if (seconds := step.duration or 0) < 2 * SHORTEST - 0.002:
            raise PiGraphError(f"Step {at + 1} is too short to split.")
        given.steps[at].duration = half = round(seconds / 2, 3)
        given.steps.add().take(replace(step, duration=seconds - half))
        given.steps.move(len(given.steps) - 1, at + 1)
        given.index = at + 1
        given.likely.clear()
        return ()


class PIGRAPH_OT_save_labels(OnList):
    """Write the list beside the video as its labels, which Watch then follows, and learns from in a folder"""

    bl_idname = "pigraph.save_labels"
    bl_label = "Save Labels"
    bl_options = set()  # noqa: RUF012

    overwrite: BoolProperty(name="Overwrite", options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return super().obstacle(context) if settings_of(context).tabletop.video else "Watch a video first"

    def invoke(self, context: Context, event: Event) -> set[Any]:
        try:
            _, path = _labels(context)
        except PiGraphError as error:
            return self.refuse(error)
        if not path.exists():
            return self.execute(context)
        self.overwrite, title = True, f"Overwrite {path.name}?"
        return manager_of(context).invoke_confirm(self, event, title=title, confirm_text="Overwrite")

    def run(self, context: Context) -> Sequence[str]:
        from ...learning.action_plots.labels import write_labels

        history, path = _labels(context)
        if path.exists() and not self.overwrite:
            raise PiGraphError(f"{path}: is there already. Give `overwrite` to replace it.")
        write_labels(history, path)
        return (f"Wrote {path}", "The next Watch of this video follows it, and one of its folder learns from it.")


def _labels(context: Context) -> tuple[list[Any], Path]:
    from ...pigraph_addon.video.labels import labels_for, labels_path

    given = settings_of(context).tabletop
    if given.partial:
        raise PiGraphError(
            f"Labels cover a whole video, and only {given.seconds:.1f} s were watched. Set Until to 0, and watch again."
        )
    return labels_for(listed_plot(context), given.seconds), labels_path(Path(given.video))
