"""Which thing in a recording's room an action's noun stands for."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..beat import Action
from ..geometry.room import FLOOR, Room
from ..geometry.scenery import Scenery
from .activation import Activations, borne_share, contacts
from .frames import Frames
from .igraph import on_floor
from .stand_in import with_stand_in

CARRIES = 0.12  # of the body's mass: about the hips alone

# Whatever carries a person is never taken for one of these, even if the scan has nothing else of that name.
CARRY_NO_ONE = frozenset(
    {
        *("book", "notebook", "paper", "pen", "marker", "phone", "tablet", "laptop", "keyboard", "mouse", "monitor"),
        *("tv", "remote", "cup", "mug", "glass", "bottle", "bowl", "plate", "poster", "whiteboard", "wall", "window"),
        *("door", "lamp", "desklamp", "floorlamp", "lightswitch", "microwave", "guitar", "piano", "person", FLOOR),
    }
)


class Named(NamedTuple):
    scenery: Scenery
    contacts: Activations
    nouns: dict[int, str]  # by the index of a thing; -1 is the floor
    assumed: str  # a sentence for the user, or nothing


def name_things(frames: Frames, room: Room, actions: tuple[Action, ...]) -> Named:
    """A noun that nothing touched has goes to what carries the person.

    So an unlabelled scan can be learned from, and so can a `chair` that the scan's labels call an armchair.
    """
    scenery = Scenery(room)
    found = contacts(frames, scenery)
    nouns = {-1: FLOOR} | {number: thing.part.category or "" for number, thing in enumerate(room.things)}
    things, named = on_floor(room, found), [action.noun for action in actions]
    borne = {thing: borne_share(found.where(things == thing), 1).max() for thing in np.unique(things).tolist()}
    lacking = [noun for noun in named if noun not in CARRY_NO_ONE and all(nouns[thing] != noun for thing in borne)]
    carriers = [thing for thing in borne if thing >= 0 and borne[thing] > (CARRIES if nouns[thing] else 0)]
    if not lacking or FLOOR in named or any(nouns[thing] in named for thing in carriers):
        return Named(scenery, found, nouns, "")
    if carriers:
        carrier = max(carriers, key=lambda thing: borne[thing])
        assumed = f"The scan's {nouns[carrier]} was taken for the {lacking[0]}." if nouns[carrier] else ""
        return Named(scenery, found, nouns | {carrier: lacking[0]}, assumed)
    if lacking[0] in nouns.values() or (furnished := with_stand_in(room, frames)) is None:
        return Named(scenery, found, nouns, "")
    assumed = f"No {lacking[0]} was under the person, so a level one was assumed."
    return Named(
        Scenery(furnished), contacts(frames, Scenery(furnished)), nouns | {len(room.things): lacking[0]}, assumed
    )
