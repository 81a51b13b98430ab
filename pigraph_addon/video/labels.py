"""A corrected plot as the labels of its video."""

from __future__ import annotations

from pathlib import Path

from ...learning.action_plots.events import Timed
from ...learning.action_plots.labels import labelled_steps
from ...learning.action_plots.plot import Plot
from ...learning.errors import PiGraphError
from ..outputs import checked_output
from .videos import labels_of

MISFIT = 0.02  # s: about one row of labels


def labels_path(video: Path) -> Path:
    """Where watching the video looks for them."""
    if not video.is_file():
        raise PiGraphError(f"{video}: is no longer there. Choose the video, and watch it again.")
    return checked_output(labels_of(video) or video.with_suffix(".csv"), ".csv")


def labels_for(plot: Plot, seconds: float) -> list[Timed]:
    """Refuses a plot that does not cover just those seconds of video."""
    start = 0.0
    for number, step in enumerate(plot.steps, 1):
        if start > seconds - MISFIT:
            raise PiGraphError(
                f"The list has been continued past the video's {seconds:.2f} s. Remove the steps from {number} on."
            )
        if not step.duration:
            raise PiGraphError(f"Step {number} takes no time in the video. Move its end, or remove it.")
        start += step.duration
    history = labelled_steps(plot)
    if abs((lasts := sum(time for _, time in history)) - seconds) > MISFIT:
        raise PiGraphError(f"The list lasts {lasts:.2f} s, and its video {seconds:.2f} s. Move the last step's end.")
    return history
