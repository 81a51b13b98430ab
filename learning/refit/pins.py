"""Hands and feet that the artist has pinned to points of the world."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..arrays import Bools, Floats
from ..beat import EYES
from ..body import joints, regions
from ..body.character import Character
from ..body.goals.aim import Face
from ..body.goals.contact import Reach
from ..body.goals.goal import Goal
from ..body.hand import DIGITS, hand_of
from ..body.limits import RELAXED
from ..body.pose import Posed
from ..body.skeleton import DOWN
from ..geometry.scenery import Scenery

Pins: TypeAlias = Mapping[str, Floats]  # by a name of `beat.PINNABLE`

ON_SURFACE = 0.025  # m from a pin to a surface that the palm or the sole then lies on
FLAT = 14.0  # per radian that it is off that surface
ELBOW = 2.5  # per radian that the upper arm is raised: an elbow hangs


@dataclass(frozen=True, eq=False)
class Pin:
    """The hollow of a palm or the middle of a sole, and where it is to be."""

    part: str
    target: Floats

    @property
    def side(self) -> str:
        return self.part[0]

    @property
    def is_hand(self) -> bool:
        return self.part.endswith("hand")

    @property
    def joint(self) -> int:
        return joints.INDEX[f"{self.part.partition('_')[2]}_{self.side}"]

    @property
    def limb(self) -> Bools:
        """(J,): the joints that bring it there."""
        bones = ("upperarm", "lowerarm", "hand") if self.is_hand else ("thigh", "calf", "foot")
        return joints.named(*bones, side=self.side)

    def frees(self, region: str) -> bool:
        """Whether a region gives up its contacts for the pin."""
        return region.endswith(f"_{self.side}") and regions.kind(region) in (
            regions.ARM if self.is_hand else regions.LEG
        )

    def offset(self, character: Character) -> Floats:
        if self.is_hand:
            hand = hand_of(character, self.side)
            return hand.anchor(RELAXED[hand.fingers], np.ones(len(DIGITS), bool))
        skeleton = character.skeleton
        ankle = skeleton.heads[self.joint, 2] - character.skin.mesh.bounds[0, 2]
        return np.array([*skeleton.offsets[joints.INDEX[f"ball_{self.side}"], :2] / 2, -ankle])

    def point(self, posed: Posed) -> Floats:
        return posed.point(self.joint, self.offset(posed.character))

    def miss(self, posed: Posed) -> float:
        return float(np.linalg.norm(self.point(posed) - self.target))

    def reach(self, character: Character, weight: float) -> Reach:
        return Reach(self.joint, self.offset(character), self.target, weight * np.eye(3))

    def surface(self, scenery: Scenery) -> Floats | None:
        """The normal of what it lies on, if anything."""
        distance, normal = scenery.nearest(self.target[None], ON_SURFACE)
        return np.asarray(normal[0]) if distance[0] < ON_SURFACE else None

    def manners(self, normal: Floats | None) -> list[Goal]:
        """The goals that make a limb get there as a person's would."""
        goals: list[Goal] = [Face(joints.INDEX[f"upperarm_{self.side}"], DOWN, DOWN, ELBOW)] * self.is_hand
        side = regions.flat_side(regions.NAMES[regions.OF_JOINT[self.joint]])
        return goals if normal is None or side is None else [*goals, Face(self.joint, side, -normal, FLAT)]


def limb_pins(pins: Pins) -> list[Pin]:
    return [Pin(part, np.asarray(point, float)) for part, point in sorted(pins.items()) if part != EYES]
