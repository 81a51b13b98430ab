"""Reads the built-in words from the TOML files beside this one."""

from __future__ import annotations

import copy
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from .inflection import plural, verb_forms

DIRECT = "-"  # stands for the preposition of a direct object
Tags = Mapping[str, str]  # the classes that a word is in, and what it means in each


@dataclass(frozen=True)
class Verb:
    """What a staged verb takes. verbs.toml explains the fields."""

    via: tuple[str, ...]
    usual: tuple[str, ...]
    needs: bool = False
    posture: bool = False
    hands: bool = False
    content: bool = False
    pastime: bool = False
    where: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    manners: Mapping[str, str] = field(default_factory=dict)
    beside: Mapping[str, str] = field(default_factory=dict)
    taught: bool = False  # it comes from a Model, and takes any preposition


@dataclass(frozen=True)
class Sense:
    """One meaning of a word: a staged verb, and when the word means it."""

    means: str
    via: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    usual: str = ""
    manner: str = ""
    vague: bool = False
    needs: bool = False

    def fits(self, noun: str) -> bool:
        return not self.only or noun in self.only


@dataclass(frozen=True)
class BodyPart:
    means: tuple[Sense, ...]  # when it goes to a thing: "feet on the desk"
    brought: tuple[Sense, ...]  # when a thing comes to it: "cup in hand"
    hand: bool


@dataclass(frozen=True)
class Lexicon:
    words: dict[str, Tags]  # by spelling, in lower case, with one space between words
    verbs: dict[str, Verb]
    nouns: set[str]
    senses: dict[str, tuple[Sense, ...]]  # by plain form
    deeds: dict[tuple[str, str], Sense]  # by verb and noun
    bare: tuple[Sense, ...]
    parts: dict[str, BodyPart]
    irregular: dict[str, tuple[str, ...]]
    lacking: dict[str, str]  # things that are refused, and the noun that is most like each

    def copied(self) -> Lexicon:
        """With tables of its own, which may be changed."""
        return Lexicon(*(copy.copy(getattr(self, table.name)) for table in fields(self)))

    def tag(self, spellings: Iterable[str], **tags: str) -> None:
        for spelling in spellings:
            self.words[spelling] = {**self.words.get(spelling, {}), **tags}

    def tag_nouns(self, spellings: Iterable[str], **tags: str) -> None:
        for spelling in spellings:
            listed = self.words.get(plural(spelling), {})  # `keys` and `glasses` are words of their own
            if not tags.keys() & listed.keys() and ("setting" not in listed or "plural" in listed):
                self.tag([plural(spelling)], plural=spelling, **tags)
            self.tag([spelling], **tags)

    def tag_verbs(self, phrases: Iterable[str], **tags: str) -> None:
        for phrase in phrases:
            for spelling, form in verb_forms(phrase, self.irregular):
                self.tag([spelling], verb=phrase, form=form, **tags)


def read_lexicon() -> Lexicon:
    verbs = table_of("verbs")
    frames = {name: Verb(**_listed(frame, "via", "usual", "where", "shown")) for name, frame in verbs["verbs"].items()}
    bare = tuple(Sense(**_listed(sense, "via", "only")) for sense in verbs["bare"])
    irregular = {verb: items_of(forms) for verb, forms in verbs["irregular"].items()}
    lexicon = Lexicon({}, frames, set(), {}, {}, bare, {}, irregular, {})
    _add_verbs(lexicon, verbs)
    _add_nouns(lexicon, table_of("nouns"))
    _add_people(lexicon, table_of("people"))
    for kind, words in table_of("grammar").items():
        _add_class(lexicon, kind, words)
    return lexicon


def _add_verbs(lexicon: Lexicon, table: Mapping[str, Any]) -> None:
    for entry in table["senses"]:
        frame = lexicon.verbs[entry["means"]]
        settings = {key: value for key, value in entry.items() if key not in ("say", "deeds", "after")}
        sense = Sense(**_listed(settings, "via", "only"))
        sense = replace(sense, via=sense.via or frame.via)
        for phrase in items_of(entry.get("say", "")):
            lexicon.senses[phrase] = (*lexicon.senses.get(phrase, ()), sense)
            lexicon.tag_verbs([phrase], **{"posture" if frame.posture else "transitive": ""})
        for deed in items_of(entry.get("deeds", "")):
            lexicon.deeds.update({(verb, deed): sense for verb in items_of(entry["after"])})
            lexicon.tag_verbs(items_of(entry["after"]))
            lexicon.tag_nouns([deed], deed=deed)
    for kind, phrases in table["other"].items():
        lexicon.tag_verbs(items_of(phrases), **{kind: ""})
    for nearest, phrases in table["unstaged"].items():
        lexicon.tag_verbs(items_of(phrases), unstaged=nearest)
    for manner, phrases in table["manner_verbs"].items():
        lexicon.tag(
            (form for verb in items_of(phrases) for form, _ in verb_forms(verb, lexicon.irregular)), manner=manner
        )
    _add_class(lexicon, "manner", table["manners"])
    for entry in table["parts"]:
        means, brought = (
            tuple(Sense(verb, items_of(via)) for verb, via in entry.get(key, {}).items())
            for key in ("means", "brought")
        )
        for word in items_of(entry["say"]):
            lexicon.parts[word] = BodyPart(means, brought, entry.get("hand", False))
            lexicon.tag([word], part=word)


def _add_nouns(lexicon: Lexicon, table: Mapping[str, Any]) -> None:
    for kind in ("portion", "compound", "setting", "animal"):
        lexicon.tag_nouns(items_of(table[kind + "s"]), **{kind: ""})
    for noun, words in table["nouns"].items():
        lexicon.nouns.add(noun)
        lexicon.tag_nouns((noun, *items_of(words)), thing=noun)
    for noun, words in table["stand_ins"].items():
        lexicon.tag_nouns(items_of(words), thing=noun, stand_in="")
    for noun, words in table["lacking"].items():
        lexicon.lacking.update({form: noun for word in items_of(words) for form in (word, plural(word))})
    for noun, words in table["contents"].items():
        lexicon.tag_nouns(items_of(words), content=noun)


def _add_people(lexicon: Lexicon, table: Mapping[str, Any]) -> None:
    for traits, words in table["roles"].items():
        lexicon.tag_nouns(items_of(words), role=traits)
    for word, singular in table["plurals"].items():
        lexicon.tag([word], role=lexicon.words[singular]["role"], plural=singular)
    for kind, key in (("group", "groups"), ("title", "titles"), ("age", "adjectives"), ("pronoun", "pronouns")):
        _add_class(lexicon, kind, table[key])
    for kind, key in (("name", "names"), ("sex", "sexes"), ("whose", "reflexives")):
        _add_class(lexicon, kind, table[key])


def _add_class(lexicon: Lexicon, kind: str, words: str | Mapping[str, str]) -> None:
    for meaning, spellings in ({"": words} if isinstance(words, str) else words).items():
        lexicon.tag(items_of(spellings), **{kind: meaning})


def table_of(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def _listed(entry: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {**entry, **{key: items_of(entry.get(key, "")) for key in keys}}


def items_of(text: str) -> tuple[str, ...]:
    return tuple(" ".join(item.split()) for item in text.split(",") if item.strip())
