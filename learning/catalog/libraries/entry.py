"""A library's model before it is read, and after."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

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
    def where(self) -> Path:
        """For messages."""
        return Path(f"{self.path}/{self.member}")

    @property
    def credit(self) -> dict[str, str]:
        return {"name": self.name, "author": self.author, "licence": self.licence, "source": self.source}


class Asset(NamedTuple):
    """An object or a collection of a .blend file."""

    member: str  # `Object/NAME` or `Collection/NAME`
    marked: bool  # as an asset; else it is an object with no parent
    category: str  # its custom property
    tags: Sequence[str]
    catalog: str  # the UUID
    author: str
    licence: str


class Loader(Protocol):
    """Reads the formats that only Blender knows. Each answer is for one file or entry, in their order."""

    def assets(self, files: Sequence[Path]) -> Iterator[list[Asset] | PiGraphError]: ...

    def models(self, entries: Sequence[Entry], root: Path) -> Iterator[Part | PiGraphError]: ...


class Interrupted(PiGraphError):
    """A Loader's failure that need not be the file's fault, and so is not remembered."""
