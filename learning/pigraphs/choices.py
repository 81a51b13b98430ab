"""Which of a room's own objects may serve an action's nouns."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from ..beat import Beat
from ..geometry.field import field_of
from ..geometry.room import FLOOR, PERSON, Placed, Room
from ..geometry.scenery import world_bounds
from ..geometry.transforms import to_local, to_world
from .pigraph import PiGraph
from .place_prior import nearest_level
from .roles import kind_of
from .spots import middle_of

KIN = {"chair": ("armchair",), "table": ("desk", "coffeetable"), "desk": ("table",)}  # what else may serve as a noun
MOST_COMPARED, MOST_TRIED = 200, 4  # ways to choose
ON_REQUEST = ("chair",)  # its kin serve only if it is named: no one implies an armchair by typing
FOR_ONE = 0.8  # m across
TOUCHED, FIRMLY, SHOES = 0.02, 12, 0.12  # m from so many vertices of a skin that are this far off the floor
OCCUPIED = 0.5  # m between the middles of a thing and of someone who is on it
UNSUITABLE = 12.0  # the cost of a support's height, 3.5 standard deviations, past which it is a last resort
LAST_RESORT = 10.0  # m: what being occupied is worth in distance between the objects of one action
MEANT, AKIN = 30.0, 0.01  # likewise: being selected, and being only kin to the noun
POINTED = 20.0  # for each metre from the point that the user gave
SURE, DOUBT = 0.7, 3.0  # a guess from which things are equally good, and the worth of one that is e times less


def _free(room: Room) -> list[Placed]:
    """The things that nobody holds."""
    people = {thing.part.name for thing in room.things if thing.part.category == PERSON}
    return [thing for thing in room.things if len(thing.part.mesh.vertices) and thing.support not in people]


def in_use(thing: Placed, room: Room) -> bool:
    """Whether it is a thing for one, and someone sits on it or has their hands on it."""
    low, high = world_bounds(thing)
    people = [to_world(t.transform, t.part.mesh.vertices) for t in room.things if t.part.category == PERSON]
    if not people or np.ptp(thing.part.mesh.bounds, axis=0)[:2].max() > FOR_ONE:
        return False
    skin = np.vstack(people)
    skin = skin[((skin > low - TOUCHED) & (skin < high + TOUCHED)).all(axis=1) & (skin[:, 2] > room.floor + SHOES)]
    gaps = field_of(thing.part).nearest(to_local(thing.transform, skin), TOUCHED).distance
    return bool((gaps < TOUCHED).sum() >= FIRMLY)


def free_kinds(room: Room) -> set[str]:
    """The nouns that something in the room can serve as."""
    kinds = {thing.part.category for thing in _free(room) if thing.part.category} - {PERSON, FLOOR}
    return kinds | {noun for noun, kin in KIN.items() if kinds & set(kin) and noun not in ON_REQUEST}


def odds_of(thing: Placed) -> float:
    """How like its category it looks; 1 if it was named or labelled so."""
    return thing.part.guesses.get(thing.part.category or "", 1.0)


def is_sure(thing: Placed) -> bool:
    return odds_of(thing) >= SURE


def serves(thing: Placed, noun: str) -> bool:
    return thing.part.category in (kind_of(noun), *KIN.get(kind_of(noun), ()))


def serving(noun: str, room: Room, rng: np.random.Generator, named: bool = True) -> list[Placed]:
    """Things of that kind in a random order, and then their kin."""
    things = _free(room)
    things = [things[number] for number in rng.permutation(len(things))]
    kin = KIN.get(kind_of(noun), ()) if named or noun not in ON_REQUEST else ()
    return [thing for kind in (kind_of(noun), *kin) for thing in things if thing.part.category == kind]


def choices(there: dict[str, list[Placed]], pigraph: PiGraph, room: Room, beat: Beat) -> list[dict[str, Placed]]:
    """Ways to give each noun one of its things: first those that are meant, together, free and of a usual height."""
    people = [middle_of(thing)[:2] for thing in room.things if thing.part.category == PERSON]
    dislikes = {(noun, thing): _dislike(thing, noun, beat) for noun, things in there.items() for thing in things}
    present = {noun: sorted(things, key=lambda t: dislikes[noun, t]) for noun, things in there.items() if things}

    def awkwardness(choice: dict[str, Placed]) -> float:
        places = np.array([middle_of(thing)[:2] for thing in choice.values()]).reshape(-1, 2)
        taken = sum((np.linalg.norm(places - person, axis=1) < OCCUPIED).sum() for person in people)
        apart = np.linalg.norm(places - places[:1], axis=1).sum()
        return float(LAST_RESORT * taken + apart + sum(dislikes[pair] for pair in choice.items()))

    ways = itertools.islice(itertools.product(*present.values()), MOST_COMPARED)
    nearest = sorted((_each_once(present, way) for way in ways), key=lambda way: (-len(way), awkwardness(way)))
    nearest = nearest[:MOST_TRIED]
    return sorted(nearest, key=lambda choice: bool(len(nearest) > 1 and unsuitable(choice, pigraph, room)))


def _dislike(thing: Placed, noun: str, beat: Beat) -> float:
    """In metres between the objects of one action."""
    dislike = DOUBT * max(np.log(SURE / odds_of(thing)), 0)
    dislike += AKIN * (thing.part.category != kind_of(noun)) - MEANT * (thing.part.name in beat.selected)
    if beat.near is not None:
        point = to_local(thing.transform, np.array(beat.near))
        dislike += POINTED * np.hypot(*(point - np.clip(point, *thing.part.mesh.bounds))[:2])
    return float(dislike)


def _each_once(nouns: Iterable[str], things: Sequence[Placed]) -> dict[str, Placed]:
    """A thing serves only the first noun that has it."""
    return {noun: things[n] for n, noun in enumerate(nouns) if things[n] not in things[:n]}


def unsuitable(choice: dict[str, Placed], pigraph: PiGraph, room: Room) -> list[Placed]:
    """The chosen supports whose height is far from any that was learned, such as a doll's chair."""
    found = []
    for noun, thing in choice.items():
        carried = [posture for posture in pigraph.postures if posture.supports and posture.supports[0].target == noun]
        if carried and min(nearest_level(thing, posture, room.floor)[1] for posture in carried) > UNSUITABLE:
            found.append(thing)
    return found
