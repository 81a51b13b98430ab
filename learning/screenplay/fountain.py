"""Fountain 1.1, and plain text that is laid out like it, to elements that know their lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .elements import ACTION, DIALOGUE, HEADING, SHOT, Element, Line
from .formats import cue_of, heading_of, is_caption, is_transition
from .framing import is_shot
from .layout import as_fountain
from .markup import lines_of, unmarked
from .script import Skipped

LONGEST_TITLE_PAGE = 14  # lines of one that has no keys
_KEY = re.compile(r"([^\W\d][\w ]{0,30}):(.*)")
_KEYS = ("title", "credit", "author", "authors", "source", "draft date", "date", "contact", "copyright", "notes")
_BY = re.compile(r"(?:(?:written|screenplay|teleplay|story|an? [\w ]+) by\b.*|by(?: [\w.]+){0,4})", re.IGNORECASE)
_MARKED = (
    (re.compile("={3,}$"), ""),  # a page break
    (re.compile("#"), "A section heading is not acted."),
    (re.compile("="), "A synopsis is not acted."),
    (re.compile("~"), "Lyrics with no singer are not acted."),
    (re.compile(">.*<$"), "Centred text is not acted."),
    (re.compile(">"), "A transition is not acted."),
)


@dataclass
class Pages:
    title: str = ""
    elements: list[Element] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def read_pages(text: str) -> Pages:
    lines, skipped = lines_of(text)
    pages = Pages(skipped=skipped)
    start = next((index for index, line in enumerate(lines) if line.text.strip()), len(lines))
    lines = lines[start:]
    length = _keyed_title(lines, pages) or _plain_title(lines, pages)
    for block in _blocks(as_fountain(lines[length:])):
        _read_block(block, pages)
    return pages


def _keyed_title(lines: Sequence[Line], pages: Pages) -> int:
    """Reads the title page, and gives its length in lines."""
    values: dict[str, list[str]] = {}
    key, length = "", 0
    for _, text in lines:
        found = _KEY.fullmatch(text.strip())
        if not text.strip() or heading_of(unmarked(text)) or is_transition(unmarked(text)):
            break
        if found and (not text.startswith("   ") or found[1].casefold() in _KEYS):
            key, text = found[1].strip().casefold(), found[2]
        elif not key or not (text[0].isspace() or not values[key][0]):
            break
        values.setdefault(key, []).append(unmarked(text))
        length += 1
    if not values.keys() & set(_KEYS):
        return 0
    pages.title = next(filter(None, values.get("title", ())), "")
    return length


def _plain_title(lines: Sequence[Line], pages: Pages) -> int:
    """All before the first heading or transition, if it is short and says whom it is by."""
    written: list[Line] = []
    for index, line in enumerate(lines):
        text = unmarked(line.text)
        if heading_of(text) or is_transition(text):
            if not any(_BY.fullmatch(each.text) for each in written[1:]):
                return 0
            pages.title = written[0].text.strip('"\u201c\u201d')
            pages.skipped += [Skipped(*each, "The title page is not acted.") for each in written[1:]]
            return index
        written += [Line(line.number, text)] * bool(text)
        if len(written) > LONGEST_TITLE_PAGE:
            break
    return 0


def _blocks(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """What blank lines part. One of exactly two spaces keeps a speech going, unless a cue or a heading follows."""
    block: list[Line] = []
    for line, after in zip(lines, [*lines[1:], Line(0, "")], strict=False):
        if line.text.strip():
            block.append(Line(line.number, line.text.strip()))
        elif block:
            following = unmarked(after.text)
            if line.text != "  " or not cue_of(unmarked(block[0].text)) or cue_of(following) or heading_of(following):
                yield block
                block = []
    if block:
        yield block


def _read_block(block: Sequence[Line], pages: Pages) -> None:
    action: list[Line] = []

    def end_action() -> None:
        pages.elements += [Element(ACTION, tuple(action), action[0].number)] if action else []
        action.clear()

    for index, (number, typed) in enumerate(block):
        text = unmarked(typed)
        forced = bool(re.match(r"\.[^\W_]", text)) and not typed.startswith("\\")
        bare = text[1:] if forced else text
        reason = _why_not_acted(typed, text)
        if typed.startswith("!"):
            action.append(Line(number, unmarked(typed[1:])))
        elif reason is not None:
            end_action()
            pages.skipped += [Skipped(number, text, reason)] * bool(reason)
        elif is_shot(bare.upper() if forced else bare) and not heading_of(bare):
            end_action()
            pages.elements.append(Element(SHOT, (Line(number, (heading_of(bare, True) or (bare,))[0]),), number))
        elif (forced or not action or text.isupper()) and (heading := heading_of(bare, forced)):
            end_action()
            pages.elements.append(Element(HEADING, (Line(number, heading[0]),), number, heading[1]))
        elif (not action or text.startswith("@")) and index + 1 < len(block) and (cue := cue_of(text)):
            end_action()
            said = tuple(Line(line.number, unmarked(line.text.removeprefix("~"))) for line in block[index + 1 :])
            pages.elements.append(Element(DIALOGUE, said, number, cue.name, cue.extension, cue.dual))
            return
        else:
            action.append(Line(number, text))
    end_action()


def _why_not_acted(typed: str, text: str) -> str | None:
    for mark, reason in _MARKED:
        if mark.match(typed):
            return reason
    if is_transition(text):
        return "A transition is not acted."
    return "A caption or a sound is not acted." if is_caption(text) else None
