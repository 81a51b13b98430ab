"""Text and JSON files, however they were saved."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import PiGraphError

MAX_NESTING = 200  # brackets inside brackets; real files stay under 20
MOST_UNPACKED = 2_000_000_000  # bytes, of all that one file holds packed
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_JSON_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)  # or what is left of one
_BLOCK, _OVERLAP = 1 << 20, 64  # bytes that are searched at a time, and the longest match that is sure to be found
_ONE_LINE_END = bytes.maketrans(b"\r", b"\n")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def read_bytes(path: str | Path, limit: int = -1) -> bytes:
    """A file's content, or its first `limit` bytes."""
    try:
        with Path(path).open("rb") as file:
            return file.read(limit)
    except (OSError, ValueError) as error:
        raise PiGraphError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}.") from error


def read_text(path: str | Path, limit: int = -1) -> str:
    """A text file, or its first `limit` bytes, with `\\n` ending its lines. It may be UTF-8, UTF-16 or Latin-1."""
    data = read_bytes(path, limit)
    if "\0" in (text := decoded(data, whole=len(data) != limit)):
        raise PiGraphError(f"{path}: is not a text file, or is damaged.")
    return text


def decoded(data: bytes, whole: bool = True) -> str:
    """As `read_text`. What is not `whole` may end inside a letter."""
    try:
        text = codecs.getincrementaldecoder(_encoding(data))().decode(data, final=whole)
    except UnicodeError:
        text = _western(data.removeprefix(codecs.BOM_UTF8))
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def holds_more(path: str | Path, pattern: bytes, most: int) -> bool:
    """Whether a text file has more than `most` matches of a short ASCII pattern, found without holding the file.

    Each line has a `\\n` before it. A file that cannot be read has none: reading it will name the cause.
    """
    count, rest, find = 0, b"\n", re.compile(pattern).findall
    with suppress(OSError, ValueError), Path(path).open("rb") as file:
        while Path(path).stat().st_size > most and count <= most and (block := file.read(_BLOCK)):
            text = rest + block.translate(_ONE_LINE_END, b"\0")  # ASCII in UTF-16 is ASCII and zeros
            count, rest = count + len(find(text)) - len(find(rest)), text[-_OVERLAP:]
    return count > most


def _encoding(data: bytes) -> str:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    # UTF-16 without a mark shows in the zero half of each ASCII letter.
    even, odd = data[0:200:2].count(0), data[1:200:2].count(0)
    return "utf-8" if abs(even - odd) <= len(data[:200]) / 8 else "utf-16-be" if even > odd else "utf-16-le"


def _western(data: bytes) -> str:
    """Windows' superset of Latin-1 holds the curly quotes and dashes, but leaves five bytes undefined."""
    try:
        return data.decode("cp1252")
    except UnicodeError:
        return data.decode("latin-1")


def read_json(path: str | Path, pairs: Callable[[list[Any]], Any] | None = None) -> Any:  # noqa: ANN401 (open-ended)
    """A JSON file's value. NaN and Infinity are accepted. `pairs` makes each object from its keys and values."""
    return json_in(path, read_text(path), pairs)


def read_edited_json(path: str | Path) -> Any:  # noqa: ANN401
    """Of a file that people edit. A key with two values is refused, where JSON would keep the last in silence."""

    def checked(pairs: list[tuple[str, object]]) -> dict[str, object]:
        last = dict(pairs)
        for key, value in pairs:
            if value is not last[key] and value != last[key]:
                raise PiGraphError(f"{path}: gives {key!r} twice.")
        return last

    return read_json(path, checked)


def json_in(path: str | Path, text: str, pairs: Callable[[list[Any]], Any] | None = None) -> Any:  # noqa: ANN401
    """`read_json`, of a text that came from that file."""
    if not text or text.isspace():
        raise PiGraphError(f"{path}: is empty.")
    if _nesting(text) > MAX_NESTING:
        raise PiGraphError(f"{path}: is nested more than {MAX_NESTING} deep.")
    try:
        return json.loads(text, object_pairs_hook=pairs)
    except json.JSONDecodeError as error:
        raise PiGraphError(f"{path}: is not valid JSON: {error}.") from error
    except ValueError as error:
        raise PiGraphError(f"{path}: holds a number that is too long.") from error


def _nesting(text: str) -> int:
    brackets = np.frombuffer(_JSON_STRING.sub(b"", text.encode()).translate(None, _NOT_BRACKETS), np.uint8)
    steps = np.where(np.isin(brackets, list(b"[{")), np.int8(1), np.int8(-1))
    return int(steps.cumsum(dtype=np.int32).max(initial=0))
