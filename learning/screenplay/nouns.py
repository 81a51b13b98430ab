"""Noun phrases, and what follows a verb."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..language.inflection import BASE, GERUND, PAST, PRESENT
from ..language.lexicon import DIRECT
from ..language.terms import CLOSED, NOUNS, Term, Terms

LONGEST = 12  # terms
_SHARES = ("rest", "last", "some", "most", "half", "all", "splash", "drop", "piece", "sheet", "bunch")
_HEADS = (*NOUNS, "person", "room", "abstract")
_STOPS = (*CLOSED, "supposing", "lacking", "denial", "reflexive", "habit")


@dataclass(frozen=True)
class Noun:
    terms: tuple[Term, ...]  # the last is its head
    owner: Term | None = None  # a possessive or a person
    of: Noun | None = None

    @property
    def head(self) -> Term:
        return self.terms[-1]

    @property
    def end(self) -> int:
        return self.of.end if self.of else self.head.end

    @property
    def words(self) -> set[str]:
        return {term.spelling for term in self.terms}

    @property
    def is_pronoun(self) -> bool:
        """It stands for a thing: `it`, `them`, `one`, `another`, `his own`, `half of it`."""
        head = self.head
        if self.of and (head.spelling in _SHARES or head.has("portion")):
            return self.of.is_pronoun
        return head.get("object") in ("thing", "things") or head.spelling in (
            "one",
            "another",
            "own",
            "hers",
            "his",
            "both",
        )

    @property
    def is_person(self) -> bool:
        head = self.head
        several = head.get("determiner") == "all" or head.spelling in ("others", "other", "two") or head.has("group")
        return head.has("person", "pronoun") or head.get("object") == "person" or several or self._is_role

    @property
    def whole(self) -> Noun:
        """The person whose face or hand it is; else itself."""
        if self.owner and not self.is_person:
            return Noun((replace(self.owner, tags={**self.owner.tags, "pronoun": ""}),))
        return self

    @property
    def _is_role(self) -> bool:
        return self.head.has("role") and not self.head.has("part")

    @property
    def thing(self) -> Term | None:
        """The word for the thing that it means: "the edge of the table" and "the microwave door" name the whole."""
        head = self.head
        if self.of and self.of.thing and (head.has("portion") or not head.has("thing")):
            return self.of.thing if head.has("portion", "deed") or head.spelling in _SHARES else None
        wholes = [term for term in self.terms[:-1] if term.has("thing") and not term.has("adjective")]
        if wholes and head.has("portion") and head.spelling not in ("key", "keys", "shelf"):
            return wholes[-1]
        return head if head.has("thing", "content") else None

    @property
    def category(self) -> str:
        thing = self.thing
        return (thing.get("thing") or thing.get("content") or "") if thing else ""


class Part(NamedTuple):
    via: str  # the meaning of its preposition, or DIRECT
    noun: Noun
    said: str = ""  # the preposition itself


@dataclass
class Rest:
    """What follows a verb."""

    parts: list[Part] = field(default_factory=list)
    loose: list[Term] = field(default_factory=list)  # particles, adverbs and adjectives


def is_adverb(term: Term) -> bool:
    return term.adverb or (term.has("filler", "way", "manner") and not term.has(*_HEADS, "determiner", "preposition"))


def noun_at(terms: Terms, first: int, subject: bool = False, depth: int = 0) -> tuple[Noun, int] | None:
    """The phrase that starts here, and the index after it. A subject ends where a verb may begin."""
    term = terms.at(first)
    if term.has("pronoun", "object") or term.spelling in ("they", "we", "everyone", "everybody", "nobody", "no one"):
        return Noun((term,)), first + 1
    index, owner = first, None
    while terms.at(index).has("determiner", "possessive", "number") and index - first < LONGEST:
        owner = terms[index] if terms[index].has("possessive") else owner
        index += 1
    opened = index
    while index - first < LONGEST:
        if terms.at(index).has("owner") and index > opened:
            owner, opened = terms[index - 1], index + 1
        elif not _goes_on(terms, index, index == opened, opened > first, subject):
            break
        index += 1
    if index == first:
        return None
    noun = Noun(tuple(terms[first:index]), owner)
    if terms.at(index).spelling == "of" and depth < 2 and (whole := noun_at(terms, index + 1, subject, depth + 1)):
        return replace(noun, of=whole[0]), whole[1]
    return noun, index


def _goes_on(terms: Terms, index: int, first: bool, determined: bool, subject: bool) -> bool:
    before, term, after = terms.at(index - 1), terms.at(index), terms.at(index + 1)
    if term.has("thing") and first and determined:  # "a can"
        return True
    if term.has(*_STOPS) or (term.has("modal") and not term.has("thing")):
        return False
    nominal = after.has(*_HEADS) and not after.has(*_STOPS)
    if first:
        if determined:
            pronoun = before.get("determiner") in ("all", "other") or before.has("number") or before.spelling == "his"
            alone = (
                (term.has("particle") and not term.has(*_HEADS)) or is_adverb(term) or (subject and term.has("verb"))
            )
            return not (pronoun and alone and not nominal and not term.has("role"))
        if term.has("particle") or is_adverb(term):
            return term.has("thing") or (term.has("adjective") and after.has("thing"))
        return term.has(*_HEADS) or not term.has("verb") or (nominal and term.form != PRESENT)
    if before.has("person"):
        return False
    headed = before.has(*_HEADS) and not before.has("adjective")
    if term.has("person"):
        return not before.has("thing", "content", "part")
    if term.has("particle") or is_adverb(term):
        return not headed and after.has("thing", "role") and not term.has("preposition")
    if term.has("verb") or not term.tags:
        if term.form in (GERUND, PAST) and not term.has(*_HEADS):
            return not headed and (nominal or (before.has("adjective") and not subject))
        if subject and not before.has("adjective", "age"):
            finite = term.form == PRESENT or (term.form == BASE and before.spelling.endswith(("s", "men", "ren")))
            return not finite and (term.has(*_HEADS) or not headed)
        return not (before.has("role") and term.has("verb") and not term.has("role", "thing"))
    return not (headed and term.has("adjective") and not term.has("thing") and not nominal)


def rest_of(words: Sequence[Term]) -> Rest:
    terms, rest, index = Terms(words), Rest(), 0
    while index < len(terms):
        term = terms[index]
        via = term.get("preposition") or ("from" if term.spelling == "out" else "")
        if via and (found := noun_at(terms, index + 1)):
            rest.parts.append(Part(via, found[0], term.spelling))
            index = found[1]
        elif not via and (found := noun_at(terms, index)) and not _describes(found[0]):
            rest.parts.append(Part(DIRECT, found[0]))
            index = found[1]
        else:
            rest.loose.append(term)
            index += 1
    return rest


def _describes(noun: Noun) -> bool:
    return len(noun.terms) == 1 and noun.head.has("adjective", "way") and not noun.is_pronoun
