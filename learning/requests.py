"""The ways in which a room's own objects, and new ones, may serve a Beat."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .beat import Beat, draws
from .body.character import Character
from .catalog.library import Catalog
from .geometry.room import FLOOR, PERSON, Placed, Room
from .pigraphs.candidates import Request
from .pigraphs.choices import choices, in_use, serving
from .pigraphs.pigraph import PiGraph
from .pigraphs.posture import Posture
from .pigraphs.roles import another, kind_of, needs
from .pigraphs.setting import Setting
from .retrieval import supplies_for

REDRAWS = 2  # further models retrieved when one does not suit: a loveseat is too short to lie on
UNLIKELY = 1e-4  # of the likeliest posture's weight; a rarer one is a last resort


def requests(
    beat: Beat, character: Character, pigraph: PiGraph, room: Room, catalog: Catalog
) -> Iterator[tuple[Request, bool]]:
    """With the room's own objects first; then with new ones in place of those that nobody named, or that are taken.

    Each comes with whether it is worth a thorough search, as furniture that can be exchanged is not.
    """
    named = tuple(dict.fromkeys(action.noun for action in beat.actions if action.noun != FLOOR))
    named += tuple(second for second in map(another, named) if any(p.bearing(second) for p in pigraph.postures))
    likely = replace(pigraph, postures=tuple(posture for posture in pigraph.postures if posture.weight > UNLIKELY))
    ways = _ways(beat, named, likely, room)
    peopled = any(thing.part.category == PERSON for thing in room.things)
    if not ways[-1] or peopled:
        ways += [{}] * REDRAWS * (bool(named) and all(kind_of(noun) in catalog.categories for noun in named))
    supplies = supplies_for(beat, character, pigraph, room, catalog)
    for number, things in enumerate(ways, 1):
        last, setting = number == len(ways), Setting(room, things, named=named)
        thorough = last or bool(things.keys() & set(named)) or (bool(things) and not peopled)
        yield Request(character, pigraph if last else likely, setting, next(supplies)), thorough


def _ways(beat: Beat, named: tuple[str, ...], pigraph: PiGraph, room: Room) -> list[dict[str, Placed]]:
    """A desk and a chair that stand apart do not serve together, but either may with a new one of the other."""
    there = {}
    for noun in dict.fromkeys(noun for posture in pigraph.postures for noun in needs(posture, named)):
        shared = all(_only_watches(posture, noun) for posture in pigraph.postures)
        there[noun] = [
            t for t in serving(noun, room, draws(beat, noun), noun in named) if shared or not in_use(t, room)
        ]
    ways = choices(there, pigraph, room)
    implied = [noun for noun in reversed(ways[0]) if noun not in named]
    own = {noun: thing for noun, thing in ways[0].items() if noun in named}
    return ways + [own | {noun: ways[0][noun]} for noun in implied[:2] * (len(implied) > 1)] + [own] * bool(implied)


def _only_watches(posture: Posture, noun: str) -> bool:
    return posture.watched == noun and all(grip.noun != noun for grip in posture.grips)
