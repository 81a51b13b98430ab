"""What a schema must hold to beyond its types. Nothing that it says may be ignored."""

from __future__ import annotations

import numpy as np

from ..errors import unknown
from ..io.typed import fault, within
from .schema import (
    REST,
    TARGET,
    Constraint,
    Fingers,
    HandPose,
    Head,
    Path,
    Place,
    Schema,
    Segment,
    Snippet,
    Touch,
    Zone,
)

PARALLEL = 0.01  # the sine of the angle between two ways, below which they leave the hand's turn unsaid
_AXES = {"left": 0, "right": 0, "in": 0, "out": 0, "forward": 1, "back": 1, "up": 2, "down": 2}


def checked(schema: Schema) -> Schema:
    if schema.end is not None and schema.end <= (schema.start or 0):
        raise fault("end", f"{schema.end:g} is not after the start, {schema.start:g}.")
    for name in {REST, TARGET} & set(schema.locations):
        raise fault(f"locations.{name}", "is a name that every schema has. Choose another.")
    for path, place in within(schema, Place):
        _check_place(path, place, schema)
    for path, zone in within(schema, Zone):
        _one_of(path, zone, "line", "cube", "sphere", "body")
    for path, fingers in within(schema, Fingers):
        _one_of(path, fingers, "pose", "motion")
    for path, pose in within(schema, HandPose):
        _check_pose(path, pose)
    for path, head in within(schema, Head):
        if not (head.look_at or head.motion):
            raise fault(path, "needs look_at or a motion.")
    for path, touch in within(schema, Touch):
        if touch.place == Place() and not (touch.zone and (touch.zone.body or touch.zone.line)):
            raise fault(f"{path}.place", "is missing.")
    for path, own in within(schema, Path):
        _check_path(path, own, schema)
    for path, snippet in within(schema.snippets, Snippet, "snippets"):
        for name in ("palm", "fingers", "elbow", "shape"):
            if (rows := getattr(snippet, name)) and len(rows) != len(snippet.wrist):
                raise fault(f"{path}.{name}", f"has {len(rows)} samples, and the wrist {len(snippet.wrist)}.")
    if schema.constraint:
        _check_constraint(schema.constraint, schema)
    if all(_idle(segment) for segment in schema.segments):
        raise fault("segments", "none moves anything.")
    return schema


def _one_of(path: str, value: object, *names: str) -> None:
    if sum(getattr(value, name) is not None for name in names) != 1:
        raise fault(path, f"needs exactly one of {', '.join(names)}.")


def _check_place(path: str, place: Place, schema: Schema) -> None:
    if sum(map(bool, (place.name, place.object, place.body))) > 1:
        raise fault(path, "may have only one of name, object and body.")
    if place.name and not path.startswith("segments") and path != "constraint.place":
        if place.name not in schema.locations or path.startswith("locations"):
            raise fault(path, f"cannot be another name, {place.name!r}. Give coordinates, an object or a body part.")
    elif place.name and place.name not in (known := (*schema.locations, REST, TARGET)):
        raise fault(path, unknown("location", place.name, known))
    if place.name == TARGET and path == "constraint.place":
        raise fault(path, "cannot be the target, which changes.")


def _check_pose(path: str, pose: HandPose) -> None:
    if pose.aim and pose.fingers:
        raise fault(path, "may have only one of fingers and aim.")
    for name in ("palm", "fingers"):
        if getattr(pose, name) == (0, 0, 0):
            raise fault(f"{path}.{name}", "has no length, so it is no direction.")
    if pose.palm and pose.fingers:
        palm, fingers = (np.eye(3)[_AXES[way]] if isinstance(way, str) else way for way in (pose.palm, pose.fingers))
        if np.linalg.norm(np.cross(palm, fingers)) < PARALLEL * np.linalg.norm(palm) * np.linalg.norm(fingers):
            raise fault(path, "the palm and the fingers cannot face the same way, or opposite ways.")


def _check_path(at: str, path: Path, schema: Schema) -> None:
    if path.data and path.type:
        raise fault(at, "may have only one of type and data.")
    if path.data and path.data not in schema.snippets:
        raise fault(f"{at}.data", unknown("snippet", path.data, schema.snippets))
    if path.type and not (path.end or (path.touches and path.type != "cyclic")):
        raise fault(f"{at}.end", f"is missing, and a {path.type} path needs one.")
    for name, types in (("curvature", "curved cyclic"), ("longitude", "curved cyclic"), ("direction", "cyclic")):
        if getattr(path, name) != getattr(Path(), name) and path.type not in types.split():
            raise fault(f"{at}.{name}", f"is only for a {' or '.join(types.split())} path.")
    busy, stays = 0.0, 0.0
    for number, touch in enumerate(path.touches):
        last = number == len(path.touches) - 1 and not path.end
        if touch.offset is None and not last:
            raise fault(f"{at}.touches[{number}].offset", "is missing. Only a touch that ends the path needs none.")
        if touch.offset is not None and touch.offset <= busy:
            raise fault(f"{at}.touches[{number}].offset", f"{touch.offset:g} is not after the touch before, {busy:g}.")
        if touch.offset and path.duration and (touch.offset - stays > path.duration - 0.02 * (not last) + 1e-9):
            raise fault(f"{at}.touches[{number}].offset", f"{touch.offset:g} is not before the end of the path.")
        busy, stays = (touch.offset or 0) + touch.duration, stays + touch.duration


def _check_constraint(constraint: Constraint, schema: Schema) -> None:
    if not (constraint.within or constraint.ratio):
        raise fault("constraint", "needs within or a ratio.")
    if constraint.within and constraint.within.body:
        raise fault("constraint.within.body", "is a point, and nothing can move within it.")
    hands = {segment.hand or schema.hand for segment in schema.segments}
    if constraint.ratio and not ("both" in hands or len(hands) > 1):
        raise fault("constraint.ratio", "needs both hands.")


def travels(path: Path) -> bool:
    return bool(path.end or path.touches or path.data)


def uses_hand(segment: Segment) -> bool:
    return travels(segment.path) or bool(segment.path.start or segment.path.orientation or segment.hand_motion)


def _idle(segment: Segment) -> bool:
    return not (uses_hand(segment) or segment.head or segment.shrug)
