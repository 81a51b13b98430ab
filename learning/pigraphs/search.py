"""What stays fixed while places are compared."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..body.character import Character
from ..body.pose import Pose, Posed
from ..geometry.room import Placed
from .posture import Posture
from .setting import Setting

PATCH = 0.03  # m; probes this near to the lowest make up the patch that touches


@dataclass(frozen=True, eq=False)
class Search:
    character: Character
    posture: Posture
    setting: Setting
    heading: float

    @cached_property
    def posed(self) -> Posed:
        """The posture with its pelvis at the origin."""
        return Posed(self.character, Pose(np.zeros(3), self.heading, self.posture.angles))

    @property
    def support(self) -> Placed | None:
        """What carries the person, unless the floor does."""
        supports = self.posture.supports
        return self.setting.things.get(supports[0].target) if supports else None
