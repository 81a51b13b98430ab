"""What is said of how long, how far, how fast and which way. It is taken out of a text before its clauses are read."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..errors import PiGraphError
from .inflection import BASE, GERUND
from .lexicon import items_of, table_of
from .sign_details import with_details
from .signs import Signs, with_signs
from .syntax import Clause
from .terms import OPENERS, Term, Terms
from .tokens import read_terms
from .vocabulary import Vocabulary, quoted

SECONDS, DELAY, PAUSE, METRES, WAY = "seconds", "delay", "pause", "metres", "way"
LONGEST = {SECONDS: 600.0, DELAY: 600.0, METRES: 200.0}
_VERB_TAGS = ("verb", "form", "gait", "still", "posture", "transitive", "empty", "mood", "linking", "placing")
_TAKES = re.compile(r"\b(take|takes|took|taking|taken)\s+$", re.IGNORECASE)
# As a script has it: in a sentence of its own, or in brackets.
_PAUSE = re.compile(
    r"(?:(?<=[.!?(\[])|^)\s*(?:an?\s+|another\s+)?(?:(?P<long>long|lengthy)\s+|(?:short|brief|awkward)\s+)?"
    r"(?:beat|pause)\s*(?=[.!)\]]|$)",
    re.IGNORECASE | re.MULTILINE,
)
BEAT, LONG_PAUSE = 1.0, 3.0  # s
_LEADS = r"(?:(?P<lead>for|after)\s+)?(?:(?:about|around|roughly|another|just|only)\s+)?"


class Aside(NamedTuple):
    kind: str
    value: float | str  # a way's key in gaits.toml, or else the amount
    start: int  # in the text
    end: int


def read_asides(text: str, vocabulary: Vocabulary, signs: Signs) -> tuple[Terms, list[Aside]]:
    """The terms that are left, and what was taken out."""
    asides, rest = [], text
    for match in _PAUSE.finditer(text):
        kind = PAUSE if any(map(str.isalpha, rest[: match.start()])) else DELAY
        asides.append(
            Aside(kind, LONG_PAUSE if match["long"] else BEAT, match.end() - len(match[0].lstrip()), match.end())
        )
        rest = rest[: match.start()] + " " * len(match[0]) + rest[match.end() :]
    for match in _measure().finditer(rest):
        if aside := _measured(match):
            asides.append(aside)
            rest = rest[: aside.start] + " " * (aside.end - aside.start) + rest[aside.end :]
            if aside.kind == METRES and (takes := _TAKES.search(text, 0, aside.start)):  # "takes two steps back"
                rest = rest[: takes.start()] + "goes".ljust(len(takes[1])) + rest[takes.end(1) :]
    terms = with_details(with_signs(read_terms(rest, vocabulary), rest, vocabulary.lexicon, signs), signs)
    kept, moving = Terms(), False
    for index, term in enumerate(terms):
        before, after = kept.at(len(kept) - 1), terms.at(index + 1)
        if _is_way(term, after, moving):
            asides.append(Aside(WAY, term.tags["way"], term.start, term.end))
            continue
        if (not kept or before.get("joint") == "bar") and term.has("gait", "gesture") and term.form == BASE:
            kept.append(Term("", term.start, term.start, "", {"pronoun": ""}))  # an order: "Walk to the couch"
        # One continues to the desk, but also continues to read.
        leads = after.has("preposition") and terms.at(index + 2).has(*OPENERS, "thing", "name")
        helps = term.has("auxiliary") and term.has("gait") and not (leads or after.has("way"))
        kept.append(replace(term, tags={"auxiliary": ""}) if helps else _as_verb(term, before, after))
        verbal = kept[-1].has("gait", "still") and kept[-1].tags.keys() <= set(_VERB_TAGS)
        # After `turns` it must come at once, since "turns it on" is no turn.
        moving = verbal or (moving and not term.has("joint", "gesture") and not before.has("still"))
    return kept, asides


def measures(text: str) -> list[Aside]:
    """The times and lengths in a text, but for those that are too great to stage."""
    found = []
    for match in _measure().finditer(text):
        with contextlib.suppress(PiGraphError):
            found.append(_measured(match))
    return [aside for aside in found if aside]


def owner_of(aside: Aside, clauses: Sequence[Clause], terms: Terms) -> Clause | None:
    """The clause with a verb from which the fewest joints part it; a comma counts least, and a full stop most.

    A pause follows the last one before it.
    """
    if aside.kind == PAUSE:
        return next((clause for clause in reversed(clauses) if clause.verb and clause.start < aside.start), None)

    def apart(clause: Clause) -> tuple[float, bool, int]:
        at = clause.verb.start if clause.verb else clause.start
        low, high = sorted((at, aside.start))
        joints = [term.tags["joint"] for term in terms if term.has("joint") and low < term.start < high]
        weight = sum({"comma": 0.4, "stop": 100, "bar": 1000}.get(joint, 1) for joint in joints)
        return weight, at > aside.start, high - low

    return min((clause for clause in clauses if clause.verb), key=apart, default=None)


@functools.cache
def _amounts() -> dict[str, dict[str, float]]:
    table = {**table_of("gaits"), "number": table_of("grammar")["number"]}
    read = {
        kind: {word: float(value) for value, words in table[kind].items() for word in items_of(words)}
        for kind in (SECONDS, METRES, "amounts", "number")
    }
    return read | {"amounts": read["number"] | read["amounts"]}


@functools.cache
def _measure() -> re.Pattern[str]:
    amounts, units = (
        "|".join(word.replace(" ", r"\s+") for word in sorted(words, key=len, reverse=True))
        for words in (_amounts()["amounts"], {*_amounts()[SECONDS], *_amounts()[METRES]})
    )
    amount = rf"(?P<amount>-?\d*\.?\d+\s*|(?:{amounts})\s+)(?P<half>and a half\s+)?(?:more\s+)?"
    return re.compile(rf"(?<![\w.-]){_LEADS}{amount}(?P<unit>{units})(?P<later>\s+later)?\b(?!-)", re.IGNORECASE)


def _measured(match: re.Match[str]) -> Aside | None:
    amount, unit, lead = (" ".join((match[name] or "").lower().split()) for name in ("amount", "unit", "lead"))
    known, following = _amounts(), match.string[match.end() :].split()[:1]
    kind = METRES if unit in known[METRES] else DELAY if lead == "after" or match["later"] else SECONDS
    verbal = re.search(r"(wait|paus)\w*\s+$", match.string[: match.start()], re.IGNORECASE)
    # "A second man" and "a bit tired" are no times, and "one foot on the stool" is no length.
    doubtful = (kind == SECONDS and not verbal and amount[0].isalpha()) or following in (["on"], ["up"], ["tall"])
    if doubtful and not lead and unit not in ("steps", "seconds", "metres", "meters"):
        return None
    if unit == "s" and match["amount"][-1].isdigit() and not lead and not verbal:  # "in her 40s"
        return None
    number = known["amounts"].get(amount) or float(amount)
    value = (number + 0.5 * bool(match["half"])) * known[METRES if kind == METRES else SECONDS][unit]
    if not 0 < value <= LONGEST[kind]:
        units = "m" if kind == METRES else "s"
        raise PiGraphError(f"{quoted(match[0])} is not more than 0 and at most {LONGEST[kind]:g} {units}.")
    return Aside(kind, value, match.start(), match.end())


def _is_way(term: Term, after: Term, moving: bool) -> bool:
    """A word with other uses is one only after a verb of going, and not before its noun: "around the table"."""
    if not term.has("way"):
        return False
    takes_noun = after.has(*OPENERS, "object", "thing", "name", "role") or after.capitalised
    return len(term.tags) == 1 or (moving and (after.has("joint") or not takes_noun))


def _as_verb(term: Term, before: Term, after: Term) -> Term:
    """Many verbs of going are nouns too: `heads`, `backs`, `steps`. And `stops` negates only what ends in -ing."""
    if not term.has("gait", "still"):
        return term
    determined = before.has("possessive", "preposition", "owner", "adjective") and before.spelling != "to"
    determined = determined or before.get("determiner") in ("new", "known")
    negates = term.has("negation") and (after.form == GERUND and not after.has("gait"))
    described = term.has("adjective", "part", "particle") and (before.has("verb") or before.get("joint") == "comma")
    described = described and (term.form == BASE or before.has("verb"))
    if determined or negates or described or term.has("name") or (term.has("thing") and after.has("joint")):
        nominal = {kind: value for kind, value in term.tags.items() if kind not in ("gait", "still")}
        return replace(term, tags=nominal) if nominal.keys() - set(_VERB_TAGS) else term
    return replace(term, tags={kind: value for kind, value in term.tags.items() if kind in _VERB_TAGS})
