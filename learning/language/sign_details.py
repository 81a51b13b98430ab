"""What is said round a gesture's verb becomes its tags: how many times, with which hand, and which way."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from .inflection import BASE
from .lexicon import items_of
from .signs import Signs, sign_table
from .terms import NOUNS, OPENERS, Term, Terms

LONGEST_DETAIL = 7  # terms
_LISTS = ("-", "and", "then", "and then", "&")  # the joints of a list
_Tags = dict[str, str]


def with_details(terms: Terms, signs: Signs) -> Terms:
    """Without their words. A list of targets loses its joints, so that it stays in one clause."""
    kept, index = Terms(), 0
    while index < len(terms):
        term, index = terms[index], index + 1
        if not term.has("gesture"):
            kept.append(term)
            continue
        tags, rest, index = _after(terms, index, signs[term.tags["gesture"]].aims)
        tags = _before(kept) | tags
        kept += [replace(term, tags={**term.tags, **tags}), *rest]
    return kept


def _before(kept: Terms) -> _Tags:
    """Takes them from the words since the last verb: "With her left hand she twice waves"."""
    tags = _Tags()
    for place in takewhile(lambda place: kept[place].get("joint") in (None, "comma"), kept.since("verb")):
        opens = kept[place].spelling in ("with", "using") and kept.at(place - 1).get("joint") not in (None, "comma")
        if (opens or kept[place].spelling in ("twice", "thrice")) and (detail := _detail(kept, place, aims=False)):
            tags |= detail[0]
            del kept[place : detail[1]]
    return tags


def _after(terms: Terms, index: int, aims: bool) -> tuple[_Tags, list[Term], int]:
    """The tags, the terms that are left of the verb's clause, and where that ends."""
    tags, rest = _Tags(), list[Term]()
    while index < len(terms):
        term = terms[index]
        if detail := _detail(terms, index, aims):
            tags, index = _merged(tags, detail[0]), detail[1]
        elif term.has("joint"):
            first = index + len(list(takewhile(lambda each: each.spelling in _LISTS, terms[index:])))
            item = _item(terms, first, aims) if first > index else None
            if item is None or (item and not (rest or "ways" in tags)):
                break
            if item and not item[0].has("preposition"):
                rest.append(Term("at", item[0].start, item[0].start, "", {"preposition": "at"}))
            index = first
        elif term.spelling == "to" and _asks(rest, terms.at(index + 1)):
            asked = list(takewhile(lambda each: not each.has("joint"), terms[index:]))
            tags, index = tags | {"asks": f"{term.start} {asked[-1].end}"}, index + len(asked)
        elif _is_verb(terms, index):
            break
        else:
            rest.append(replace(term, tags={"determiner": "known"}) if term.spelling == "out the" else term)
            index += 1
    return tags, rest, index


def _asks(said: Sequence[Term], after: Term) -> bool:
    """Whether a `to` tells someone what to do: "beckons him to sit down", but not "points at the couch to explain"."""
    someone = bool(said) and (said[-1].has("object", "possessive", "name", "role") or said[-1].capitalised)
    return someone and after.has("verb") and not after.has("thing")


def _merged(tags: _Tags, more: _Tags) -> _Tags:
    ways = " ".join(each["ways"] for each in (tags, more) if "ways" in each)
    return tags | more | ({"ways": ways} if ways else {})


def _item(terms: Terms, index: int, aims: bool) -> list[Term] | None:
    """Up to the next joint: one more target, or nothing but details. None if it says anything else."""
    item, first = list[Term](), index
    while not terms.at(index).has("joint"):
        if detail := _detail(terms, index, aims):
            index = detail[1]
            continue
        term = terms[index]
        leads = term.get("preposition") in (("of",) if item else ("at", "to"))
        if _is_verb(terms, index) or term.has("pronoun", "part", "manner") or (term.has("preposition") and not leads):
            return None
        item += [] if term.has("filler", "way") and not term.has(*NOUNS) else [term]
        index += 1
    if not item:
        return [] if index > first else None
    opens = item[0].has("preposition", "thing", "name", "object", *OPENERS) or item[0].capitalised
    # "Ann waves at Ben, and Tom and Eve sit"
    shares = terms.at(index).spelling == "and" and terms.at(index + 2).get("form") == BASE and item[-1].has("name")
    return item if opens and not (shares and _is_verb(terms, index + 2)) else None


def _is_verb(terms: Terms, index: int) -> bool:
    before, term = terms.at(index - 1), terms.at(index)
    if term.has("gesture"):
        return True
    if before.get("determiner") in ("new", "known") or term.has("particle", "adjective", "preposition"):
        return False
    if not term.tags:
        return term.form != BASE and not term.capitalised and not before.has("possessive", "adjective")
    follows = before.has("name", "role", "joint") and term.form != BASE
    return term.has("verb", "auxiliary") and (follows or not term.has(*NOUNS))


def _detail(terms: Terms, index: int, aims: bool) -> tuple[_Tags, int] | None:
    """That starts here, and where it ends."""
    ahead = list(takewhile(lambda term: not term.has("joint", "gesture"), terms[index : index + LONGEST_DETAIL]))
    phrases = accumulate((term.spelling for term in ahead), lambda left, right: f"{left} {right}")
    for length, words in reversed(list(enumerate(phrases, 1))):
        before, after = terms.at(index - 1), terms.at(index + length)
        free = not before.has("preposition", "determiner", "possessive", "adjective", "owner", "number")
        for tags in (_times(ahead[:length], words, after), _hand(words, free, after), _way(words, aims, before, after)):
            if tags is not None:
                return tags, index + length
    return None


def _times(terms: Sequence[Term], words: str, after: Term) -> _Tags | None:
    if words in _meanings("times"):  # but "once he sits"
        clause = words == "once" and (after.has("pronoun", "name", "determiner") or after.capitalised)
        return None if clause else {"times": _meanings("times")[words]}
    counted = " ".join(term.get("number") or term.spelling for term in terms)
    match = re.fullmatch(r"(?:a )?(\d+) (?:more )?times?|(?:from 1 )?(?:up )?to (\d+)|(\d+) fingers?", counted)
    if not match or (match[2] and (after.has(*NOUNS) or after.spelling == "of")):
        return None
    return {"times": match[1] or match[2] or match[3]}


def _hand(words: str, free: bool, after: Term) -> _Tags | None:
    """`free` if no noun phrase is open, so that this may be the verb's object."""
    if words in ("left handed", "right handed"):
        return {"hand": words.split()[0]}
    match = _hands().fullmatch(words)
    if not match or not (match["via"] or (free and match["part"])) or not (match["part"] or match["side"]):
        return None
    placed = after.get("preposition") in ("on", "in", "against") and match["via"]  # "with a hand on the table"
    if placed or (not match["part"] and (after.open or match["via"] not in ("with", "using"))):
        return None
    both = "both" if match["part"] in ("hands", "arms", "palms") else ""
    whose = {"whose": {"his": "male", "her": "female"}[match["whose"]]} if match["whose"] else {}
    return whose | ({"hand": match["side"] or both} if match["side"] or both else {})


def _way(words: str, aims: bool, before: Term, after: Term) -> _Tags | None:
    if words in items_of(sign_table()["during"]):
        return {"during": ""}
    if before.has("determiner", "owner") or before.spelling == "his":
        return None
    if words in items_of(sign_table()["said"]):
        determines = words in ("no", "across", "over", "along") and (after.open or after.has(*OPENERS))
        return None if determines and not after.has("filler") else {}
    if (way := _meanings("directions").get(words)) is None or after.has("thing", "part", "role"):
        return None
    if after.get("preposition") in ("at", "to") or after.spelling == "of":  # "points up at the poster"
        return None if after.spelling == "of" else {} if aims or way != "back" else {"replies": ""}
    return {"ways": way} if aims else {"replies": ""} if way == "back" else None


@functools.cache
def _meanings(kind: str) -> dict[str, str]:
    return {words: meaning for meaning, said in sign_table()[kind].items() for words in items_of(said)}


@functools.cache
def _hands() -> re.Pattern[str]:
    return re.compile(
        r"(?:(?P<via>with|using|on|of) )?(?:(?:(?P<whose>his|her)|their|an?|the|one|both|two) )*"
        r"(?:(?:free|other|own|raised|open|index) )*(?:(?P<side>left|right)(?: |$))?(?:index )?"
        rf"(?P<part>{'|'.join(items_of(sign_table()['parts']))})?"
    )
