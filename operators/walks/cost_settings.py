# mypy: disable-error-code="valid-type"
"""What the Cost Map panel's fields hold, as `scene.pigraph.costs`."""

from contextlib import suppress

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context

from ...learning.errors import PiGraphError
from ..fields import RELATIVE, full_path
from .graph_settings import SPEEDS


def model_of(agent: "PiGraphAgent", context: Context) -> str | None:
    from ..settings import model_in_use

    return full_path(agent.model) or model_in_use(context)


def _behaviours(agent: "PiGraphAgent", context: Context, typed: str) -> list[str]:
    from ...learning.starter import gaits_of
    from ...pigraph_addon.model_files import open_model

    with suppress(PiGraphError):  # a list cannot show an error; Draw reports it
        return list(gaits_of(open_model(model_of(agent, context))).gaits)
    return []


class PiGraphAgent(bpy.types.PropertyGroup):
    start: PointerProperty(
        name="From", description="A person or another object. With none, the 3D cursor", type=bpy.types.Object
    )
    behaviour: StringProperty(name="Behaviour", description="How they go", default="walk", search=_behaviours)
    model: StringProperty(
        name="Model",
        description="The model whose motion graph they move by. With none, the one in use",
        subtype="FILE_PATH",
        options=RELATIVE,
    )
    speed: FloatProperty(
        name="Speed", description="How many times as fast as recorded", default=1, min=SPEEDS[0], max=SPEEDS[1]
    )


class PiGraphCosts(bpy.types.PropertyGroup):
    agent: PointerProperty(type=PiGraphAgent)
    rival: PointerProperty(type=PiGraphAgent)
    compare: BoolProperty(name="Against a Rival", description="Draw who is at each place first, and by how much")
    goal: PointerProperty(name="Goal", description="Time each one's way to this object", type=bpy.types.Object)
    plans: StringProperty(
        name="Plans",
        description="Behaviours and objects to time, such as: run Door > sneak Desk | walk Desk | rival: run Desk",
    )
    reach: FloatProperty(
        name="Reach", description="Metres that the map covers round the start, on open floor", default=5, min=2, max=30
    )
    exemplars: IntProperty(
        name="Exemplars", description="How many motions are tried for a map", default=32, min=8, max=400
    )
