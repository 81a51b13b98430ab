"""What is saved of a storyboard: a record on each of its Blender scenes, and one on each armature. It loads little."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

import bpy
from bpy.types import Object, Scene

from ...learning.errors import PiGraphError
from ...learning.io.typed import from_json, to_json
from ...learning.screenplay.script import ScriptScene, Skipped
from .. import tags
from ..scene import scene

MOTIONS = ("full", "keys")


@dataclass(frozen=True)
class Options:
    seed: int = 0
    motion: str = "full"
    model: str | None = None
    library: str | None = None
    words: dict[str, str] = field(default_factory=dict)
    bodies: dict[str, str] = field(default_factory=dict)  # by role, in place of the script's
    rigs: dict[str, str] = field(default_factory=dict)  # by role, an armature of the first scene
    door: tuple[float, ...] = ()  # x and y in metres, and a heading if it has one
    marker: str = ""  # the object that says where that is


@dataclass(frozen=True)
class SavedBeat:
    """How it came out. Frames are the scene's."""

    first: int
    frame: int
    last: int
    subject: str = ""  # whom its panel shows
    place: tuple[float, ...] = ()  # x, y and heading, where it leaves its actor
    doubts: tuple[str, ...] = ()
    implied: tuple[str, ...] = ()


@dataclass(frozen=True)
class SavedShot:
    label: str
    beats: tuple[str, ...]
    camera: str = ""  # its handle; empty for a shot that is gone, whose label is not given again
    size: str = ""
    subject: str = ""
    locked: bool = False


@dataclass(frozen=True)
class SavedScene:
    place: int  # among the script's scenes
    title: str
    script: str  # its absolute path, or the name of its text in the Text Editor
    read: ScriptScene  # as the script has it
    edited: ScriptScene  # as it is played
    options: Options
    skipped: tuple[Skipped, ...] = ()  # of the whole script, on its first scene
    beats: dict[str, SavedBeat] = field(default_factory=dict)
    shots: tuple[SavedShot, ...] = ()
    generated: bool = False  # its set is PiGraph's
    made: bool = False  # and so is the Blender scene


@dataclass(frozen=True)
class SavedRole:
    name: str
    before: dict[str, tuple[float, ...]] | None = None  # the stance that an artist's rig had
    action: str = ""  # and the name of its action


def boarded_scenes() -> list[Scene]:
    """In the script's order."""
    return sorted((each for each in bpy.data.scenes if tags.has(each, tags.SCRIPT)), key=lambda s: read_scene(s).place)


def home_scene() -> Scene:
    """That has the artist's set and rigs: the one that the storyboard was begun in, or else the open one."""
    scenes = boarded_scenes()
    return next((each for each in scenes if not read_scene(each).made), scenes[0] if scenes else scene())


def save_scene(owner: Scene, saved: SavedScene) -> None:
    tags.write_record(owner, tags.SCRIPT, to_json(saved))


def read_scene(owner: Scene | None = None) -> SavedScene:
    """By default, of the open scene."""
    owner = owner or scene()
    if not tags.has(owner, tags.SCRIPT):
        raise PiGraphError(f"The scene {owner.name!r} has no storyboard.")
    return _parsed(owner.name, str(owner[tags.SCRIPT]))


@lru_cache(maxsize=64)
def _parsed(name: str, text: str) -> SavedScene:
    record = tags.read_record(owner := bpy.data.scenes[name], tags.SCRIPT)
    try:
        return from_json(SavedScene, record)
    except PiGraphError as error:
        raise tags.damaged(owner, tags.SCRIPT) from error


def cast_members() -> dict[Object, SavedRole]:
    """Of the open scene."""
    found = {}
    for person in (each for each in scene().objects if tags.has(each, tags.ROLE)):
        record = tags.read_record(person, tags.ROLE)
        try:
            found[person] = from_json(SavedRole, record)
        except PiGraphError as error:
            raise tags.damaged(person, tags.ROLE) from error
    return found


def save_role(person: Object, role: SavedRole) -> None:
    tags.write_record(person, tags.ROLE, role)
