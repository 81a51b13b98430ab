# mypy: disable-error-code="valid-type"
"""What the fields of the Animate panel hold."""

import bpy
from bpy.props import EnumProperty, FloatProperty, IntProperty, PointerProperty, StringProperty


def _is_curve(settings: bpy.types.PropertyGroup, candidate: bpy.types.Object) -> bool:
    return candidate.type == "CURVE"


class PiGraphAnimation(bpy.types.PropertyGroup):
    text: StringProperty(
        name="Text",
        description="What they do in turn: English, or a spec such as walk-couch > sit-couch > run-table",
        default="She walks to the couch, sits down, then gets up and runs to the table",
    )
    seed: IntProperty(name="Seed", description="The same seed in the same scene gives the same result", min=0)
    start: PointerProperty(
        name="Start",
        description="The first person starts at this object, facing its -Y. With none, some way from their first goal",
        type=bpy.types.Object,
    )
    goal: PointerProperty(
        name="Goal",
        description="Their last walk that names no place ends at this object, facing its -Y",
        type=bpy.types.Object,
    )
    curve: PointerProperty(
        name="Curve", description="Their first walk follows this curve", type=bpy.types.Object, poll=_is_curve
    )
    steering: EnumProperty(
        name="Steering",
        items=[
            ("human", "Human", "Curves round things early, as people do"),
            ("robot", "Robot", "As fitted to a robot"),
        ],
    )
    noise: FloatProperty(name="Variety", description="How much routes vary with the seed", default=1, min=0, max=5)
    speed: FloatProperty(name="Speed", description="How many times as fast they go", default=1, min=0.25, max=3)
