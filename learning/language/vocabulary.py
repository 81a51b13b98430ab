"""The words that the parser knows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from ..beat import Action
from .word_files import read_words, write_words

__all__ = ["Vocabulary", "default_vocabulary", "read_words", "write_words"]


@dataclass(frozen=True)
class Vocabulary:
    verbs: frozenset[str] = frozenset()
    nouns: frozenset[str] = frozenset()

    def knowing(
        self, actions: Iterable[Action] = (), nouns: Iterable[str] = (), words: Mapping[str, str] = MappingProxyType({})
    ) -> Vocabulary:
        """This vocabulary, and a Model's actions, a library's categories and a user's words."""
        pairs = list(actions)
        return Vocabulary(self.verbs | {a.verb for a in pairs}, self.nouns | {a.noun for a in pairs} | set(nouns))


def default_vocabulary() -> Vocabulary:
    return Vocabulary(frozenset({"sit", "lie", "stand"}))
