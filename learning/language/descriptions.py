"""What the words for a person say of their name and body."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from .phrases import UNKNOWN, Phrase
from .terms import Term

CHILD_YEARS, OLD_YEARS = 13, 60  # under the first is a child; from the second on, old
_ENDINGS = {  # of roles that are not listed: "barmaid", "fisherman"
    "female": "(wom[ae]n|girls?|lady|ladies|maids?|mistress|mother)$",
    "male": "(?<!hu)(?<!ger)(m[ae]n|boys?|father)$",
}
_BODIES = {"child": ("boy", "girl"), "old": ("old_man", "old_woman")}


@dataclass(eq=False)
class Member:
    """Someone in the cast, or all that one mention says of them."""

    name: str = ""
    named: bool = False  # the name is not a role
    words: set[str] = field(default_factory=set)  # the names and roles that they go by
    adjectives: set[str] = field(default_factory=set)
    sex: str = ""
    sex_is_sure: bool = False  # a first name only suggests it
    age: str = ""  # child, adult or old

    @property
    def body(self) -> str | None:
        """A child or an old person of unknown sex gets the male body, since there is no other way to give the age."""
        if not self.sex and self.age not in _BODIES:
            return None
        return _BODIES.get(self.age, ("man", "woman"))[self.sex == "female"]

    def may_be(self, said: Member) -> bool:
        """An old man may be called `the man`, but a man is not `the old man`."""
        sex = not (self.sex and said.sex) or self.sex == said.sex or (said.named and not said.sex_is_sure)
        return sex and (not (self.age and said.age) or (self.age, said.age) in ((said.age, said.age), ("old", "adult")))

    def learn(self, said: Member) -> None:
        if said.name and (not self.name or (said.named and not self.named)):
            self.name, self.named = said.name, said.named
        if said.sex and (not self.sex or (said.sex_is_sure and not self.sex_is_sure)):
            self.sex, self.sex_is_sure = said.sex, said.sex_is_sure
        self.age = self.age if self.age and said.age in ("", "adult") else said.age
        self.words |= said.words
        self.adjectives |= said.adjectives


def described(phrases: Sequence[Phrase], more: Sequence[Term]) -> Member:
    said = Member()
    for phrase in phrases:
        if phrase.named and not phrase.plural:
            # Beside a name or a role, a lone unknown word is an adjective: "the bride, radiant, stands".
            if not (phrase.kind == UNKNOWN and (said.named or (said.name and phrase.head.typed.islower()))):
                names = _names(phrase)
                said.name, said.named = " ".join(_cased(word.typed) for word in names), True
                said.words |= {word.spelling for word in names}
        elif phrase.words and not phrase.head.has("years"):
            head = phrase.head
            role = head.get("plural") or (head.spelling.removesuffix("s") if phrase.plural else head.spelling)
            said.name = said.name or ("Person" if head.has("group") else role.title())
            said.words.add(role)
            said.adjectives |= {word.spelling for word in phrase.words if word is not head}
    terms = [*(term for phrase in phrases for term in phrase.words or (phrase.head,)), *more]
    traits = " ".join(term.get(kind) or "" for kind in ("pronoun", "role", "title", "sex") for term in terms).split()
    traits += [sex_by_ending(phrase.head) for phrase in phrases if not phrase.head.tags and not phrase.named]
    sure = [trait for trait in traits if trait in ("male", "female")]
    said.sex = next(iter(sure + [term.tags["name"] for term in terms if term.has("name")]), "")
    said.sex_is_sure, said.age = bool(sure), age_of(terms, traits)
    return said


def sex_by_ending(role: Term) -> str:
    return next((sex for sex, ending in _ENDINGS.items() if re.search(ending, role.spelling)), "")


def _names(phrase: Phrase) -> list[Term]:
    def is_name(word: Term) -> bool:
        return word.has("name", "title") or (not word.tags and (word.capitalised or word is phrase.head))

    names = [word for word in phrase.words if is_name(word)]
    # A sentence's first word has a capital anyway, so before a known name it is an adjective.
    return names[next((index for index, word in enumerate(names) if word.tags), 0) :]


def age_of(terms: Sequence[Term], traits: Sequence[str]) -> str:
    for term in terms:
        if term.has("years"):
            years = int(term.tags["years"])
            return "child" if years < CHILD_YEARS else "old" if years >= OLD_YEARS else "adult"
    adjectives = {term.get("age") for term in terms}
    ranked = (
        ("adult", "adult" in adjectives),
        ("child", "child" in traits),
        ("old", "old" in traits or "old" in adjectives),
        ("adult", "adult" in traits),
        ("child", "little" in adjectives or ("young" in adjectives and "junior" in traits)),
    )
    return next((age for age, holds in ranked if holds), "")


def _cased(typed: str) -> str:
    return typed.title() if typed.isupper() or typed.islower() else typed
