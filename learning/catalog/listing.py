"""Which files a library folder holds, and the category of each."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from ..beat import plain_word
from ..errors import PiGraphError
from ..geometry.scan import SYNONYMS, noun_of
from ..io.scans import SCAN_SUFFIXES, is_scan
from ..io.table import read_table
from .generate import STYLES

INDEX = "index.csv"
# These end in the name of a category, and are not of it.
COMPOUNDS = ("sidetable", "endtable", "pooltable", "highchair", "wheelchair", "footstool", "dogbed")
_KNOWN = frozenset({*STYLES, *SYNONYMS, *SYNONYMS.values(), *COMPOUNDS})


def list_models(folder: Path) -> dict[str, list[Path]]:
    """The mesh files of each category: those in the folder's index, or all of them if it has none."""
    models: dict[str, list[Path]] = {}
    try:
        if not folder.is_dir():
            raise PiGraphError(f"{folder}: is not a folder, and a library is a folder of mesh files.")
        index = next((path for path in sorted(folder.iterdir()) if path.name.casefold() == INDEX), None)
        for category, path in sorted(_by_name(folder) if index is None else _by_index(_inside(folder, index))):
            models.setdefault(category, []).append(_inside(folder, path))
    except (OSError, RuntimeError) as error:  # a loop of links is a RuntimeError before Python 3.13
        raise PiGraphError(f"{folder}: cannot be read: {error}.") from error
    if not models:
        raise PiGraphError(f"{index or folder}: has no models. They are {', '.join(SCAN_SUFFIXES)} files.")
    return models


def _inside(folder: Path, path: Path) -> Path:
    if not path.resolve().is_relative_to(folder.resolve()):
        raise PiGraphError(f"{path}: leads out of the library {folder}.")
    return path


def _by_index(index: Path) -> Iterator[tuple[str, Path]]:
    table = read_table(index, ("file", "category"))
    for line, row in zip(table.line_numbers, table.records(), strict=True):
        name, category = PureWindowsPath(row["file"]), noun_of(row["category"])  # which takes either slash
        if not row["file"] or not category:
            raise PiGraphError(f"{index}: line {line} needs both a file and a category.")
        if name.anchor or ".." in name.parts:
            raise PiGraphError(f"{index}: line {line}: {row['file']!r} leads out of the library.")
        path = index.parent.joinpath(*name.parts)
        if not (is_scan(path) and path.is_file()):
            raise PiGraphError(f"{index}: line {line}: {row['file']!r} is missing, or is not a mesh file.")
        yield category, path


def _by_name(folder: Path) -> Iterator[tuple[str, Path]]:
    """A known category in a sub-folder's name wins, then one in the file's; else the outermost name is a new one."""
    for path in folder.rglob("*"):
        *folders, _ = parts = path.relative_to(folder).parts
        if is_scan(path) and path.is_file() and not any(part.startswith(".") for part in parts):
            known = (noun for name in [*reversed(folders), path.stem] if (noun := _known_noun(_words(name))))
            outermost = folders[0] if folders else path.stem
            yield next(known, "".join(_words(outermost)) or plain_word(outermost)), path


def _words(name: str) -> list[str]:
    """The words of a name up to its serial number: `Coffee_Table_D95` and `02 coffeeTable3` both give two."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_]{2})(?=\d)", " ", name)
    tokens = itertools.dropwhile(lambda token: not token.isalpha(), re.split(r"[\W_]+", spaced.casefold()))
    return list(itertools.takewhile(str.isalpha, filter(None, tokens)))


def _known_noun(words: list[str]) -> str | None:
    """The longest ending that names a category: `red chairs` are chairs, and a `table lamp` is no table."""
    endings = ("".join(words[start:]) for start in range(len(words)))
    forms = (ending.removesuffix(plural) for ending in endings for plural in ("", "s", "es"))
    return next((noun_of(form) for form in forms if form in _KNOWN), None)
