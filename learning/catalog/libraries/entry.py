"""A library's model before it is read, and after."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from ...errors import PiGraphError
from ...geometry.room import Part


@dataclass(frozen=True)
class Entry:
    """What is known of a model from names and catalogs alone."""

    path: Path
    category: str
    name: str
    source: str  # where it is, from the library's own name on; never an absolute path
    member: str = ""  # which model of the file, if that holds several
    author: str = ""
    licence: str = ""
    size: tuple[float, ...] = ()  # m, if a catalog states it: wide, deep and high
    rotation: tuple[float, ...] = ()  # the catalog's, as nine numbers, before the turn from Y up

    @property
    def credit(self) -> dict[str, str]:
        return {"name": self.name, "author": self.author, "licence": self.licence, "source": self.source}


# Reads the formats that only Blender knows: for each entry its model as the file has it, or why it cannot be had.
Loader: TypeAlias = Callable[[Sequence[Entry]], list[Part | PiGraphError]]
