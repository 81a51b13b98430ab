# mypy: disable-error-code="valid-type"
"""What the sidebar's fields hold. It is saved with the scene, as `scene.pigraph`."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context

from ..pigraph_addon.profile import taught_file
from .boards.settings import PiGraphStoryboard
from .fields import ANY_BODY, BODY_ITEMS, RELATIVE, full_path, is_armature
from .gestures.settings import PiGraphGesture
from .searches import known_nouns, known_specs
from .tables.settings import PiGraphTabletop
from .video.settings import PiGraphVideo
from .walks.animation_settings import PiGraphAnimation
from .walks.cost_settings import PiGraphCosts
from .walks.graph_settings import PiGraphGraph


def model_in_use(context: Context) -> str | None:
    """The one that is chosen; or else the user's own actions, if they have taught any; or else None, the starter."""
    return full_path(settings_of(context).model) or (str(taught_file()) if taught_file().is_file() else None)


class PiGraphSettings(bpy.types.PropertyGroup):
    text: StringProperty(
        name="Text",
        description="What to stage: English, or a spec such as sit-couch+read-book with | between people",
        default="A woman sits on the couch and reads a book",
    )
    body: EnumProperty(
        name="Body",
        items=[(ANY_BODY, "As the Text Says", "If it does not say, a man or a woman by the seed"), *BODY_ITEMS],
    )
    rig: PointerProperty(
        name="Own Rig",
        description="Pose this armature in place of a built-in body",
        type=bpy.types.Object,
        poll=is_armature,
    )
    on: PointerProperty(
        name="On",
        description="The object to use. With none, what is selected serves first",
        type=bpy.types.Object,
    )
    at_cursor: BoolProperty(name="At Cursor", description="Use the object and the place nearest to the 3D cursor")
    fitted: BoolProperty(name="Fit Models", description="In a scan, fit a model over the scanned furniture")
    seed: IntProperty(name="Seed", description="The same seed in the same scene gives the same result", min=0)
    model: StringProperty(
        name="Model",
        description="The .pigraph file to stage from. With none, the starter and what you have taught",
        subtype="FILE_PATH",
        options=RELATIVE,
    )
    library: StringProperty(
        name="Library",
        description="Furniture to choose from: a folder, a .sh3f, a .blend, or the name of an asset library",
        subtype="FILE_PATH",
        options=RELATIVE,
    )
    source: EnumProperty(
        name="Learn From",
        items=[
            ("SCENE", "Scene", "The animated people, markers, scans and furniture of this scene"),
            ("FOLDER", "Folder", "The tracks, action ranges, scans and motion capture in a folder"),
        ],
    )
    folder: StringProperty(name="Folder", description="Where the recordings are", subtype="DIR_PATH", options=RELATIVE)
    lesson: StringProperty(name="Action", description="A verb such as kneel, or a spec such as kneel-chair+read-book")
    target: PointerProperty(
        name="Object", description="What it is done to. With none, the one that is touched", type=bpy.types.Object
    )
    noun: StringProperty(name="Which Is A", description="What it is, if its name does not say", search=known_nouns)
    shown: StringProperty(name="Action", description="The action to show", default="sit-couch", search=known_specs)
    storyboard: PointerProperty(type=PiGraphStoryboard)
    animation: PointerProperty(type=PiGraphAnimation)
    tabletop: PointerProperty(type=PiGraphTabletop)
    video: PointerProperty(type=PiGraphVideo)
    gesture: PointerProperty(type=PiGraphGesture)
    graph: PointerProperty(type=PiGraphGraph)
    costs: PointerProperty(type=PiGraphCosts)
    report: StringProperty(name="Report", description="What the last operator had to say, a sentence a line")


def settings_of(context: Context) -> PiGraphSettings:
    scene: Any = context.scene
    settings: PiGraphSettings = scene.pigraph
    return settings


def body_chosen(context: Context) -> str | None:
    """None leaves it to the text."""
    return None if (body := settings_of(context).body) == ANY_BODY else str(body)
