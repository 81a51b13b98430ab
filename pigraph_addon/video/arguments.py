"""What `video` is given, in any of its forms."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ...learning.errors import PiGraphError
from ...learning.video.ground import check_corners

Numbers: TypeAlias = Sequence[Any] | str | None
SIDES = 0.05, 10.0  # m, of a table
SQUARES = 0.003, 0.3  # m


def table_given(corners: Numbers, table: Numbers) -> tuple[tuple[float, ...], tuple[float, ...]]:
    pixels = _numbers(corners, 8, "The table's corners are four of X,Y in pixels")
    size = _numbers(table, 2, "The table's size is two lengths in metres, such as 1.2x0.8")
    if bool(pixels) != bool(size):
        raise PiGraphError("The table's corners and its size go together: give both.")
    if pixels:
        check_corners(np.reshape(pixels, (4, 2)))
    if not all(SIDES[0] <= side <= SIDES[1] for side in size):
        raise PiGraphError(f"The table's size, {table!r}, is not in metres: a side is from {SIDES[0]} to {SIDES[1]:g}.")
    return pixels, size


def pattern_given(checkerboard: Numbers) -> tuple[int, ...]:
    rule = "A checkerboard is given by its inner corners along each side, from 3 to 50, such as 9x6"
    counts = _numbers(checkerboard, 2, rule)
    if not all(count % 1 == 0 and 3 <= count <= 50 for count in counts):
        raise PiGraphError(f"{rule}, and not {checkerboard!r}.")
    return tuple(map(int, counts))


def square_given(square: float | None) -> float:
    (side,) = _numbers([square], 1, "A square's side is a length in metres") if square is not None else (0.0,)
    if square is not None and not SQUARES[0] <= side <= SQUARES[1]:
        raise PiGraphError(f"The side of a square, {square!r}, is not in metres: 25 mm is 0.025.")
    return side


def seconds_given(until: float | None) -> float:
    if until is not None and _numbers([until], 1, "The time to stop at is in seconds")[0] <= 0:
        raise PiGraphError(f"The time to stop at, {until!r}, is not above zero.")
    return float(until or 0)


def existing(path: Path | str | None, folder: bool = False) -> str:
    """Its absolute path, or an empty one for None."""
    if path is not None and not (Path(path).is_dir() if folder else Path(path).exists()):
        raise PiGraphError(f"{path}: no such {'folder' if folder else 'file or folder'}.")
    return "" if path is None else str(Path(path).absolute())


def _numbers(given: Numbers, count: int, rule: str) -> tuple[float, ...]:
    if given is None:
        return ()
    try:
        parts = (
            re.split(r"[\s,;x\u00d7]+", re.sub(r"[()\[\]]", " ", given.lower()).strip())
            if isinstance(given, str)
            else given
        )
        numbers = tuple(np.array(parts, float).ravel().tolist())
    except (TypeError, ValueError):
        numbers = ()
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise PiGraphError(f"{rule}, and not {given!r}.")
    return numbers
