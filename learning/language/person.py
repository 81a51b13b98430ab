"""What a text says about one person."""

from __future__ import annotations

from dataclasses import dataclass

from ..beat import Action


@dataclass(frozen=True)
class Person:
    """What the text says that one person does."""

    pairs: tuple[Action, ...]  # in the order stated
    source: str  # the words they were read from
    name: str = ""  # a name or a role; empty for a bare pronoun
    body: str | None = None  # the built-in body that the words imply, if they do
    manner: tuple[str, ...] = ()  # such as `slouched` or `prone`
    left_handed: bool = False  # the first task of the hands is the left one's
    skipped: tuple[str, ...] = ()  # a sentence for each thing that was understood but is not staged

    @property
    def actions(self) -> list[str]:
        """The stated pairs, as `verb-noun`, sorted."""
        return sorted(str(pair) for pair in self.pairs)
