"""One verb of one person, tried in one of its meanings."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ..language.lexicon import DIRECT
from ..language.terms import Term
from .glossary import Meaning, listed
from .nouns import Part, Rest
from .predicates import Predicate
from .script import ScriptBeat, noun_of
from .stage import Stage

AT_ONCE = 6  # beats back, within which something has just happened
Fits = Callable[[str], bool]  # of a noun
Beats = list[ScriptBeat] | None  # None if the meaning does not fit


def among(kind: str) -> Fits:
    return listed("classes", kind).__contains__


def portable(noun: str) -> bool:
    return noun not in listed("classes", "fixed")


@dataclass
class Act:
    """Looking for a part changes nothing on the stage; `key` does."""

    stage: Stage
    actor: str
    fellows: Sequence[str]  # all its subjects
    predicate: Predicate
    meaning: Meaning
    rest: Rest
    between: Sequence[Term]  # inside the verb's phrase: `Theo's` in "shakes Theo's hand"
    seconds: float | None = None
    metres: float | None = None
    used: list[Part] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on what is not staged as it is said

    def __post_init__(self) -> None:
        self.things_before = len(self.stage.things.known)

    @property
    def form(self) -> str:
        return self.predicate.verb.form if self.predicate.verb else ""

    @property
    def words(self) -> set[str]:
        """Those that stand by themselves."""
        return {term.spelling for term in self.rest.loose}

    @property
    def hand(self) -> str:
        words = [term.spelling for term in self.predicate.words]
        sides = (one for one, two in pairwise(words) if two in ("hand", "hands", "arm", "arms"))
        return next((side for side in sides if side in ("left", "right", "both")), "")

    def parts(self, *vias: str) -> list[Part]:
        return [part for part in self.rest.parts if part.via in vias and part not in self.used]

    def thing(self, vias: Collection[str], fits: Fits = bool, held: bool = False) -> Part | None:
        """The first part that names a fitting thing. It is then used."""
        for part in self.parts(*vias):
            noun = noun_of(self._it(fits, held)) if part.noun.is_pronoun else self.stage.things.category(part.noun)
            if noun and fits(noun):
                self.used.append(part)
                return part
        return None

    def key(self, part: Part | None, fits: Fits = bool, held: bool = False) -> str:
        if not part:
            return ""
        phrase, things = part.noun, self.stage.things
        noun = things.category(phrase)
        if phrase.is_pronoun:
            key = self._it(fits, held) or self._it(bool, held)
            if phrase.head.has("object") or phrase.of:
                things.mention(key)
                return key
            noun = noun_of(key)
        term = phrase.thing
        if term and term.has("stand_in") and all(things.known[key].word == "" for key in things.of(noun)):
            self.notes.append(f"{term.typed!r} is staged as a {noun}.")
        whose = phrase.owner or (phrase.of and phrase.of.owner) or None
        inner = phrase.of if phrase.of and phrase.of.thing is term else phrase
        return things.key(inner, noun, self.actor, self.stage.owner(whose, self.actor))

    def keys(self, part: Part) -> list[str]:
        """Of what they have in hand: `them` and `both` may be two."""
        held = self.stage.things.held(self.actor)
        if part.noun.head.spelling in ("them", "both") and len(held) > 1:
            return held[1::-1]
        return [self.in_hand(self.key(part, portable, held=True))]

    def people(self, *vias: str) -> list[str]:
        """Those whom the first part for people names. It is then used."""
        for part in self.parts(*vias):
            head = part.noun.head
            if head.has("mutual"):
                found = [name for name in self.fellows if name != self.actor][:1]
            elif part.noun.is_person or (head.spelling == "them" and part.via != DIRECT):
                found = self.stage.people(part.noun, [self.actor, *self.fellows], create=not part.noun.owner)
            else:
                continue
            if found := [name for name in found if name != self.actor]:
                self.used.append(part)
                return found
        return []

    def target(self, *vias: str) -> str:
        """A person or a thing, by the first preposition that has one."""
        for via in vias:
            if found := next(iter(self.people(via)), "") or self.key(self.thing([via])):
                return found
        return ""

    def other(self) -> str:
        """The likeliest one, where it goes unsaid."""
        stage = self.stage
        return next((name for name in reversed(stage.named) if name != self.actor and stage.inside.get(name)), "")

    def in_hand(self, key: str) -> str:
        """Someone who has come in has brought whatever they use that is new."""
        if self.is_new(key) and portable(noun_of(key)) and self.stage.cast.get(self.actor) is False:
            self.stage.bring(self.actor, key)
        return key

    def beat(self, verb: str, first: str = "", second: str = "", **more: Any) -> list[ScriptBeat]:  # noqa: ANN401
        second = second if second != first else ""
        hand = self.hand if self.hand != "both" else ""
        return [ScriptBeat("", self.actor, verb, first, second, **{"hand": hand, "seconds": self.seconds, **more})]

    def is_new(self, key: str) -> bool:
        """Whether this verb is the first to name it."""
        return self.stage.things.known[key].number >= self.things_before

    def _it(self, fits: Fits, held: bool) -> str:
        """With `held`, what they have in hand comes first. The seat under them comes last."""
        things = self.stage.things
        keys = sorted(things.recent(fits), key=lambda key: key == self.stage.seats.get(self.actor))
        return "" if things.confused else next(iter(things.held(self.actor, fits) * held + keys), "")
