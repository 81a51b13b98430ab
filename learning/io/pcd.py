"""PCD point clouds. VIEWPOINT says where the sensor stood and, as in PCL's own reader, moves no point."""

from __future__ import annotations

import re
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..errors import PiGraphError
from . import lzf
from .pcd_header import DATA, Field, Header, read_header
from .rows import number_rows
from .surfaces import Surface, cloud, cut_short, unit_colours
from .text import MOST_UNPACKED, read_bytes, read_text

_WANTED = ("x", "y", "z", "rgb", "rgba", "r", "g", "b")
_SIZES = struct.Struct("<II")  # packed and unpacked

_Columns = dict[str, NDArray[Any]]


def read_pcd(path: Path) -> Surface:
    header = read_header(path)
    columns = {"ascii": _text, "binary": _binary, "binary_compressed": _compressed}[header.encoding](path, header)
    if not {"x", "y", "z"} <= columns.keys():
        raise PiGraphError(f"{path}: its x, y or z has a COUNT of 0.")
    with np.errstate(invalid="ignore"):  # for a signalling NaN
        return cloud(np.stack([columns[axis].astype(float) for axis in "xyz"], axis=1), _colours(columns))


def _starts(fields: list[Field], lengths: list[int]) -> dict[Field, int]:
    """Where each wanted field starts, given how long all are."""
    starts = np.cumsum([0, *lengths]).tolist()
    return {field: start for field, start in zip(fields, starts, strict=False) if field.name in _WANTED}


def _text(path: Path, header: Header) -> _Columns:
    text = read_text(path)
    data = re.search(DATA, text)
    start = data.end() if data else len(text)
    fields = header.fields
    first = re.compile(r"\S.*").search(text, start)
    if first and len(first[0].split()) < sum(field.values for field in fields):
        fields = _unpadded(fields)
    starts = _starts(fields, [field.values for field in fields])
    rows = number_rows(path, text, start, " ", list(starts.values()))
    if len(rows) < header.points:
        raise cut_short(path, header.points, len(rows))
    if len(rows) > header.points:
        raise PiGraphError(f"{path}: declares {header.points:,} points and holds {len(rows):,}.")
    return {
        field.name: _bits(column) if field.name.startswith("rgb") else column
        for field, column in zip(starts, rows.T, strict=True)
    }


def _bits(colours: Floats) -> NDArray[Any]:
    """Packed colours are printed as a whole number, or by older programs as the float with the same bits."""
    with np.errstate(invalid="ignore", over="ignore"):
        whole = (colours == np.round(colours)) & (np.abs(colours) < 2**32)
        return np.where(whole, colours.astype(np.int64).astype("<u4"), colours.astype("<f4").view("<u4"))


def _unpadded(fields: list[Field]) -> list[Field]:
    """PCL leaves padding out of text and compressed bodies; other programs do not."""
    return [field for field in fields if field.name != "_"]


def _binary(path: Path, header: Header) -> _Columns:
    lengths = [field.size * field.values for field in header.fields]
    content = read_bytes(path)
    if (held := max(0, len(content) - header.size) // max(1, sum(lengths))) < header.points:
        raise cut_short(path, header.points, held)
    return {
        field.name: np.ndarray(header.points, field.kind, content, header.size + start, (sum(lengths),))
        for field, start in _starts(header.fields, lengths).items()
    }


def _compressed(path: Path, header: Header) -> _Columns:
    """One field of every point comes before the next field."""
    start = header.size + _SIZES.size
    if len(head := read_bytes(path, start)) < start:
        raise cut_short(path, header.points, 0)
    packed, size = _SIZES.unpack_from(head, header.size)
    if size > MOST_UNPACKED:
        raise PiGraphError(f"{path}: unpacks to {size:,} bytes; the limit is {MOST_UNPACKED:,}.")
    if (held := path.stat().st_size - start) < packed:
        raise PiGraphError(f"{path}: is cut short: it declares {packed:,} packed bytes and holds {held:,}.")
    for fields in (header.fields, _unpadded(header.fields)):
        lengths = [field.size * field.values * header.points for field in fields]
        if sum(lengths) == size:
            break
    else:
        raise PiGraphError(f"{path}: is damaged: {size:,} unpacked bytes are not its {header.points:,} points.")
    try:
        body = lzf.unpack(read_bytes(path, start + packed)[start:], size)
    except ValueError as error:
        raise PiGraphError(f"{path}: its compressed data is damaged: {error}.") from error
    return {
        field.name: np.ndarray(header.points, field.kind, body, at, (field.size * field.values,))
        for field, at in _starts(fields, lengths).items()
    }


def _colours(columns: _Columns) -> Floats | None:
    packed = columns.get("rgb", columns.get("rgba"))
    if packed is not None and packed.itemsize == 4:
        return np.asarray(np.ascontiguousarray(packed).view(np.uint8).reshape(-1, 4)[:, 2::-1] / 255)
    if {"r", "g", "b"} <= columns.keys():
        return unit_colours(np.stack([columns[channel].astype(float) for channel in "rgb"], axis=1))
    return None
