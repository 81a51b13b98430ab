"""What is saved of a person's gestures. It is on the action that plays them, so the two cannot be parted.

That action is a copy of the one that they had before, which it points to. This module loads nothing heavy.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from bpy.types import Action, Object

from .. import tags
from ..scene import scene
from ..staging.links import link, name_now
from ..writing.keys import action_of


@dataclass(frozen=True)
class SavedGesture:
    name: str
    schema: dict[str, Any]  # as JSON, with the count, the targets and the timing that were asked for
    hand: str | None
    frame: int  # from which it was asked for
    last: int  # the frame at which they are back at what they were doing
    under: dict[str, list[list[float]]]  # by data path, the keys that each curve had there: frame, value, frame ...


@dataclass(frozen=True)
class Layers:
    gestures: tuple[SavedGesture, ...] = ()  # in order of time
    slot: str = ""  # of the action beneath
    bare: bool = False  # whether the armature had no animation data
    posed: dict[str, list[float]] = field(default_factory=dict)  # by data path, the values of what had no keys
    breathed: int | None = None  # the frame up to which a still pose has been made to breathe
    ends: tuple[int, int] = (0, 0)  # the scene's last frame before the gestures, and with them
    digest: str = ""  # of the keys as PiGraph left them; empty once the artist has changed any


def gesturing_action(person: Object) -> Action | None:
    action = action_of(person)
    return action if action and tags.has(action, tags.GESTURES) else None


def gesturers() -> list[Object]:
    return [source for source in scene().objects if source.type == "ARMATURE" and gesturing_action(source)]


def gestures_on(person: Object) -> tuple[SavedGesture, ...]:
    return read_layers(action).gestures if (action := gesturing_action(person)) else ()


def save_layers(action: Action, layers: Layers) -> None:
    names: dict[str, str] = {}
    for gesture in layers.gestures:
        _with_objects(gesture.schema, lambda name: names.setdefault(name, name))
    tags.write_record(action, tags.GESTURES, layers)
    link(action, tags.GESTURES, names)


def read_layers(action: Action) -> Layers:
    """Objects have the names that they have now."""
    record = tags.read_record(action, tags.GESTURES)
    try:
        gestures = tuple(
            replace(
                saved,
                frame=int(saved.frame),
                last=int(saved.last),
                schema=_with_objects(dict(saved.schema), lambda name: name_now(action, tags.GESTURES, name)),
                under=dict(saved.under),
            )
            for saved in (SavedGesture(**each) for each in record["gestures"])
        )
        before, after = map(int, record["ends"])
        record.update(gestures=gestures, ends=(before, after), posed=dict(record["posed"]))
        return Layers(**record)
    except (KeyError, TypeError, ValueError) as error:
        raise tags.damaged(action, tags.GESTURES) from error


def _with_objects(value: Any, called: Callable[[str], str]) -> Any:  # noqa: ANN401 (JSON is open-ended)
    if isinstance(value, dict):
        return {
            key: called(each) if key == "object" and isinstance(each, str) else _with_objects(each, called)
            for key, each in value.items()
        }
    nested = isinstance(value, list) and any(isinstance(each, dict) for each in value)
    return [_with_objects(each, called) for each in value] if nested else value
