"""A user's own words: a text file with one `word = meaning` a line."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..errors import PiGraphError
from ..io.drafts import write_text

HEADING = "# One word or phrase a line, then what it means: chesterfield = couch\n"
_COLUMNS = ("word", "meaning")  # a spreadsheet's header may name them, in any order and among others
_SEPARATOR = re.compile(r"=>|->|[=:,;\t\N{RIGHTWARDS ARROW}]")
_QUOTES = "\"'\u2018\u2019\u201c\u201d "


def read_words(path: str | Path) -> dict[str, str]:
    """Each word and its meaning, in lower case. A colon, comma, semicolon, tab or arrow may stand for `=`."""
    words: dict[str, str] = {}
    for number, line, cells in _rows(Path(path)):
        if len(cells) != 2:
            raise PiGraphError(f"{path}: line {number}, {line.strip()[:60]!r}, is not like 'chesterfield = couch'.")
        word, meaning = cells
        if words.setdefault(word, meaning) != meaning:
            raise PiGraphError(f"{path}: line {number} gives {word!r} a second meaning; it is {words[word]!r} above.")
    return words


def _rows(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    """Each line that says something, with its number and its filled cells. What is above a header is a title."""
    from ..io.table import TITLE_LINES, read_table  # they load numpy, which parsing does not need
    from ..io.text import read_text

    lines = read_text(path).split("\n")
    rows = [[_tidy(cell) for cell in _SEPARATOR.split(line.partition("#")[0])] for line in lines]
    top = next((n + 1 for n, row in enumerate(rows[:TITLE_LINES]) if set(_COLUMNS) <= set(row)), 0)
    if top and len(rows[top - 1]) > len(_COLUMNS):  # the other columns may hold any mark
        table = read_table(path, _COLUMNS)
        for number, line, record in zip(table.line_numbers, table.lines, table.records(), strict=True):
            if not line.lstrip().startswith("#"):
                yield number, line, [cell for name in _COLUMNS if (cell := _tidy(record[name].partition("#")[0]))]
        return
    order = -1 if top and rows[top - 1][0] != _COLUMNS[0] else 1
    for number, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
        if any(row) and (number > top or ("=" in line and number < top and not line.lower().startswith("sep="))):
            yield number, line, [cell for cell in row if cell][:: order if number > top else 1]


def write_words(path: str | Path, words: Mapping[str, str]) -> None:
    """Writes the file whole or not at all."""
    for text in (*words, *words.values()):
        if not (tidy := _tidy(text)) or "#" in tidy or _SEPARATOR.search(tidy) or not tidy.isprintable():
            raise PiGraphError(f"{text!r} cannot be saved as a word. Use letters, digits, spaces and hyphens.")
    tidied = {_tidy(word): _tidy(meaning) for word, meaning in words.items()}  # of two spellings, the later counts
    write_text(path, HEADING + "".join(f"{word} = {meaning}\n" for word, meaning in tidied.items()))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(f".{_QUOTES}").lstrip(_QUOTES)
