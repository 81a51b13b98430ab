"""How every file is written: as a hidden draft, which takes the file's place once it is whole and on the disk."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import PiGraphError
from .pictures import is_cut_short

PREFIX = ".pigraph-"  # only a process that was killed leaves such a file behind


class Drafts:
    def __init__(self) -> None:
        self.files: dict[Path, Path] = {}

    def of(self, path: Path) -> Path:
        """Where to write what is meant for a path: on the same disk, and beside it if its folder exists."""
        if path not in self.files:
            try:
                folder = nearest_folder(_behind_link(path).absolute())
            except OSError as error:
                raise unwritable(path, error) from error
            self.files[path] = folder / f"{PREFIX}{os.urandom(8).hex()}{path.suffix}"
        return self.files[path]


@contextmanager
def drafts() -> Iterator[Drafts]:
    """Files that take their places together, once the block has succeeded. A refusal names the file, not its draft."""
    pending = Drafts()
    try:
        yield pending
    except OSError as error:
        named = [path for path, draft in pending.files.items() if str(error.filename) in (str(draft), "None")]
        if not named:
            raise
        raise unwritable(named[-1], error) from error  # a full disk names no file, so the latest is blamed
    except PiGraphError as error:
        message = str(error)
        for path, draft in pending.files.items():
            message = message.replace(f"{path}: {draft}", str(path)).replace(str(draft), str(path))
        error.args = (message,)
        raise
    else:
        for step in (_make_ready, _put_in_place):  # all that is slow or may fail comes before the first is replaced
            for path, draft in pending.files.items():
                try:
                    step(draft, _behind_link(path))
                except OSError as error:
                    raise unwritable(path, error) from error
    finally:
        for draft in pending.files.values():
            with suppress(OSError):
                draft.unlink()


@contextmanager
def draft_of(path: Path | str) -> Iterator[Path]:
    """`drafts`, for one file."""
    with drafts() as pending:
        yield pending.of(Path(path))


def write_text(path: Path | str, text: str) -> None:
    """As UTF-8, whole or not at all. Half a surrogate pair, as JSON or a file's name may hold, is written escaped."""
    with draft_of(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")


def nearest_folder(path: Path) -> Path:
    return next(parent for parent in path.parents if parent.exists())


def unwritable(path: Path | str, error: OSError) -> PiGraphError:
    return PiGraphError(f"{path}: cannot be written: {error.strerror or error}.")


def _behind_link(path: Path) -> Path:
    """A link to a file stays one, and that file is written."""
    return path.resolve() if path.is_symlink() and path.is_file() else path


def _make_ready(draft: Path, path: Path) -> None:
    with draft.open("rb+") as file:
        if is_cut_short(file, draft.suffix):
            raise OSError(errno.ENOSPC, "it came out cut short, so the disk may be full")
        os.fsync(file.fileno())  # or after a power cut the name could lead to nothing
    with suppress(OSError):  # there may be no earlier file, and some disks keep no permissions
        draft.chmod(path.stat().st_mode & 0o777)
    path.parent.mkdir(parents=True, exist_ok=True)


def _put_in_place(draft: Path, path: Path) -> None:
    draft.replace(path)
