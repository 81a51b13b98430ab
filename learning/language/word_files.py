"""A user's own words: a text file with one `word = meaning` a line."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from ..errors import PiGraphError
from ..io.drafts import write_text

HEADING = "# One word or phrase a line, then what it means: chesterfield = couch\n"
_COLUMNS = ("word", "meaning")  # a spreadsheet's header may name them, in any order and among others
_SEPARATOR = re.compile(r"=>|->|[=:,;\t\N{RIGHTWARDS ARROW}]")
_QUOTES = "\"'\u2018\u2019\u201c\u201d "


def read_words(path: str | Path) -> dict[str, str]:
    """Each word and its meaning, in lower case. A colon, comma, semicolon, tab or arrow may stand for `=`."""
    from ..io.text import read_text  # loads numpy, which parsing does not need

    words: dict[str, str] = {}
    columns: list[int] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        row = [_tidy(cell) for cell in _SEPARATOR.split(line.partition("#")[0])]
        if not words and set(_COLUMNS) <= set(row):
            columns = [row.index(name) for name in _COLUMNS]
            continue
        if not any(row):
            continue
        cells = [cell for cell in ([row[n] for n in columns if n < len(row)] if columns else row) if cell]
        if len(cells) != 2:
            raise PiGraphError(f"{path}: line {number}, {line.strip()[:60]!r}, is not like 'chesterfield = couch'.")
        word, meaning = cells
        if words.setdefault(word, meaning) != meaning:
            raise PiGraphError(f"{path}: line {number} gives {word!r} a second meaning; it is {words[word]!r} above.")
    return words


def write_words(path: str | Path, words: Mapping[str, str]) -> None:
    """Writes the file whole or not at all."""
    for text in (*words, *words.values()):
        if not _tidy(text) or "#" in text or _SEPARATOR.search(text) or not _tidy(text).isprintable():
            raise PiGraphError(f"{text!r} cannot be saved as a word. Use letters, digits, spaces and hyphens.")
    lines = [f"{_tidy(word)} = {_tidy(meaning)}\n" for word, meaning in words.items()]
    write_text(path, HEADING + "".join(lines))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".").strip(_QUOTES)
