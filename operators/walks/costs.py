"""Draw a cost map."""

from collections.abc import Sequence

from bpy.types import Context

from ...learning.progress import Steps
from ..settings import settings_of
from ..stepped import SteppedOperator
from .cost_settings import model_of


class PIGRAPH_OT_cost_map(SteppedOperator):
    """Draw on the floor how long it takes to get to each place, beside the plain distance"""

    bl_idname = "pigraph.cost_map"
    bl_label = "Draw Cost Map"
    job = "Mapping"

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        from ...pigraph_addon.walks.agents import Given
        from ...pigraph_addon.walks.costs import mapping

        seed, given = settings_of(context).seed, settings_of(context).costs
        own, rival = (
            Given(each.start, each.behaviour.strip(), model_of(each, context), None, each.speed)
            for each in (given.agent, given.rival)
        )
        against = rival._asdict() if given.compare else None
        return (yield from mapping(own, against, given.goal, given.plans, seed, given.reach, given.exemplars)).report
