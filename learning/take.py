"""What is written into Blender."""

from __future__ import annotations

from dataclasses import dataclass, field

from .beat import Beat
from .body.character import Character
from .body.motion import Motion
from .geometry.room import Placed


@dataclass(frozen=True, eq=False)
class Performance:
    """One Beat, played."""

    beat: Beat
    character: Character
    motion: Motion
    added: tuple[Placed, ...] = ()  # what the room lacked for it
    used: tuple[str, ...] = ()  # names of the parts that it involves, added or not
    scores: dict[str, float] = field(default_factory=dict)  # how well it fits


@dataclass(frozen=True, eq=False)
class Take:
    """A snapshot is a Take of one frame."""

    performances: tuple[Performance, ...]
    report: tuple[str, ...] = ()  # sentences for the user: what was understood, assumed, borrowed or doubtful
