"""The words that the parser knows: the built-in ones, a Model's, a library's and a user's."""

from __future__ import annotations

import difflib
import functools
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from ..beat import Action, plain_word
from ..errors import PiGraphError
from .inflection import likely_form, plural, possible_bases, verb_forms
from .lexicon import Lexicon, Sense, Tags, Verb, read_lexicon
from .nearest import nearest_action, nearest_object

LONGEST_QUOTE = 60  # characters of a word that a refusal repeats
_GRAMMAR = {"determiner", "possessive", "preposition", "joint", "pronoun", "object", "number"}
_KEPT_BY_VERB = {"thing", "content", "part", "portion", "setting", "role", "plural", "placing"}
_VERB_TAGS = {"verb", "form", "posture", "transitive", "placing", "linking", "empty", "mood", "unstaged"}


@dataclass(frozen=True)
class Vocabulary:
    """Never changed once made. `default_vocabulary` gives the first, and `knowing` the others."""

    lexicon: Lexicon = field(repr=False)

    @property
    def verbs(self) -> list[str]:
        return sorted(self.lexicon.verbs)

    @property
    def nouns(self) -> list[str]:
        return sorted(self.lexicon.nouns)

    def knowing(
        self, actions: Iterable[Action] = (), nouns: Iterable[str] = (), words: Mapping[str, str] = MappingProxyType({})
    ) -> Vocabulary:
        """This vocabulary, and a Model's actions, a library's categories and a user's words with their meanings."""
        actions, nouns = list(actions), list(nouns)
        if not actions and not words and self.lexicon.nouns.issuperset(map(plain_word, nouns)):
            return self
        lexicon = self.lexicon.copied()
        for noun in {plain_word(noun) for noun in (*nouns, *(noun for _, noun in actions))} - lexicon.nouns - {""}:
            lexicon.nouns.add(noun)
            _add_noun(lexicon, noun, noun)
        for verb in dict.fromkeys(verb for verb, _ in actions):
            known = lexicon.verbs.get(verb)
            if known is None or known.taught:
                objects = (*(known.usual if known else ()), *(noun for other, noun in actions if other == verb))
                usual = tuple(dict.fromkeys(objects))
                lexicon.verbs[verb] = Verb((), usual, needs=len(usual) > 1, hands=True, taught=True)
                _add_verb(lexicon, verb, (Sense(verb),))
        result = Vocabulary(lexicon)
        for word, meaning in words.items():
            result._add_word(word, meaning)
        return result

    def look_up(self, words: Sequence[str]) -> Tags | None:
        """The tags of a word or phrase. Models and libraries write their names with no spaces: `filecabinet`."""
        known = self.lexicon.words
        if (tags := known.get(phrase := " ".join(words))) is not None:
            return tags
        if len(parts := phrase.split()) < 2 or not _GRAMMAR.isdisjoint(known.get(parts[0], ())):
            return None
        if "thing" in (tags := known.get("".join(parts), {})) and not _GRAMMAR & known.get(parts[-1], {}).keys():
            return tags
        for base in (known.get(parts[0], {}).get("verb", ""), *possible_bases(parts[0])) if self._taught else ():
            verb = base + "".join(parts[1:])
            if base and verb in self.lexicon.verbs and self.lexicon.verbs[verb].taught:
                return {"verb": verb, "form": likely_form(parts[0])}
        return None

    def action(self, said: Action) -> Action:
        """A pair of a spec, with synonyms applied. An unknown name stays."""
        words = self.lexicon.words
        noun = words.get(self._spaced.get(said.noun, said.noun), {}).get("thing", said.noun)
        if said.verb in self.lexicon.verbs:
            return Action(said.verb, noun)
        senses = self.lexicon.senses.get(words.get(self._spaced.get(said.verb, said.verb), {}).get("verb", ""), ())
        fitting = [sense for sense in senses if sense.fits(noun)]
        return Action(fitting[0].means if fitting else said.verb, noun)

    def refusal(self, kind: str, typed: str, after: str = "", usual: Sequence[str] = ()) -> PiGraphError:
        """Names an unknown `action` or `object`, and the nearest known word. `usual` are those that suit its place."""
        nearest = nearest_action if kind == "action" else nearest_object
        word = nearest(spelling_of(typed[:LONGEST_QUOTE]), self.lexicon, usual)
        place = f" after {quoted(after)}" if after else ""
        return PiGraphError(f"Unknown {kind} {quoted(typed)}{place}. The nearest known word is {word!r}.")

    @functools.cached_property
    def _taught(self) -> bool:
        return any(verb.taught for verb in self.lexicon.verbs.values())

    @functools.cached_property
    def _spaced(self) -> dict[str, str]:
        words = self.lexicon.words
        joined = {
            word.replace(" ", ""): word for word in words if " " in word and {"thing", "verb"} & words[word].keys()
        }
        return {key: word for key, word in joined.items() if key not in words}

    def _add_word(self, word: str, meaning: str) -> None:
        lexicon, spelling, plain = self.lexicon, spelling_of(word), plain_word(meaning)
        if not re.fullmatch(r"[^\W_]+( [^\W_]+){0,4}", spelling) or _GRAMMAR & lexicon.words.get(spelling, {}).keys():
            raise PiGraphError(
                f"{quoted(word)} cannot be given a meaning. Use a noun or a verb, of five words at most."
            )
        first, *rest = spelling.split()
        spelling = " ".join([first, *(w for w in rest if "possessive" not in lexicon.words.get(w, {}))])
        tags = self.look_up([spelling_of(meaning)]) or {}
        if plain in lexicon.verbs:
            _add_verb(lexicon, spelling, (Sense(plain, lexicon.verbs[plain].via),))
        elif "thing" in tags:
            _add_noun(lexicon, spelling, tags["thing"])
        elif tags.get("verb") in lexicon.senses:
            _add_verb(lexicon, spelling, lexicon.senses[tags["verb"]])
        else:
            nearest = difflib.get_close_matches(plain[:LONGEST_QUOTE], self.verbs + self.nouns, n=1, cutoff=0)[0]
            raise PiGraphError(
                f"Unknown meaning {quoted(meaning)} for {quoted(word)}. The nearest known word is {nearest!r}."
            )


@functools.cache
def default_vocabulary() -> Vocabulary:
    return Vocabulary(read_lexicon())


def spelling_of(text: str) -> str:
    """A word or phrase as the lexicon spells it: no capitals, accents, hyphens, dots or apostrophes."""
    if text.isascii() and text.isalnum():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold()
    letters = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f.'\u2019]", "", letters))
    return " ".join(re.sub("[-_\u2010\u2011]", " ", letters).split())


def quoted(text: str) -> str:
    """Words of the user's, for a message of one short line."""
    text = " ".join(text.split())
    return f"'{text[:LONGEST_QUOTE]}...'" if len(text) > LONGEST_QUOTE else f"'{text}'"


def _add_noun(lexicon: Lexicon, spelling: str, noun: str) -> None:
    """The new meaning replaces any that the word had, but a verb stays one too."""
    spelling = spelling_of(spelling)
    for word in (spelling, plural(spelling)):
        tags = lexicon.words.get(word, {})
        lexicon.words[word] = {kind: tags[kind] for kind in tags.keys() & (_VERB_TAGS | _GRAMMAR)}
    lexicon.tag_nouns([spelling], thing=noun)


def _add_verb(lexicon: Lexicon, phrase: str, senses: tuple[Sense, ...]) -> None:
    """The new meaning replaces the built-in ones, with the idioms that start with the word."""
    phrase = spelling_of(phrase)
    if phrase not in ("be", "have", "do"):
        for word, tags in list(lexicon.words.items()):
            if tags.get("verb", "").startswith(phrase + " ") and tags["verb"] not in lexicon.verbs:
                del lexicon.words[word]
    for word, _ in verb_forms(phrase, lexicon.irregular):
        tags = lexicon.words.get(word, {})
        lexicon.words[word] = {kind: tags[kind] for kind in tags.keys() & (_GRAMMAR | _KEPT_BY_VERB)}
    lexicon.senses[phrase] = senses
    lexicon.tag_verbs([phrase])
