# mypy: disable-error-code="valid-type"
"""What the Gesture panel's fields hold, as `scene.pigraph.gesture`: the options, the targets and the segments."""

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context

from ...learning.errors import PiGraphError
from ..fields import is_armature
from .words import BODY, BODY_LOCATIONS, DATA, FINGER_POSES, LONGEST, NAME, NONE, OBJECT

if TYPE_CHECKING:
    from ...learning.gestures.schema import Place, Segment
    from ...pigraph_addon.gestures.segment_fields import PlaceFields

PLAIN = ("hand", "type", "duration", "hold", "repeat", "curvature", "direction", "pose")  # of a segment's fields


def _items(*words: str) -> list[tuple[str, str, str]]:
    """A saved file holds the position, so only append."""
    return [(word, word.replace("-", " ").title(), "") for word in words]


def _edited(owner: object, context: Context) -> None:
    from .segment_list import replay

    replay(context)


def _chosen(owner: object, context: Context) -> None:
    from .segment_list import choose

    choose(context)


def _segment_chosen(owner: object, context: Context) -> None:
    from .segment_list import go_to_segment

    go_to_segment(context)


def _someone_else(given: "PiGraphGesture", context: Context) -> None:
    given.played = None


def _gestures(owner: object, context: Context, typed: str) -> list[str]:
    from ...learning.gestures.library import gestures_of
    from ...pigraph_addon.model_files import open_model
    from ..settings import model_in_use

    with suppress(PiGraphError):  # a list cannot show an error; Gesture reports it
        return sorted(gestures_of(open_model(path) if (path := model_in_use(context)) else None))
    return sorted(gestures_of(None))


def _locations(owner: object, context: Any, typed: str) -> list[str]:  # noqa: ANN401 (the scene's own property)
    from ...learning.gestures.schema import REST, TARGET

    return [TARGET, REST, *json.loads(context.scene.pigraph.gesture.schema or "{}").get("locations", ())]


class PiGraphPlace(bpy.types.PropertyGroup):
    kind: EnumProperty(
        name="Place",
        items=[
            (NONE, "None", ""),
            (OBJECT, "Object", "An object of the scene, or a person's face"),
            ("world", "World", "X, Y and Z, in metres"),
            ("chest", "Chest", "Metres to the right, forwards and up from between the shoulders"),
            ("head", "Head", "Metres to the right, forwards and up from the head"),
            (NAME, "Named", "Each target in turn, where the hand rested, or one of the gesture's locations"),
            (BODY, "Body", "A part of their own body"),
        ],
        update=_edited,
    )
    at: FloatVectorProperty(name="At", min=-1e4, max=1e4, step=1, precision=2, update=_edited)
    object: PointerProperty(name="Object", type=bpy.types.Object, update=_edited)
    called: StringProperty(name="Object's Name", description="What the gesture calls one that is not in the scene")
    location: StringProperty(name="Location", search=_locations, update=_edited)
    body: EnumProperty(name="Part", items=_items(*BODY_LOCATIONS), update=_edited)
    source: StringProperty(name="Place", description="As JSON: the target that this was filled from")

    def fields(self) -> "PlaceFields":
        from ...pigraph_addon.gestures.segment_fields import PlaceFields, rounded

        called = self.object.name if self.object else self.called
        return PlaceFields(self.kind, tuple(map(rounded, self.at)), called, self.location, self.body)

    def show(self, fields: "PlaceFields") -> None:
        self.kind, self.at, self.location, self.body = fields.kind, fields.at, fields.name, fields.body
        self.object = self.id_data.objects.get(fields.object)  # type: ignore[union-attr]
        self.called = "" if self.object else fields.object

    def place(self) -> "Place | None":
        from ...learning.gestures.schema import Place
        from ...learning.io.typed import from_json
        from ...pigraph_addon.gestures.segment_fields import edited_place

        return edited_place(from_json(Place, json.loads(self.source)) if self.source else None, self.fields())

    def take(self, place: "Place") -> None:
        from ...learning.io.typed import to_json
        from ...pigraph_addon.gestures.segment_fields import place_fields

        self.source = json.dumps(to_json(place))
        self.show(place_fields(place))


class PiGraphSegment(bpy.types.PropertyGroup):
    hand: EnumProperty(
        name="Hand", items=[(NONE, "The Gesture's", ""), *_items("left", "right", "both", "either")], update=_edited
    )
    type: EnumProperty(
        name="Path",
        items=[
            (NONE, "Natural", "As a hand goes by itself"),
            *_items("straight", "curved", "cyclic"),
            (DATA, "Captured", "As its snippet of capture does"),
        ],
        update=_edited,
    )
    duration: FloatProperty(
        name="Seconds", description="At zero, as long as is natural", min=0, max=LONGEST, soft_max=5, update=_edited
    )
    hold: FloatProperty(name="Hold", description="Seconds at its end", min=0, max=LONGEST, soft_max=5, update=_edited)
    repeat: IntProperty(name="Repeat", default=1, min=1, max=100, soft_max=10, update=_edited)
    curvature: EnumProperty(name="Curvature", items=_items("low", "mid", "high"), default="mid", update=_edited)
    direction: EnumProperty(name="Direction", items=_items("clockwise", "counterclockwise"), update=_edited)
    pose: EnumProperty(name="Fingers", items=[(NONE, "As Before", ""), *_items(*FINGER_POSES)], update=_edited)
    end: PointerProperty(type=PiGraphPlace)
    look: PointerProperty(type=PiGraphPlace)
    source: StringProperty(name="Segment", description="As JSON: all of it, with what the panel does not show")
    frame: IntProperty(name="Frame", description="Where it began when it was played")
    telling: IntProperty(name="Telling Frame", description="Where it was best seen when it was played")
    played: BoolProperty(name="Played")

    def segment(self) -> "Segment":
        from ...learning.gestures.schema import Segment
        from ...learning.io.typed import from_json
        from ...pigraph_addon.gestures.segment_fields import SegmentFields, edited, rounded

        plain = {name: getattr(self, name) for name in PLAIN}
        plain |= {"duration": rounded(self.duration), "hold": rounded(self.hold)}
        fields = SegmentFields(**plain, end=self.end.fields(), look=self.look.fields())
        return edited(from_json(Segment, json.loads(self.source or "{}")), fields)

    def take(self, segment: "Segment") -> None:
        from ...learning.io.typed import to_json
        from ...pigraph_addon.gestures.segment_fields import fields_of

        self.source, fields = json.dumps(to_json(segment)), fields_of(segment)
        for name in PLAIN:
            setattr(self, name, getattr(fields, name))
        self.end.show(fields.end)
        self.look.show(fields.look)


class PiGraphGesture(bpy.types.PropertyGroup):
    kind: StringProperty(name="Gesture", default="wave", search=_gestures, update=_chosen)
    person: PointerProperty(
        name="Person",
        description="With none, the selected or only one. In a scene with nobody, someone is added",
        type=bpy.types.Object,
        poll=is_armature,
        update=_someone_else,
    )
    targets: CollectionProperty(type=PiGraphPlace)
    count: IntProperty(
        name="Count", description="How many times, or up to what. At zero, its own", min=0, max=100, update=_edited
    )
    hand: EnumProperty(
        name="Hand",
        items=[(NONE, "Either Hand", "Whichever suits"), ("left", "Left Hand", ""), ("right", "Right Hand", "")],
        update=_edited,
    )
    frame: IntProperty(name="Frame", description="At which it begins", default=1, min=0, update=_edited)
    seconds: FloatProperty(
        name="Seconds",
        description="From its first stroke to the end of its last. At zero, its own",
        min=0,
        max=LONGEST,
        soft_max=20,
        update=_edited,
    )
    show_path: BoolProperty(name="Show Path", description="Draw where the hands go", default=True, update=_edited)
    segments: CollectionProperty(type=PiGraphSegment)
    index: IntProperty(name="Segment", update=_segment_chosen)
    schema: StringProperty(name="Schema", description="As JSON: the gesture that the list was filled from")
    aimed: BoolProperty(name="Takes Targets")
    played: PointerProperty(name="Played By", description="Whose gesture an edit changes", type=bpy.types.Object)
    played_from: IntProperty(name="Played From")
    problem: StringProperty(name="Problem", description="Why the last edit could not be played")
    start: IntProperty(name="Start", description="Of the capture. At zero, where the track or the scene begins", min=0)
    end: IntProperty(name="End", description="Of the capture. At zero, where the track or the scene ends", min=0)
