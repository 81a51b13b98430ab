"""A recorded or generated motion, as a motion graph takes it."""

from __future__ import annotations

from dataclasses import dataclass

from ..body.builtin import builtin
from ..body.character import Character
from ..body.motion import Motion

FPS = 30.0


def reference() -> Character:
    """The body that every Clip is on."""
    return builtin("man")


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    motion: Motion  # at FPS, on a floor at z = 0. With contacts `foot_l` and `foot_r`, those are not looked for
    words: str = ""  # what else is known of it, such as its folder's name or its line of an index
