"""Text to people and their actions."""

from __future__ import annotations

from . import spec
from .person import Person
from .vocabulary import Vocabulary

__all__ = ["Person", "parse"]


def parse(text: str, vocabulary: Vocabulary | None = None) -> list[Person]:
    """The people of a spec."""
    return spec.parse(text)
