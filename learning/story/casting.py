"""Who is animated, and what is asked of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ..arrays import Floats
from ..beat import Beat
from ..body.character import Character
from ..body.motion import Motion
from ..geometry.room import PERSON, Part, Placed
from ..language.itinerary import Deed
from ..locomotion.stance import Stance


@dataclass(frozen=True, eq=False)
class Actor:
    beat: Beat  # their name, seed and chosen furniture. Its actions are not read
    character: Character
    deeds: tuple[Deed, ...]
    start: Stance | None = None  # without it they start at a free place, or in their first pose if no gait leads to it
    curve: Floats | None = None  # (N, 2): a drawn route, for the first deed that has a gait
    goal: Stance | None = None  # where the last deed that has a gait and no other end leads
    steering: str = "human"  # or `robot`
    noise: float = 1.0  # times the usual error of perception, by which routes vary with the seed
    speed: float = 1.0

    @property
    def name(self) -> str:
        return self.beat.actor


class Carried(NamedTuple):
    """A target that goes with someone: their face, or the prop in their hand."""

    actor: str
    joint: str


def as_a_part(name: str, character: Character, motion: Motion) -> Placed:
    """Someone at the last frame of a motion, for the others to keep out of."""
    last = Motion(motion.root[-1:], motion.rotations[-1:]).joints(character.skeleton)
    return Placed(Part(name, character.surface(last[0][0], last[1][0]), PERSON))
