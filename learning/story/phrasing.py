"""From a gesture as it was said to the schemas that play it: so often, with that hand, and for so long."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..gestures.checks import uses_hand
from ..gestures.schema import Head, Place, Schema, Segment
from ..gestures.variation import takes_targets, varied
from ..language.itinerary import MOST_TIMES, Gesture
from ..language.signs import Sign, Signs

# m in the chest's frame. What is behind is pointed at past the shoulder.
WAYS = {
    "left": (-3.0, 0.6, 0.0),
    "right": (3.0, 0.6, 0.0),
    "ahead": (0.2, 3.0, 0.0),
    "back": (2.5, -1.2, 0.0),
    "up": (0.4, 1.0, 3.0),
    "down": (0.3, 0.9, -1.3),
}
SHORTEST = 0.25  # s of strokes
Lasts = Callable[[Schema], float]  # s, from rest to rest


def signs_of(schemas: Mapping[str, Schema]) -> Signs:
    return {name: Sign(schema.words, takes_targets(schema)) for name, schema in schemas.items()}


def has_hands(schema: Schema) -> bool:
    return any(map(uses_hand, schema.segments))


def moves_head(schema: Schema) -> bool:
    return any(segment.head and segment.head.motion for segment in schema.segments)


def goes_on(schema: Schema) -> bool:
    """Whether more of it is more of the same, as with waving but not with counting."""
    counted = any(segment.count for segment in schema.segments)
    return counted and (len(schema.segments) == 1 or schema.connection == "smooth")


def glance(target: str, seconds: float) -> Schema:
    """The head turns to something."""
    return Schema((Segment(head=Head(look_at=_place(target), duration=seconds)),), name="look")


def phrased(gesture: Gesture, schema: Schema, targets: Sequence[str], lasts: Lasts) -> list[Schema]:
    """To be played in turn. What has no count of its own is done again from rest, so that each time shows."""
    places = [_place(target) for target in targets] if takes_targets(schema) else []
    counts = any(segment.count for segment in schema.segments) or (len(schema.targets) > 1 and not places)
    times = 1 if counts else gesture.count or 1
    if gesture.hand == "both" and schema.hand == "either" and not takes_targets(schema):
        schema = replace(schema, hand="both")
    schema = varied(replace(schema, start=None) if schema.end is None else schema, targets=places)
    own = varied(schema, gesture.count) if counts else schema
    if gesture.seconds is None and gesture.pace == 1:
        return [own] * times
    whole = lasts(own)
    around = lasts(varied(own, seconds=whole)) - whole  # s of preparation and retraction
    if gesture.seconds is None:
        return [varied(own, seconds=max(whole - around, SHORTEST) / gesture.pace)] * times
    seconds = max(gesture.seconds / times, SHORTEST)
    natural = seconds * gesture.pace + around
    if goes_on(schema) and gesture.count is None:
        once, often = (lasts(varied(schema, count)) for count in (1, 5))
        own = varied(schema, int(np.clip(round(1 + 4 * (natural - once) / max(often - once, 0.1)), 1, MOST_TIMES)))
    elif natural > whole and not goes_on(schema):
        own = _held(own, natural - whole, lasts)
    return [varied(own, seconds=seconds)] * times


def _held(schema: Schema, spare: float, lasts: Lasts) -> Schema:
    """Longer by its holds: no one points in slow motion."""

    def longer(seconds: float) -> Schema:
        holds = [each.path.hold + seconds * bool(each.path.hold) for each in schema.segments]
        segments = (replace(s, path=replace(s.path, hold=hold)) for s, hold in zip(schema.segments, holds, strict=True))
        return replace(schema, segments=tuple(segments))

    played = round(lasts(longer(1.0)) - lasts(schema))
    return longer(spare / played) if played > 0 else schema


def _place(target: str) -> Place:
    return Place(at=WAYS[target]) if target in WAYS else Place(object=target, frame="world")
