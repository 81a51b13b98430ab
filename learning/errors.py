"""The one error that PiGraph raises on purpose."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class PiGraphError(Exception):
    """A refusal. Its message is one line that names the file or word, and the cause."""

    def __str__(self) -> str:
        """A name that it quotes may hold a line break."""
        return super().__str__().replace("\n", "\\n").replace("\r", "\\r")


def unknown(kind: str, word: str, known: Iterable[str]) -> PiGraphError:
    """The refusal of a name, with the nearest known one and the valid ones."""
    names = sorted(known)
    nearest = difflib.get_close_matches(word, names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return PiGraphError(f"Unknown {kind} {word!r}.{hint} Known: {', '.join(names) or 'none'}.")
