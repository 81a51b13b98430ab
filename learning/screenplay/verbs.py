"""A verb among its helpers: whether it happens, and where its own words end."""

from __future__ import annotations

from collections.abc import Sequence

from ..language.inflection import BASE, GERUND, PAST
from ..language.terms import Term, Terms
from .glossary import listed
from .nouns import is_adverb

NEGATED = "It is negated, so it is not acted."
SUPPOSED = "It is only wished, tried or supposed, so it is not acted."
EARLIER = "It happens at another time, so it is not acted."
ELSEWHERE = "It does not happen in the room, so it is not acted."
PASSIVE = "It does not say who does it, so it is not acted."
GOING = ("go", "move", "head")
_LIGHT = ("be", "do", "have")
SAME_PAST = ("put", "set", "shut", "read", "hit", "cut", "let", "lay", "burst")


def after_adverbs(terms: Terms, index: int) -> int:
    while True:
        term, after = terms.at(index), terms.at(index + 1)
        if term.spelling in ("shown", "let") or term.get("verb") in listed("helping", "posed"):
            return index
        floats = term.spelling in ("both", "all", "each") and after.has("verb") and index > 0
        if not (
            is_adverb(term)
            or floats
            or term.has("denial", "reflexive", "habit")
            or (term.has("modal") and not term.has("person"))
        ):
            return index
        index += 1


def main_verb(terms: Terms, start: int) -> tuple[int, str, bool]:
    """Its index past the helping verbs, why it does not happen, and whether it is in the past."""
    index, unreal = after_adverbs(terms, start), ""
    past = terms.at(index).form == PAST and terms.at(index).get("verb") != "seat"
    while helped := _helped(terms, index):
        index, unreal = helped[0], unreal or helped[1]
    before = terms[start : after_adverbs(terms, index + 1) if terms.at(index).get("verb") in _LIGHT else index]
    if any(term.has("denial") for term in before):
        return index, NEGATED, past
    return index, SUPPOSED if any(term.has("modal") for term in before) else unreal, past


def _helped(terms: Terms, index: int) -> tuple[int, str] | None:
    """The index of the verb that this one helps, if it does, and why that one does not happen."""
    verb, at = terms.at(index).get("verb") or "", index + 1
    if (phrase := f"{verb} {terms.at(at).spelling}") in listed("helping", "phase"):
        verb, at = phrase, at + 1
    at = after_adverbs(terms, at)
    to = terms.at(at + (terms.at(at).spelling == "about")).spelling == "to"
    at += to + (to and terms[at].spelling == "about")
    after = terms.at(at)
    nominal = after.has("thing", "setting", "part") or (after.has("adjective") and verb == "be")
    if not after.has("verb") or nominal or (to and after.form not in (BASE, GERUND)):
        return None
    if verb in listed("helping", "phase") and (to or after.form == GERUND):
        begun = verb in ("start", "begin", "decide") and to and after.get("verb") in listed("helping", "brief")
        return at, SUPPOSED * begun
    if to:
        return None if verb in (*listed("helping", "purpose"), *GOING) else (at, SUPPOSED)
    if verb in ("have", "be") and (after.form == PAST or after.spelling in SAME_PAST):
        posed = after.get("verb") in listed("helping", "posed")
        posed = posed or (
            after.get("verb") in listed("helping", "ushered") and terms.at(at + 1).spelling in ("in", "out")
        )
        return at, EARLIER if verb == "have" else "" if posed else PASSIVE
    if verb in listed("helping", "ending") and after.form == GERUND:
        return at, NEGATED
    return (at, "") if (verb, after.form) in (("be", GERUND), ("do", BASE)) else None


def split_at_verb(terms: Terms, verb: int) -> tuple[list[Term], Sequence[Term]]:
    """The words that follow a verb, and those from the next verb on."""
    seeing = terms.at(verb).get("verb") in listed("helping", "seeing")
    for index in range(verb + 1, len(terms)):
        before, term, after = terms[index - 1], terms[index], terms.at(index + 1)
        if term.spelling == "to" and after.has("verb") and after.form == BASE:
            takes = terms.at(index + 2).starts_object or terms.at(index + 2).has("person")
            if takes or not after.has("thing", "setting", "part", "room"):
                return terms[verb + 1 : index], terms[index:]
        nominal = before.has("determiner", "possessive", "owner", "adjective") or term.has("thing", "setting")
        nominal = nominal or (before.has("preposition") and not before.has("particle")) or before.spelling == "on"
        someone = before.has("person", "role") or before.get("object") == "person"
        seen = (
            seeing
            and someone
            and not term.has("particle")
            and (term.form == BASE or term.get("verb") in listed("helping", "posed"))
        )
        if term.has("verb") and not nominal and (term.form == GERUND or seen):
            return terms[verb + 1 : index], terms[index:]
    return terms[verb + 1 :], ()
