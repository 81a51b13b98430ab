# mypy: disable-error-code="valid-type"
"""Editing, loading and saving the list of steps. None of this changes the animation."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context

from ...pigraph_addon.video.segment_times import heir_of
from ..base import OnFile, PiGraphOperator
from ..context import scene_of
from ..fields import RELATIVE, full_path
from ..settings import settings_of
from .settings import PiGraphTabletop

if TYPE_CHECKING:
    from ...learning.action_plots.plot import Plot, Step


def listed_plot(context: Context, more: Sequence["Step"] = ()) -> "Plot":
    from ...learning.action_plots.documents import plot_from_json
    from ...learning.action_plots.plot import Plot
    from ...pigraph_addon.tables.plots import edited

    given = settings_of(context).tabletop
    source = plot_from_json(json.loads(given.plot)) if given.plot else Plot((), ())
    return edited(source, [*(row.step() for row in given.steps), *more])


def fill_list(context: Context, plot: "Plot", starts: Sequence[int] = ()) -> None:
    from ...learning.action_plots.documents import plot_to_json

    given = settings_of(context).tabletop
    given.plot = json.dumps(plot_to_json(plot))
    given.measured = plot.measured
    if not plot.measured:
        given.forget_video()
    given.steps.clear()
    given.likely.clear()
    for step in plot.steps:
        given.steps.add().take(step)
    for row, frame in zip(given.steps, starts, strict=False):
        row.frame, row.played = frame, True
    given.index = max(min(given.index, len(plot.steps) - 1), 0)


def _hand_on(given: PiGraphTabletop, at: int) -> None:
    """A neighbour takes over the step's time, and where it left a thing that both handle."""
    if (other := heir_of(given.durations(), at, given.seconds)) is not None:
        row, heir = given.steps[at], given.steps[other]
        heir.duration += row.duration
        if other < at and row.placed and row.step().objects[:1] == heir.step().objects[:1]:
            heir.position, heir.placed = row.position, True


class OnList(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if settings_of(context).tabletop.steps else "The list has no steps"


class PIGRAPH_OT_add_step(PiGraphOperator):
    """Add a step after the chosen one"""

    bl_idname = "pigraph.add_step"
    bl_label = "Add Step"

    def run(self, context: Context) -> Sequence[str]:
        given = settings_of(context).tabletop
        given.steps.add()
        given.index = min(given.index + 1, len(given.steps) - 1)
        given.steps.move(len(given.steps) - 1, given.index)
        given.likely.clear()
        return ()


class PIGRAPH_OT_remove_step(OnList):
    """Take the chosen step out of the list. If it is from a video, its time goes to a neighbour"""

    bl_idname = "pigraph.remove_step"
    bl_label = "Remove Step"

    def run(self, context: Context) -> Sequence[str]:
        given = settings_of(context).tabletop
        if given.measured and given.index < len(given.steps):
            _hand_on(given, given.index)
        given.steps.remove(given.index)
        given.index = max(min(given.index, len(given.steps) - 1), 0)
        given.likely.clear()
        return ()


class PIGRAPH_OT_move_step(OnList):
    """Make the chosen step earlier or later"""

    bl_idname = "pigraph.move_step"
    bl_label = "Move Step"

    by: IntProperty(default=1, options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        given = settings_of(context).tabletop
        place = max(min(given.index + self.by, len(given.steps) - 1), 0)
        given.steps.move(given.index, place)
        given.index = place
        given.likely.clear()
        return ()


class PIGRAPH_OT_jump_to_step(OnList):
    """Go to the frame at which this step begins"""

    bl_idname = "pigraph.jump_to_step"
    bl_label = "Jump to Step"

    index: IntProperty(min=0, options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        given = settings_of(context).tabletop
        given.index = min(self.index, len(given.steps) - 1)
        if (row := given.steps[given.index]).played:
            scene_of(context).frame_set(row.frame)
        return ()


class PIGRAPH_OT_load_plot(OnFile):
    """Fill the list from a plot: JSON, a text of one step a line, or a label file"""

    bl_idname = "pigraph.load_plot"
    bl_label = "Load Plot"

    filepath: StringProperty(subtype="FILE_PATH", options=RELATIVE)
    filter_glob: StringProperty(default="*.json;*.txt;*.csv", options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        from ...learning.action_plots.files import read_plot

        fill_list(context, plot := read_plot(full_path(self.filepath) or ""))
        settings_of(context).tabletop.forget_video()
        return (f"Loaded {len(plot.steps)} step(s). Press Play List to perform them.",)


class PIGRAPH_OT_save_plot(OnFile, OnList):
    """Save the list as JSON, to be played in another scene"""

    bl_idname = "pigraph.save_plot"
    bl_label = "Save Plot"
    bl_options = set()  # noqa: RUF012

    filepath: StringProperty(subtype="FILE_PATH", default="plot.json", options=RELATIVE)
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def run(self, context: Context) -> Sequence[str]:
        from ...learning.action_plots.files import write_plot
        from ...pigraph_addon.outputs import checked_output

        write_plot(listed_plot(context), path := checked_output(full_path(self.filepath) or "", ".json"))
        return (f"Wrote {path}",)
