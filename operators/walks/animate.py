# mypy: disable-error-code="valid-type"
"""Animating a text, and taking that animation away."""

from collections.abc import Sequence

from bpy.props import BoolProperty
from bpy.types import Context

from ...learning.progress import Steps
from ...pigraph_addon.profile import words_file
from ..base import PiGraphOperator
from ..fields import full_path
from ..settings import body_chosen, model_in_use, settings_of
from ..stepped import SteppedOperator

ANIMATING = "Animating"


class PIGRAPH_OT_animate(SteppedOperator):
    """Animate people who walk, sit down and get up as the text says, in place of the earlier such animation"""

    bl_idname = "pigraph.animate"
    bl_label = "Animate"
    job = ANIMATING

    another: BoolProperty(name="Next Seed", options={"HIDDEN", "SKIP_SAVE"})

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        from ...pigraph_addon.walks.stories import animating

        shared = settings_of(context)
        given, body = shared.animation, body_chosen(context)
        seed, route = given.seed + self.another, (given.start, given.goal, given.curve, given.steering, given.noise)
        sources = model_in_use(context), full_path(shared.library)
        acted = yield from animating(
            given.text, seed, *sources, body, shared.rig, words_file(), shared.on, *route, given.speed
        )
        settings_of(context).animation.seed = seed
        return acted.report


class PIGRAPH_OT_remove_animation(PiGraphOperator):
    """Delete the animation and what only it needed, and put your own objects back"""

    bl_idname = "pigraph.remove_animation"
    bl_label = "Remove Animation"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        from ...pigraph_addon.walks.story_records import walkers

        return None if walkers() else "Animate a text first"

    def run(self, context: Context) -> Sequence[str]:
        from ...pigraph_addon.walks.stories import remove_animation

        remove_animation()
        return ("Removed the animation.",)
