"""Text to people and their actions."""

from __future__ import annotations

from .english import read_english
from .person import Person
from .spec import check_length, is_spec, read_spec
from .vocabulary import Vocabulary, default_vocabulary

__all__ = ["Person", "parse"]


def parse(text: str, vocabulary: Vocabulary | None = None) -> list[Person]:
    """The people of an English text, or of a spec such as `sit-couch+read-book | stand-floor`.

    Each has at least one pair. In English, an action or object that the vocabulary lacks is refused.
    """
    check_length(text)
    vocabulary = vocabulary or default_vocabulary()
    if is_spec(text, vocabulary.lexicon.verbs):
        return read_spec(text, vocabulary.action)
    return read_english(text, vocabulary)
