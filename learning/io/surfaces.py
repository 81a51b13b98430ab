"""What the readers of scan formats have in common."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import PiGraphError
from .text import holds_more, read_bytes, read_text

MOST_ELEMENTS = 50_000_000  # points, or faces, of one scan
MOST_HEADER_BYTES = 1 << 20
Y_UP_TO_Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])


class Surface(NamedTuple):
    """A file's geometry, not yet checked. Vertices are in the file's order."""

    vertices: Floats  # (V, 3)
    faces: Ints  # (F, 3)
    colours: Floats | None = None  # (V, 3), sRGB from 0 to 1
    notes: tuple[str, ...] = ()


def cloud(points: Floats, colours: Floats | None) -> Surface:
    return Surface(np.ascontiguousarray(points), np.zeros((0, 3), np.intp), colours)


def read_head(path: Path) -> str:
    """The start of a file with a text header. Where a binary body may follow, each byte is one character."""
    start = read_bytes(path, MOST_HEADER_BYTES)
    return read_text(path, MOST_HEADER_BYTES) if b"\0" in start[:8] else start.decode("latin-1")


def cut_short(path: Path, declared: int, held: int) -> PiGraphError:
    return PiGraphError(f"{path}: is cut short: it declares {declared:,} points and holds {held:,}.")


def check_count(path: Path, count: int, things: str) -> None:
    if count > MOST_ELEMENTS:
        raise PiGraphError(f"{path}: has {count:,} {things}; the limit is {MOST_ELEMENTS:,}.")


def check_lines(path: Path, pattern: bytes, things: str, spare: int = 0) -> None:
    """Where no header states the count, the lines of a very large file are counted before it is held."""
    if holds_more(path, pattern, MOST_ELEMENTS + spare):
        raise PiGraphError(f"{path}: has more {things} than the limit of {MOST_ELEMENTS:,}.")


def ranks(lengths: Ints) -> Ints:
    """0 to n - 1 for each length n, end to end."""
    return np.asarray(np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths))


def triangles(path: Path, corners: Ints, lengths: Ints) -> Ints:
    """Polygons, given as their corners end to end and their lengths, cut into fans."""
    fans = np.maximum(lengths - 2, 0)
    check_count(path, int(fans.sum()), "triangles")
    first = np.repeat(np.cumsum(lengths) - lengths, fans)
    second = first + ranks(fans) + 1
    return np.asarray(corners[np.stack([first, second, second + 1], axis=1)])


def unit_colours(values: Floats) -> Floats:
    """Colours stored as numbers up to 1, 255 or 65,535, from 0 to 1."""
    values = np.nan_to_num(values)
    most = values.max(initial=0)
    return np.asarray(np.clip(values / (1 if most <= 2 else 255 if most <= 2 * 255 else 65_535), 0, 1))
