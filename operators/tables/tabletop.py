# mypy: disable-error-code="valid-type"
"""Generating and playing a tabletop animation, and what can be asked of one."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from bpy.props import BoolProperty, IntProperty
from bpy.types import Context

from ...learning.errors import PiGraphError
from ...learning.progress import Steps
from ...pigraph_addon.profile import grasps_file
from ..base import PiGraphOperator
from ..fields import full_path
from ..settings import body_chosen, model_in_use, settings_of
from ..stepped import SteppedOperator
from .plot_list import OnList, fill_list, listed_plot
from .settings import AUTO

if TYPE_CHECKING:
    from ...learning.action_plots.plot import Plot

GENERATING = "Generating"
LIKELY = 4  # next actions that get a button
_STANDING = {AUTO: None, "seated": False, "standing": True}


def play(context: Context, plot: "Plot | None", steps: int | None, seed: int) -> Steps[Sequence[str]]:
    """Animate with the panel's options, and list the steps."""
    from ...pigraph_addon.tables.tabletop import animating

    shared = settings_of(context)
    given = shared.tabletop
    animated = yield from animating(
        steps,
        seed,
        model_in_use(context),
        plot,
        objects=None if plot else given.objects,
        body=body_chosen(context),
        rig=shared.rig,
        library=full_path(shared.library),
        at=None if given.at == AUTO else given.at,
        on=shared.on,
        standing=_STANDING[given.posture],
        hand=None if given.hand == AUTO else given.hand,
        hands_only=given.hands_only,
        robot=given.robot,
        grasps=grasps_file() if given.own_grasps and grasps_file().is_file() else None,
    )
    settings_of(context).tabletop.seed = seed
    _show_steps(context)
    return animated.report


def _show_steps(context: Context) -> None:
    from ...pigraph_addon.tables.plays import play_in_hand
    from ...pigraph_addon.tables.plots import next_steps, plot_of

    given, (_, saved) = settings_of(context).tabletop, play_in_hand()
    fill_list(context, plot_of(saved), saved.starts)
    given.play = saved.id
    with suppress(PiGraphError):  # its model may be gone, and the steps are still worth showing
        for step, chance in next_steps()[:LIKELY]:
            row = given.likely.add()
            row.take(step)
            row.chance = chance


class _OnAnimation(PiGraphOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        from ...pigraph_addon.tables.plays import player

        return None if player() else "Generate a tabletop animation first"


class _Playing(SteppedOperator):
    job = GENERATING


class PIGRAPH_OT_tabletop(_Playing):
    """Animate someone who handles the things on a table, in place of the earlier such animation"""

    bl_idname = "pigraph.tabletop"
    bl_label = "Generate"

    another: BoolProperty(name="Next Seed", options={"HIDDEN", "SKIP_SAVE"})

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        given = settings_of(context).tabletop
        return (yield from play(context, None, given.count, given.seed + self.another))


class PIGRAPH_OT_play_list(_Playing, OnList):
    """Perform the steps of the list, in place of the earlier animation"""

    bl_idname = "pigraph.play_list"
    bl_label = "Play List"

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        return (yield from play(context, listed_plot(context), None, settings_of(context).tabletop.seed))


class PIGRAPH_OT_continue_plot(_Playing, OnList):
    """Perform the steps of the list, and generate more after them"""

    bl_idname = "pigraph.continue_plot"
    bl_label = "Continue"

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        given = settings_of(context).tabletop
        return (yield from play(context, listed_plot(context), len(given.steps) + given.more, given.seed))


class PIGRAPH_OT_do_next(_Playing, OnList):
    """Add this step to the end of the list, and perform it all"""

    bl_idname = "pigraph.do_next"
    bl_label = "Do Next"

    index: IntProperty(min=0, options={"HIDDEN"})

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        given = settings_of(context).tabletop
        if self.index >= len(given.likely):
            raise PiGraphError("That action is no longer offered. Play the list first.")
        report = yield from play(context, listed_plot(context, [given.likely[self.index].step()]), None, given.seed)
        given = settings_of(context).tabletop
        given.index = len(given.steps) - 1
        return report


class PIGRAPH_OT_show_steps(_OnAnimation):
    """Fill the list and the options from the scene's tabletop animation"""

    bl_idname = "pigraph.show_steps"
    bl_label = "Show Its Steps"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.tables.plays import play_in_hand
        from ...pigraph_addon.writing.belongings import find

        shared, (person, saved) = settings_of(context), play_in_hand()
        _show_steps(context)
        given, options = shared.tabletop, saved.options
        given.forget_video()
        given.seed, given.at, given.hand = (
            min(options["seed"], 2**31 - 1),
            options["at"] or AUTO,
            options["hand"] or AUTO,
        )
        given.posture = next(name for name, standing in _STANDING.items() if standing == options["standing"])
        given.hands_only, given.robot = options["hands_only"], options["robot"]
        shared.body, shared.rig = options["body"] or shared.body, None if saved.before is None else person
        shared.model, shared.library = options["model"] or shared.model, options["library"] or shared.library
        shared.on = next(iter(find(options["on"]).values()), None)
        return ()


class PIGRAPH_OT_remove_tabletop(_OnAnimation):
    """Delete the tabletop animation and what only it needed, and put your own objects back"""

    bl_idname = "pigraph.remove_tabletop"
    bl_label = "Remove Animation"

    def run(self, context: Context) -> Sequence[str]:
        from ...learning.action_plots.plot import Plot
        from ...pigraph_addon.tables.tabletop import remove_tabletop

        remove_tabletop()
        fill_list(context, Plot((), ()))
        return ("Removed the tabletop animation.",)


class PIGRAPH_OT_show_places(_OnAnimation):
    """Draw on the table where this thing would be put, as the others stand at the current frame"""

    bl_idname = "pigraph.show_places"
    bl_label = "Heat Map"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.tables.plots import show_places

        return show_places(settings_of(context).tabletop.heated).report


class PIGRAPH_OT_save_grasp(PiGraphOperator):
    """Keep how a hand holds the prop nearest to it, as it is posed now, for later animations in any file"""

    bl_idname = "pigraph.save_grasp"
    bl_label = "Save Grasp"
    bl_options = set()  # noqa: RUF012

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.tables.grasping import save_grasp

        saved = save_grasp(grasps_file())
        return (*saved.report, f"{saved.path} holds {len(saved.actions)} grasp(s).")
