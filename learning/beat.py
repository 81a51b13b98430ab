"""What the user asked for."""

from __future__ import annotations

import unicodedata
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from numpy.random import Generator

EYES = "eyes"
PINNABLE = ("left_hand", "right_hand", "left_foot", "right_foot", EYES)  # what the artist may pin to a point


class Action(NamedTuple):
    """A verb and its object. Both are lower case; a noun has no separators (`coffeetable`)."""

    verb: str
    noun: str

    def __str__(self) -> str:
        return f"{self.verb}-{self.noun}"


def spec_of(actions: Iterable[Action]) -> str:
    """The name of a set of actions, the same in any order: `read-book+sit-couch`."""
    return "+".join(sorted({str(action) for action in actions}))


def plain_word(text: str) -> str:
    """A verb or noun as the model spells it: `Coffee Table` and `coffee_table` are `coffeetable`."""
    return "".join(letter for letter in unicodedata.normalize("NFC", text).casefold() if letter.isalnum())


@dataclass(frozen=True)
class Beat:
    """One person doing one set of actions. The same Beat in the same room gives the same result."""

    id: str
    actor: str
    actions: tuple[Action, ...]
    seed: int = 0
    source: str = ""  # the words it was read from
    locked: bool = False  # regenerating leaves it alone
    take: int = 0  # another take draws another pose, and the same furniture and props
    left_handed: bool = False  # the hands swap their work
    manner: tuple[str, ...] = ()  # words such as `slouched` or `prone`, by which postures are preferred
    chosen: tuple[str, ...] = ()  # names of parts that must serve, whatever they look like
    selected: tuple[str, ...] = ()  # names of parts that serve before others, if they can
    near: tuple[float, float, float] | None = None  # a point of the room: the nearest object and place serve first
    fitted: bool = False  # in a scan, a retrieved model is fitted over the scanned furniture


def draws(beat: Beat, purpose: str, take: int = 0) -> Generator:
    """Furniture and pose draw separately, so that one does not change with the other."""
    from numpy.random import default_rng  # here, so that parsing a text loads no numpy

    return default_rng([beat.seed % 2**63, zlib.crc32(purpose.encode()), take])
