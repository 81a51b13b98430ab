"""The files of a user's folder, without those that are hidden or that macOS adds to an archive."""

from __future__ import annotations

import os
from pathlib import Path

from ..errors import PiGraphError


def check_folder(folder: Path | str) -> None:
    if not (folder := Path(folder)).is_dir():
        raise PiGraphError(f"{folder}: {'is not a folder' if folder.exists() else 'no such folder'}.")


def files_under(folder: Path | str) -> list[Path]:
    """At any depth, in order of their paths."""
    found = []
    for parent, children, names in os.walk(folder):
        children[:] = [name for name in children if not name.startswith((".", "__MACOSX"))]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(found)
