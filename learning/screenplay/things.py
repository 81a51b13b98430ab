"""The things of a scene: which one a phrase means, and who has it in hand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from ..language.lexicon import items_of
from .glossary import listed, word_table
from .nouns import Noun
from .script import noun_of

REMEMBERED = 12  # things that `it`, or a phrase, may mean
UNKNOWN = "?"  # the key of whatever an unknown word named
_ANOTHER = {"another", "second", "third", "fresh", "new", "different", "spare"}
_COLOURS = {"red", "blue", "green", "yellow", "black", "white", "brown", "grey", "gray", "pink", "purple"}


@dataclass
class Thing:
    number: int  # of those that were named before it
    word: str = ""  # if it only stands in for its noun: a letter is not the file
    colour: str = ""
    owner: str = ""
    holder: str = ""
    given: bool = False  # to its holder, who has done nothing with it yet
    used: bool = False  # a beat names it


@dataclass
class Things:
    known: dict[str, Thing] = field(default_factory=dict)  # by key, the latest mentioned last
    counts: dict[str, int] = field(default_factory=dict)  # by noun
    by_noun: dict[str, dict[str, None]] = field(default_factory=dict)  # the keys, in the same order

    def recent(self, fits: Callable[[str], bool] = bool) -> Iterator[str]:
        """The keys whose nouns fit, from the latest back."""
        return (key for key in islice(reversed(self.known), REMEMBERED) if key != UNKNOWN and fits(noun_of(key)))

    @property
    def confused(self) -> bool:
        """Whether `it` is something unknown."""
        return next(reversed(self.known), "") == UNKNOWN

    def of(self, noun: str) -> list[str]:
        return list(islice(reversed(self.by_noun.get(noun, {})), REMEMBERED))

    def category(self, phrase: Noun) -> str:
        """The noun that a phrase has in this scene: "the lamp" is the desk lamp that was named before."""
        term, noun = phrase.thing, phrase.category
        if not term or noun in self.counts or phrase.words & {"a", "an", *_ANOTHER}:
            return noun
        others = items_of(word_table()["general"].get(term.spelling, ""))
        return next((other for other in others if other in self.counts), noun)

    def held(self, name: str, fits: Callable[[str], bool] = bool) -> list[str]:
        return [key for key in self.recent(fits) if self.known[key].holder == name]

    def mention(self, key: str) -> Thing:
        noun, _, number = key.partition(".")
        self.counts[noun] = max(self.counts.get(noun, 0), int(number) if number.isdecimal() else 1)
        self.by_noun.setdefault(noun, {}).pop(key, None)
        self.by_noun[noun][key] = None
        self.known[key] = self.known.pop(key, Thing(len(self.known)))
        return self.known[key]

    def new(self, noun: str) -> str:
        key = f"{noun}.{self.counts[noun] + 1}" if noun in self.counts else noun
        self.mention(key)
        return key

    def usual(self, noun: str, actor: str) -> str:
        """The one that goes unsaid: theirs, or else one that is no one else's."""
        keys = self.of(noun)
        own = [key for key in keys if actor in (self.known[key].holder, self.known[key].owner)]
        free = [key for key in keys if not self.known[key].holder]
        return next(iter(own + free), "") or self.new(noun)

    def key(self, phrase: Noun, noun: str, actor: str, owner: str, idle: bool = False) -> str:
        """That of a phrase for a `noun`. `owner` is whose it is said to be. An `idle` "a cup" is not a further one."""
        term, words = phrase.thing, phrase.words - ({"a", "an"} if idle else set())
        word = (term.get("plural") or term.spelling) if term and term.has("stand_in") else ""
        colour = min(words & _COLOURS, default="")
        keys = [key for key in self.of(noun) if self._may_be(self.known[key], colour, owner)]
        alike = [key for key in keys if self.known[key].word in (word, f"news{word}")]
        vague = not term or not term.has("thing") or noun == "cup"  # "her coffee"; a cup and a glass
        keys = alike or [key for key in keys if vague and not (word and self.known[key].used and not owner)]
        if words & _ANOTHER or ("own" in words and not any(self.known[key].owner == owner for key in keys)):
            keys = [key for key in keys if "the" in words and "." in key]
        elif "other" in words:
            keys = keys[1:]
        elif words & {"a", "an", "one"} and (
            noun not in listed("classes", "fixed") or noun in listed("classes", "single")
        ):
            content = bool(term and not term.has("thing"))
            keys = [key for key in keys if not self.known[key].used or (content and self.known[key].holder == actor)]
        keys.sort(key=lambda key: (bool(owner) and self.known[key].owner != owner, self.known[key].holder != actor))
        key = keys[0] if keys else self.new(noun)
        thing = self.mention(key)
        thing.word, thing.colour = thing.word or word, thing.colour or colour
        thing.owner = thing.owner or (owner if noun not in listed("classes", "fixed") else "")
        return key

    def _may_be(self, thing: Thing, colour: str, owner: str) -> bool:
        theirs = not owner or thing.holder == owner or (thing.owner or thing.holder) in ("", owner)
        return theirs and (not colour or thing.colour in ("", colour))
