# mypy: disable-error-code="valid-type"
"""What the sidebar's fields hold. It is saved with the scene, as `scene.pigraph`."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context

from ..learning.errors import PiGraphError

ANY_BODY = "any"
# Written out, since the module of the bodies loads scipy. A saved file holds the position, so only append.
_BODIES = ("man", "woman", "boy", "girl", "old_man", "old_woman")
RELATIVE: Any = {"PATH_SUPPORTS_BLEND_RELATIVE"}


def full_path(path: str) -> str | None:
    """A path field's value with Blender's `//` resolved, or None if it is empty."""
    return bpy.path.abspath(path) if path.strip() else None


def known_specs(settings: bpy.types.PropertyGroup, context: Context, typed: str) -> list[str]:
    """What the model in use can stage. It is asked only when a list is opened."""
    from ..pigraph_addon.models import open_model

    specs: list[str] = []
    for path in dict.fromkeys((full_path(settings_of(context).model), None)):
        try:
            specs += open_model(path).pigraphs
        except PiGraphError:
            continue  # a list cannot show an error; Stage reports it
    return list(dict.fromkeys(specs))


def _is_armature(settings: bpy.types.PropertyGroup, candidate: bpy.types.Object) -> bool:
    return candidate.type == "ARMATURE"


class PiGraphSettings(bpy.types.PropertyGroup):
    text: StringProperty(
        name="Action",
        description="What to stage, such as sit-couch. Put | between people",
        default="sit-couch",
        search=known_specs,
    )
    body: EnumProperty(
        name="Body",
        items=[
            (ANY_BODY, "Any Adult", "A man or a woman, by the seed"),
            *((name, name.replace("_", " ").title(), "") for name in _BODIES),
        ],
    )
    rig: PointerProperty(
        name="Own Rig",
        description="Pose this armature in place of a built-in body",
        type=bpy.types.Object,
        poll=_is_armature,
    )
    seed: IntProperty(name="Seed", description="The same seed in the same scene gives the same result", min=0)
    model: StringProperty(
        name="Model",
        description="The .pigraph file to stage from. With none, the starter is used",
        subtype="FILE_PATH",
        options=RELATIVE,
    )
    library: StringProperty(
        name="Library",
        description="A folder of furniture to choose from. With none, it is generated",
        subtype="DIR_PATH",
        options=RELATIVE,
    )
    source: EnumProperty(
        name="Learn From",
        items=[
            ("SCENE", "Scene", "The animated people, markers, scans and furniture of this scene"),
            ("FOLDER", "Folder", "The tracks, action ranges and scans in a folder"),
        ],
    )
    folder: StringProperty(name="Folder", description="Where the recordings are", subtype="DIR_PATH", options=RELATIVE)
    report: StringProperty(name="Report", description="What the last operator had to say, a sentence a line")


def settings_of(context: Context) -> PiGraphSettings:
    scene: Any = context.scene
    settings: PiGraphSettings = scene.pigraph
    return settings
