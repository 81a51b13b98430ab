"""The paths of files to be written: refused before the work if they cannot be, or named so that none is lost."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from ..learning.errors import PiGraphError
from ..learning.io.drafts import nearest_folder, unwritable
from ..learning.io.quoting import file_stem

MODEL_SUFFIX = ".pigraph"


def checked_output(path: Path | str, *suffixes: str) -> Path:
    """The absolute path of a file to be written. Its folder need not exist yet.

    The suffix is insisted on, so that a slip of the arguments cannot overwrite a scan or a script.
    """
    full = Path(path).absolute()
    if "\0" in str(full):
        raise PiGraphError(f"{str(path)!r}: no file can have this name.")
    if full.suffix.lower() not in suffixes:
        raise PiGraphError(f"{path}: the name must end in {' or '.join(suffixes)}.")
    try:
        folder = nearest_folder(full)
        if full.is_dir():
            raise PiGraphError(f"{path}: is a folder.")
        if not folder.is_dir():
            raise PiGraphError(f"{path}: cannot be written: {folder} is not a folder.")
        if full.exists() and not os.access(full, os.W_OK):
            raise PiGraphError(f"{path}: cannot be written: it is read-only.")
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise unwritable(path, error) from error
    return full


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    """`stem.suffix`, or else `stem 2.suffix`, and so on. The stem may be any text."""
    stem = file_stem(stem)
    path, number = folder / f"{stem}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem} {number}{suffix}"
    return path
