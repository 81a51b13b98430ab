"""Shot directions: their size, and the words for what they show."""

from __future__ import annotations

import re
from typing import NamedTuple

_SIZES = {
    "over": r"OVER[- ](?:THE[- ])?SHOULDER|OTS|O/S|OVER (?P<past>[\w. ]{1,30}?)(?:['\u2019]S?)? SHOULDER",
    "insert": r"INSERT|DETAIL|CUTAWAY",
    "medium": r"MEDIUM(?:[- ](?:CLOSE(?:[- ]?UP)?|WIDE|LONG|TWO))?|MED\.?|MID(?=[- ]SHOT)|M\.?C\.?U\.?|MS(?= ?[-:]| ON)"
    r"|(?:TWO|THREE|2|3)(?=[- ]SHOT)",
    "close": r"(?:(?:EXTREME|BIG|VERY|TIGHT) )?(?:CLOSE(?:[- ]?UP|R)?|TIGHT(?:ER)?)|[EXB]?\.?C\.?U\.?"
    r"|(?:PUSH|ZOOM|DOLLY|MOVE)(?:ING)? IN",
    "wide": r"(?:(?:EXTREME|VERY) )?(?:WIDE(?:R|[- ]ANGLE)?|(?:LONG|FULL|GROUP)(?= SHOT))|E?WS|E?LS|MASTER(?= SHOT|$)"
    r"|ESTABLISHING|(?:PULL|ZOOM) (?:BACK|OUT)(?: TO REVEAL)?|BACK TO (?:SCENE|WIDE)",
    "pov": r"(?:(?P<whose>[\w. ]{1,30}?)(?:['\u2019]S?)? )?(?:P\.?O\.?V\.?|POINT OF VIEW)",
    "": r"(?:(?:NEW|ANOTHER|REVERSE|HIGH|LOW|DUTCH|SIDE) )?ANGLE|REVERSE|OVERHEAD|(?:TRACKING|MOVING|CRANE)(?= SHOT)"
    r"|(?:PAN|TILT UP|TILT DOWN)(?= TO)|(?:BACK|HOLD|STAY|FOCUS)(?= ON)|BACK(?= TO)|FAVOU?RING|(?=ON \w)",
}
_SHOTS = {
    size: re.compile(
        rf"(?:(?:CUT TO|WE GO|WE ARE):? )?(?:AN? )?(?P<size>{words})(?P<shot>[- ]?SHOT)?"
        r"(?P<link> ?(?:[-\u2013\u2014:,.]+ ?)?(?:\b(?:ON|OF|TO|AT)\b:?)?)(?!\w(?<=\w\w))",
        re.IGNORECASE,
    )
    for size, words in _SIZES.items()
}


class Direction(NamedTuple):
    size: str
    past: str  # the words for the person over whose shoulder it looks
    end: int  # where the words for its subject begin


def direction_of(text: str) -> Direction | None:
    """The direction that a text begins with. Out of capitals it must be plain: "Close on", but not "Close to"."""
    for size, pattern in _SHOTS.items():
        if not (found := pattern.match(text)):
            continue
        link, rest, words = found["link"].strip().upper(), text[found.end() :].strip(), found["size"]
        named = found["shot"] or re.search("(?i)up$|shoulder|pov", words)
        if not words:
            fits = text.isupper() and len(rest.split()) <= 3 and not re.search(r"[,!?]|\.$", rest)
        elif words.isupper():
            fits = bool(link or not rest or named or size or words.startswith("FAV"))
            fits = fits and not (link in ("TO", "AT", ",") and not rest.isupper() and not named)
            fits = fits and bool(link or not rest or named or re.match(r"\(|[A-Z.]{2,4}$|FAV|INSERT|.*REVEAL", words))
        else:
            sure = size in ("close", "wide", "insert", "medium") or words.lower().endswith("angle")
            fits = bool(named and (link or not rest)) or (sure and (link.endswith(("ON", ":")) or not rest))
        if fits:
            past = found.groupdict().get("past") or found.groupdict().get("whose") or ""
            return Direction(("over" if past else "") if size == "pov" else size, past, found.end())
    return None


def is_shot(text: str) -> bool:
    """Whether a whole line is a direction."""
    return text.isupper() and direction_of(text) is not None
