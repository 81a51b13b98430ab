"""Learning a model file, and loading one. Only learning from the scene needs Blender."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from ..learning.errors import PiGraphError
from ..learning.geometry.room import Room
from ..learning.io.folder import find_recordings, read_recording
from ..learning.model import Model, learn_model, load_model, save_model
from ..learning.progress import Steps, finish
from .outputs import MODEL_SUFFIX, checked_output
from .results import Learned


def learn(folder: Path | str | None = None, out: Path | str | None = None) -> Learned:
    """Learn from the recordings in a folder, or with no folder from the open scene, and write the model to `out`."""
    return finish(learning(folder, out))


def learning(folder: Path | str | None, out: Path | str | None) -> Steps[Learned]:
    """`learn` in steps. Nothing is written before the last."""
    if out is None:
        raise PiGraphError(f"Say where the model goes, as in out='mine{MODEL_SUFFIX}'.")
    path = checked_output(out, MODEL_SUFFIX)
    if folder is None:
        from .recordings import learn_from_scene

        model = yield from learn_from_scene()
    else:
        found, rooms = find_recordings(folder), dict[Path, Room]()
        model = yield from learn_model((read_recording(track, folder, rooms) for track in found), len(found))
    save_model(model, path)
    return Learned(path, tuple(model.pigraphs), model.notes)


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
