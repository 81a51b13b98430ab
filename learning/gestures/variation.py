"""One schema as a family: other counts, targets, places and timing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from ..errors import PiGraphError, unknown
from ..io.typed import from_json, within
from .checks import checked, travels, uses_hand
from .schema import TARGET, Lasting, Place, Schema, Segment, Times

Numbered = tuple[int, Segment]  # with its index in the schema


def varied(
    schema: Schema,
    count: int | None = None,
    targets: Sequence[Place] = (),
    seconds: float | None = None,
    locations: Mapping[str, Place] | None = None,
) -> Schema:
    """`seconds` is from the start of the first segment to the end of the last."""
    if targets and not takes_targets(schema):
        raise PiGraphError(f"The gesture {schema.name!r} has no target.")
    for name in set(locations or ()) - set(schema.locations):
        raise unknown("location", name, schema.locations)
    schema = replace(
        schema, targets=tuple(targets) or schema.targets, locations={**schema.locations, **(locations or {})}
    )
    if count is not None:
        count = from_json(Times, count, "count")
        if any(segment.count for segment in schema.segments):
            schema = replace(schema, count=count)
        elif not targets and len(schema.targets) > 1 and not any(t.name or t.object or t.body for t in schema.targets):
            schema = replace(schema, targets=_spaced(schema.targets, count))
        else:
            schema = replace(schema, segments=schema.segments * count)
    if seconds is not None:
        schema = replace(schema, end=(schema.start or 0) + from_json(Lasting, seconds, "seconds"))
    return checked(schema)


def takes_targets(schema: Schema) -> bool:
    return any(map(_aimed, schema.segments))


def unrolled(schema: Schema) -> list[Numbered]:
    """The segments as they are played: as many as the count asks for, and those at a target once for each."""
    most = max(segment.count or 0 for segment in schema.segments)
    count, played = schema.count or most, list[Numbered]()
    for number, segment in enumerate(schema.segments):
        if (segment.count or 0) <= count:
            more = segment.count == most and count > most
            played.append((number, _repeated(segment, count - most + 1, schema) if more else segment))
    result: list[Numbered] = []
    for aimed, group in groupby(played, key=lambda each: _aimed(each[1])):
        run = list(group)
        if aimed and not schema.targets:
            raise PiGraphError(f"The gesture {schema.name!r} needs a target.")
        result += [(n, _at(each, t)) for t in schema.targets for n, each in run] if aimed else run
    return result


def _aimed(segment: Segment) -> bool:
    return any(place.name == TARGET for _, place in within(segment, Place))


def _at(value: Any, target: Place) -> Any:  # noqa: ANN401 (any part of a segment)
    if isinstance(value, Place) and value.name == TARGET:
        shifted = tuple(np.add(target.at, value.at).tolist()) if target.frame == "chest" else target.at
        return replace(target, at=shifted, reach=value.reach or target.reach)
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{key: _at(each, target) for key, each in vars(value).items()})
    return tuple(_at(each, target) for each in value) if isinstance(value, tuple) else value


def _repeated(segment: Segment, times: int, schema: Schema) -> Segment:
    """Whatever of it can be done again, is. A nod that only goes with a hand does not count."""
    path, hand, head = segment.path, segment.hand_motion, segment.head
    if travels(path) or (path.orientation and path.orientation.start):
        path = replace(path, repeat=path.repeat * times)
    if hand:
        hand = replace(
            hand, fingers=tuple(replace(f, repeat=f.repeat * times) if f.motion else f for f in hand.fingers)
        )
    if head and head.motion and (not uses_hand(segment) or (path, hand) != (segment.path, segment.hand_motion)):
        head = replace(head, repeat=head.repeat * times)
    if (path, hand, head) == (segment.path, segment.hand_motion, segment.head):
        raise PiGraphError(f"The gesture {schema.name!r} goes up to {segment.count}, not to {schema.count}.")
    return replace(segment, path=path, hand_motion=hand, head=head)


def _spaced(places: Sequence[Place], count: int) -> tuple[Place, ...]:
    """Evenly along the way through them."""
    shares, own = np.linspace(0, 1, count), np.linspace(0, 1, len(places))
    points = np.column_stack([np.interp(shares, own, column) for column in np.transpose([p.at for p in places])])
    return tuple(replace(places[0], at=tuple(point)) for point in points.tolist())
