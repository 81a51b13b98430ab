"""PLY scans. trimesh is not used: it fails on binary files that mix quads with triangles or that end early."""

from __future__ import annotations

import re
import struct
from array import array
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..errors import PiGraphError
from .ply_header import END, Element, Property, read_header
from .surfaces import Surface, cut_short, ranks, triangles, unit_colours
from .text import read_bytes, read_text

_CHANNELS = (("red", "green", "blue"), ("diffuse_red", "diffuse_green", "diffuse_blue"), ("r", "g", "b"))
_TEXT_BLOCK = 1 << 22  # characters turned into numbers at a time


class _Column(NamedTuple):
    values: NDArray[Any]  # every row's, end to end
    lengths: Ints | None  # of each row's list


class _Table(NamedTuple):
    columns: dict[str, _Column]
    rows: int  # that the file really holds
    end: int  # byte after the last of them


def read_ply(path: Path) -> Surface:
    header = read_header(path)
    body = memoryview(read_bytes(path))[header.size :] if header.byte_order else _text_as_doubles(path)
    tables: dict[str, _Table] = {}
    notes = []
    for element in header.elements:
        if {"vertex", "face"} <= tables.keys():
            break
        table = _read_table(
            path, body, element if header.byte_order else _of_doubles(element), header.byte_order or "="
        )
        body = body[table.end if table.rows == element.rows else len(body) :]
        tables.setdefault(element.name, table)
        if table.rows < element.rows and element.name == "vertex":
            raise cut_short(path, element.rows, table.rows)
        if table.rows < element.rows and element.name == "face":
            notes.append(f"{path.name} declares {element.rows:,} faces and holds {table.rows:,}.")
    if not header.vertex_count:
        raise PiGraphError(f"{path}: holds no points.")
    points = _stack(tables["vertex"], ("x", "y", "z"))
    if points is None:
        raise PiGraphError(f"{path}: its vertices have no x, y and z.")
    return Surface(points.astype(float), _faces(path, tables.get("face")), _colours(tables["vertex"]), tuple(notes))


def _text_as_doubles(path: Path) -> memoryview:
    """A text body is the same numbers in the same order as a binary one, so one reader serves both."""
    text = re.split(END, read_text(path), maxsplit=1)[-1].replace(",", ".") + "\n"
    numbers, start = array("d"), 0
    while start < len(text):
        end = text.index("\n", min(start + _TEXT_BLOCK, len(text) - 1)) + 1
        try:
            numbers.extend(map(float, text[start:end].split()))
        except ValueError as error:
            word = str(error).partition(": ")[2][:40]
            raise PiGraphError(f"{path}: holds {word} where a number should be.") from error
        start = end
    return memoryview(numbers.tobytes())


def _of_doubles(element: Element) -> Element:
    return element._replace(properties=[Property(p.name, "d", p.length_kind and "d") for p in element.properties])


def _read_table(path: Path, body: memoryview, element: Element, order: str) -> _Table:
    if not element.properties:
        return _Table({}, element.rows, 0)
    try:
        first = _read_ragged(body, element._replace(rows=min(1, element.rows)), order)
        if not first.rows:
            return first
        return _read_even(body, element, order, first) or _read_ragged(body, element, order)
    except (ValueError, OverflowError) as error:
        raise PiGraphError(f"{path}: is damaged: a list of its {element.name!r} has no valid length.") from error


def _read_even(body: memoryview, element: Element, order: str, first: _Table) -> _Table | None:
    """All rows at once, if every list is as long as in the first row."""
    rows, offset, columns = min(element.rows, len(body) // first.end), 0, {}

    def take(kind: str, count: int) -> NDArray[Any]:
        nonlocal offset
        dtype = np.dtype(order + kind)
        start, offset = offset, offset + count * dtype.itemsize
        return np.ndarray((rows, count), dtype, body, start, (first.end, dtype.itemsize))

    for name, kind, length_kind in element.properties:
        length = len(first.columns[name].values)
        if length_kind and (take(length_kind, 1) != length).any():
            return None
        columns[name] = _Column(take(kind, length).ravel(), np.full(rows, length) if length_kind else None)
    if rows < element.rows and any(column.lengths is not None for column in columns.values()):
        return None  # shorter rows may follow
    return _Table(columns, rows, rows * first.end)


def _read_ragged(body: memoryview, element: Element, order: str) -> _Table:
    """Walks the rows to find where each value starts and how long each list is, then gathers the values."""
    layout = [
        (struct.calcsize(order + kind), struct.Struct(order + length_kind) if length_kind else None)
        for _, kind, length_kind in element.properties
    ]
    spans, end, rows = array("q"), 0, 0
    while rows < element.rows and (row := _walk_row(body, end, layout)):
        spans.extend(row[0])
        end, rows = row[1], rows + 1
    starts, lengths = np.array(spans, np.intp).reshape(rows, len(layout), 2).T
    data, columns = np.frombuffer(body, np.uint8), {}
    for (name, kind, length_kind), (size, _), start, length in zip(
        element.properties, layout, starts, lengths, strict=True
    ):
        values = data[np.repeat(start, length * size) + ranks(length * size)].view(order + kind)
        columns[name] = _Column(values, length if length_kind else None)
    return _Table(columns, rows, end)


def _walk_row(
    body: memoryview, at: int, layout: list[tuple[int, struct.Struct | None]]
) -> tuple[list[int], int] | None:
    """Each property's start and length, and the row's end; None if the file ends first."""
    spans = []
    for size, counter in layout:
        length = 1
        if counter:
            if at + counter.size > len(body):
                return None
            (stated,) = counter.unpack_from(body, at)
            at, length = at + counter.size, int(stated)
            if length < 0 or length != stated:
                raise ValueError(stated)
        spans += [at, length]
        at += size * length
    return (spans, at) if at <= len(body) else None


def _stack(table: _Table, names: tuple[str, ...]) -> NDArray[Any] | None:
    if not all(name in table.columns and table.columns[name].lengths is None for name in names):
        return None
    return np.column_stack([table.columns[name].values for name in names])


def _faces(path: Path, table: _Table | None) -> Ints:
    if table is None or not table.rows:
        return np.zeros((0, 3), np.intp)
    corners, lengths = table.columns.get("vertex_indices") or table.columns.get("vertex_index") or (None, None)
    if corners is None or lengths is None:
        raise PiGraphError(f"{path}: its faces have no list called `vertex_indices`.")
    with np.errstate(invalid="ignore"):
        indices = corners.astype(np.intp)
    if (indices != corners).any():
        raise PiGraphError(f"{path}: is damaged: a face's corner is not a whole number.")
    return triangles(path, indices, lengths)


def _colours(table: _Table) -> Floats | None:
    for names in _CHANNELS:
        if (values := _stack(table, names)) is not None:
            whole = values.dtype.kind == "u" and values.dtype.itemsize <= 2
            return np.asarray(values / np.iinfo(values.dtype).max) if whole else unit_colours(values.astype(float))
    return None
