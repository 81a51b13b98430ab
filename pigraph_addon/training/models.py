"""Learning a model file, scoring it, and forgetting an action. Only learning from the scene needs Blender."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ...learning.action_plots.events import history_of
from ...learning.action_plots.files import find_plots, read_examples
from ...learning.action_plots.prediction import accuracy, forecasts
from ...learning.beat import spec_of
from ...learning.errors import PiGraphError, unknown
from ...learning.geometry.room import Room
from ...learning.gestures.learning import find_schemas, learn_gestures
from ...learning.io.folder import find_recordings, read_recording
from ...learning.io.interactions import ranges_path
from ...learning.io.tracks import RIGGED_SUFFIXES
from ...learning.language.spec import parse
from ...learning.locomotion.library import clip_files, read_clips
from ...learning.model import RETARGETING, Model, learn_model, save_model, with_graph, with_plots
from ...learning.progress import Steps, finish, within
from ...learning.teaching import without
from ..model_files import open_model, own_model
from ..outputs import MODEL_SUFFIX, checked_output
from ..results import Learned

PLOT_WORK, CLIP_WORK = 10.0, 0.1  # roughly, in recordings: for the progress bar
GESTURING = 0.02  # likewise, the share of the work on clips that it takes to find the gestures among them


def learn(folder: Path | str | None = None, out: Path | str | None = None) -> Learned:
    """Learn from a folder's recordings, mocap, gestures and plots, or else from the open scene, and write `out`."""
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
        model = yield from _from_folder(folder)
    save_model(model, path)
    gaits = tuple(model.gaits.gaits) if model.gaits else ()
    return Learned(path, tuple(model.pigraphs), model.notes, gaits, tuple(model.gestures))


def _from_folder(folder: Path | str) -> Steps[Model]:
    """Motion capture with action ranges is a recording, and without them a clip, which may be a gesture."""
    plots, rooms, model = find_plots(folder), dict[Path, Room](), Model({}, {})
    tracks, schemas = [path for path in clip_files(folder) if not ranges_path(path)], find_schemas(folder)
    rigged = [path for path in tracks if path.suffix.lower() in RIGGED_SUFFIXES]
    found = find_recordings(folder, needed=not (plots or tracks or schemas))
    work = np.cumsum([len(found), PLOT_WORK * bool(plots), CLIP_WORK * (len(tracks) + len(schemas))])
    first, second = (work[:2] / work[2]).tolist()
    if found:
        recordings = (read_recording(track, folder, rooms) for track in found)
        model = yield from within(learn_model(recordings, len(found)), 0, first)
    if plots:
        model = yield from within(with_plots(model, plots), first, second)
    if tracks or schemas:
        model = yield from within(_from_clips(model, schemas, tracks, rigged), second, 1)
    if not (found or plots or rigged or model.gestures):
        find_recordings(folder)  # which says what a folder should hold
    return model


def _from_clips(model: Model, schemas: list[Path], tracks: list[Path], rigged: list[Path]) -> Steps[Model]:
    """Each file is read once. Where every clip is a gesture, no motion graph was meant."""
    read = (RETARGETING - GESTURING) * len(rigged) / max(len(tracks), 1)
    clips, faults = (yield from within(read_clips(rigged), 0, read)) if rigged else ([], [])
    model, gestures = yield from within(learn_gestures(model, schemas, tracks, clips), read, RETARGETING)
    if set(rigged) <= set(gestures):
        return model
    return (yield from within(with_graph(model, clips, faults, rigged), RETARGETING, 1))


def predict(labels: Path | str, model: Path | str | None = None) -> dict[str, float]:
    """How well a model foresees each next event of a label file or a JSON plot, or of a folder of them.

    `top1` and `top5` are shares, from 0 to 1, of the `count` events that follow another.
    """
    from ...learning.starter import plots_of

    known, path = plots_of(open_model(model)), Path(labels)
    if not (paths := find_plots(path) if path.is_dir() else [path]):
        raise PiGraphError(f"{labels}: holds no label file and no JSON plot.")
    plots, labelled = read_examples(paths)
    histories = [*map(history_of, plots), *labelled]
    if all(len(history) < 2 for history in histories):
        raise PiGraphError(f"{labels}: there is nothing to predict, as no event follows another.")
    return accuracy(forecasts(known, histories))


def forget(spec: str, model: Path | str) -> Learned:
    """Take one set of actions out of a model file."""
    path, known = own_model(model), open_model(model)
    name = spec if spec in known.pigraphs else " | ".join(spec_of(person.pairs) for person in parse(spec))
    if name not in known.pigraphs:
        raise PiGraphError(f"{path.name}: {unknown('action', name, known.pigraphs)}")
    left = without(known, name)
    save_model(left, path)
    return Learned(path, tuple(left.pigraphs), (f"{path.name} no longer has {name}.",))
