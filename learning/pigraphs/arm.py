"""One arm, and what it must keep out of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Ints, dot
from ..body import joints, regions
from ..body.character import Character
from ..body.goals.collision import KeepOutOfRoom, KeepOutOfSkin
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits
from ..body.pose import Posed
from ..body.probes import Probes, probes_of, skin_regions
from ..geometry.surfels import Shell, Surfels
from .posture import Posture
from .setting import Setting

SKIN_SPACING = 0.016  # m between the vertices of a dressed body, about


def skin_of(posed: Posed, kept: Bools) -> tuple[Surfels, Ints]:
    """The surfels of some regions (R,), and the region of each. The inner sides of hair and ears are left out."""
    skin, owners, head = posed.skin(), skin_regions(posed.character), joints.INDEX["head"]
    middle = posed.point(head, posed.character.skeleton.bones[head] / 4)
    keep, normals = kept[owners], posed.character.normals(posed.turns)
    hair = np.flatnonzero(keep & (owners == regions.INDEX["head"]))
    keep[hair] = dot(normals.take(hair, 0), skin.vertices.take(hair, 0) - middle) >= 0
    surfels = Surfels(skin.vertices, normals, np.arange(len(keep)), SKIN_SPACING).where(keep)
    return surfels, owners[keep]


@dataclass(frozen=True, eq=False)
class Arm:
    side: str
    posture: Posture
    setting: Setting
    skin: Surfels  # of everything that stays still
    owners: Ints  # the region of each of those surfels
    leaning: Sequence[Goal] = ()  # what keeps it on something that the person leans on, or that it lies on

    def joints(self, *prefixes: str) -> Bools:
        return joints.named(*prefixes, side=self.side)

    def probes(self, character: Character, *kinds: str) -> Probes:
        """Those that are clear of the armpit, where the arm and the chest are one surface."""
        probes = probes_of(character).of(*kinds, side=self.side)
        return probes.where((probes.regions != regions.INDEX[f"upperarm_{self.side}"]) | (probes.along > 0.6))

    def collisions(self, character: Character, *kinds: str) -> list[Goal]:
        room = KeepOutOfRoom(probes_of(character).of(*kinds, side=self.side), self.setting.scenery)
        return [ObeyLimits(), room, KeepOutOfSkin(self.probes(character, *kinds), Shell(self.skin)), *self.leaning]
