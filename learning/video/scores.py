"""How well labels agree with true ones: the paper's frame accuracy, and the edit score of Lea et al. (2016)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ..action_plots.events import Event, History


def events_at(history: History, frames: int, fps: float) -> list[Event]:
    """The one in the middle of each frame. The last lasts to the end."""
    ends = np.cumsum([seconds for _, seconds in history])
    found = ends.searchsorted((np.arange(frames) + 0.5) / fps).clip(max=len(history) - 1)
    return [history[at][0] for at in found]


def frame_accuracy(labels: Sequence[str], true: Sequence[str]) -> float:
    """In per cent."""
    return 100 * float(np.mean([one == other for one, other in zip(labels, true, strict=True)]))


def edit_score(labels: Sequence[str], true: Sequence[str]) -> float:
    """100, less the Levenshtein distance between the rows of segments as a percentage of the longer."""
    one, other = ([label for label, _ in groupby(each)] for each in (labels, true))
    row = list(range(len(other) + 1))
    for count, label in enumerate(one, 1):
        above, row = row, [count]
        for at, true_label in enumerate(other):
            row.append(min(above[at] + (label != true_label), above[at + 1] + 1, row[-1] + 1))
    return 100 * (1 - row[-1] / max(len(one), len(other)))
