"""All that one person can run into in a joined Take, frame by frame: the set, what moves, and the others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..body import joints
from ..body.character import Character
from ..body.motion import Motion
from ..geometry.room import Part
from ..geometry.scenery import Scenery
from ..locomotion.joining import cut
from ..take import Performance, Track
from .company import Company
from .holds import Body
from .items import Bones, Item, joint_frames

NO_JOINT = -1
STIRRED = 1e-6  # of a state from frame to frame, from which a thing is being worked


class Loose(NamedTuple):
    """A part that may move."""

    part: Part
    transforms: Floats  # (T, 4, 4)
    there: Bools  # (T,): whether it is seen, at its full size
    carriers: Ints  # (T,): the joint of this person's that it goes with, or NO_JOINT
    exact: Bools  # (T,): whether it changes hands or is being worked, so that the hands on it must stay
    group: str = ""  # a prop's name, which its leaf has too; furniture has none
    both: bool = False  # it takes two hands


class Other(NamedTuple):
    character: Character
    body: Body
    there: Bools  # (T,)


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Of someone who moves like this."""

    character: Character
    motion: Motion
    body: Body
    scenery: Scenery  # what never moves
    loose: Sequence[Loose] = ()
    others: Sequence[Other] = ()

    def at(self, frames: Ints) -> Body:
        return self.body[0][frames], self.body[1][frames]

    def transforms(self, loose: Loose, frames: Ints, body: Body) -> Floats:
        """Of a part at these frames, if the joints were as in `body`. What is carried goes with its joint."""
        transforms, carriers = loose.transforms[frames], loose.carriers[frames]
        for joint in set(carriers.tolist()) - {NO_JOINT}:
            own = carriers == joint
            old, new = (joint_frames(*each, joints.NAMES[joint])[own] for each in (self.at(frames), body))
            transforms[own] = new @ np.linalg.inv(old) @ transforms[own]
        return transforms

    def moving(self, motion: Motion) -> Surroundings:
        """Of the same person with other angles."""
        if not len(frames := np.flatnonzero((motion.rotations != self.motion.rotations).any(axis=(1, 2)))):
            return self
        changed, (places, turns) = cut(motion, frames).joints(self.character.skeleton), (x.copy() for x in self.body)
        places[frames], turns[frames] = changed
        loose = [each._replace(transforms=each.transforms.copy()) for each in self.loose]
        for each in loose:
            each.transforms[frames] = self.transforms(each, frames, changed)
        return replace(self, motion=motion, body=(places, turns), loose=loose)


def surroundings_of(
    company: Company,
    performances: Sequence[Performance],
    bones: Bones,
    chairs: Sequence[Track],
    hidden: Mapping[str, Bools],
    times: Floats,
    own: Performance,
) -> Surroundings:
    """`times` are the company's frames at each of the performances'."""
    never, parts = np.zeros(len(times), bool), {thing.part.name: thing.part for thing in company.room.things}
    loose = [Loose(parts[c.name], c.transforms, ~never, np.full(len(times), NO_JOINT), never) for c in chairs]
    for item in dict.fromkeys(company.items.values()):
        loose += _pieces(item, bones, times, own.beat.actor)
    moved = {chair.name for chair in chairs}
    fixed = replace(company.room, things=tuple(each for each in company.room.things if each.part.name not in moved))
    away = {name: hidden.get(name, never) for name in bones}
    others = [
        Other(each.character, bones[each.beat.actor], ~(away[each.beat.actor] | away[own.beat.actor]))
        for each in performances
        if each is not own
    ]
    return Surroundings(own.character, own.motion, bones[own.beat.actor], Scenery(fixed), loose, others)


def _pieces(item: Item, bones: Bones, times: Floats, actor: str) -> Iterator[Loose]:
    motion, carriers = item.motion(bones, times), np.full(len(times), NO_JOINT)
    exact = (np.abs(np.gradient(motion.states)) > STIRRED) | (motion.stream > 0)
    for first, last, holder in item.spans(times):
        exact[first] |= first > 0
        if holder and holder.actor == actor:
            carriers[first : last + 1] = joints.INDEX[holder.joint]
    there = np.linalg.det(motion.transforms) > 0.99
    yield Loose(item.prop.part, motion.transforms, there, carriers, exact, item.name, item.takes_both)
    if item.prop.leaf and item.prop.hinge:
        swung = motion.transforms @ item.prop.hinge.swung(motion.states)
        yield Loose(
            replace(item.prop.leaf, category=item.noun), swung, there, carriers, exact, item.name, item.takes_both
        )
