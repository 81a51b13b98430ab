"""Tables as people and spreadsheets save them: any delimiter, decimal commas, a title on top, blank lines."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import PiGraphError
from .text import read_text

DELIMITERS = ("\t", ";", ",", "|", " ")  # the comma comes late because it may be a decimal mark
TITLE_LINES = 40  # how far down a table may start
NO_VALUE = frozenset({"", "-", "na", "n/a", "#n/a", "null", "none", "-nan(ind)"})
ROW = rb'\n[ \t"]{0,9}[^\s,;|"#]'  # how a row starts, for counting them in a file that is too large to hold
_CONTENT = re.compile(r'[^\s,;|"]')
_QUOTED = re.compile(r'(?m)(?<![^\n\t;,|])"[^"]*(?:""[^"]*)*"(?=[\t;,|]|$)')  # a whole cell


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    delimiter: str
    header: tuple[str, ...]  # as written, trimmed; empty if there is none
    lines: Sequence[str]  # the rows below the header
    line_numbers: Sequence[int]  # of each row in the file, from 1

    def rows(self) -> Iterator[list[str]]:
        """Each row's trimmed cells."""
        return (cells(line, self.delimiter) for line in self.lines)

    def records(self) -> list[dict[str, str]]:
        """Each row by `column_name`. Cells that a short row lacks are empty."""
        names = [column_name(name) for name in self.header]
        return [dict(zip(names, row + [""] * len(names), strict=False)) for row in self.rows()]

    def numbers(self, columns: Sequence[int]) -> Floats:
        """(rows, columns). An empty cell is NaN; one that is no number is refused."""
        widths = {line.count(self.delimiter) + 1 for line in self.lines}
        if len(widths) == 1 and (not self.header or widths == {len(self.header)}):
            plain = self.lines if self.delimiter == "," else [line.replace(",", ".") for line in self.lines]
            try:
                return np.loadtxt(plain, delimiter=self.delimiter, usecols=columns, ndmin=2, comments=None)
            except ValueError:
                pass  # read again below, cell by cell, to take the odd cells or to name the bad one
        values = np.empty((len(self.lines), len(columns)))
        for index, (line, row) in enumerate(zip(self.line_numbers, self.rows(), strict=True)):
            if len(row) <= max(columns):
                raise PiGraphError(f"{self.path}: line {line} has {len(row)} cells, and needs {max(columns) + 1}.")
            if self.header and any(row[len(self.header) :]):
                raise PiGraphError(f"{self.path}: line {line} has {len(row)} cells under {len(self.header)} names.")
            try:
                values[index] = [number(row[column]) for column in columns]
            except ValueError as error:
                raise PiGraphError(f"{self.path}: line {line}: {error}.") from error
        return values


def column_name(heading: str) -> str:
    """`Frame Num` is `frame_num`."""
    return "_".join(heading.casefold().replace("-", " ").split())


def number(cell: str) -> float:
    """A cell's value, with a decimal point or comma; NaN if it has none. Raises ValueError."""
    try:
        return float(cell.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        if cell.casefold() in NO_VALUE:
            return np.nan
        raise ValueError(f"{cell[:40]!r} is not a number") from None


def cells(line: str, delimiter: str) -> list[str]:
    """One line's cells, unquoted and trimmed."""
    if '"' in line and len(line) < csv.field_size_limit():
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    return line.split() if delimiter == " " else [cell.strip() for cell in line.split(delimiter)]


def find_table(path: Path, text: str, is_first: Callable[[list[str]], bool], header: bool = True) -> Table | None:
    """The table that starts at the first line whose cells satisfy `is_first`. Lines that start with # are notes."""
    found = [(count, line) for count, line in enumerate(text.split("\n"), 1) if _CONTENT.search(line)]
    for start, (_, first) in enumerate(found[:TITLE_LINES]):
        for delimiter in DELIMITERS:
            if is_first(names := cells(first, delimiter)):
                below = [row for row in found[start + header :] if row[1] != first or not header]
                below = [row for row in below if not row[1].startswith(("# ", "##"))]
                lines, counts = [line for _, line in below], [count for count, _ in below]
                return Table(path, delimiter, tuple(names) if header else (), lines, counts)
    return None


def read_table(path: str | Path, columns: Sequence[str]) -> Table:
    """The table whose header has these lower-case column names, in any order and case, among any others."""
    text = _unbroken(read_text(path))
    table = find_table(Path(path), text, lambda names: set(columns) <= set(map(column_name, names)))
    if table is None:
        raise PiGraphError(f"{path}: has no header with the columns {', '.join(columns)}.")
    return table


def _unbroken(text: str) -> str:
    """A line break in a quoted cell becomes a space. It moves to the end of its row, so lines keep their numbers."""
    rows = _QUOTED.sub(lambda cell: cell[0].replace("\n", "\r"), text).split("\n")
    return "\n".join(row.replace("\r", " ") + "\n" * row.count("\r") for row in rows)
