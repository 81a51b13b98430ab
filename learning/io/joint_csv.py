"""Tables with a `time` column and `JOINT_x`, `JOINT_y`, `JOINT_z` for any of a body's joints."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..body.track import Space
from ..errors import PiGraphError
from .table import Table, cells, find_table
from .text import read_text
from .track_file import Sightings, TrackFile, by_body, check_rows, check_size

FORMAT = "named-joint CSV"
_COORDINATE = re.compile(r"(.+?)[_. :-]([xyz])\s*(?:[(\[]\w+[)\]])?", re.IGNORECASE)
_TIME = re.compile(r"(?:t|time|timestamp|seconds)[_ ]*[(\[]?(s|sec|seconds|ms|us|usec|)[)\]]?", re.IGNORECASE)
_BODY = re.compile(r"(body|person|tracking|track)([_ ]?id)?", re.IGNORECASE)
_SECONDS = {"ms": 1e-3, "us": 1e-6, "usec": 1e-6, "\N{MICRO SIGN}s": 1e-6}
SNIFF_BYTES = 1 << 18  # holds the header of the widest table allowed
SLOWEST = 0.5  # frames a second; a column that gives fewer does not hold seconds


def is_header(names: list[str]) -> bool:
    return _coordinates(names) >= 3


def _coordinates(names: Sequence[str]) -> int:
    return sum(len(name) < 200 and _COORDINATE.fullmatch(name) is not None for name in names)


def read_joint_csv(path: Path) -> TrackFile:
    if head := find_table(path, read_text(path, SNIFF_BYTES), is_header):
        check_size(path, joints=_coordinates(head.header) // 3)
    check_rows(path)
    table = find_table(path, read_text(path), is_header)
    if table is None:
        raise PiGraphError(f"{path}: has no header with columns such as time, left_hip_x, left_hip_y, left_hip_z.")
    columns = _joint_columns(table)
    check_size(path, len(table.lines), len(columns))
    clocks = [(column, found[1]) for column, name in enumerate(table.header) if (found := _TIME.fullmatch(name))]
    if not clocks:
        raise PiGraphError(f"{path}: has no `time` column; add one, in seconds.")
    clock, time_unit = clocks[0]
    if table.lines and not re.search(r"\d", table.lines[0]):  # a row of units under the names
        time_unit = "".join(cells(table.lines[0], table.delimiter)[clock : clock + 1]).strip("()[]") or time_unit
        table = replace(table, lines=table.lines[1:], line_numbers=table.line_numbers[1:])
    values = table.numbers([clock, *(column for axes in columns.values() for column in axes)])
    if np.isnan(values[:, 0]).any():
        raise PiGraphError(f"{path}: line {table.line_numbers[np.isnan(values[:, 0]).argmax()]} has no time.")
    times = values[:, 0] * _SECONDS.get(time_unit.lower(), 1.0)
    seen = Sightings(tuple(columns), times, values[:, 1:].reshape(len(values), len(columns), 3), _bodies(table))
    file = by_body(path, FORMAT, seen, Space.UNKNOWN)
    if file.fps < SLOWEST:
        raise PiGraphError(f"{path}: its rows are {1 / file.fps:.4g} apart in time; give the time in seconds.")
    return file


def _joint_columns(table: Table) -> dict[str, list[int]]:
    """Each joint's x, y and z columns."""
    names: dict[str, str] = {}
    axes: dict[tuple[str, str], int] = {}
    for column, heading in enumerate(table.header):
        if len(heading) < 200 and (found := _COORDINATE.fullmatch(heading)):
            name = names.setdefault(found[1].casefold(), found[1])
            if axes.setdefault((name, found[2].lower()), column) != column:
                raise PiGraphError(f"{table.path}: has two columns called {heading}.")
    for name in names.values():
        for axis in "xyz":
            if (name, axis) not in axes:
                raise PiGraphError(f"{table.path}: has no column {name}_{axis}; a joint needs x, y and z.")
    return {name: [axes[name, axis] for axis in "xyz"] for name in names.values()}


def _bodies(table: Table) -> list[str] | None:
    column = next((column for column, name in enumerate(table.header) if _BODY.fullmatch(name)), None)
    return None if column is None else ["".join(row[column : column + 1]) for row in table.rows()]
