"""How a heading, a transition and a cue look."""

from __future__ import annotations

import re
from typing import NamedTuple

from .framing import is_shot

LONGEST_NAME = 5  # words
_SLUG = r"(?:INT\.?\s?/\s?EXT|EXT\.?\s?/\s?INT|INT|EXT|EST|I/E|E/I|(?-i:INTERIOR|EXTERIOR))(?:[.:]|\s|$)"
_HEADING = re.compile(rf"(?:(?:SCENE )?([A-Z]?\d{{1,4}}[A-Z]{{0,2}})[.):]? (?:- )?)?({_SLUG}.*)", re.IGNORECASE)
_ORDINAL = r"(?:\d{1,3}|[IVX]{1,6}|ONE|TWO|THREE|FOUR|FIVE|SIX|SEVEN|EIGHT|NINE|TEN)"
_PLAY_SCENE = re.compile(rf"(?:ACT {_ORDINAL}[,.:]? )?SCENE {_ORDINAL}(?:\.|\s?[-:.\u2013\u2014] .{{0,80}})?", re.I)
_NUMBER = re.compile(r"#([\w.-]{1,12})#$")
_TRANSITION = re.compile(
    r".{0,40}\bTO:|(?:FADE|CUT|SMASH|MATCH|JUMP|DISSOLVE|WIPE|IRIS)(?: CUT| UP)?(?: IN| OUT| UP| TO| FROM)?"
    rf"(?: ON)?(?: BLACK| WHITE)?[.:]?|(?:THE )?END(?: OF [\w ]+)?\.?|BLACK ?OUT\.?|CURTAIN\.?|ACT {_ORDINAL}[.:]?"
    r"|(?:OVER )?BLACK[.:]|(?:END |BEGIN )?(?:MONTAGE|FLASHBACK|INTERCUT)\b.*|(?:\w+ ){0,3}LATER[.:]?"
)
_CAPTION = re.compile(r"(?:SUPER(?:IMPOSE)?|TITLE(?: CARD)?|CAPTION|CHYRON|SUBTITLE|SFX|SOUND|MUSIC|NOTE|TEXT) ?:")
_CUE = re.compile(r"([^()]+?) ?((?:\([^()]*\) ?)*)(\^)?")
_BARE_EXTENSION = re.compile(r" (V\.O\.?|O\.S\.?|O\.C\.?|CONT['\u2019]D)$")


class Cue(NamedTuple):
    name: str
    extension: str
    dual: bool


def heading_of(text: str, forced: bool = False) -> tuple[str, str] | None:
    """A scene's heading and its number, which may be between `#` or in the margins."""
    number = _NUMBER.search(text)
    text = text[: number.start()].rstrip() if number else text
    if found := _HEADING.fullmatch(text):
        words = found[2].removesuffix(f" {found[1]}")
        return words, number[1] if number else found[1] or ""
    return (text, number[1] if number else "") if forced or _PLAY_SCENE.fullmatch(text) else None


def is_transition(text: str) -> bool:
    upper = text.upper()
    return bool(_TRANSITION.fullmatch(upper)) and (text.isupper() or upper.startswith(("FADE ", "CUT TO")))


def is_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def cue_of(text: str, any_case: bool = False) -> Cue | None:
    """Who speaks, if the line may be a cue. A name in a script that has no capitals needs none."""
    forced = text.startswith("@")
    found = _CUE.fullmatch(text.removeprefix("@").strip()) if len(text) < 200 else None
    if not found:
        return None
    name, extensions = found[1].strip().removesuffix(":"), re.findall(r"\(([^()]*)\)", found[2])
    if bare := _BARE_EXTENSION.search(name):
        name, extensions = name[: bare.start()], [bare[1], *extensions]
    if not forced:
        sentence = re.search(r"[!?,:;\u3001\u3002\uff01\uff1f]|--| - |\w{4}\.$| \w+ \w+\.$|^[>~=#!.]", name)
        if sentence or len(name.split()) > LONGEST_NAME or not any(map(str.isalpha, name)):
            return None
        lower = re.sub(r"\b(?:Mc|Mac|De|Di|La|Le)(?=[A-Z]{2})", "", name)
        if (lower != lower.upper() and not any_case) or is_shot(text) or is_transition(text) or heading_of(text):
            return None
    name = name if re.search(r"\.\w\.$", name) else name.rstrip(".")
    return Cue(name, ", ".join(each.strip() for each in extensions), bool(found[3])) if name else None
