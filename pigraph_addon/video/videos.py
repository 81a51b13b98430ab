"""Action plots from video. None of this needs Blender."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...learning.action_plots.actions import text_of
from ...learning.action_plots.files import read_plot
from ...learning.action_plots.plot import Plot
from ...learning.action_plots.prediction import next_actions
from ...learning.errors import PiGraphError
from ...learning.io.drafts import drafts
from ...learning.model import Model, save_model, with_plots
from ...learning.progress import Steps, finish, within
from ...learning.starter import plots_of
from ...learning.video.job import CACHE, FILES, PLOT, VIDEOS, Answer, Clip, Job, files_in
from ...learning.video.watcher import DETECTOR, Watcher
from ..model_files import open_model
from ..outputs import MODEL_SUFFIX, checked_output
from ..results import Watched
from .arguments import Numbers, existing, pattern_given, seconds_given, square_given, table_given
from .process import answering

MODEL = f"model{MODEL_SUFFIX}"
LIKELY = 3  # next actions in the report
WATCHED = 0.95  # the share of the work that is done before the plots of a folder are learned


def video(
    path: Path | str,
    out: Path | str,
    model: Path | str | None = None,
    corners: Numbers = None,
    table: Numbers = None,
    checkerboard: Numbers = None,
    square: float | None = None,
    calibration: Path | str | None = None,
    states: Path | str | None = None,
    until: float | None = None,
    detector: Path | str = DETECTOR,
    features: Path | str | None = None,
    python: Path | str | None = None,
) -> Watched:
    """Find the action plot of a video, and write it into the folder `out`. From a folder of videos, learn a model too.

    The table is found by its `corners` in pixels and its size `table`, or by a `checkerboard` with sides of `square`.
    `calibration` has photos of that board, and `states` examples of things. `until` is where to stop, in seconds.
    """
    place = corners, table, checkerboard, square, calibration
    return finish(watching(path, out, model, *place, states, until, detector, features, python))


def watching(
    path: Path | str,
    out: Path | str,
    model: Path | str | None = None,
    corners: Numbers = None,
    table: Numbers = None,
    checkerboard: Numbers = None,
    square: float | None = None,
    calibration: Path | str | None = None,
    states: Path | str | None = None,
    until: float | None = None,
    detector: Path | str = DETECTOR,
    features: Path | str | None = None,
    python: Path | str | None = None,
) -> Steps[Watched]:
    """`video`, a little at a time. Nothing is written before the last step."""
    source, known = Path(existing(path)), None if model is None else open_model(model)
    folders = _folders(source, Path(out).absolute())
    clips = tuple(Clip(str(each), str(labels_of(each) or ""), str(own / CACHE)) for each, own in folders.items())
    job = Job(clips, str(detector), _watcher(known, features), source.is_dir(), *table_given(corners, table))
    job = replace(
        job, checkerboard=pattern_given(checkerboard), square=square_given(square), until=seconds_given(until)
    )
    job = replace(job, calibration=existing(calibration), states=existing(states, folder=True))
    _check(job)
    with tempfile.TemporaryDirectory(prefix="pigraph-") as name, drafts() as pending:
        answer = yield from within(answering(job, scratch := Path(name), python), 0, WATCHED if job.learns else 1)
        done = {each: scratch / str(at) for at, each in enumerate(folders) if answer.reports[at]}
        if not done:
            raise PiGraphError(f"{path}: none of its videos can be used. {answer.notes[-1]}")
        plots, report = [read_plot(made / PLOT) for made in done.values()], list(answer.notes)
        for each, lines in zip(folders, answer.reports, strict=True):
            report += [f"{each.name}: {line}" if job.learns else line for line in lines]
        if job.learns:
            known = yield from within(_learned(known, answer, [made / PLOT for made in done.values()]), WATCHED, 1)
            save_model(known, pending.of(Path(out, MODEL).absolute()))
            report += known.notes
        for each, made in done.items():
            for file in FILES:
                shutil.move(made / file, pending.of(folders[each] / file))
    likely = () if job.learns else _likely(plots[0], known)
    report += [f"Likely next: {', '.join(f'{text} {share:.0%}' for text, share in likely[:LIKELY])}."] * bool(likely)
    return Watched(tuple(plots), likely, tuple(pending.files), tuple(report))


def calibrate(photos: Path | str, checkerboard: Numbers, python: Path | str | None = None) -> Answer:
    """Only to check a lens: `video` calibrates for itself."""
    job = Job((), DETECTOR, Watcher(), checkerboard=pattern_given(checkerboard), calibration=existing(photos))
    with tempfile.TemporaryDirectory(prefix="pigraph-") as scratch:
        return finish(answering(job, Path(scratch), python))


def labels_of(path: Path) -> Path | None:
    """The user's labels of a video: beside it, under its name."""
    return next((each for each in (path.with_suffix(".csv"), path.with_suffix(".CSV")) if each.is_file()), None)


def _folders(source: Path, out: Path) -> dict[Path, Path]:
    """Where each video's files go."""
    folders = {source: out}
    if source.is_dir():
        if not (paths := files_in(source, VIDEOS)):
            raise PiGraphError(f"{source}: holds no video. Videos are {', '.join(VIDEOS)} files.")
        stems = [path.stem.casefold() for path in paths]
        folders = {
            path: out / (path.stem if stems.count(path.stem.casefold()) == 1 else path.name.replace(".", " "))
            for path in paths
        }
        checked_output(out / MODEL, MODEL_SUFFIX)
    for path, folder in folders.items():
        for file in (checked_output(folder / name, Path(name).suffix) for name in FILES):
            if file.resolve() in (path.resolve(), path.with_suffix(".csv").resolve()):
                raise PiGraphError(f"{file}: would be overwritten by the result. Give another folder for that.")
    return folders


def _watcher(known: Model | None, features: Path | str | None) -> Watcher:
    watcher = known.watcher if known and known.watcher else Watcher()
    return watcher if features is None else replace(watcher, features=str(features))


def _check(job: Job) -> None:
    if job.corners and job.square:
        raise PiGraphError("Give the table's corners or a checkerboard's square, and not both.")
    if (job.square or job.calibration) and not job.checkerboard:
        raise PiGraphError("Say how many inner corners the checkerboard has along each side, such as 9x6.")
    if job.checkerboard and not job.square and not job.corners:
        raise PiGraphError("Give the side of the checkerboard's squares in metres, such as 0.025.")


def _learned(known: Model | None, answer: Answer, plots: Sequence[Path]) -> Steps[Model]:
    """All else that the given model knows is kept."""
    watcher = answer.watcher if answer.watcher and (answer.watcher.segmenter or answer.watcher.states) else None
    return (yield from with_plots(replace(known or Model({}, {}), watcher=watcher, notes=()), plots))


def _likely(plot: Plot, known: Model | None) -> tuple[tuple[str, float], ...]:
    found = next_actions(plots_of(known), plot.items, plot.steps) if plot.items else ()
    return tuple((text_of(step), chance) for step, chance in found)
