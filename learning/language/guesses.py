"""Decides whether a word is a verb, when it is unknown or has other uses."""

from __future__ import annotations

from .inflection import BASE, GERUND, PAST, PRESENT
from .phrases import MODIFIERS, NOUNS, OPENERS, is_adverb, is_open
from .syntax import Clause
from .terms import Terms

_ADJECTIVE_ENDINGS = ("ed", "ful", "less", "ous", "ish", "ive", "able", "ible", "ing", "ly")


def verb_follows(terms: Terms, index: int) -> bool:
    """Whether a verb with a tense stands here, perhaps after adverbs."""
    while terms.at(index).has("filler") or is_adverb(terms.at(index)):
        index += 1
    term = terms.at(index)
    if term.has("auxiliary") or (term.has("negation") and term.form in (PRESENT, PAST)):
        return True
    if term.has("verb"):
        return (
            term.form != GERUND
            and not term.has("particle", "adjective")
            and (term.form != BASE or not term.has(*NOUNS))
        )
    return not term.tags and term.form == PRESENT


def brought_to_body(terms: Terms, index: int) -> bool:
    """Whether words such as "in her left hand" or "pressed to his ear" start here."""
    if terms.at(index).has("verb", "adjective") or not terms.at(index).tags:
        index += 1
    if terms.at(index).get("preposition") not in ("in", "to", "at", "against", "on"):
        return False
    for term in terms[index + 1 : index + 5]:
        if not term.has(*OPENERS, "adjective"):
            return term.has("part")
    return False


def describes(terms: Terms, index: int, has_subject: bool) -> bool:
    """Whether this is an adjective or adverb that stands by itself, outside any noun phrase."""
    term, after = terms[index], terms.at(index + 1)
    if term.tags and not term.has(*MODIFIERS):
        return False
    if is_adverb(term):
        named = term.typed[0].isupper() and not has_subject and (after.has("verb", "owner") or after.spelling == "and")
        return not named and not after.has("role")
    if term.tags:
        return not term.has("title") and not (is_open(after) and (after.tags or after.form == BASE))
    lone = not is_open(after) and not after.has("verb", "auxiliary", "owner")
    return lone and term.spelling.endswith(_ADJECTIVE_ENDINGS) and not (term.capitalised and after.spelling == "and")


def known_is_verb(terms: Terms, index: int, clause: Clause | None, has_subject: bool, expected: bool) -> bool:
    """For a word that can be a verb. `expected` is true after `will` or `to`."""
    term, after = terms[index], terms.at(index + 1)
    takes_object = after.has(*OPENERS, "object")
    if term.has("particle"):
        return takes_object and (expected or (has_subject and clause is None))
    if term.has("adjective"):
        return takes_object or expected or (after.get("preposition") in ("in", "on") and term.form == PAST)
    if not term.has(*NOUNS):
        return not (term.form in (GERUND, PAST) and after.has("role") and not has_subject)
    if expected:
        return True
    if clause and (clause.verb or clause.complements):
        return clause.verb is None and term.form == PRESENT and not term.has("part")
    if (term.has("role") and term.form == BASE and not takes_object) or brought_to_body(terms, index + 1):
        return False
    if takes_object or (after.has("thing", "content", "name", "part") and (has_subject or term.form != BASE)):
        return True
    if verb_follows(terms, index + 1) or term.has("part"):
        return False
    return term.form == PRESENT or (has_subject and not term.has("thing"))


def unknown_is_verb(terms: Terms, index: int, clause: Clause | None, last: Clause | None, waiting: bool) -> bool:
    """`last` is the sentence's latest clause with a verb. `waiting` is true if a subject has none yet."""
    before, term, after = terms.at(index - 1), terms[index], terms.at(index + 1)
    takes_object = after.has(*OPENERS, "object")
    if is_adverb(term) or (term.capitalised and not before.has("joint") and not waiting):
        return False
    if term.form == GERUND:
        wants_object = clause is not None and clause.verb is not None and not clause.complements
        return not after.has("role") and not (wants_object and after.has("thing") and not before.has("empty"))
    if clause and clause.verb:
        if clause.verb.get("verb") in ("do", "have") and not clause.complements:
            return term.form == PAST or clause.verb.get("verb") == "do"
        return term.form == PAST and clause.topic is not None and after.get("preposition") == "by"
    if verb_follows(terms, index + 1) or after.has("owner") or (term.capitalised and (waiting or last)):
        return False
    if waiting:
        if before.has("joint"):
            return term.form == PRESENT or (term.form == PAST and takes_object)
        return not (after.has("verb") and term.form != PRESENT)
    if term.form == PRESENT:
        return takes_object or (
            last is not None and not after.has("verb", "adjective") and not brought_to_body(terms, index + 1)
        )
    joined = before.get("joint") in ("and", "then", "but") and last is not None and last.verb is not None
    parallel = joined and last is not None and last.verb is not None and last.verb.form == term.form
    return (parallel and not after.has("verb", *NOUNS)) or (takes_object and (joined or term.form == PAST))
