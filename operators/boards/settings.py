# mypy: disable-error-code="valid-type"
"""What the Storyboard panel's fields hold, as `scene.pigraph.storyboard`. The beats are in the scene's own record."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, Object, PropertyGroup

from ...pigraph_addon import tags
from ...pigraph_addon.boards.outputs.pdf_layout import PAPERS, PER_PAGE
from ..fields import ANY_BODY, BODY_ITEMS, RELATIVE
from .rows import choose, chosen, chosen_index, revise

AUTO, FILE, TEXT = "auto", "FILE", "TEXT"
LONGEST = 600  # s of a beat; written out, since the module that edits beats loads scipy
ASPECTS = ("16:9", "1.85:1", "2.39:1", "4:3", "1:1", "9:16")  # a saved file holds the position, so only append
# Written out, since the module of scripts is slow to load.
SIZE_NAMES = {"wide": "Wide", "medium": "Medium", "close": "Close", "over": "Over the Shoulder", "insert": "Insert"}


def _script_chosen(given: "PiGraphStoryboard", context: Context) -> None:
    from .options import list_cast

    list_cast(context)


def _is_own_rig(role: PropertyGroup, candidate: Object) -> bool:
    return candidate.type == "ARMATURE" and not tags.has(candidate, tags.BOARD)


def _is_own(given: PropertyGroup, candidate: Object) -> bool:
    return not tags.has(candidate, tags.BOARD) and candidate.type != "CAMERA"


def _seconds(given: PropertyGroup) -> float:
    return (row.beat.seconds or 0.0) if (row := chosen(given.id_data)) else 0.0


def _choice(name: str, field: str, description: str, automatic: str, labels: dict[str, str]) -> Any:  # noqa: ANN401 (a property)
    """A menu that shows and changes a `field` of the chosen row, which `revise` calls `name`."""
    values = ["", *labels]

    def get(given: PropertyGroup) -> int:
        value = getattr(chosen(given.id_data), field, "")
        return values.index(value) if value in values else 0

    def put(given: PropertyGroup, number: int) -> None:
        if number != get(given):
            revise(given.id_data, **{name: values[number]})

    items = [(AUTO, automatic, ""), *((value, label, "") for value, label in labels.items())]
    return EnumProperty(name=name.title(), description=description, items=items, get=get, set=put, options=set())


class PiGraphRole(PropertyGroup):
    body: EnumProperty(name="Body", items=[(ANY_BODY, "As Written", "As the script describes them"), *BODY_ITEMS])
    rig: PointerProperty(
        name="Own Rig",
        description="This armature plays the part, and not a built-in body",
        type=Object,
        poll=_is_own_rig,
    )


class PiGraphBeatRow(PropertyGroup):
    """Holds nothing: Blender's list needs an item for each row that it draws."""


class PiGraphStoryboard(PropertyGroup):
    source: EnumProperty(
        name="Script From",
        items=[
            (FILE, "File", "A Fountain or plain text file. You can also drop one on the viewport", "FILE", 0),
            (TEXT, "Text Editor", "A text in Blender's Text Editor", "TEXT", 1),
        ],
        update=_script_chosen,
    )
    script: StringProperty(
        name="Script",
        description="A screenplay in Fountain or plain text. You can also drop one on the viewport",
        subtype="FILE_PATH",
        options=RELATIVE,
        update=_script_chosen,
    )
    text: PointerProperty(
        name="Script", description="A screenplay in the Text Editor", type=bpy.types.Text, update=_script_chosen
    )
    motion: EnumProperty(
        name="Motion",
        items=[
            ("keys", "Key Poses", "One stepped pose a beat, for drawing over"),
            ("full", "Full Motion", "People walk, reach and gesture from beat to beat"),
        ],
        default="full",
    )
    aspect: EnumProperty(
        name="Aspect Ratio",
        items=[
            (AUTO, "Scene's Aspect", "That of the resolution under Output Properties, which may be any"),
            *((ratio, ratio, "Sets the height of the scene's resolution") for ratio in ASPECTS),
        ],
    )
    seed: IntProperty(name="Seed", description="The same seed in the same scene gives the same result", min=0)
    door: PointerProperty(
        name="Door",
        description="People enter and leave at this object. With none, by a door, or else at the edge of the floor",
        type=Object,
        poll=_is_own,
    )
    cast: CollectionProperty(type=PiGraphRole)
    role: IntProperty(name="Role")
    problem: StringProperty(name="Problem", description="Why the script cannot be read")
    shown: StringProperty(name="Shown", description="The options of the storyboard that the fields were filled from")
    notes: StringProperty(name="Notes", description="What the last staging added, kept or left out, a sentence a line")

    index: IntProperty(
        name="Beat",
        description="Go to this beat, and look through its camera",
        get=lambda given: chosen_index(given.id_data),
        set=lambda given, index: choose(given.id_data, index),
        options=set(),
    )
    picked: StringProperty(name="Picked", description="The id of the beat that was last chosen")
    picked_at: IntProperty(name="Picked At", description="The frame at which it stays chosen")
    draft: StringProperty(name="Draft", description="As JSON: the beats with the changes that are not applied yet")
    seconds: FloatProperty(
        name="Seconds",
        description="How long the beat lasts at least, or a speech exactly. At zero, as long as it takes",
        min=0,
        max=LONGEST,
        soft_max=20,
        step=10,
        precision=1,
        get=_seconds,
        set=lambda given, seconds: revise(given.id_data, seconds=round(seconds, 2)),
        options=set(),
    )
    shot: _choice("shot", "size", "The size of shot from this beat on", "Shot That Suits", SIZE_NAMES)
    hand: _choice("hand", "hand", "The hand that is used", "Either Hand", {"left": "Left Hand", "right": "Right Hand"})

    folder: StringProperty(
        name="Folder",
        description="Where the files go. With none, a folder beside the script",
        subtype="DIR_PATH",
        options=RELATIVE,
    )
    paper: EnumProperty(name="Paper", items=[(name, name.replace("-", " ").title(), "") for name in PAPERS])
    per_page: EnumProperty(
        name="Panels a Page", items=[(str(count), f"{count} a Page", "", count) for count in PER_PAGE], default="6"
    )
    animatic: BoolProperty(name="Animatic", description="Also render an MP4 with the dialogue. This takes longest")
    gltf: BoolProperty(name="glTF", description="Also export each scene, with its animation and cameras")
