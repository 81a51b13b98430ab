"""The plot and the things that `tabletop` is given, in any of their forms."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from ...learning.action_plots.actions import NOUNS, kind_of
from ...learning.action_plots.files import read_plot, steps_from_text
from ...learning.action_plots.plot import Plot
from ...learning.beat import plain_word
from ...learning.errors import PiGraphError, unknown
from ..whole_numbers import is_whole

Listed: TypeAlias = Plot | Path | str | Sequence[str] | None
MOST_OF_A_KIND = 50


def plot_given(plot: Listed) -> Plot | None:
    if plot is None:
        return None
    if isinstance(plot, os.PathLike) or (isinstance(plot, str) and _names_a_file(plot)):
        plot = read_plot(plot)
    elif not isinstance(plot, Plot):
        lines = [plot] if isinstance(plot, str) or not isinstance(plot, Iterable) else list(plot)
        if not all(isinstance(line, str) for line in lines):
            raise PiGraphError(
                "A plot is a file, a text such as 'pour bottle cup; drink cup', or a list of such lines."
            )
        plot = Plot((), steps_from_text("\n".join(lines)))
    if not plot.steps and not plot.items:
        raise PiGraphError("The plot has no steps.")
    return plot


def _names_a_file(text: str) -> bool:
    return os.path.isfile(text) or text.lower().endswith((".json", ".csv", ".tsv", ".txt"))  # noqa: PTH113 (any length)


def counts_given(objects: Mapping[str, int] | Sequence[str] | None) -> dict[str, int]:
    if isinstance(objects, str):
        objects = _counted(objects)
    if objects is not None and not isinstance(objects, Iterable):
        raise PiGraphError(f"The objects, {objects!r}, are neither a list of nouns nor a count of each.")
    counts: Counter[str] = Counter()
    for word, count in objects.items() if isinstance(objects, Mapping) else ((word, 1) for word in objects or ()):
        if kind_of(noun := plain_word(str(word))) not in NOUNS:
            raise unknown("object", str(word), NOUNS)
        if not is_whole(count) or count > MOST_OF_A_KIND:
            raise PiGraphError(f"The number of {noun}s, {count!r}, is not a whole number from 0 to {MOST_OF_A_KIND}.")
        counts[noun] += int(count)
    return dict(+counts)


def _counted(text: str) -> dict[str, int]:
    """From `bottle=2, cup=5, book`."""
    counts: Counter[str] = Counter()
    for entry in re.sub(r"\s*=\s*", "=", text).replace(",", " ").split():
        noun, _, count = entry.partition("=")
        if "=" in entry and not count.isdecimal():
            raise PiGraphError(f"{entry!r} is neither a noun nor a count such as cup=5.")
        counts[noun] += int(count or 1)
    return counts
