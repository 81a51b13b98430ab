"""The part of a segment that the panel shows, as plain values. An edit changes only what was edited.

This module loads nothing heavy.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from ...learning.gestures.schema import DIGITS, Fingers, HandMotion, Head, Path, Place, Segment

NONE, DATA, OBJECT, NAME, BODY = "none", "data", "object", "name", "body"
DECIMALS = 4  # that a field of Blender's holds faithfully
TELLING = 0.7  # the share of a segment by which its stroke is over, and is held


class PlaceFields(NamedTuple):
    kind: str = NONE  # or the frame of coordinates, or which of the three below it is
    at: tuple[float, ...] = (0.0, 0.0, 0.0)
    object: str = ""
    name: str = ""
    body: str = "chin"


class SegmentFields(NamedTuple):
    hand: str
    type: str
    duration: float  # zero for as long as is natural
    hold: float
    repeat: int
    curvature: str
    direction: str
    pose: str
    end: PlaceFields
    look: PlaceFields


def rounded(number: float) -> float:
    return round(float(number), DECIMALS)


def telling_frame(first: int, last: int) -> int:
    """Where a segment of these frames is best seen."""
    return round(first + TELLING * (last - first))


def place_fields(place: Place | None) -> PlaceFields:
    if place is None:
        return PlaceFields()
    kind = OBJECT if place.object else NAME if place.name else BODY if place.body else place.frame
    return PlaceFields(kind, tuple(map(rounded, place.at)), place.object, place.name, place.body or "chin")


def edited_place(place: Place | None, given: PlaceFields) -> Place | None:
    """Coordinates stay behind when it becomes a thing, where they would be an offset."""
    if given == (old := place_fields(place)):
        return place
    if given.kind == NONE:
        return None
    place = place or Place()
    if given.kind not in (OBJECT, NAME, BODY):
        return Place(at=given.at, frame=given.kind, reach=place.reach)  # type: ignore[arg-type]
    kept = place if given.kind == old.kind else Place(reach=place.reach)
    return replace(kept, **{given.kind: getattr(given, given.kind)}) if getattr(given, given.kind) else None


def fields_of(segment: Segment) -> SegmentFields:
    path, whole = segment.path, _whole_hand(segment)
    return SegmentFields(
        segment.hand or NONE,
        DATA if path.data else path.type or NONE,
        rounded(path.duration or 0),
        rounded(path.hold),
        path.repeat,
        path.curvature,
        path.direction,
        (whole and whole.pose) or NONE,
        place_fields(path.end),
        place_fields(segment.head.look_at if segment.head else None),
    )


def edited(segment: Segment, given: SegmentFields) -> Segment:
    """What a kind of path cannot have is left out."""
    old = fields_of(segment)
    names = (name for name in ("duration", "hold", "repeat") if getattr(given, name) != getattr(old, name))
    changes: dict[str, Any] = {name: getattr(given, name) for name in names}
    bends = given.type in ("curved", "cyclic")
    changes |= {
        "type": None if given.type in (NONE, DATA) else given.type,
        "data": segment.path.data if given.type == DATA else "",
        "end": edited_place(segment.path.end, given.end),
        "curvature": given.curvature if bends else Path.curvature,
        "longitude": segment.path.longitude if bends else Path.longitude,
        "direction": given.direction if given.type == "cyclic" else Path.direction,
    }
    path = replace(segment.path, **changes)
    head = segment.head or Head()
    head = replace(head, look_at=edited_place(head.look_at, given.look))
    return replace(
        segment,
        path=replace(path, duration=path.duration or None),
        hand=None if given.hand == NONE else given.hand,  # type: ignore[arg-type]
        hand_motion=segment.hand_motion if given.pose == old.pose else _posed(segment, given.pose),
        head=head if head.look_at or head.motion else None,
    )


def text_of(segment: Segment) -> str:
    """A few words for a row of the list."""
    path, head, end = segment.path, segment.head, place_fields(segment.path.end)
    way = "captured" if path.data else path.type or ("move" if path.end else "")
    place = end.object or end.name or (end.body if end.kind == BODY else "")
    fingers = segment.hand_motion.fingers[0] if segment.hand_motion else None
    digits = " ".join(fingers.digits) if fingers and set(fingers.digits) != set(DIGITS) else ""
    parts = [
        segment.hand,
        f"{way} to {place}" if place else way,
        "touch" if path.touches else "",
        fingers and f"{digits} {fingers.pose or fingers.motion}".strip(),
        head and (head.motion or ("" if way else "look")),
        "shrug" if segment.shrug else "",
    ]
    return ", ".join(str(part) for part in parts if part) or "hold"


def _whole_hand(segment: Segment) -> Fingers | None:
    own = segment.hand_motion.fingers if segment.hand_motion else ()
    return next((each for each in own if each.pose and set(each.digits) == set(DIGITS)), None)


def _posed(segment: Segment, pose: Any) -> HandMotion | None:  # noqa: ANN401 (a FingerPose, or none)
    """What single fingers do stays, and comes after the whole hand."""
    whole, motion = _whole_hand(segment), segment.hand_motion or HandMotion(())
    new = () if pose == NONE else (replace(whole or Fingers(), pose=pose),)
    fingers = (*new, *(each for each in motion.fingers if each is not whole))
    return replace(motion, fingers=fingers) if fingers else None
