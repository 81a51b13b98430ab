"""Files that are written: refused before the work if they cannot be, and put in place whole or not at all."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..learning.errors import PiGraphError

MODEL_SUFFIX = ".pigraph"


def checked_output(path: Path | str, *suffixes: str) -> Path:
    """The absolute path of a file to be written. Its folder need not exist yet.

    The suffix is insisted on, so that a slip of the arguments cannot overwrite a scan or a script.
    """
    full = Path(path).absolute()
    if full.suffix.lower() not in suffixes:
        raise PiGraphError(f"{path}: the name must end in {' or '.join(suffixes)}.")
    try:
        folder = _nearest_folder(full)
        if full.is_dir():
            raise PiGraphError(f"{path}: is a folder.")
        if not folder.is_dir():
            raise PiGraphError(f"{path}: cannot be written: {folder} is not a folder.")
        if full.exists() and not os.access(full, os.W_OK):
            raise PiGraphError(f"{path}: cannot be written: it is read-only.")
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(path, error) from error
    return full


@contextmanager
def drafts() -> Iterator[Drafts]:
    """Files that take their places together, once the block has succeeded."""
    pending = Drafts()
    try:
        yield pending
        for path, draft in pending.files.items():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.replace(path)
            except OSError as error:
                raise _unwritable(path, error) from error
    finally:
        for draft in pending.files.values():
            draft.unlink(missing_ok=True)


class Drafts:
    def __init__(self) -> None:
        self.files: dict[Path, Path] = {}

    def of(self, path: Path) -> Path:
        """Where to write what is meant for a path: on the same disk, and beside it if its folder exists."""
        self.files[path] = _nearest_folder(path) / f".{os.urandom(8).hex()}{path.suffix}"
        return self.files[path]


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    """`stem.suffix`, or else `stem 2.suffix`, and so on."""
    path, number = folder / f"{stem}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem} {number}{suffix}"
    return path


def _nearest_folder(path: Path) -> Path:
    return next(parent for parent in path.parents if parent.exists())


def _unwritable(path: Path | str, error: OSError) -> PiGraphError:
    return PiGraphError(f"{path}: cannot be written: {error.strerror or error}.")
