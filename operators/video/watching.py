"""Watching a video, and performing its plot; or watching a folder of them, and learning a model."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Context, Event

from ...learning.errors import PiGraphError
from ...learning.progress import Steps, within
from ...pigraph_addon.profile import video_environment
from ...pigraph_addon.video.segment_times import SHORTEST
from ..base import PiGraphOperator
from ..fields import full_path
from ..settings import model_in_use, settings_of
from ..stepped import SteppedOperator
from ..tables.plot_list import fill_list
from ..tables.tabletop import play
from .set_up import set_up_problem
from .settings import BOARD, CORNERS, GUESS, PiGraphVideo

if TYPE_CHECKING:
    from ...pigraph_addon.results import Watched

WATCHING = "Watching"
WATCHED = 0.85  # the share of the work that is done when only the performance is left
# Written out, since their modules load numpy.
ANNOTATED, TIMELINE, MODEL = "annotated.mp4", "timeline.png", "model.pigraph"
OFFLINE = "HF_HUB_OFFLINE"


def learned_model(context: Context) -> Path | None:
    folder = settings_of(context).video.folder()
    return folder / MODEL if folder and os.path.isfile(folder / MODEL) else None  # noqa: PTH113 (it never raises)


class PIGRAPH_OT_watch(SteppedOperator):
    """Find what the hand does in the video, list it and perform it. From a folder of videos, learn a model"""

    bl_idname = "pigraph.watch"
    bl_label = "Watch"
    job = WATCHING
    _watched: Any = None  # the result, once its files are written

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if set_up_problem():
            return "Set up the Python for video first"
        return None if settings_of(context).video.source() else "Choose a video first"

    def steps(self, context: Context) -> Steps[Sequence[str]]:
        from ...pigraph_addon.video.videos import watching

        given = settings_of(context).video
        source, folder = given.source(), given.folder()
        work = watching(source, folder, model_in_use(context), python=video_environment(), **_options(given))
        with _as_online_as_blender(), closing(work):
            watched = yield from within(work, 0, 1 if source.is_dir() else WATCHED)
        if source.is_dir():
            return (f"Learned {folder / MODEL}. Press Use Its Model to generate from it.", *watched.report)
        if not watched.plots[0].items:
            return _unperformed(context, watched, "No things were found.")
        self._watched, seed = watched, settings_of(context).tabletop.seed
        try:
            report = yield from within(play(context, watched.plots[0], None, seed), WATCHED, 1)
        except PiGraphError as error:
            return _unperformed(context, watched, f"{error} Correct the list, and press Play List.")
        _note_video(context, watched)
        return (*watched.report, *report)

    def modal(self, context: Context, event: Event) -> set[Any]:
        if event.type != "ESC" or self._watched is None:
            return super().modal(context, event)
        self.cancel(context)
        return self.finish(context, _unperformed(context, self._watched, "It was stopped. Press Play List."))


class PIGRAPH_OT_use_video_model(PiGraphOperator):
    """Make the model that was learned from the videos the one in use"""

    bl_idname = "pigraph.use_video_model"
    bl_label = "Use Its Model"

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if (path := learned_model(context)) is None:
            return "Watch a folder of videos first"
        return "It is the model in use" if Path(model_in_use(context) or "") == path else None

    def run(self, context: Context) -> Sequence[str]:
        settings_of(context).model = path = str(learned_model(context))
        return (f"The model in use is {path}.",)


def _options(given: PiGraphVideo) -> dict[str, Any]:
    """A field that is hidden does not count."""
    options: dict[str, Any] = {"states": full_path(given.states), "until": round(given.until, 3) or None}
    if detector := given.detector.strip():
        options["detector"] = bpy.path.abspath(detector)
    if given.ground == CORNERS:
        if not given.corners.strip():
            raise PiGraphError("Click the table's corners first, or set Table to Guess.")
        options |= {"corners": given.corners, "table": (round(given.first_side, 4), round(given.second_side, 4))}
    if given.ground == BOARD:
        options |= {"checkerboard": tuple(given.checkerboard), "square": round(given.square / 1000, 6)}
    if given.ground != GUESS and (photos := full_path(given.calibration)):
        options |= {"checkerboard": tuple(given.checkerboard), "calibration": photos}
    return options


@contextmanager
def _as_online_as_blender() -> Iterator[None]:
    """The first use of a detector downloads it, which Blender's preferences may forbid."""
    if bpy.app.online_access or OFFLINE in os.environ:
        yield
        return
    os.environ[OFFLINE] = "1"
    try:
        yield
    except PiGraphError as error:
        if "needs the internet" not in str(error):
            raise
        raise PiGraphError(f"{error} Turn on Allow Online Access in Preferences > System.") from error
    finally:
        del os.environ[OFFLINE]


def _unperformed(context: Context, watched: Watched, reason: str) -> Sequence[str]:
    fill_list(context, watched.plots[0])
    settings_of(context).tabletop.play = ""
    _note_video(context, watched)
    return (f"The steps are listed, but not performed. {reason}", *watched.report)


def _note_video(context: Context, watched: Watched) -> None:
    given, listed = settings_of(context).video, settings_of(context).tabletop
    listed.video, listed.seconds = str(given.source()), sum(step.duration or 0 for step in watched.plots[0].steps)
    listed.partial = 0 < given.until < listed.seconds + SHORTEST / 2
