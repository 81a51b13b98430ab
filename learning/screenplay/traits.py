"""What the words round a name say of someone's age and sex."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ..language.descriptions import Member, age_of, sex_by_ending
from ..language.inflection import GERUND, PRESENT
from ..language.terms import Term, Terms
from .glossary import listed

DESCRIPTION = 14  # terms after a name that may describe them
_SEXES = {"m": "male", "f": "female", "he": "male", "she": "female", "him": "male"}


def leaning(name: str) -> str:
    """The sex that the ending of a name suggests, if it does."""
    first = name.casefold().split()[0]
    return next((sex for sex in ("female", "male") if first.endswith(tuple(listed("endings", sex)))), "")


def traits_of(terms: Sequence[Term]) -> Member:
    """The sex, age and roles that some words give."""
    traits = " ".join(term.get(kind) or "" for kind in ("role", "title", "sex") for term in terms).split()
    traits += [sex_by_ending(term) for term in terms if not term.tags and term.typed.islower()]
    sex = next((trait for trait in traits if trait in ("male", "female")), "")
    words = {term.spelling for term in terms if term.has("role")}
    return Member(words=words, sex=sex, sex_is_sure=bool(sex), age=age_of(terms, traits))


def stranger_in(terms: Terms) -> list[Term]:
    """The "young woman" of "A young woman runs in. This is TESS."."""
    role = next((index for index, term in enumerate(terms[:5]) if term.has("role")), -1)
    return terms[: role + 1] if terms.at(0).spelling in ("a", "an") else []


def description_of(terms: Terms, first: int, end: int) -> list[Term]:
    """What stands in brackets or between commas after a name, and the role before it: "her son, THEO (19)"."""
    found: list[Term] = []
    back = first - 1 - (terms.at(first - 1).typed == ",")
    if terms.at(back).has("role", "age", "years") and (back == first - 1 or terms[first].typed.isupper()):
        found += [term for term in terms[max(back - 1, 0) : back + 1] if term.has("role", "age", "years")]
    bracketed = False
    for index in range(end, min(end + DESCRIPTION, len(terms))) if terms.at(end).get("joint") == "comma" else ():
        before, term, after = terms[index - 1], terms[index], terms.at(index + 1)
        bracketed = term.typed == "(" or (bracketed and before.typed != ")")
        acts = term.has("verb") and term.form in (PRESENT, GERUND) and not term.has("role")
        named = term.typed[:1].isupper() and len(term.typed) > 1 and not term.has("years") and not after.has("owner")
        if not bracketed and (acts or named or term.spelling in ("and", "with") or term.has("pronoun")):
            break
        if years := _years(before, term, after):
            term = replace(term, tags={"years": years})
        elif bracketed and term.spelling in _SEXES and after.has("joint"):
            term = replace(term, tags={"sex": _SEXES[term.spelling]})
        if not after.has("owner") and (term.has("years") or not any(t.has("preposition") for t in found[-2:])):
            found.append(term)
    return found


def _years(before: Term, term: Term, after: Term) -> str:
    if (
        term.has("number")
        and after.has("joint")
        and (before.has("joint", "filler", "particle") or term.typed.isdecimal())
    ):
        return term.tags["number"]
    decades = ("teens", "twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")
    if term.spelling in decades:
        return str(15 + 10 * decades.index(term.spelling))
    found = re.match(r"(\d{1,2})(?:s|ish| \d\d?s?$)", term.spelling)
    return found[1] if found else ""
