"""A room in which each noun of an action has been given its object."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..geometry.room import FLOOR, PERSON, Placed, Room
from ..geometry.scenery import UP, Scenery, facing, give_of, world_bounds
from ..geometry.surfels import Surface
from ..geometry.transforms import about_z
from .posture import Contact

BESIDE = 0.15  # m by which the middle of someone on a seat may lie outside it, with their legs out


@dataclass(frozen=True, eq=False)
class Setting:
    room: Room
    things: dict[str, Placed] = field(default_factory=dict)  # by noun; the floor needs none
    added: tuple[Placed, ...] = ()  # those that the room did not have
    named: tuple[str, ...] = ()  # the nouns of the actions
    held: dict[str, int] = field(default_factory=dict)  # by noun, the joint that carries each prop
    near: Floats | None = None  # (3,): a point of the world that the person is to be as near to as fits

    @cached_property
    def scenery(self) -> Scenery:
        return Scenery(self.room)

    def adding(self, noun: str, thing: Placed) -> Setting:
        """With a new thing, under a name that nothing in the room has."""
        taken, part = {other.part.name for other in self.room.things}, thing.part
        if part.name in taken:
            names = (f"{part.name}.{number:03}" for number in range(1, len(taken) + 2))
            thing = replace(thing, part=replace(part, name=next(name for name in names if name not in taken)))
        return replace(
            self, room=self.room.having(thing), things=self.things | {noun: thing}, added=(*self.added, thing)
        )

    def holding(self, noun: str, thing: Placed, joint: int) -> Setting:
        return replace(self.adding(noun, thing), held=self.held | {noun: joint})

    def is_shared(self, noun: str) -> bool:
        """Whether someone is on this noun's object already."""
        if noun not in self.things:
            return False
        low, high = world_bounds(self.things[noun])[:, :2]
        people = [world_bounds(thing)[:, :2] for thing in self.room.things if thing.part.category == PERSON]
        return any(
            ((low - BESIDE < middle) & (middle < high + BESIDE)).all()
            for middle in np.mean(np.reshape(people, (-1, 2, 2)), axis=1)
        )

    def is_made_for(self, thing: Placed) -> bool:
        """Whether it was added for this person, and has named pieces as the things that were learned on had."""
        return thing in self.added and thing.part.labels is not None

    def offers(self, contact: Contact) -> bool:
        """Whether there is something here to make this contact with."""
        return not contact.own and (contact.target in self.things or (contact.target == FLOOR and contact.bears))

    def surface(self, contact: Contact, heading: float) -> Surface:
        """The side of its object that a contact is made with, for a person with this heading."""
        if contact.target == FLOOR:
            return self.scenery.ground()
        return facing(self.things[contact.target], direction_of(contact, heading))

    def give(self, contact: Contact) -> float:
        return give_of(self.things.get(contact.target))


def direction_of(contact: Contact, heading: float) -> Floats:
    """The way that a contact's surface faces in the world."""
    return UP if contact.bears else about_z(heading) @ contact.normal
