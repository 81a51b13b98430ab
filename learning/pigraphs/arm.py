"""One arm, and what it must keep out of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..arrays import Bools, Ints
from ..body import joints, regions
from ..body.character import Character
from ..body.goals.collision import KeepOutOfRoom, KeepOutOfSkin
from ..body.goals.goal import Goal
from ..body.goals.posture import ObeyLimits
from ..body.probes import Probes, probes_of
from ..geometry.surfels import Shell, Surfels
from .posture import Posture
from .setting import Setting


@dataclass(frozen=True, eq=False)
class Arm:
    side: str
    posture: Posture
    setting: Setting
    skin: Surfels  # of everything that stays still
    owners: Ints  # the region of each of those surfels
    leaning: Sequence[Goal] = ()  # what keeps its upper arm on something that the person leans on

    def joints(self, *prefixes: str) -> Bools:
        return joints.named(*prefixes, side=self.side)

    def probes(self, character: Character, *kinds: str) -> Probes:
        """Those that are clear of the armpit, where the arm and the chest are one surface."""
        probes = probes_of(character).of(*kinds, side=self.side)
        return probes.where((probes.regions != regions.INDEX[f"upperarm_{self.side}"]) | (probes.along > 0.6))

    def collisions(self, character: Character, *kinds: str) -> list[Goal]:
        room = KeepOutOfRoom(probes_of(character).of(*kinds, side=self.side), self.setting.scenery)
        return [ObeyLimits(), room, KeepOutOfSkin(self.probes(character, *kinds), Shell(self.skin)), *self.leaning]
