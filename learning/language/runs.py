"""Where the words of a noun phrase end. An unknown word is judged by where it stands and how it ends."""

from __future__ import annotations

from .inflection import BASE, GERUND, PAST, PRESENT
from .terms import CLOSED, MODIFIERS, NOUNS, OPENERS, Term, Terms

LONGEST_RUN = 16  # terms between a determiner and its noun
_PEOPLE = ("name", "role", "group")


def read_run(terms: Terms, index: int, determined: bool, subject: bool) -> tuple[list[Term], int]:
    """The adjectives and nouns from `index` on, and where they end."""
    words: list[Term] = []
    for _ in range(LONGEST_RUN):
        term = terms.at(index)
        if _joins(words, term, terms.at(index + 1), determined, subject):
            words.append(term)
        elif not (words and term.typed.casefold() in (",", "and") and _describes_on(terms, index, words, determined)):
            break
        index += 1
    return words, index


def _is_noun(term: Term) -> bool:
    return term.has(*NOUNS) and not term.has(*MODIFIERS)


def _describes_on(terms: Terms, index: int, words: list[Term], determined: bool) -> bool:
    """Whether a comma stands between adjectives: "a tall, exhausted nurse"."""
    if any(map(_is_noun, words)) or not (determined or words[-1].has(*MODIFIERS)):
        return False
    one, two = terms.at(index + 1), terms.at(index + 2)
    participle = one.has("verb") and one.form in (GERUND, PAST) and two.has("role")
    if _is_noun(one) or not (one.open or participle):
        return False
    if two.typed.casefold() in (",", "and"):
        return terms.at(index + 3).open and terms.at(index + 4).open
    return two.open


def _joins(words: list[Term], term: Term, after: Term, determined: bool, subject: bool) -> bool:
    if term.has(*CLOSED) or term.get("verb") in ("be", "have", "do"):
        return False
    participle = term.form in (GERUND, PAST)
    if not words:
        return term.open or determined or (participle and after.open)
    last = words[-1]
    if last.tags and not _is_noun(last):  # an adjective waits for its noun
        if not term.open:
            return (participle and after.has("role", "thing")) or (term.has("filler", "particle") and after.open)
        return determined or term.has(*NOUNS, *MODIFIERS) or term.form == BASE or last.has("title")
    if not term.tags:
        return _unknown_joins(last, term, after, subject)
    if not _is_noun(term):
        if term.has(*MODIFIERS):
            return not last.has("name", "role", "thing", "part") and after.open
        if term.form == BASE and term.has("verb") and subject and not last.tags and last.form == BASE:
            return after.has("joint") and not term.has("posture", "transitive")  # "whip pan," is a heading
        return participle and term.has("verb") and subject and not last.tags and after.has("role")
    return _noun_joins(last, term, after, subject)


def _noun_joins(last: Term, term: Term, after: Term, subject: bool) -> bool:
    if term.has("verb") and not (term.has("role") and term.form == BASE):
        takes_object = after.has(*OPENERS, "object", "thing", "content")
        doer = last.has(*_PEOPLE) or (subject and (last.has("part") or not last.tags))
        if term.form != BASE and (doer or takes_object or term.form != PRESENT or not term.has("thing", "portion")):
            return False
        if doer and (last.has("plural") or after.has(*OPENERS) or (last.has("part") and term.has("deed"))):
            return False
    if subject and term.has("plural") and last.has(*_PEOPLE) and after.starts_object:  # "the man waters the plants"
        return False
    if term.has("particle", "filler", "auxiliary") or last.has("name") > term.has("name"):
        return False
    if term.has("part") and last.has("thing", "role"):  # "the sofa arm", but "on the sofa feet up"
        return term.has("portion") and not after.has("preposition", "particle")
    return not term.has("name") or last.has(*_PEOPLE) or not last.tags


def _unknown_joins(last: Term, term: Term, after: Term, subject: bool) -> bool:
    before_verb = after.has("verb", "auxiliary") and not after.has("thing", "part") and after.form != GERUND
    if last.has(*_PEOPLE):
        surname = term.form == BASE and not term.adverb and (before_verb or after.has("role") or after.aside)
        return term.capitalised or surname
    if term.adverb:
        return not last.tags and after.has("role", "thing", *MODIFIERS)
    if last.has("thing", "content", "part"):
        compound = term.spelling.endswith(("er", "or")) or after.has("thing")
        return term.form == BASE and ((subject and before_verb) or (compound and not last.has("part")))
    if term.form == BASE:
        return not (subject and last.form == PRESENT and not last.capitalised and not after.open)
    if term.form == PRESENT:
        return not subject or before_verb or term.capitalised
    return after.has("role") or (not subject and after.has("thing"))
