"""A speech as it is printed, how long it takes, and to whom it is said."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Mapping

from .script import Speech

SHORTEST = 0.8  # s
STOP, BEAT = 0.25, 0.8  # s between sentences, and for "(beat)"
# Letters a second, at about 160 English words a minute. They are estimates: a sign for a syllable takes longer
# than a letter, and scripts that leave out vowels fit more speech into fewer.
RATES = (
    (re.compile("[\u3400-\u9fff\uf900-\ufaff]"), 4.5),  # Han
    (re.compile("[\u3040-\u30ff]"), 7.5),  # kana
    (re.compile("[\uac00-\ud7af\u1200-\u137f]"), 5.5),  # Hangul, Ethiopic
    (re.compile("[\u0590-\u06ff\u0750-\u077f]"), 9.5),  # Hebrew, Arabic
    (re.compile("[\u0900-\u0eff]"), 11.0),  # Indic, Thai, Lao, with their vowel signs
    (re.compile(r"\d"), 3.0),
    (re.compile(r"[^\W_]"), 12.5),  # alphabets
)
_ASIDE = re.compile(r"\([^()]*\)")
_UNSEEN = re.compile(
    r"\b(?:O\.? ?[SC]|V\.? ?O|OFF|OFFSTAGE|OFFSCREEN|VOICE|FILTERED|PRE-?LAP|(?:ON|OVER) .*(?:TV|RADIO))\b"
)
_TO_NO_ONE = re.compile(r"phone|self\b|\baside\b|\bto (?:all|everyone|the room|camera|no one|nobody)", re.IGNORECASE)


def speech_of(lines: Iterable[str], extension: str = "") -> Speech:
    """Wrapped lines are joined."""
    rows: list[str] = []
    for line in lines:
        opening = re.match(r"(\([^()]*\)) (.+)", line)
        for piece in opening.groups() if opening else (line,):
            if not rows or piece.startswith("(") or _ASIDE.fullmatch(rows[-1]):
                rows.append(piece)
            else:
                rows[-1] += piece if RATES[0][0].match(piece) or RATES[1][0].match(piece) else f" {piece}"
    text = "\n".join(rows)
    return Speech(text, seconds_of(text), extension, bool(_UNSEEN.search(extension.upper())))


def seconds_of(text: str) -> float:
    seconds = BEAT * sum(bool(re.search("beat|pause", aside, re.IGNORECASE)) for aside in _ASIDE.findall(text))
    text = _ASIDE.sub("", text).strip()
    seconds += STOP * len(re.findall(r"[.!?\u2026\u061f]\s+\S|[\u3002\uff01\uff1f].", text))
    for letters, rate in RATES:
        text, count = letters.subn("", text)
        seconds += count / rate
    return round(max(seconds, SHORTEST), 2)


def addressed(speech: Speech, names: Mapping[str, str], cast: Container[str]) -> str | None:
    """Whom a parenthetical or a call names, of the `cast` by `names`. Empty for no one; None if unsaid."""
    asides = " ".join((*_ASIDE.findall(speech.text), speech.extension))
    for word in re.findall(r"\b(?:to|at) (?:the )?(?=(\w+))", asides.casefold()):
        if names.get(word, "") in cast:
            return names[word]
    if _TO_NO_ONE.search(asides) or re.search(r"V\.? ?O", speech.extension.upper()):
        return ""
    called = re.findall(r"(?:^|[,.!?]\s)(\w+)(?=[,.!?]|$)", _ASIDE.sub("", speech.text).strip().casefold())
    return next((names[word] for word in called if names.get(word, "") in cast), None)
