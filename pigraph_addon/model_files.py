"""Opening a model file, and the path of one that may be changed. Blender is not loaded."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from ..learning.errors import PiGraphError
from ..learning.model import Model, load_model
from .outputs import MODEL_SUFFIX, checked_output


def own_model(path: Path | str) -> Path:
    """The path of a model that may be changed. A link is followed, or it would be replaced by a file."""
    from ..learning.starter import STARTER_FILE

    full = checked_output(path, MODEL_SUFFIX).resolve()
    if full == STARTER_FILE.resolve():
        raise PiGraphError(f"{path}: is the starter, which an update would replace. Give a file of your own.")
    return full


def open_model(path: Path | str | None) -> Model:
    """The model in a file, or the starter. A file is read again only once it has changed."""
    if path is None:
        from ..learning.starter import starter_model

        return starter_model()
    try:
        state = Path(path).stat()
    except OSError as error:
        raise PiGraphError(f"{path}: cannot be read: {error.strerror}.") from error
    return _load(Path(path).absolute(), (state.st_mtime_ns, state.st_size, state.st_ino))


@lru_cache(maxsize=2)
def _load(path: Path, state: tuple[int, ...]) -> Model:
    return load_model(path)
