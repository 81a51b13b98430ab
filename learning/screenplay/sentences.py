"""Cuts action into sentences, and those into terms."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from ..errors import PiGraphError
from ..language.inflection import GERUND, PAST, PRESENT
from ..language.spec import LONGEST_TEXT
from ..language.terms import Term, Terms
from ..language.tokens import known_terms
from .elements import Line
from .framing import Direction, direction_of
from .glossary import Glossary

WRAPPED = 32  # characters: a shorter line was ended on purpose
QUOTE = re.compile(
    r"\"[^\"]{1,600}\"|\u201c[^\u201c\u201d]{1,600}\u201d|(?<!\w)['\u2018](?=\w).{1,200}?['\u2019](?!\w)"
)
_END = re.compile(r"(?<![.!?\u2026])[.!?\u2026]++[)\]]*(?= |$)|[\u3002\uff01\uff1f]|\n")
_SHORT = re.compile(r"(?:\b(?:mrs?|ms|dr|prof|det|sgt|capt|st|lt|jr|sr|vs|med)|(?:\b|\.)[^\W\d_])$", re.IGNORECASE)
_UNFINISHED = re.compile(r"(?:[,(-]|\b(?:a|an|the|and|to|at|of|with|by|for|from|as|his|her|then|while|beside))$")


@dataclass(frozen=True)
class Sentence:
    text: str
    line: int
    terms: Terms  # without a shot direction's own words, and without what is quoted
    opens: bool = False  # it is the first of its paragraph
    direction: Direction | None = None


def sentences_of(lines: Sequence[Line], glossary: Glossary) -> Iterator[Sentence]:
    text = "".join(one.text + _joint(one.text, two.text) for one, two in pairwise((*lines, Line(0, ""))))
    starts = list(accumulate((len(line.text) + 1 for line in lines), initial=0))
    start = 0
    for end in _ends(text):
        piece = text[start:end]
        if words := " ".join(piece.split()):
            line = lines[bisect.bisect_right(starts, end - len(piece.lstrip())) - 1].number
            if len(words) > LONGEST_TEXT:
                raise PiGraphError(
                    f"Line {line} has a sentence of {len(words):,} characters; the limit is {LONGEST_TEXT:,}."
                )
            direction = direction_of(words)
            yield Sentence(
                words, line, terms_of(words, glossary, direction.end if direction else 0), not start, direction
            )
        start = end


def terms_of(text: str, glossary: Glossary, start: int = 0) -> Terms:
    text = " " * start + QUOTE.sub(lambda quote: " " * len(quote[0]), text)[start:]
    text = re.sub(r"(?i)(?<=thumbs)-(?=up)", " ", text)
    terms = known_terms(text, glossary.vocabulary)
    known = glossary.vocabulary.lexicon.words
    for index, term in enumerate(terms):  # "re-enters", "tip-toes"
        if not term.tags and "verb" in (tags := known.get(term.spelling.replace(" ", ""), {})):
            terms[index] = replace(term, tags=tags)
    return Terms(_in_context(terms, index) for index in range(len(terms)))


def _joint(line: str, following: str) -> str:
    ended = len(line) < WRAPPED and following[:1].isupper() and not _UNFINISHED.search(line)
    return "\n" if ended else " "


def _ends(text: str) -> Iterator[int]:
    def hidden(quote: re.Match[str]) -> str:
        ends = quote[0][-2] in ".!?" and not re.match(
            r" (?:[a-z]|\w+ (?:says|said|asks|asked))", text[quote.end() :][:40]
        )
        return "x" * (len(quote[0]) - 1) + ("." if ends else "x")

    masked = re.sub(r"(?<=\w )\([^()]{1,200}\)", lambda aside: "x" * len(aside[0]), QUOTE.sub(hidden, text))
    for end in _END.finditer(masked):
        short = end[0] == "." and _SHORT.search(masked[max(end.start() - 6, 0) : end.start()])
        trails = end[0].endswith(("..", "\u2026")) and masked[end.end() + 1 : end.end() + 2].islower()
        if not (short or trails):
            yield end.end()
    yield len(text)


def _in_context(terms: Terms, index: int) -> Term:
    """Settles `'s` and `her`."""
    before, term, after = terms.at(index - 1), terms[index], terms.at(index + 1)
    if term.spelling == "'s":
        verbal = after.has("verb") and after.form in (GERUND, PAST) and not terms.at(index + 2).has("thing")
        verbal = verbal or before.has("pronoun", "object", "filler") or after.has("preposition", "determiner", "denial")
        return replace(term, tags={"verb": "be", "form": PRESENT} if verbal else {"owner": ""})
    if term.spelling == "her":
        closed = after.has("joint", "preposition", "lacking", "supposing") or after.get("determiner") in (
            "new",
            "known",
        )
        closed = closed or after.has("possessive", "times") or after.spelling in ("another", "back", "again", "one")
        closed = closed or (after.has("particle", "filler") and not terms.at(index + 2).has("thing", "part"))
        if closed or (after.adverb and terms.at(index + 2).has("joint")):
            return replace(term, tags={"object": "person"})
    return term
