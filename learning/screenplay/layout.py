"""Lays a plain-text script out as Fountain: one that is indented, one from a PDF, and a play's `NAME: line`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from .elements import Line
from .formats import cue_of, heading_of, is_caption, is_transition
from .framing import is_shot
from .markup import unmarked

CUE_INDENT, DIALOGUE_INDENT = 8, 3  # columns beyond the action's, at least
_FURNITURE = re.compile(  # of a printed page
    r"(?:\d+[A-Z]? )?\(?CONTINUED\)?:?(?: \(\d+\))?(?: \d+[A-Z]?\.?){0,2}|(?i:page) \d+(?: of \d+)?\.?|- ?\d+ ?-"
)
_PAGE_NUMBER = re.compile(r"\d{1,3}[A-Z]?\.?")
_MORE = re.compile(r"\(MORE\)", re.IGNORECASE)
_SPOKEN = re.compile(r"([^:\uff1a()]{1,40}?(?: ?\([^()]*\))?) ?(?:: |\uff1a)(.+)")
_LABELS = ("setting", "time", "place", "scene", "at rise", "characters", "cast", "note", "location", "later")
_ENDS = tuple('.!?"\u201d\u2026\u3002\uff01\uff1f-\u2014')


def as_fountain(lines: Sequence[Line]) -> list[Line]:
    """Blank lines are added and dropped, and every line keeps its number. Fountain itself stays as it is."""
    lines = _unpaged([Line(n, re.sub(r"(?<=\S) {3,}\*$", "", text)) for n, text in lines])
    written = [line for line in lines if line.text.strip()]
    margin = _margin(written)
    if any(_indent(line) >= margin + CUE_INDENT and cue_of(unmarked(line.text)) for line in written):
        lines = list(_by_indent(lines, margin))
    elif written and written[-1].number - written[0].number < len(written):
        lines = list(_spaced(written))
    return list(_unplayed(lines))


def _indent(line: Line) -> int:
    return len(line.text) - len(line.text.lstrip())


def _margin(written: Sequence[Line]) -> int:
    """That of the action. A scene's number may stand left of it."""
    return min((_indent(line) for line in written if not heading_of(unmarked(line.text))), default=0)


def _unpaged(lines: Sequence[Line]) -> list[Line]:
    """Without what a page break adds. A speech or a sentence that it cut is joined again."""
    kept: list[Line] = []
    broken = more = False
    for line in lines:
        text = " ".join(line.text.split())
        alone = broken or not kept or not kept[-1].text.strip()
        if _FURNITURE.fullmatch(text) or (_PAGE_NUMBER.fullmatch(text) and (alone or _indent(line) > 40)):
            broken = True
        elif _MORE.fullmatch(text):
            broken = more = True
        elif text or not broken:
            resumes = more and (cue := cue_of(text)) is not None and "CONT" in cue.extension.upper()
            while broken and (resumes or text[0].islower()) and kept and not kept[-1].text.strip():
                kept.pop()
            if broken and not resumes and not text[0].islower():
                kept.append(Line(line.number, ""))
            kept += [] if resumes else [line]
            broken = more = False
    return kept


def _by_indent(lines: Sequence[Line], margin: int) -> Iterator[Line]:
    speaking, blank, spoken = False, False, 0  # `spoken` is the indent of the speech's words
    for line in lines:
        text, indent = unmarked(line.text), _indent(line) - margin
        if not text:
            blank = True
            continue
        cue = indent >= CUE_INDENT and bool(cue_of(text)) and not (speaking and not blank and indent <= (spoken or 999))
        other = bool(heading_of(text)) or is_transition(text)
        goes_on = speaking and not cue and not other and (indent >= DIALOGUE_INDENT or not (spoken or blank))
        if not goes_on and (blank or speaking or cue or other):
            yield Line(line.number, "")
        yield line
        spoken = (spoken if text.startswith("(") else indent) if goes_on else 0
        speaking, blank = cue or goes_on, other


def _spaced(written: Sequence[Line]) -> Iterator[Line]:
    """With neither blank lines nor indents, a speech is taken to end with the first line that ends a sentence."""
    speaking = False
    for line in written:
        text = unmarked(line.text)
        cue = bool(cue_of(text)) and not speaking
        if cue or heading_of(text) or is_transition(text):
            yield Line(line.number, "")
        yield line
        if speaking and text.endswith(_ENDS):
            yield Line(line.number, "")
        speaking = cue or (speaking and not text.endswith(_ENDS))


def _speaker(text: str) -> tuple[str, str] | None:
    found = _SPOKEN.fullmatch(text)
    if not found or is_caption(text) or is_shot(text) or heading_of(text) or is_transition(found[1] + ":"):
        return None
    cue = cue_of(found[1], any_case=True)
    named = cue and cue.name.casefold() not in _LABELS and not any(word[0].islower() for word in cue.name.split())
    return (found[1], found[2]) if named else None


def _unplayed(lines: Sequence[Line]) -> Iterator[Line]:
    """A name that is not in capitals counts if the script has several such lines, and no cues."""
    texts = [unmarked(line.text) for line in lines]
    cued = [bool(after and cue_of(text)) for text, after in zip(texts, [*texts[1:], ""], strict=False)]
    speakers = [_speaker(text) for text in texts]
    counts = Counter(speaker[0] for speaker in speakers if speaker)
    play = counts.total() > 1 and not any(cued)
    under_cue, open_speech = False, ""
    for line, text, cue, speaker in zip(lines, texts, cued, speakers, strict=True):
        under_cue = bool(text) and (under_cue or cue)
        if speaker and not under_cue and (play or cue_of(speaker[0])):
            yield from (Line(line.number, each) for each in ("", "@" + speaker[0].removeprefix("@"), speaker[1]))
            open_speech = text
            continue
        wrapped = text[:1].islower() or _indent(line) > 0 or not open_speech.endswith((*_ENDS, ")"))
        if open_speech and (not wrapped or text[:1] in "(["):
            yield Line(line.number, "")
            wrapped = False
        open_speech = text if open_speech and wrapped else ""
        yield line
