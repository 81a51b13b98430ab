"""Who is in a script: their names, from cues and introductions, and their bodies."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..language.descriptions import Member
from ..language.terms import Term, Terms
from .glossary import Glossary
from .sentences import terms_of
from .traits import leaning, traits_of

LONGEST_NAME = 5  # terms


@dataclass
class Company:
    """It learns more of each member as the script is read."""

    glossary: Glossary
    members: dict[str, Member] = field(default_factory=dict)  # by name, in capitals
    names: dict[str, str] = field(default_factory=dict)  # by each spelling that they go by
    lower: set[str] = field(default_factory=set)  # names that are typed with no capital
    surnames: set[str] = field(default_factory=set)  # names that come after a title, whose endings tell nothing
    left_handed: set[str] = field(default_factory=set)
    ranks: dict[str, int] = field(default_factory=dict)  # of each name, in the order in which they were added
    by_word: dict[str, set[str]] = field(default_factory=dict)  # who has been called this: `waiter`

    def add(self, typed: str) -> str:
        """The name of the member who is called this, and who is new if no one is."""
        terms = terms_of(typed, self.glossary)
        spelling = spelled(terms) or typed
        if spelling not in self.names:
            self.names[spelling] = typed.upper()
            self.members.setdefault(typed.upper(), Member(typed.upper()))
            self.ranks.setdefault(typed.upper(), len(self.ranks))
            self.describe(typed.upper(), terms, own=True)
        self.lower |= {typed.split()[0]} if typed[0].islower() else set()
        return self.names[spelling]

    def describe(self, name: str, terms: Sequence[Term], own: bool = False) -> None:
        """`own` terms are those of their name."""
        said = traits_of(terms)
        if own and not said.sex:
            said.sex = next((term.tags["name"] for term in terms[:2] if term.get("name")), "")
        self.surnames |= {name for term in terms[:-1] if own and term.has("title", "role")}
        known = self.members[name]
        known.learn(said)
        for word in said.words:
            self.by_word.setdefault(word, set()).add(name)
        known.age = said.age if any(term.has("years") for term in terms) else known.age
        self.left_handed |= {name for term in terms if term.spelling == "left handed"}

    def in_order(self, names: Iterable[str]) -> list[str]:
        """As `members` has them, without going through all of a long script's."""
        return sorted(names, key=lambda name: (self.ranks.get(name, len(self.ranks)), name))

    def gendered(self, name: str, sex: str) -> None:
        self.members[name].learn(Member(sex=sex, sex_is_sure=True))

    def leaning(self, name: str) -> str:
        return "" if name in self.surnames else leaning(name)

    def body(self, name: str) -> str:
        """Where nothing tells, the name alone decides, so that it is the same in every draft."""
        member = self.members[name]
        sex = member.sex or self.leaning(name) or ("male", "female")[zlib.crc32(name.encode()) % 2]
        return replace(member, sex=sex).body or "man"

    def tagged(self, terms: Terms) -> Terms:
        """With one term, tagged `person`, for each name. What is in brackets after it is left out."""
        kept, index = Terms(), 0
        while index < len(terms):
            term, length = terms[index], 1
            trade = terms.at(index - 1).spelling == "the" and not term.tags  # "the investor", once she is INVESTOR
            if not term.typed[:1].islower() or term.typed in self.lower or trade:
                for count in range(min(LONGEST_NAME, len(terms) - index), 0, -1):
                    words = terms[index : index + count]
                    if (name := self.names.get(spelled(words))) and words[0].typed[:1].isalnum():
                        typed = " ".join(word.typed for word in words)
                        term, length = Term(spelled(words), term.start, words[-1].end, typed, {"person": name}), count
                        break
            kept.append(term)
            index += length
            if term.has("person", "role") and terms.at(index).typed == "(":
                index = next((n + 1 for n in range(index, len(terms)) if terms[n].typed == ")"), index)
        return kept


def spelled(terms: Iterable[Term]) -> str:
    return " ".join(term.spelling for term in terms)
