"""What the reader of clauses makes of a text."""

from __future__ import annotations

from dataclasses import dataclass, field

from .phrases import Phrase
from .terms import Term


@dataclass(eq=False)
class Mention:
    """One naming of a person, or of several alike."""

    phrases: list[Phrase]  # more than one in "Mara, a nurse"
    subject: bool = True
    ahead: bool = False  # it may be someone who is named next: "As she reads, Mara..."
    apart: bool = False  # it follows `|`, so it is someone new
    beside: tuple[Mention, ...] = ()  # it is none of these: "he and Theo"
    words: list[Term] = field(default_factory=list)  # ages and adjectives that stand outside the phrases


@dataclass(frozen=True)
class Complement:
    via: str  # the preposition's meaning in grammar.toml, or DIRECT
    phrase: Phrase
    start: int  # in the text, with the preposition
    negated: bool = False
    also: bool = False  # joined to an earlier one by `and`


@dataclass(eq=False)
class Clause:
    """One thing that is said of someone. It may have no verb: "feet on the desk"."""

    subjects: tuple[Mention, ...]
    start: int  # in the text
    end: int
    verb: Term | None = None
    negated: bool = False
    part: Phrase | None = None  # the part of the body that acts, or is placed
    topic: Phrase | None = None  # a thing that stands as the subject
    passive: bool = False
    complements: list[Complement] = field(default_factory=list)
    particles: list[str] = field(default_factory=list)
    words: list[Term] = field(default_factory=list)  # manners, adjectives and adverbs

    @property
    def awaits_verb(self) -> bool:
        """Whether the next verb is its own: after `is`, or after a subject that is no person."""
        if self.verb is None:
            return bool(self.topic or (self.part and not self.complements))
        # A thing's place may stand before `is`: "the book on the table is picked up".
        objects = [one for one in self.complements if not self.topic or one.start > self.verb.start]
        return self.verb.has("empty") and not objects
