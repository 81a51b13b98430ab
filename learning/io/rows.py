"""Millions of text rows as numbers, a block at a time."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import PiGraphError
from .table import cells, number

_BLOCK = 1 << 18  # characters. An odd line slows only its own block
_NO_ROW = re.compile(r'[\s,;|"]*(#|//|$)')  # a blank line, a row of empty cells or a comment


def number_rows(
    path: Path,
    text: str,
    start: int,
    delimiter: str,
    columns: Sequence[int],
    skip: Callable[[str], bool] = lambda line: False,
) -> Floats:
    """(rows, columns) of a text from a character on. `skip` is asked about each line that is no row of numbers."""
    blocks, line_number = [np.zeros((0, len(columns)))], text.count("\n", 0, start) + 1
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        block = text[start:end]
        rows = _plain(block, delimiter, columns)
        blocks.append(_one_by_one(path, block, line_number, delimiter, columns, skip) if rows is None else rows)
        start, line_number = end, line_number + block.count("\n")
    return np.concatenate(blocks)


def _plain(block: str, delimiter: str, columns: Sequence[int]) -> Floats | None:
    lines = (block if delimiter == "," else block.replace(",", ".")).split("\n")
    try:
        with warnings.catch_warnings(action="ignore"):  # that a block is blank
            return np.loadtxt(
                lines, delimiter=None if delimiter == " " else delimiter, usecols=columns, ndmin=2, comments=None
            )
    except ValueError:
        return None


def _one_by_one(
    path: Path, block: str, first: int, delimiter: str, columns: Sequence[int], skip: Callable[[str], bool]
) -> Floats:
    rows, width = [], max(columns, default=0) + 1
    for line_number, line in enumerate(block.split("\n"), first):
        if _NO_ROW.match(line):
            continue
        row = cells(line.strip() if delimiter == " " else line, delimiter)
        try:
            if len(row) < width:
                raise ValueError(f"it has {len(row)} of {width} columns")
            rows.append([number(row[column]) for column in columns])
        except ValueError as error:
            if not skip(line):
                raise PiGraphError(f"{path}: line {line_number}: {error}.") from error
    return np.array(rows, float).reshape(len(rows), len(columns))
