"""The word that a refusal offers: one of like meaning, the one that was mistyped, or one that suits the sentence."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable, Sequence

from .inflection import possible_bases
from .lexicon import Lexicon

SLIP = 0.75  # the likeness, from 0 to 1, above which a word may be a slip for another
SLIP_LETTERS = 2  # the most that a slip adds or drops
_MOVING = {"gait", "still"}  # the tags of an animation's own verbs


def nearest_action(word: str, lexicon: Lexicon, usual: Sequence[str]) -> str:
    sure = {verb for verb, senses in lexicon.senses.items() if any(not sense.only for sense in senses)}
    known = {other for other, tags in lexicon.words.items() if tags.get("verb") in sure or tags.keys() & _MOVING}
    alike = lexicon.words.get(word, {}).get("unstaged")
    return alike or _nearest(word, known, usual, lexicon.verbs)


def nearest_object(word: str, lexicon: Lexicon, usual: Sequence[str]) -> str:
    known = {other for other, tags in lexicon.words.items() if "thing" in tags}
    modifiers = [other for other in word.split()[:-1] if other in known]  # "phone charger"
    return lexicon.lacking.get(word) or _nearest(word, known, (*modifiers, *usual), lexicon.nouns)


def _nearest(word: str, known: Collection[str], usual: Sequence[str], plain: Iterable[str]) -> str:
    close = sorted(other for other in known if other != word and abs(len(other) - len(word)) <= SLIP_LETTERS)
    # Letters in the wrong order are the commonest slip, and difflib rates them low.
    found = [other for other in close if sorted(other) == sorted(word)]
    found += [base for base in possible_bases(word)[:3] if base in known and base != word]  # "lieing"
    alike = [other for other in close if other[:1] == word[:1] or other[1:] == word[1:]]
    found += difflib.get_close_matches(word, alike, 1, SLIP)
    return [*found, *usual, *difflib.get_close_matches(word, sorted(plain), 1, 0)][0]
