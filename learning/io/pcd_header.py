"""The header of a PCD file, the Point Cloud Library's format."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from ..errors import PiGraphError
from .surfaces import check_count, read_head

DATA = r"(?im)(?:^|(?<=\r))[ \t]*data[ \t]+(\w+)[ \t]*"
MOST_POINT_BYTES = 1 << 20  # the longest descriptors that PCL stores take 8 kB a point
_ENCODINGS = ("ascii", "binary", "binary_compressed")
_SIZES = {"f": (2, 4, 8), "i": (1, 2, 4, 8), "u": (1, 2, 4, 8)}


class Field(NamedTuple):
    name: str  # in lower case; `_` is padding
    kind: str  # as numpy spells it
    size: int  # bytes of one value
    values: int  # for each point


class Header(NamedTuple):
    fields: list[Field]
    points: int
    encoding: str
    size: int  # bytes before a binary body


def read_header(path: Path) -> Header:
    """Refuses a file past the limits without reading its body."""
    text = read_head(path)
    data = re.search(DATA, text)
    if data is None:
        raise PiGraphError(f"{path}: {'is not a PCD file: it has no `DATA` line' if text.strip() else 'is empty'}.")
    if data[1].lower() not in _ENCODINGS:
        raise PiGraphError(f"{path}: its DATA is {data[1][:40]!r}; PCD has {', '.join(_ENCODINGS)}.")
    above = text[: data.start()].removeprefix("\xef\xbb\xbf").lower()
    lines = {words[0]: words[1:] for line in re.split(r"[\r\n]", above) if (words := line.partition("#")[0].split())}
    line_end = 2 if text.startswith("\r\n", data.end()) else 1
    return Header(_fields(path, lines), _points(path, lines), data[1].lower(), data.end() + line_end)


def _whole_numbers(path: Path, lines: dict[str, list[str]], key: str, default: list[int]) -> list[int]:
    """A line's numbers, which are as many as in the default."""
    if key not in lines:
        return default
    if len(lines[key]) != len(default) or not all(re.fullmatch(r"[0-9]{1,30}", word) for word in lines[key]):
        stated = " ".join(lines[key])[:80]
        raise PiGraphError(f"{path}: its {key.upper()} line is {stated!r}, and needs {len(default)} whole number(s).")
    return [int(word) for word in lines[key]]


def _points(path: Path, lines: dict[str, list[str]]) -> int:
    if "points" not in lines and "width" not in lines:
        raise PiGraphError(f"{path}: its PCD header has neither POINTS nor WIDTH.")
    (width,), (height,) = (_whole_numbers(path, lines, key, [1]) for key in ("width", "height"))
    (points,) = _whole_numbers(path, lines, "points", [width * height])
    check_count(path, max(points, width * height), "points")
    if not points:
        raise PiGraphError(f"{path}: holds no points.")
    return points


def _fields(path: Path, lines: dict[str, list[str]]) -> list[Field]:
    names = lines.get("fields") or lines.get("columns") or []
    if not {"x", "y", "z"} <= set(names):
        raise PiGraphError(f"{path}: its FIELDS have no x, y and z.")
    sizes = _whole_numbers(path, lines, "size", [4] * len(names))
    counts = _whole_numbers(path, lines, "count", [1] * len(names))
    types = lines.get("type", ["f"] * len(names))
    if len(types) != len(names):
        raise PiGraphError(f"{path}: has {len(names)} FIELDS, but a TYPE for {len(types)}.")
    fields = []
    for name, letter, size, count in zip(names, types, sizes, counts, strict=True):
        if size not in _SIZES.get(letter, ()):
            raise PiGraphError(f"{path}: its field {name[:40]!r} has the unknown type {letter[:9].upper()}{size}.")
        fields.append(Field(name, f"<{letter}{size}", size, count))
    if (length := sum(field.size * field.values for field in fields)) > MOST_POINT_BYTES:
        raise PiGraphError(f"{path}: declares {length:,} bytes a point; the limit is {MOST_POINT_BYTES:,}.")
    return [field for field in fields if field.values]
