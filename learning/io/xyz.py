"""XYZ and PTS point clouds: a point a line, in columns that no standard fixes."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import PiGraphError
from .rows import number_rows
from .surfaces import Surface, check_count, check_lines, cloud, cut_short, unit_colours
from .table import ROW, TITLE_LINES, cells, number
from .text import read_text

MOST_COLUMNS = 11  # that are looked at where none is named: a number, a position, an intensity, a normal and a colour
_DELIMITERS = (";", "|", ",", "\t", " ")  # a decimal comma taken for a delimiter leaves cells that are no numbers
_SAMPLE = 1 << 16  # characters in which the layout is looked for
_COUNT = re.compile(r'[\s"]*([0-9]{1,30})[\s,;|"]*')
_CHANNELS = (("r", "g", "b"), ("red", "green", "blue"), ("rf", "gf", "bf"))


class _Layout(NamedTuple):
    delimiter: str
    width: int
    first: int  # the first of three columns of numbers


def read_xyz(path: Path) -> Surface:
    check_lines(path, ROW, "points", TITLE_LINES)
    text = read_text(path)
    lines = text[:_SAMPLE].split("\n")
    layout, top = _find_layout(path, lines)
    above = [line for line in lines[:top] if line.strip(' \t,;|"')]
    counts = [int(count[1]) for line in above[-2:] if (count := _COUNT.fullmatch(line))][-1:]
    check_count(path, sum(counts), "points")

    def skip(line: str) -> bool:
        """Files that were joined repeat their titles, and a PTS file counts the points of each station."""
        if count := _COUNT.fullmatch(line) if counts else None:
            counts.append(int(count[1]))
        return bool(count) or line in above

    named = _named_columns(path, above, layout)
    columns = named or _number_columns(cells(lines[top].strip(" "), layout.delimiter), layout.first)
    rows = number_rows(path, text, sum(len(line) + 1 for line in lines[:top]), layout.delimiter, columns, skip)
    check_count(path, len(rows), "points")
    if len(rows) < sum(counts):
        raise cut_short(path, sum(counts), len(rows))
    if named:
        return cloud(rows[:, :3], unit_colours(rows[:, 3:]) if len(named) > 3 else None)
    if rows.shape[1] > 3 and len(rows) > 3 and (np.diff(rows[:, 0]) == 1).all():
        rows = rows[:, 1:]  # the points are numbered
    return cloud(rows[:, :3], _unnamed_colours(rows[:, 3:], path.suffix.lower() == ".pts"))


def _is_number(cell: str) -> bool:
    try:
        number(cell)
    except ValueError:
        return False
    return bool(cell)


def _layout_of(line: str) -> _Layout | None:
    if line.lstrip().startswith(("#", "//")):
        return None
    for delimiter in _DELIMITERS:
        row = cells(line.strip(" "), delimiter)
        numeric = "".join("1" if _is_number(cell) else "0" for cell in row)
        if "111" in numeric:
            return _Layout(delimiter, len(row), numeric.index("111"))
    return None


def _find_layout(path: Path, lines: list[str]) -> tuple[_Layout, int]:
    """How most of the first lines are laid out, and the index of the first point. A title may hold numbers too."""
    layouts = [_layout_of(line) for line in lines[: 5 * TITLE_LINES]]
    if not any(layouts):
        cause = "has no line with three numbers, x, y and z" if "".join(lines).strip() else "is empty"
        raise PiGraphError(f"{path}: {cause}.")
    usual = Counter(filter(None, reversed(layouts))).most_common(1)[0][0]
    top = next(index for index, found in enumerate(layouts) if found and found.first == usual.first)
    while top and _is_bad_row(cells(lines[top - 1].strip(" "), usual.delimiter), usual.width):
        top -= 1
    return usual, top


def _is_bad_row(row: list[str], width: int) -> bool:
    """A first row with an odd cell is to be refused, not passed over as a title."""
    numeric = sum(any(map(str.isdigit, cell)) and not re.search(r"[^\W\deE]", cell) for cell in row)
    return len(row) == width and numeric >= width - 1


def _named_columns(path: Path, above: list[str], layout: _Layout) -> list[int] | None:
    """Those of x, y and z, and of a colour if there is one. `//X`, `X (m)` and `x[mm]` all name x."""
    for line in reversed(above):
        bare = re.sub(r"\([^()]*\)|\[[^\[\]]*\]|^\W*(?:#|//)\s*", "", line.casefold()).strip(" ")
        for delimiter in dict.fromkeys((layout.delimiter, *_DELIMITERS)):
            names = cells(bare, delimiter)
            if not {"x", "y", "z"} <= set(names):
                continue
            if len(names) == layout.width:
                colour = next((channels for channels in _CHANNELS if set(channels) <= set(names)), ())
                return [names.index(name) for name in ("x", "y", "z", *colour)]
            if delimiter == layout.delimiter != " " and (delimiter == "," or names[:3] != ["x", "y", "z"]):
                raise PiGraphError(f"{path}: names {len(names)} columns, but its points have {layout.width}.")
    return None


def _number_columns(row: list[str], first: int) -> list[int]:
    last = next((column for column in range(first + 3, len(row)) if not _is_number(row[column])), len(row))
    return list(range(first, min(last, first + MOST_COLUMNS)))


def _unnamed_colours(extra: Floats, after_intensity: bool) -> Floats | None:
    """Normals aside, the first three columns of whole numbers up to 255, or else the last three if they are shares."""
    extra = np.nan_to_num(extra, nan=0, posinf=-1, neginf=-1).clip(-2, 256)
    for start in range(extra.shape[1] - 2):
        if np.allclose(np.linalg.norm(extra[:1000, start : start + 3], axis=1), 1, atol=0.01):
            extra = np.delete(extra, slice(start, start + 3), axis=1)
            break
    for start in sorted(range(extra.shape[1] - 2), key=lambda start: after_intensity and start == 0):
        three = extra[:, start : start + 3]
        if three.min() >= 0 and 1 < three.max() <= 255 and (three == np.round(three)).all():
            return np.asarray(three / 255)
    last = extra[:, -3:]
    return last if last.shape[1] == 3 and last.min() >= 0 and 0 < last.max() <= 1 else None
