"""Fountain's marks inside the text: the boneyard, notes, emphasis and escapes."""

from __future__ import annotations

import re
import unicodedata

from .elements import Line
from .script import Skipped

_OPENING = re.compile(r"(?<!\\)(?:/\*|\[\[)")
_NOTE_END = re.compile(r"\]\]|\n ?\n|\Z")  # a blank line ends the search, unless it has two spaces
_CUT = "\0"  # stands where something was taken out
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")
_ESCAPE = re.compile(r"\\([\\*_\[\]/#@!~^=.<>])")
_EMPHASIS = re.compile(r"(\*{1,3})(?=[^\s*])([^*]*[^\s*])\1|(?<![^\W_])_(?=[^\s_])([^_]*[^\s_])_(?![^\W_])")
_MARK = re.compile(r"[\\*_]")
_HIDDEN = 0xD800  # an escaped mark waits among the surrogates, which no text has


def lines_of(text: str) -> tuple[list[Line], list[Skipped]]:
    """The lines without notes and cut text, and those. A line that held nothing else is left out."""
    text = re.sub("\r\n?|[\x0b\x85\u2028\u2029]", "\n", unicodedata.normalize("NFC", text))
    text = re.sub("[\xa0\u2000-\u200a\u202f]", " ", _UNSEEN.sub("", text).replace("\f", ""))
    kept, skipped, at, number, unclosed = [], [], 0, 1, -1
    while opening := _OPENING.search(text, at):
        start = opening.start()
        kept.append(text[at:start])
        number += text.count("\n", at, start)
        if opening[0] == "/*":
            close = text.find("*/", start + 2)
            at = close + 2 if close >= 0 else len(text)
            reason = "Cut text is not acted." if close >= 0 else "Cut text, to the end: '/*' has no '*/'."
        else:
            end = _NOTE_END.search(text, start) if start > unclosed else None
            if not end or end[0] != "]]":
                unclosed, at = end.start() if end else unclosed, opening.end()
                kept.append(opening[0])
                continue
            at, reason = end.end(), "A note is not acted."
        skipped.append(Skipped(number, " ".join(text[start:at].split()), reason))
        breaks = text.count("\n", start, at)
        kept.append(_CUT + f"\n{_CUT}" * breaks)
        number += breaks
    lines = enumerate("".join((*kept, text[at:])).split("\n"), 1)
    left = ((n, line.replace(_CUT, ""), _CUT in line) for n, line in lines)
    return [Line(n, line.expandtabs(4)) for n, line, cut in left if line.strip() or not cut], skipped


def unmarked(text: str) -> str:
    """One line as it is printed."""
    if not _MARK.search(text):
        return " ".join(text.split())
    text = _ESCAPE.sub(lambda mark: chr(_HIDDEN + ord(mark[1])), text)
    for _ in range(3):  # underlined, bold and italic
        text = _EMPHASIS.sub(lambda marked: marked[2] or marked[3], text)
    return " ".join(re.sub("[\ud800-\ud87f]", lambda mark: chr(ord(mark[0]) - _HIDDEN), text).split())
