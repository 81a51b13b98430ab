"""How a record names the model and the library that it was made with."""

from __future__ import annotations

from pathlib import Path


def absolute(path: Path | str | None) -> str | None:
    return None if path is None else str(Path(path).absolute())


def kept_as(library: Path | str | None) -> str | None:
    """What is no path is the name of an asset library."""
    return absolute(library) if library is None or Path(library).exists() else str(library)
