"""Someone's place at a table: all that stays the same while they act. It is in the table's frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats
from ..body import joints
from ..body.goals.aim import HEAD
from ..body.hand import Hand, hand_of
from ..body.pose import Posed
from ..geometry.rays import cast
from ..geometry.scenery import UP, Scenery
from .arms import Arm
from .grasps import Grasp

LEVEL = 0.012  # m by which a table's top may be uneven
LIPS = np.array([0, -0.75, -0.22])  # lengths of the head's bone, in its frame


@dataclass(frozen=True, eq=False)
class Place:
    posed: Posed  # upright, and looking ahead
    scenery: Scenery  # the furniture
    grasps: Sequence[Grasp]
    fps: float
    handed: str = "r"  # the side that is preferred

    @cached_property
    def arms(self) -> dict[str, Arm]:
        return {side: Arm(self.posed, side) for side in joints.SIDES}

    def hand(self, side: str) -> Hand:
        return hand_of(self.posed.character, side)

    @property
    def lips(self) -> Floats:
        return self.posed.point(HEAD, LIPS * np.linalg.norm(self.posed.character.skeleton.bones[HEAD]))

    @cached_property
    def face(self) -> Floats:
        """(N, 3): the skin within a hand's length of the lips."""
        skin = self.posed.skin().vertices
        near: Floats = skin[np.linalg.norm(skin - self.lips, axis=1) < 0.11]
        return near

    def on_top(self, points: Floats) -> Bools:
        """Whether the table is under each (N, 3)."""
        hits = cast(self.scenery, points * (1, 1, 0) + LEVEL * UP, np.tile(-UP, (len(points), 1)), 2 * LEVEL)
        return np.isfinite(hits.distance)

    def shares(self, seconds: float) -> Floats:
        """How much of a time has passed at the end of each of its frames."""
        count = max(round(seconds * self.fps), 1)
        return np.arange(1, count + 1) / count

    def ways(self, noun: str, use: str) -> list[Grasp]:
        return [grasp for grasp in self.grasps if noun in grasp.on and use in grasp.use]
