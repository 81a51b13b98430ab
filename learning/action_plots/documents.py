"""A plot as a JSON document, and back. A value that is wrong is refused with its row and key."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from dataclasses import asdict, fields
from typing import Any, TypeVar

from ..errors import PiGraphError, unknown
from .casting import items_for, noun_in
from .plot import Item, Plot, Position, Step
from .rules import check_items, check_step, counted

FORMAT, VERSION = "pigraph-plot", 1
_NO_PLOT = 'It is not an action plot, which has "steps".'
LONGEST, FURTHEST = 3600.0, 100.0  # s, m
T = TypeVar("T", Item, Step)


def plot_to_json(plot: Plot) -> dict[str, Any]:
    """Plain values, without those that are left open."""

    def row(value: Item | Step) -> dict[str, Any]:
        given = {key: each for key, each in asdict(value).items() if each is not None and each != ()}
        return {key: list(each) if isinstance(each, tuple) else each for key, each in given.items()}

    head = {"format": FORMAT, "version": VERSION} | ({"measured": True} if plot.measured else {})
    return head | {"items": [*map(row, plot.items)], "steps": [*map(row, plot.steps)]}


def plot_from_json(document: object) -> Plot:
    """Without `items`, the things are those that the steps need."""
    if not isinstance(document, dict) or document.get("format", FORMAT) != FORMAT:
        raise PiGraphError(_NO_PLOT)
    if not _is_whole(version := document.get("version", VERSION)):
        raise PiGraphError(f"Its version, {version!r}, is not a whole number.")
    if version > VERSION:
        raise PiGraphError(f"It was written by a newer PiGraph (plot version {version}; this one reads {VERSION}).")
    if "steps" not in document:
        raise PiGraphError(_NO_PLOT)
    steps = _rows(Step, document["steps"])
    for number, step in enumerate(steps, 1):
        check_step(number, step)
    if not isinstance(measured := document.get("measured", False), bool):
        raise PiGraphError('"measured" must be true or false.')
    if "items" not in document:
        return Plot(items_for(steps), steps, measured)
    check_items(items := _rows(Item, document["items"]))
    return Plot(counted(items), steps, measured)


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
