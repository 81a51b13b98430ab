"""Text in any script and direction, broken into lines no wider than a measure."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from fpdf.bidi import BidiParagraph
from fpdf.unicode_script import UnicodeScript, get_unicode_script

from .fonts import Face, Fonts

NO_START = frozenset("、。，．・：；？！ー〜…‥）」』】〕〉》］｝々ぁぃぅぇぉっゃゅょァィゥェォッャュョ,.!?:;)]}")  # noqa: RUF001
NO_END = frozenset("（「『【〔〈《［｛([{")  # noqa: RUF001
_SHARED = (UnicodeScript.COMMON, UnicodeScript.INHERITED, UnicodeScript.UNKNOWN)
_JOINERS = "\u200c\u200d"


class Run(NamedTuple):
    """Letters of one font, script and direction, in the order in which they are read."""

    text: str
    face: Face
    backwards: bool
    width: float  # ems


class Line(NamedTuple):
    runs: tuple[Run, ...]  # from left to right
    backwards: bool  # its paragraph is read from the right

    @property
    def width(self) -> float:
        return sum(run.width for run in self.runs)


class _Letter(NamedTuple):
    text: str
    face: Face
    level: int  # of the bidirectional algorithm: odd ones run from the right
    script: UnicodeScript


def printable(text: str) -> str:
    """Composed, with plain spaces and newlines, and no control codes."""
    lines = unicodedata.normalize("NFC", text).splitlines()
    spaced = (re.sub(r"[ \t]+", " ", line).strip() for line in lines)
    return "\n".join("".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cs")) for line in spaced)


def lines_of(text: str, fonts: Fonts, measure: float, bold: bool = False) -> list[Line]:
    """`measure` is in ems. Each line of the text is a paragraph."""
    lines = []
    for paragraph in filter(None, fonts.settable(printable(text)).split("\n")):
        letters, backwards = _letters(paragraph, fonts, bold)
        lines += [Line(_ordered(some), backwards) for some in _broken(letters, measure)]
    return lines


def _letters(text: str, fonts: Fonts, bold: bool) -> tuple[list[_Letter], bool]:
    levels, backwards = [0] * len(text), False
    if any(unicodedata.bidirectional(letter) in ("R", "AL", "AN", "RLE", "RLO", "RLI") for letter in text):
        paragraph = BidiParagraph(text)
        known = {each.character_index: each.embedding_level for each in paragraph.get_characters()}
        backwards = bool(paragraph.base_embedding_level)
        for place in range(len(text)):
            levels[place] = known.get(place, levels[place - 1] if place else int(backwards))
    letters, script = [], UnicodeScript.COMMON
    for letter, face, level in zip(text, fonts.faces(text, bold), levels, strict=True):
        script = script if get_unicode_script(letter) in _SHARED else get_unicode_script(letter)
        if letter in _JOINERS or unicodedata.category(letter) != "Cf":
            letters.append(_Letter(letter, face, level, script))
    return letters, backwards


def _runs(letters: list[_Letter]) -> Iterator[tuple[Run, int, list[float]]]:
    """Each with its level, and the width of each of its letters."""
    for (face, level, _), some in itertools.groupby(letters, lambda letter: letter[1:]):
        text = "".join(letter.text for letter in some)
        shaped, widths = face.shaped(text, bool(level % 2)), [0.0] * len(text)
        for glyph, place in zip(shaped.glyph_infos, shaped.glyph_positions, strict=True):
            widths[glyph.cluster] += place.x_advance / face.font.face.upem
        yield Run(text, face, bool(level % 2), sum(widths)), level, widths


def _broken(letters: list[_Letter], measure: float) -> Iterator[list[_Letter]]:
    """Between words; or else, in a word that is too long and in scripts without spaces, between syllables."""
    widths = [width for _, _, some in _runs(letters) for width in some]
    reach, text, start = np.cumsum([0, *widths]), "".join(letter.text for letter in letters), 0
    while start < len(letters):
        end = max(int(reach.searchsorted(reach[start] + measure, "right")) - 1, start + 1)
        if end < len(letters):
            back = range(end, start, -1)
            whole = (
                n for n in back if widths[n] and unicodedata.category(text[n])[0] != "M" and not _leads(text[n - 1])
            )
            end = next((n for n in back if _may_break(text[n - 1], text[n])), 0) or next(whole, end)
        yield letters[start : end - (text[end - 1] == " ")]
        start = end + (text[end : end + 1] == " ")


def _leads(letter: str) -> bool:
    """A Thai or Lao vowel that is written before its consonant."""
    return "\u0e40" <= letter <= "\u0e44" or "\u0ec0" <= letter <= "\u0ec4"


def _is_hangul(letter: str) -> bool:
    return get_unicode_script(letter) == UnicodeScript.HANGUL


def _may_break(before: str, after: str) -> bool:
    if " " in (before, after):
        return True
    wide = any(unicodedata.east_asian_width(letter) in "WF" and not _is_hangul(letter) for letter in (before, after))
    clings = after in NO_START or before in NO_END or unicodedata.category(after) in ("Mn", "Mc", "Sk", "Cf")
    return (wide or before in "-—") and not clings and before not in _JOINERS


def _ordered(letters: list[_Letter]) -> tuple[Run, ...]:
    """From the deepest level up, each stretch that is at least that deep is turned round."""
    runs = [(run, level) for run, level, _ in _runs(letters)]
    for depth in range(max((level for _, level in runs), default=0), 0, -1):
        stretches = itertools.groupby(runs, lambda each: each[1] >= depth)  # noqa: B023 (used up at once)
        runs = [each for deep, some in stretches for each in list(some)[:: -1 if deep else 1]]
    return tuple(run for run, _ in runs)
