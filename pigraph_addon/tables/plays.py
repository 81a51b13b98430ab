"""A tabletop animation's plot, options and table, saved on the armature that plays it. It loads nothing heavy."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from bpy.types import Object

from ...learning.errors import PiGraphError
from .. import tags
from ..scene import scene, view_layer

OPTIONS = ("seed", "model", "library", "body", "at", "on", "standing", "hand", "hands_only", "robot", "grasps")


@dataclass(frozen=True)
class SavedPlay:
    id: str  # what was added or keyed for it carries this too
    plot: dict[str, Any]  # as in a plot file
    starts: list[int]  # the scene's frame at which each step begins
    end: int
    options: dict[str, Any]  # those of `tabletop` that play the same plot in the same way again
    frame: list[float]  # (16,): from the table's coordinates to the world, in metres
    table: dict[str, Any]  # its side, its two grids as hexadecimal bits, and each thing's box, closed and opened
    collection: str = ""
    before: dict[str, list[float]] | None = None  # the stance that an artist's rig had
    action: str = ""  # and the name of its action


def players() -> list[Object]:
    return [source for source in scene().objects if source.type == "ARMATURE" and tags.has(source, tags.PLOT)]


def player() -> Object | None:
    """Whose animation is meant. There are several only if one was appended or copied; then the active one."""
    everyone, active = sorted(players(), key=lambda source: source.name), view_layer().objects.active
    return active if active in everyone else next(iter(everyone), None)


def play_in_hand() -> tuple[Object, SavedPlay]:
    if (person := player()) is None:
        raise PiGraphError("The scene has no tabletop animation.")
    return person, read_play(person)


def save_play(person: Object, saved: SavedPlay) -> None:
    tags.write_record(person, tags.PLOT, saved)
    person[tags.PLAY] = saved.id


def read_play(person: Object) -> SavedPlay:
    try:
        saved = SavedPlay(**tags.read_record(person, tags.PLOT))
        steps = len(saved.plot["steps"])
        whole = len([*map(int, saved.starts)]) == steps > 0 and len([*map(float, saved.frame)]) == 16
        if whole and set(OPTIONS) <= set(saved.options):
            return saved
    except (KeyError, TypeError, ValueError) as error:
        raise tags.damaged(person, tags.PLOT) from error
    raise tags.damaged(person, tags.PLOT)
