"""What is saved on each armature of an animation from a text. It loads nothing heavy."""

from __future__ import annotations

from dataclasses import dataclass

from bpy.types import Object

from .. import tags
from ..scene import scene


@dataclass(frozen=True)
class SavedPart:
    text: str
    seed: int
    markers: list[str]  # the names of those that were put on the timeline for this person
    before: dict[str, list[float]] | None = None  # the stance that an artist's rig had
    action: str = ""  # and the name of its action


def walkers() -> list[Object]:
    return [source for source in scene().objects if source.type == "ARMATURE" and tags.has(source, tags.DEEDS)]


def save_part(person: Object, saved: SavedPart) -> None:
    tags.write_record(person, tags.DEEDS, saved)


def read_part(person: Object) -> SavedPart:
    try:
        saved = SavedPart(**tags.read_record(person, tags.DEEDS))
        if all(isinstance(name, str) for name in saved.markers) and isinstance(saved.before, dict | None):
            return saved
    except TypeError as error:
        raise tags.damaged(person, tags.DEEDS) from error
    raise tags.damaged(person, tags.DEEDS)
