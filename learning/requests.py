"""The ways in which a room's own objects, and new ones, may serve a Beat."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .beat import Beat, draws
from .body.character import Character
from .catalog.library import Catalog
from .errors import PiGraphError
from .geometry.room import FLOOR, PERSON, Placed, Room
from .pigraphs.candidates import Request
from .pigraphs.choices import choices, in_use, serves, serving
from .pigraphs.pigraph import PiGraph
from .pigraphs.posture import Posture
from .pigraphs.roles import another, kind_of, needs
from .pigraphs.setting import Setting
from .retrieval import supplies_for
from .stand_ins import with_stand_ins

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
    if (peopled or all(thing.part.guesses or thing.part.scanned for thing in ways[-1].values())) and not _meant(
        beat, ways[0]
    ):
        ways += [{}] * REDRAWS * (bool(named) and all(kind_of(noun) in catalog.categories for noun in named))
    supplies = supplies_for(beat, character, pigraph, room, catalog)
    near = None if beat.near is None else np.array(beat.near)
    for number, things in enumerate(ways, 1):
        last, setting = number == len(ways), Setting(room, things, named=named, near=near)
        thorough = last or bool(things.keys() & set(named)) or (bool(things) and not peopled)
        supply = next(supplies)
        for each in with_stand_ins(setting, beat, catalog):
            yield Request(character, pigraph if last else likely, each, supply), thorough


def _ways(beat: Beat, named: tuple[str, ...], pigraph: PiGraph, room: Room) -> list[dict[str, Placed]]:
    """A desk and a chair that stand apart do not serve together, but either may with a new one of the other."""
    there = {}
    for noun in dict.fromkeys(noun for posture in pigraph.postures for noun in needs(posture, named)):
        shared = all(_only_watches(posture, noun) for posture in pigraph.postures)
        things = serving(noun, room, draws(beat, noun), noun in named)
        chosen = [thing for thing in things if thing.part.name in beat.chosen and noun == kind_of(noun)]
        there[noun] = chosen or [thing for thing in things if shared or not in_use(thing, room)]
    ways = choices(there, pigraph, room, beat)
    implied = [noun for noun in reversed(ways[0]) if noun not in (*named, *_meant(beat, ways[0]))]
    own = {noun: thing for noun, thing in ways[0].items() if noun not in implied}
    return ways + [own | {noun: ways[0][noun]} for noun in implied[:2] * (len(implied) > 1)] + [own] * bool(implied)


def _meant(beat: Beat, way: dict[str, Placed]) -> list[str]:
    """The nouns whose things the user chose, and which no new ones may replace."""
    return [noun for noun, thing in way.items() if thing.part.name in beat.chosen]


def with_the_chosen(room: Room, beat: Beat) -> Room:
    """What the user chose is the object of an action, whatever it looks like. What has a use already keeps it."""
    chosen = [thing for thing in room.things if thing.part.name in beat.chosen and thing.part.category != FLOOR]
    nouns = list(dict.fromkeys(action.noun for action in beat.actions if action.noun != FLOOR))
    lacking = [noun for noun in nouns if not any(serves(thing, noun) for thing in chosen)]
    spare = [thing for thing in chosen if thing.part.category is None or lacking == nouns]
    if len(spare) > len(lacking):
        if lacking == nouns and nouns:
            raise PiGraphError(f"No {nouns[0]} is found among the {len(spare)} things that were chosen.")
        return room
    meant = {thing: replace(thing.part, category=noun, guesses={}) for thing, noun in zip(spare, lacking, strict=False)}
    return replace(room, things=tuple(replace(t, part=meant[t]) if t in meant else t for t in room.things))


def _only_watches(posture: Posture, noun: str) -> bool:
    return posture.watched == noun and all(grip.noun != noun for grip in posture.grips)
