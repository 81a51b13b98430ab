"""The header of a PLY file."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from ..errors import PiGraphError
from .surfaces import check_count, read_head

_BYTE_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPES = {  # as `struct` and numpy both spell them
    **dict(zip(("char", "uchar", "short", "ushort", "int", "uint", "float", "double"), "bBhHiIfd", strict=True)),
    **dict(zip(("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"), "bBhHiIqQ", strict=True)),
    **dict(zip(("float16", "float32", "float64"), "efd", strict=True)),
}
END = r"(?im)(?:^|(?<=\r))[ \t]*end_header[ \t]*"


class Property(NamedTuple):
    name: str
    kind: str
    length_kind: str | None = None  # for a list


class Element(NamedTuple):
    name: str
    rows: int
    properties: list[Property]


class Header(NamedTuple):
    byte_order: str  # empty for a text file
    elements: list[Element]
    size: int  # bytes before a binary body

    @property
    def vertex_count(self) -> int:
        return next((element.rows for element in self.elements if element.name == "vertex"), 0)


def read_header(path: Path) -> Header:
    """Refuses a file past the limits without reading its body."""
    text = read_head(path)
    if text.removeprefix("\xef\xbb\xbf").lstrip()[:3].lower() != "ply":
        raise PiGraphError(f"{path}: {'is not a PLY file: it does not start with `ply`' if text else 'is empty'}.")
    end = re.search(END, text)
    if end is None:
        raise PiGraphError(f"{path}: its PLY header has no `end_header`.")
    byte_order, elements = _declarations(path, text[: end.start()])
    # A binary body may start with the byte of a line feed, so one is skipped only where the header has them too.
    line_end = next((mark for mark in ("\r\n", "\n") if mark in text[: end.start()]), "\r")
    return Header(byte_order, elements, end.end() + (len(line_end) if text.startswith(line_end, end.end()) else 1))


def _declarations(path: Path, text: str) -> tuple[str, list[Element]]:
    byte_order = None
    elements: list[Element] = []
    for line in re.split(r"[\r\n]", text.lower()):
        try:
            match line.split():
                case ["format", name, *_]:
                    byte_order = _BYTE_ORDERS[name]
                case ["element", name, rows] if int(rows) >= 0:
                    check_count(path, int(rows), {"vertex": "points", "face": "faces"}.get(name, f"rows of {name!r}"))
                    elements.append(Element(name, int(rows), []))
                case ["property", "list", length_kind, kind, name, *_]:
                    elements[-1].properties.append(Property(name, _TYPES[kind], _TYPES[length_kind]))
                case ["property", kind, name, *_]:
                    elements[-1].properties.append(Property(name, _TYPES[kind]))
                case ["format" | "element" | "property", *_]:
                    raise ValueError(line)
        except (LookupError, ValueError) as error:
            raise PiGraphError(f"{path}: cannot understand the PLY header line {line.strip()[:80]!r}.") from error
    if byte_order is None:
        raise PiGraphError(f"{path}: its PLY header has no `format` line.")
    return byte_order, elements
