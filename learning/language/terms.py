"""A word, a known phrase or a mark, with its tags and its place in the text."""

from __future__ import annotations

from dataclasses import dataclass, field

from .inflection import GERUND, PAST, likely_form
from .lexicon import Tags

NOUNS = ("thing", "role", "name", "group", "part", "content", "setting", "deed", "portion", "compound", "animal")
OPENERS = ("determiner", "possessive", "number")
MODIFIERS = ("adjective", "age", "years", "sex", "title")
CLOSED = ("preposition", "joint", "negation", "pronoun", "object", "owner", *OPENERS)


@dataclass(frozen=True, slots=True)
class Term:
    spelling: str
    start: int  # in the text
    end: int
    typed: str
    tags: Tags = field(default_factory=dict)  # none, for an unknown word
    aside: bool = False  # it is in brackets

    def has(self, kind: str, *others: str) -> bool:
        return kind in self.tags or (not self.tags.keys().isdisjoint(others) if others else False)

    def get(self, kind: str) -> str | None:
        return self.tags.get(kind)

    @property
    def form(self) -> str:
        """Its form, taken as a verb."""
        return self.tags.get("form") or likely_form(self.spelling)

    @property
    def open(self) -> bool:
        """Whether it could be a noun or describe one."""
        return not self.tags or (self.has(*NOUNS, *MODIFIERS) and not self.has(*CLOSED))

    @property
    def acts(self) -> bool:
        """Whether it says what someone does, when it stands before their noun: "a seated man"."""
        return self.has("posture", "transitive") and self.form in (GERUND, PAST) and not self.has("adjective")

    @property
    def starts_object(self) -> bool:
        return self.has("possessive", "object") or self.get("determiner") in ("new", "known")

    @property
    def adverb(self) -> bool:
        return not self.tags and self.spelling.endswith("ly")

    @property
    def capitalised(self) -> bool:
        """As a name is, in a text that is not all capitals."""
        return self.typed[:1].isupper() and not self.typed.isupper()


END = Term("", 0, 0, "", {"joint": "stop"})


class Terms(list[Term]):
    def at(self, index: int) -> Term:
        return self[index] if 0 <= index < len(self) else END

    def since(self, *kinds: str) -> range:
        """The indices after the last term of one of these kinds, from the end backwards."""
        last = next((index for index in reversed(range(len(self))) if self[index].has(*kinds)), -1)
        return range(len(self) - 1, last, -1)
