"""A user's text where another program would act on it: in the name of a file, or in the cell of a spreadsheet."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from .drafts import draft_of

LONGEST_STEM = 200  # bytes, of the 255 that file systems allow a whole name
_NOT_IN_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.|$)")  # on Windows
_SIGN = "[=+\\-@\uff1d\uff0b\uff0d\uff20]"
_FORMULA = re.compile(rf'[\s"]*{_SIGN}|[\t\r]')


def file_stem(text: str) -> str:
    """The text as the name of one visible file on any system, less its suffix. Letters of any script are kept."""
    stem = " ".join(_NOT_IN_NAMES.sub(" ", unicodedata.normalize("NFC", text)).split()).lstrip(". -")
    stem = stem.encode()[:LONGEST_STEM].decode(errors="ignore").rstrip(". ")
    return f"_{stem}" if _DEVICE.match(stem) else stem or "untitled"


def inert(text: str, delimiter: str = ",") -> str:
    """With a `'` where a formula could begin. A spreadsheet that expects another delimiter begins cells there too."""
    others = ",;\t\r\n".replace(delimiter, "")
    text = re.sub(rf'(?<=[{others}])(?="*{_SIGN})', "'", text)
    return f"'{text}" if text != "-" and _FORMULA.match(text) else text


def write_table(
    path: Path | str, rows: Iterable[Iterable[object]], delimiter: str = ",", for_excel: bool = False
) -> None:
    """Whole or not at all, with its texts inert. Excel needs a byte order mark to tell that it is UTF-8."""
    encoding, line_end = ("utf-8-sig", "\r\n") if for_excel else ("utf-8", "\n")
    with draft_of(path) as draft, draft.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=delimiter, lineterminator=line_end).writerows(
            [inert(re.sub("\r\n?", "\n", cell), delimiter) if isinstance(cell, str) else cell for cell in row]
            for row in rows
        )
