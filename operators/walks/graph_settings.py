# mypy: disable-error-code="valid-type"
"""What the Motion Graph panel's fields hold, as `scene.pigraph.graph`: the lists, and the edits not yet saved."""

from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, StringProperty

SPEEDS = (0.25, 3.0)  # written out, since the graph's module loads scipy


def _names(owner: object, context: Any, typed: str) -> list[str]:  # noqa: ANN401 (the scene's own property)
    graph = context.scene.pigraph.graph
    clips = (f"clip {name}" if name in graph.behaviours else name for name in graph.clips.keys())  # noqa: SIM118
    return [*graph.behaviours.keys(), *clips]


class PiGraphKept(bpy.types.PropertyGroup):
    """A clip or a behaviour."""

    keep: BoolProperty(name="Keep", description="Untick it to leave it out of the new model", default=True)
    seconds: FloatProperty(name="Seconds")
    connected: BoolProperty(name="Connected")


class PiGraphCut(bpy.types.PropertyGroup):
    one: StringProperty(name="Between", description="A behaviour or a clip", search=_names)
    other: StringProperty(name="And", description="A behaviour or a clip", search=_names)


class PiGraphGraph(bpy.types.PropertyGroup):
    source: StringProperty(name="Source", description="The model that the lists were filled from")
    clips: CollectionProperty(type=PiGraphKept)
    behaviours: CollectionProperty(type=PiGraphKept)
    clip: IntProperty(name="Clip")
    behaviour: IntProperty(name="Behaviour")
    cuts: CollectionProperty(type=PiGraphCut)
    above: FloatProperty(
        name="Cut Above",
        description="Remove the transitions between poses that are more centimetres apart than this. At zero, none",
        min=0,
        soft_max=25,
        precision=1,
    )
    speed: FloatProperty(
        name="Speed", description="How many times as fast as recorded", default=1, min=SPEEDS[0], max=SPEEDS[1]
    )
    title: StringProperty(name="Name", description="Of the new model's file", default="agent")
