"""Reading a text with every word that is known here: the model's, the library's, the scene's and the user's own."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias

from ..learning.beat import Action, plain_word
from ..learning.errors import PiGraphError
from ..learning.language import parsing
from ..learning.language.person import Person
from ..learning.language.signs import Signs
from ..learning.language.vocabulary import Vocabulary, default_vocabulary, spelling_of
from ..learning.language.word_files import read_words
from ..learning.progress import T
from ..learning.story.gesture_words import starter_words

Words: TypeAlias = Mapping[str, str] | Path | str | None  # what each word means, or a file of them
PEOPLE = ("role", "name")  # kinds of word: a large library has a model of a boy, who is still someone to pose


def parse(
    text: str, model: Path | str | None = None, library: Path | str | None = None, words: Words = None
) -> list[Person]:
    """The people of a sentence or a spec. Blender is not loaded; if it is, the open scene's objects are known too."""
    return read_with(partial(parsing.parse, signs=_signs(model)), text, model, library, words)


def read_with(
    reader: Callable[[str, Vocabulary], T],
    text: str,
    model: Path | str | None,
    library: Path | str | None,
    words: Words,
) -> T:
    if not isinstance(text, str):
        raise PiGraphError(f"The text {text!r} is not a string.")
    known = with_words(vocabulary(model, library), words, text)
    try:
        return reader(text, known)
    except PiGraphError:
        if library is not None:  # it may have a model of a watch or a ring, which hides the verb
            with suppress(PiGraphError):
                return reader(text, with_words(vocabulary(model, library, (*PEOPLE, "verb")), words, text))
        # Any word of a name may be a noun, as in `Throne.001`. Most are not, so they count only as a last resort.
        if "bpy" in sys.modules:
            from .reading.categories import words_in_names

            with suppress(PiGraphError):
                return reader(text, known.knowing(nouns=[w for w in words_in_names() if not known.look_up([w])]))
        raise


def vocabulary(
    model: Path | str | None = None, library: Path | str | None = None, kept: Collection[str] = PEOPLE
) -> Vocabulary:
    """What loads slowly is loaded only if it is asked for. Words of the `kept` kinds are not lost to a library."""
    actions, nouns = list[Action](), set[str]()
    if model is not None:
        from .model_files import open_model

        actions += [action for pigraph in open_model(model).pigraphs.values() for action in pigraph.actions]
    if library is not None:
        from .library.opening import open_catalog

        meanings = {noun: default_vocabulary().look_up([noun]) or {} for noun in open_catalog(library).categories}
        nouns.update(noun for noun, kinds in meanings.items() if kinds.keys().isdisjoint(kept))
    if "bpy" in sys.modules:
        from .reading.categories import scene_categories

        # What is tagged `mug` stays a cup: see `aliases`.
        nouns.update(noun for noun in scene_categories() if "thing" not in (default_vocabulary().look_up([noun]) or {}))
    return default_vocabulary().knowing(actions=actions, nouns=sorted(nouns))


def aliases(
    text: str, nouns: Collection[str], model: Path | str | None, library: Path | str | None, words: Words
) -> dict[str, str]:
    """The words by which objects of the scene are named, and that stand for these nouns: a `Mug` is the cup.

    Only the text's words and the user's count. Of all synonyms, too many are also the names of other things.
    """
    from .reading.categories import named_by, words_in

    known = with_words(vocabulary(model, library), words, text)
    meant = {word: noun_meant(word, known) for word in {*words_in([text]), *map(plain_word, meanings_of(words))}}
    others = {word: noun for word, noun in meant.items() if noun in nouns and word not in (noun, "seat")}
    return {word: others[word] for word in sorted(named_by(others))}


def noun_meant(word: str, known: Vocabulary) -> str:
    return known.action(Action("", plain_word(word))).noun


def _signs(model: Path | str | None) -> Signs:
    if model is None:
        return starter_words()
    from ..learning.gestures.library import gestures_of
    from ..learning.story.phrasing import signs_of
    from .model_files import open_model

    return signs_of(gestures_of(open_model(model)))


def with_words(known: Vocabulary, words: Words, text: str) -> Vocabulary:
    """A word may mean something of another scene or model. That stops only a text in which it occurs."""
    meanings = meanings_of(words)
    with suppress(PiGraphError):
        return known.knowing(words=meanings)
    for word, meaning in meanings.items():
        try:
            known = known.knowing(words={word: meaning})
        except PiGraphError:
            if spelling_of(word) in spelling_of(text):
                raise
    return known


def meanings_of(words: Words) -> dict[str, str]:
    if isinstance(words, str | Path):
        return dict(read_words(Path(words)))
    pairs: Iterable[tuple[str, str]] = words.items() if isinstance(words, Mapping) else ()
    if not (words is None or (isinstance(words, Mapping) and all(isinstance(w, str) for pair in pairs for w in pair))):
        raise PiGraphError("The words must be a file, or a dict such as {'chesterfield': 'couch'}.")
    return dict(pairs)
