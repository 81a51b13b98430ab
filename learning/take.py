"""What is written into Blender."""

from __future__ import annotations

from dataclasses import dataclass, field

from .arrays import Floats, Ints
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
    held: dict[str, str] = field(default_factory=dict)  # by the name of an added part, the joint that carries it
    eyeline: Floats | None = None  # (3,), or (T, 3) for each frame: the point of the world that the eyes are on
    blinks: Floats | None = None  # (T,): how far the eyes are closed, 0 to 1


@dataclass(frozen=True, eq=False)
class Morph:
    """How a mesh changes its shape: in a straight line from each of these to the next."""

    frames: Ints  # (K,), rising from zero
    shapes: Floats  # (K, V, 3); the first is the mesh's own


@dataclass(frozen=True, eq=False)
class Track:
    """How one part moves, at the frames of the Take's motions. One of the room's starts from where it stands."""

    name: str  # of a part that a performance added, or of one of the room's
    transforms: Floats  # (T, 4, 4), in the world or its parent's frame. They may scale along its axes, even to nothing
    parent: str | None = None  # the part of which it is a moving piece
    morph: Morph | None = None


@dataclass(frozen=True, eq=False)
class Take:
    """A snapshot is a Take of one frame."""

    performances: tuple[Performance, ...]
    report: tuple[str, ...] = ()  # sentences for the user: what was understood, assumed, borrowed or doubtful
    tracks: tuple[Track, ...] = ()
