"""Which objects an action involves, and how (section 7.1)."""

from __future__ import annotations

from typing import NamedTuple

from ..geometry.room import FLOOR, PERSON
from .activation import GAZE
from .pigraph import PiGraph
from .supports import Priors, ancestors

SPURIOUS = 0.05  # the paper's tau: a link that is rarer is ignored
IMPLIED = 0.6  # an object that nobody named is brought in only if it is touched this often
FIXTURES = (FLOOR, "wall", PERSON)  # touched, but not to be retrieved for it


class Involved(NamedTuple):
    named: tuple[str, ...]  # each support before what it carries
    implied: tuple[str, ...]  # likewise
    watched: str | None


def involved(pigraph: PiGraph, priors: Priors) -> Involved:
    """Each node is linked to its likeliest object, and there is one object of each kind."""
    named = [action.noun for action in pigraph.actions if action.noun != FLOOR]
    likeliest = []
    exact = not any(posture.noisy for posture in pigraph.postures)  # noise touches whatever stands near
    for node in range(GAZE * exact):
        noun = max(pigraph.nouns, key=lambda noun: pigraph.nouns[noun][node], default=None)
        if noun is not None and noun not in FIXTURES and pigraph.nouns[noun][node] >= IMPLIED:
            likeliest.append(noun)
    chains = [[*reversed(ancestors(noun, priors)), noun] for noun in (*named, *likeliest)]
    implied = dict.fromkeys(noun for chain in chains for noun in chain if noun not in named)
    ordered = sorted(named, key=lambda noun: len(ancestors(noun, priors)))
    return Involved(tuple(ordered), tuple(implied), _watched(pigraph, named))


def _watched(pigraph: PiGraph, named: list[str]) -> str | None:
    """The named object that is gazed at most, unless it merely carries the person."""
    carrying = {contact.target for posture in pigraph.postures for contact in posture.supports}
    gazed = {noun: pigraph.nouns[noun][GAZE] for noun in named if noun in pigraph.nouns and noun not in carrying}
    noun = max(gazed, key=lambda noun: gazed[noun], default=None)
    return noun if noun is not None and gazed[noun] >= SPURIOUS else None
