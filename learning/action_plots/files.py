"""Plots in files: JSON, a text of one step a line, and the authors' labels. docs/action-plots.md has the formats."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..errors import PiGraphError
from ..io.drafts import write_text
from ..io.listing import files_under
from ..io.text import read_edited_json, read_text
from ..language.spec import check_length
from .actions import RULES, text_of
from .binding import bound
from .casting import items_for
from .documents import (
    FORMAT,
    plot_from_json,
    plot_to_json,
)
from .events import History
from .labels import LABEL, plot_of, read_events
from .plot import HAND, Plot, Step
from .rules import check_step

SNIFFED = 8192  # bytes
_FILLERS = frozenset({"the", "a", "an", "into", "onto", "from", "to", "of"})
_LABELS = re.compile(LABEL.replace("_", "[-_ ]"), re.IGNORECASE)
_GESTURE = re.compile(r'"pigraph-gesture"|"segments"\s*:')  # whose words and locations may be called anything


def read_plot(path: Path | str) -> Plot:
    """The content says which of the three it is."""
    start = read_text(path, SNIFFED)
    source: Any
    make: Callable[[Any], Plot]
    if start.lstrip().startswith(("{", "[")) or Path(path).suffix.lower() == ".json":
        source, make = read_edited_json(path), plot_from_json
    elif _LABELS.search(start) or Path(path).suffix.lower() == ".csv":
        source, make = read_events(path), plot_of
    else:
        source, make = read_text(path), _plot_from_text
    try:
        return make(source)
    except PiGraphError as error:
        raise PiGraphError(f"{path}: {error}") from None


def write_plot(plot: Plot, path: Path | str) -> None:
    """As JSON with a line for each thing and step, whole or not at all."""
    entries = []
    for key, value in plot_to_json(plot).items():
        rows = ",".join(f"\n    {json.dumps(row)}" for row in value) if isinstance(value, list) else None
        entries.append(f'  "{key}": ' + (json.dumps(value) if rows is None else f"[{rows}\n  ]"))
    write_text(path, "{\n" + ",\n".join(entries) + "\n}\n")


def steps_from_text(text: str) -> tuple[Step, ...]:
    """Steps are parted by lines, semicolons or commas, and `#` begins a note. Names keep their case."""
    steps = []
    for part in re.split(r"[\n;,]", re.sub(r"#.*", "", text)):
        check_length(part)
        words = re.sub(r"^\s*(\d+[.)]|[-*•])\s", "", part).strip().rstrip(".").split()
        if not words:
            continue
        action, objects = words[0].lower().replace("_", "-"), words[1:]
        if objects and f"{action}-{objects[0].lower()}" in RULES:
            action = f"{action}-{objects.pop(0).lower()}"
        objects = [HAND if word.lower() == HAND else word for word in objects if word not in _FILLERS]
        steps.append(Step(action, tuple(objects)))
        check_step(len(steps), steps[-1])
    return tuple(steps)


def is_plot_file(path: Path) -> bool:
    """Whether it starts like a label file or a JSON plot. It may still be refused when it is read."""
    if path.suffix.lower() not in (".csv", ".tsv", ".json"):
        return False
    try:
        start = read_text(path, SNIFFED).lower()
    except PiGraphError:
        return False
    if path.suffix.lower() == ".json":
        return FORMAT in start or ('"steps"' in start and '"action"' in start and not _GESTURE.search(start))
    return bool(_LABELS.search(start))


def is_text_plot(path: Path) -> bool:
    """Whether it is a text with a step near its start. Notes lie in many folders, so none is learned from."""
    return path.suffix.lower() == ".txt" and any(map(_is_step, re.split(r"[\n;]", read_text(path, SNIFFED))))


def _is_step(line: str) -> bool:
    try:
        return bool(steps_from_text(line))
    except PiGraphError:
        return False


def describe_plot(path: Path) -> dict[str, Any]:
    plot = read_plot(path)
    return {
        "kind": "plot",
        "things": [item.name for item in plot.items],
        "steps": [text_of(step) for step in plot.steps],
        "seconds": round(sum(step.duration or 0 for step in plot.steps), 2),
    }


def find_plots(folder: Path | str) -> list[Path]:
    """At any depth, in order of their paths."""
    return list(filter(is_plot_file, files_under(folder)))


def read_examples(paths: Sequence[Path]) -> tuple[list[Plot], list[History]]:
    """To learn from: JSON plots, which must be possible, and the events of label files just as they were labelled."""
    plots, labelled = [], list[History]()
    for path in paths:
        if path.suffix.lower() != ".json":
            labelled.append(read_events(path))
            continue
        plot = read_plot(path)
        try:
            plots.append(Plot(plot.items, tuple(bound(plot.items, plot.steps))))
        except PiGraphError as error:
            raise PiGraphError(f"{path}: {error}") from None
    return plots, labelled


def _plot_from_text(text: str) -> Plot:
    if not (steps := steps_from_text(text)):
        raise PiGraphError("It holds no steps.")
    return Plot(items_for(steps), steps)
