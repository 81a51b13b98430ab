"""Finds the words of a verb's phrase among those that follow it: "picks the cup up"."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ..language.inflection import BASE
from ..language.terms import Term, Terms
from .glossary import ARTICLES, Meaning
from .nouns import Rest, is_adverb, rest_of


def possible(meanings: Iterable[Meaning], words: Sequence[Term]) -> Iterator[Meaning]:
    """Those whose own words are all there. A verb may have dozens, and this is much quicker than `matched`."""
    said = {word for term in words for word in _counts_as(term)}
    return (meaning for meaning in meanings if said.issuperset(meaning.words))


def matched(meaning: Meaning, words: Sequence[Term]) -> tuple[Rest, list[Term]] | None:
    """What is left once the meaning's own words are taken out, and what stood among those."""
    left, between, index = Terms(words), list[Term](), 0
    for number, word in enumerate(meaning.words):
        at = _find(word, left, index, number + 1 == len(meaning.words))
        if at is None:
            return None
        if not left[at].has("particle", "preposition"):
            start = next((n + 1 for n in reversed(range(index, at)) if not _pads(left, n)), index)
            between += left[start:at]
            del left[start:at]
            at = start
        if left[at].spelling.startswith(word + " ") and left[at].has("preposition"):  # the `out` of "out of"
            index = at + 1
            continue
        del left[at]
        index = at
    return rest_of(left), between


def _counts_as(term: Term) -> set[str | None]:
    """The words of a meaning that it may be."""
    first = term.spelling.partition(" ")[0] if term.has("preposition") else term.spelling
    words = {first, term.get("plural"), term.get("preposition"), first.removesuffix("s") if term.has("part") else None}
    return words | {"self"} if term.has("reflexive") else words - {"self"}


def _pads(terms: Terms, index: int) -> bool:
    """Whether it may stand before a noun inside a phrase: "takes a long sip"."""
    term = terms[index]
    if term.has("person"):
        return terms.at(index + 1).has("owner")
    plain = not term.tags or (term.has("verb") and term.form != BASE and not term.has("thing", "part"))
    return (
        plain
        or term.spelling in (*ARTICLES, "another", "both")
        or term.has("possessive", "owner", "adjective", "number")
    )


def _find(word: str, terms: Terms, start: int, last: bool) -> int | None:
    """A particle may follow the object, and someone may come before a noun: "gives Theo a nod"."""
    crossed = False
    for index in range(start, len(terms)):
        term, after = terms[index], terms.at(index + 1)
        if word in _counts_as(term):
            if term.has("particle"):
                leads = term.has("preposition") and after.starts_object and crossed
                return None if leads or (crossed and not last) else index
            apart = crossed if term.has("preposition") else after.has("thing")
            return None if apart or _has_thing(terms[start:index]) else index
        if term.has("preposition") and not term.has("particle") and term.spelling != "of":
            return None
        if term.has("preposition") and after.starts_object:
            return None
        crossed = crossed or not (is_adverb(term) or term.has("particle"))
    return None


def _has_thing(terms: Sequence[Term]) -> bool:
    return any(term.has("thing") or term.get("object") == "thing" for term in terms)
