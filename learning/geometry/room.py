"""A room: rigid parts, and where each of them is."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from .mesh import Look, Mesh

FLOOR = "floor"
PERSON = "person"  # the category of someone who is already in the room, frozen in their pose


@dataclass(frozen=True, eq=False)
class Labels:
    """Named pieces of a mesh. Two pieces may have the same name, as the arms of a couch do."""

    names: tuple[str, ...]  # `noun` or `noun:part`
    vertex_pieces: Ints  # (V,), into names; -1 for none


@dataclass(frozen=True, eq=False)
class Part:
    """One rigid thing in its own frame: metres, Z up, front towards -Y."""

    name: str
    mesh: Mesh
    category: str | None = None  # None for geometry that is not known to be anything
    labels: Labels | None = None
    look: Look | None = None
    credit: Mapping[str, str] = field(default_factory=dict)  # of a library's model: name, author, licence, source
    guesses: Mapping[str, float] = field(default_factory=dict)  # if known only by its shape: 0 to 1 for each noun
    scanned: bool = False  # it is a piece of a scan

    @cached_property
    def key(self) -> bytes:
        """Equal for parts of equal content. What is derived from a part is cached under it."""
        digest = hashlib.blake2b(repr((self.category, self.labels and self.labels.names)).encode(), digest_size=16)
        digest.update(self.mesh.digest + (self.labels.vertex_pieces.tobytes() if self.labels else b""))
        return digest.digest()


@dataclass(frozen=True, eq=False)
class Placed:
    """A part's state at one time."""

    part: Part
    transform: Floats = field(default_factory=lambda: np.eye(4))  # rigid; scale belongs in the mesh
    support: str = FLOOR  # the name of the part that it stands or hangs on, or of the person who holds it

    @property
    def heading(self) -> float:
        """Its turn about the vertical, in radians."""
        return float(np.arctan2(self.transform[1, 0], self.transform[0, 0]))


@dataclass(frozen=True, eq=False)
class Room:
    """Parts above an endless level floor."""

    things: tuple[Placed, ...] = ()
    floor: float = 0.0  # its height

    def having(self, *things: Placed) -> Room:
        """This room with more in it."""
        return replace(self, things=(*self.things, *things))
