"""The Gesture panel's fields as a schema and back, and playing them again at each edit."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from bpy.types import Context

from ...learning.errors import PiGraphError
from ..context import scene_of
from ..settings import body_chosen, model_in_use, settings_of
from .words import NONE

if TYPE_CHECKING:
    from ...learning.gestures.schema import Schema

_FILLING: list[bool] = []  # not empty while fields are set by the add-on, which is no edit


@contextmanager
def quietly() -> Iterator[None]:
    _FILLING.append(True)
    try:
        yield
    finally:
        _FILLING.pop()


def fill_list(context: Context, schema: Schema, with_targets: bool = False) -> None:
    """The count and the timing are the schema's again. The artist's targets stay, unless `with_targets`."""
    from ...learning.gestures.files import schema_to_json
    from ...learning.gestures.variation import takes_targets

    given = settings_of(context).gesture
    with quietly():
        given.kind, given.schema, given.aimed = schema.name, json.dumps(schema_to_json(schema)), takes_targets(schema)
        given.count, given.seconds, given.index, given.problem = 0, 0, 0, ""
        given.segments.clear()
        for segment in schema.segments:
            given.segments.add().take(segment)
        if with_targets:
            given.targets.clear()
            for place in schema.targets if any(each.object or each.frame == "world" for each in schema.targets) else ():
                given.targets.add().take(place)


def fill_by_name(context: Context) -> None:
    from ...pigraph_addon.gestures.sources import schema_given

    fill_list(context, schema_given(settings_of(context).gesture.kind, model_in_use(context)))


def listed_schema(context: Context) -> Schema:
    """With the targets, the count and the timing."""
    from ...learning.gestures.files import schema_from_json
    from ...learning.gestures.schema import Schema
    from ...learning.gestures.variation import takes_targets, varied
    from ...learning.io.typed import from_json, to_json
    from ...pigraph_addon.gestures.segment_fields import rounded

    given = settings_of(context).gesture
    if not given.segments:
        fill_by_name(context)
    schema = schema_from_json(json.loads(given.schema))
    segments = [to_json(row.segment()) for row in given.segments]
    schema = replace(schema, segments=from_json(Schema, {"segments": segments}).segments)
    given.aimed = takes_targets(schema)
    targets = [place for row in given.targets if given.aimed and (place := row.place())]
    return varied(schema, given.count or None, targets, rounded(given.seconds) or None)


def is_live(context: Context) -> bool:
    """Whether the gesture that the fields stand for is still in the scene."""
    from ...pigraph_addon.gestures.records import gestures_on

    given = settings_of(context).gesture
    if not (given.played and given.played.name in scene_of(context).objects):
        return False
    return any(each.frame == given.played_from for each in gestures_on(given.played))


def play_list(context: Context) -> Sequence[str]:
    from ...pigraph_addon.gestures.gesturing import perform
    from ...pigraph_addon.gestures.keys import PATH
    from ...pigraph_addon.gestures.segment_fields import telling_frame
    from ...pigraph_addon.gestures.trails import show_trails

    shared, live = settings_of(context), is_live(context)
    given, schema = shared.gesture, listed_schema(context)
    person, frame = given.played if live else given.person, max(given.frame, scene_of(context).frame_start)
    anyone = any(each.type == "ARMATURE" for each in scene_of(context).objects)
    body, hand = None if anyone else body_chosen(context), None if given.hand == NONE else given.hand
    made, paths = perform(schema, person, hand, frame, body, given.played_from if live else None)
    given.played, given.played_from, given.problem = made.person, frame, ""
    for number, row in enumerate(given.segments):
        spans = [(first, last) for own, first, last in made.segments if own == number]
        first, last = min(spans, default=(0, 0))
        row.played, row.frame, row.telling = bool(spans), first, telling_frame(first, last)
    if given.show_path and paths:
        beads = {min(last, made.frames[-1]) - made.frames[0] for _, _, last in made.segments}
        show_trails(PATH, paths, sorted(beads))
    return made.report


def go_to_segment(context: Context) -> None:
    """Have the viewport show the chosen segment, so that an edit of it is seen."""
    given = settings_of(context).gesture
    if _FILLING or not 0 <= given.index < len(given.segments):
        return
    if (row := given.segments[given.index]).played and is_live(context):
        scene_of(context).frame_set(row.telling)


def replay(context: Context) -> None:
    """After an edit. One that cannot be played leaves the keys as they were, and the panel says why."""
    if _FILLING:
        return
    shared = settings_of(context)
    try:
        if is_live(context):
            shared.report = "\n".join(play_list(context))
        elif shared.gesture.segments:
            listed_schema(context)
            shared.gesture.problem = ""
    except PiGraphError as error:
        shared.gesture.problem = str(error)


def choose(context: Context) -> None:
    if _FILLING:
        return
    try:
        fill_by_name(context)
    except PiGraphError as error:
        settings_of(context).gesture.segments.clear()
        settings_of(context).gesture.problem = str(error)
    else:
        replay(context)
