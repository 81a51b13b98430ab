"""The words that a screenplay is read with: a vocabulary's, the gaits', the gestures', and those of words.toml."""

from __future__ import annotations

import functools
import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..language.gaits import STARTER, WALK, Gait, Gaits, with_gaits
from ..language.inflection import plural
from ..language.lexicon import Lexicon, Sense, items_of, table_of
from ..language.signs import Sign, Signs, sign_table
from ..language.vocabulary import Vocabulary, default_vocabulary, spelling_of

POSE, GAIT, GESTURE = "pose", "gait", "gesture"
ANY_VERB = "*"
ARTICLES = ("a", "an", "the")
_PHRASES = {"thing", "content", "role", "setting", "preposition", "manner", "filler", "object", "number", "age", "way"}
_NOT_PHRASES = ("out the", "on the edge", "we see", "we find", "show me", "the same", "as well", "on to", "left of")
_VERBAL = ("verb", "form", "gait", "still", "posture", "transitive", "empty", "mood", "linking", "placing", "unstaged")


@dataclass(frozen=True)
class Meaning:
    """One thing that a verb may say."""

    kind: str  # a key of [verbs] in words.toml, `wait`, POSE, GAIT or GESTURE
    phrase: str
    words: tuple[str, ...]  # that must follow the verb
    sense: Sense = field(default_factory=lambda: Sense(""))  # of a pose; a gesture's has its name
    gait: Gait = field(default_factory=lambda: Gait(""))


@dataclass(frozen=True)
class Glossary:
    vocabulary: Vocabulary  # in which a verb is one word
    gaits: Gaits
    meanings: Mapping[str, list[Meaning]]  # by a verb's plain form, in the order in which they are tried
    refusals: dict[tuple[str, str], str] = field(default_factory=dict)

    def unknown(self, kind: str, typed: str) -> str:
        """Names an unknown `action` or `object`, and the nearest known word."""
        if (kind, typed) not in self.refusals:
            vocabulary = self.vocabulary if kind == "object" else self._staged
            self.refusals[kind, typed] = str(vocabulary.refusal(kind, typed))
        return self.refusals[kind, typed]

    @functools.cached_property
    def _staged(self) -> Vocabulary:
        lexicon = self.gaits.vocabulary.lexicon
        own = {
            word: {"still": ""}
            for word, tags in self.vocabulary.lexicon.words.items()
            if any(each.kind not in ("figure", "say", POSE) for each in self.meanings.get(tags.get("verb", ""), ()))
        }
        return Vocabulary(replace(lexicon, words={**lexicon.words, **own}))


@functools.cache
def word_table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


@functools.cache
def listed(table: str, key: str) -> frozenset[str]:
    return frozenset(items_of(word_table()[table][key]))


def glossary_of(vocabulary: Vocabulary | None, signs: Signs | None, behaviours: Collection[str] | None) -> Glossary:
    gaits = tuple(STARTER if behaviours is None else behaviours)
    if vocabulary is None or vocabulary is default_vocabulary():
        return _built_in(gaits, tuple((signs or {}).items()))
    return _glossary(with_gaits(vocabulary, gaits, signs))


@functools.lru_cache(maxsize=4)
def _built_in(behaviours: tuple[str, ...], signs: tuple[tuple[str, Sign], ...]) -> Glossary:
    return _glossary(with_gaits(default_vocabulary(), behaviours, dict(signs)))


def _glossary(gaits: Gaits) -> Glossary:
    lexicon = gaits.vocabulary.lexicon.copied()
    lexicon.irregular.update({verb: items_of(forms) for verb, forms in word_table()["irregular"].items()})
    for verb, forms in lexicon.irregular.items():
        lexicon.irregular[verb] = tuple(form for form in forms if " " not in form)
    meanings: dict[str, list[Meaning]] = {}
    for verb, meaning in _meanings(gaits):
        meanings.setdefault(verb, []).append(meaning)
    for own in meanings.values():
        own.sort(key=lambda meaning: -len(meaning.words))
    verbs = {tags["verb"].split()[0] for tags in lexicon.words.values() if tags.get("verb")}
    verbs |= {verb.split()[0] for key in word_table()["helping"] for verb in listed("helping", key)}
    for spelling, tags in list(lexicon.words.items()):
        del lexicon.words[spelling]
        if " " not in spelling or (tags.keys() & _PHRASES and spelling not in _NOT_PHRASES):
            lexicon.words[spelling] = {kind: value for kind, value in tags.items() if kind not in _VERBAL}
    lexicon.tag_verbs([*sorted(verbs - meanings.keys()), *sorted(meanings)])
    lexicon.tag_verbs(sorted(meanings), staged="")
    lexicon.tag((name for name in map(spelling_of, gaits.signs) if name in meanings), sign="")
    _add_words(lexicon, gaits.vocabulary.lexicon)
    return Glossary(Vocabulary(lexicon), gaits, meanings)


def _add_words(lexicon: Lexicon, given: Lexicon) -> None:
    """A noun that a library or a user added keeps its meaning."""
    table, built_in = word_table(), default_vocabulary().lexicon.words
    for kind in ("nouns", "synonyms", "stand_ins", "contents"):
        for noun, words in table[kind].items():
            for word in (*items_of(words), *[noun] * (kind == "nouns")):
                if given.words.get(word, {}).get("thing") != built_in.get(word, {}).get("thing"):
                    continue
                tags = {"content" if kind == "contents" else "thing": noun}
                tags |= {"stand_in": ""} if kind == "stand_ins" else {}
                lexicon.tag([plural(word)], plural=word, **tags)
                lexicon.tag([word], **tags)
    for traits, words in table["roles"].items():
        lexicon.tag_nouns(items_of(words), role=traits)
    for sex, words in table["names"].items():
        lexicon.tag((word for word in items_of(words) if word not in lexicon.words), name=sex)
    lexicon.tag(("hope", "faith", "joy", "may"), name="female")  # words of their own, too
    for kind, words in table["tags"].items():
        lexicon.tag(items_of(words), **{kind: ""})
    for times, words in sign_table()["times"].items():
        lexicon.tag(items_of(words), times=times, filler="")
    for word, meaning in (("on to", "on"), ("onto", "on"), ("inside", "in")):
        lexicon.tag([word], preposition=meaning)
    lexicon.tag(["each other", "one another"], mutual="")
    lexicon.tag(["himself", "herself", "themselves"], reflexive="")
    lexicon.tag(["no one", "both of them", "all of them", "the two of them", "the three of them"], determiner="all")
    lexicon.tag(["no one"], determiner="none")
    lexicon.tag(["all three", "all three of them", "all four", "all four of them"], determiner="all")
    lexicon.tag(["followed by"], preposition="with")


def _meanings(gaits: Gaits) -> Iterator[tuple[str, Meaning]]:
    """What a model or a user taught comes first, and a pose of any object last."""
    table, lexicon = word_table(), gaits.vocabulary.lexicon
    built_in = default_vocabulary().lexicon.senses
    senses = [(phrase, sense) for phrase, own in lexicon.senses.items() for sense in own]
    taught = [(phrase, sense) for phrase, sense in senses if sense not in built_in.get(phrase, ())]
    for entry in table["senses"]:
        via = items_of(entry.get("via", "")) or lexicon.verbs[entry["means"]].via
        sense = Sense(entry["means"], via, items_of(entry.get("only", "")), needs=entry.get("needs", False))
        sense = replace(sense, vague=entry.get("vague", False))
        senses += [(phrase, sense) for phrase in items_of(entry["say"])]
    senses += [(f"{verb} {deed}", sense) for (verb, deed), sense in lexicon.deeds.items()]
    senses = [(phrase, sense) for phrase, sense in senses if sense.means not in ("grasp", "stand")]
    yield from (_meaning(POSE, phrase, sense=sense) for phrase, sense in taught)
    for kind, phrases in table["verbs"].items():
        yield from (_meaning(kind, phrase) for phrase in items_of(phrases))
    yield from _of_any_verb()
    yield from (_meaning(POSE, phrase, sense=sense) for phrase, sense in senses if sense.only)
    for kind, phrases in table_of("gaits")["still"].items():
        yield from (_meaning(kind, phrase) for phrase in items_of(phrases))
    like = {verb: gaits.by_verb[known] for known, verbs in table["going"]["like"].items() for verb in items_of(verbs)}
    yield from (_meaning(GAIT, phrase, gait=gait) for phrase, gait in (like | dict(gaits.by_verb)).items())
    yield from (_meaning(POSE, phrase, sense=sense) for phrase, sense in senses if not sense.only)
    yield from (_meaning(POSE, "be", sense=replace(s, needs=True)) for s in lexicon.bare if s.means != "grasp")
    for name, sign in reversed(list(gaits.signs.items())):
        for phrase in dict.fromkeys(map(spelling_of, (*sign.words, name))):
            for lead in ("", *items_of(sign_table()["giving"]), *items_of(sign_table()["placing"]) * (" " in phrase)):
                if phrase:
                    yield _meaning(GESTURE, f"{lead} {phrase}".strip(), sense=Sense(name))


def _of_any_verb() -> Iterator[tuple[str, Meaning]]:
    """For a verb with no fitting meaning of its own: "heaves herself to her feet", "wafts over to the window"."""
    for words in ("to feet", "self out", "self off"):
        yield _meaning("rise", f"{ANY_VERB} {words}")
    seated = Sense("sit", ("in", "on"), needs=True)
    yield _meaning(POSE, f"{ANY_VERB} self", sense=seated)
    yield _meaning("somehow", ANY_VERB, gait=Gait(WALK))


def _meaning(kind: str, phrase: str, **more: Any) -> tuple[str, Meaning]:  # noqa: ANN401 (the fields of a Meaning)
    verb, *words = phrase.split()
    words = ["self" if word.endswith("self") else word for word in words if word not in ARTICLES]
    return verb, Meaning(kind, phrase, tuple(words), **more)
