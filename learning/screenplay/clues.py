"""Pronouns that tell someone's sex beyond doubt. They are gathered first, since they settle the doubtful ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..language.terms import Term
from .company import Company
from .predicates import Predicate
from .sentences import Sentence


def learn_sexes(company: Company, paragraph: Iterable[tuple[Sentence, Sequence[Predicate]]]) -> None:
    """From "Jun shakes her head", and from a `she` that follows the only person of a paragraph."""
    named: set[str] = set()
    acting = False
    for sentence, predicates in paragraph:
        first = sentence.terms.at(0)
        if len(named) == 1 and acting and (sex := first.get("pronoun")) and not company.members[min(named)].sex:
            company.gendered(min(named), sex)
        named |= {term.tags["person"] for term in sentence.terms if term.has("person")}
        if any(term.has("pronoun", "role") or term.get("object") == "person" for term in sentence.terms):
            named.add("")  # someone else, who may be the next `she`
        acting = any(each.verb and noun.head.has("person") for each in predicates for noun in each.subjects)
        for each in predicates:
            names = [noun.head.tags["person"] for noun in each.subjects if noun.head.has("person")]
            if len(names) == len(each.subjects) == 1 and (sex := _own_sex(each.words)):
                company.gendered(names[0], sex)


def _own_sex(words: Sequence[Term]) -> str:
    for term, after in zip(words, [*words[1:], None], strict=False):
        if after and term.has("possessive") and after.spelling in ("head", "feet", "way", "own", "throat", "breath"):
            return term.tags["possessive"]
        if term.has("reflexive"):
            return term.get("whose") or ""
    return ""
