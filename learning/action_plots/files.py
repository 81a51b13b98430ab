"""Plots in files: JSON, a text of one step a line, and the authors' labels. docs/action-plots.md has the formats."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TypeVar

from ..errors import PiGraphError, unknown
from ..io.drafts import write_text
from ..io.listing import files_under
from ..io.text import read_edited_json, read_text
from ..language.spec import check_length
from .actions import RULES, text_of
from .binding import bound
from .casting import items_for, noun_in
from .events import History
from .labels import LABEL, plot_of, read_events
from .plot import HAND, Item, Plot, Position, Step
from .rules import check_items, counted, refusal, rule_of

__all__ = ["items_for", "plot_from_json", "plot_to_json", "read_plot", "steps_from_text", "text_of", "write_plot"]

FORMAT, VERSION = "pigraph-plot", 1
SNIFFED = 8192  # bytes
LONGEST, FURTHEST = 3600.0, 100.0  # s, m
_FILLERS = frozenset({"the", "a", "an", "into", "onto", "from", "to", "of"})
_LABELS = re.compile(LABEL.replace("_", "[-_ ]"), re.IGNORECASE)
_GESTURE = re.compile(r'"pigraph-gesture"|"segments"\s*:')  # whose words and locations may be called anything
T = TypeVar("T", Item, Step)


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


def plot_to_json(plot: Plot) -> dict[str, Any]:
    """Plain values, without those that are left open."""

    def row(value: Item | Step) -> dict[str, Any]:
        given = {key: each for key, each in asdict(value).items() if each is not None and each != ()}
        return {key: list(each) if isinstance(each, tuple) else each for key, each in given.items()}

    head = {"format": FORMAT, "version": VERSION} | ({"measured": True} if plot.measured else {})
    return head | {"items": [*map(row, plot.items)], "steps": [*map(row, plot.steps)]}


def plot_from_json(document: object) -> Plot:
    """Without `items`, the things are those that the steps need."""
    if not isinstance(document, dict) or document.get("format", FORMAT) != FORMAT or "steps" not in document:
        raise PiGraphError('It is not an action plot, which has "steps".')
    if not _is_whole(version := document.get("version", VERSION)):
        raise PiGraphError(f"Its version, {version!r}, is not a whole number.")
    if version > VERSION:
        raise PiGraphError(f"It was written by a newer PiGraph (plot version {version}; this one reads {VERSION}).")
    steps = _rows(Step, document["steps"])
    for number, step in enumerate(steps, 1):
        _check(number, step)
    if not isinstance(measured := document.get("measured", False), bool):
        raise PiGraphError('"measured" must be true or false.')
    if "items" not in document:
        return Plot(items_for(steps), steps, measured)
    check_items(items := _rows(Item, document["items"]))
    return Plot(counted(items), steps, measured)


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
        _check(len(steps), steps[-1])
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


def _check(number: int, step: Step) -> None:
    try:
        rule_of(step)
    except PiGraphError as error:
        raise refusal(number, step, str(error)) from None


def _rows(kind: type[T], rows: object) -> tuple[T, ...]:
    what, keys = kind.__name__, [field.name for field in fields(kind)]
    if not isinstance(rows, list):
        raise PiGraphError(f'Its "{what.lower()}s" are not a list.')
    values = []
    for number, row in enumerate(rows, 1):
        try:
            if not isinstance(row, dict) or row.get(keys[0]) is None:
                raise PiGraphError(f'it has no "{keys[0]}".')
            if strange := sorted(set(row) - set(keys)):
                raise unknown("key", strange[0], keys)
            given = {key: _value(key, value) for key, value in row.items() if value is not None}
            if kind is Item and "noun" not in given:
                given["noun"] = noun_in(given["name"])
            values.append(kind(**given))
        except PiGraphError as error:
            raise PiGraphError(f"{what} {number}: {error}") from None
    return tuple(values)


def _value(key: str, value: Any) -> Any:  # noqa: ANN401 (JSON is open-ended)
    fits, due, make = _VALUES.get(key, (_is_word, "a word", str))
    if not fits(value):
        raise PiGraphError(f'"{key}" is {json.dumps(value)[:40]}, and must be {due}.')
    return make(value)


def _is_word(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_number(value: object, most: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= most


def _is_whole(value: Any) -> bool:  # noqa: ANN401
    return _is_number(value, 1e9) and value >= 0 and value % 1 == 0


def _all(value: object, fits: Callable[[Any], bool]) -> bool:
    return isinstance(value, list) and all(map(fits, value))


def _position(value: list[float]) -> Position:
    return float(value[0]), float(value[1])


_VALUES: dict[str, tuple[Callable[[Any], bool], str, Callable[[Any], object]]] = {
    "action": (_is_word, "a word", lambda v: v.strip().lower()),
    "noun": (_is_word, "a word", lambda v: v.strip().lower()),
    "state": (_is_whole, "a whole number from 0", int),
    "states": (lambda v: _all(v, _is_whole), "a list of whole numbers", lambda v: tuple(map(int, v))),
    "objects": (lambda v: _all(v, _is_word), "a list of names", tuple),
    "position": (lambda v: _all(v, lambda x: _is_number(x, FURTHEST)) and len(v) == 2, "[x, y] in metres", _position),
    "heading": (lambda v: _is_number(v, 4 * math.pi), "an angle in radians", float),
    "duration": (lambda v: _is_number(v, LONGEST) and v > 0, f"seconds above 0, up to {LONGEST:g}", float),
    "hand": (lambda v: _is_word(v) and v.lower() in ("left", "right"), '"left" or "right"', str.lower),
}
