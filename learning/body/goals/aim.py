"""Goals that turn a part of the body."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ..joints import INDEX
from ..pose import Posed
from ..skeleton import FORWARD
from .goal import Terms

HEAD = INDEX["head"]
EYES = np.array([0.0, -0.08, 0.04])  # m, between the eyes, in the head's frame
AXES = np.eye(3)


@dataclass(frozen=True, eq=False)
class Face:
    """Turn one side of a joint, such as a palm or a sole, in a direction."""

    joint: int
    side: Floats  # in the joint's frame
    direction: Floats
    weight: float  # per radian

    def terms(self, posed: Posed) -> Terms:
        side = posed.turns[self.joint] @ self.side
        rows = posed.rows_of_vectors(self.joint, side, AXES)
        return Terms(side - self.direction, rows).times(self.weight)


@dataclass(frozen=True, eq=False)
class LookAt:
    """Turn the face towards a point."""

    target: Floats
    weight: float = 25.0  # per radian

    def terms(self, posed: Posed) -> Terms:
        eyes = posed.point(HEAD, EYES)
        distance = np.linalg.norm(self.target - eyes) + 1e-9
        line = (self.target - eyes) / distance
        errors, rows, _ = Face(HEAD, FORWARD, line, 1.0).terms(posed)
        across = (AXES - line[:, None] * line) / distance  # the line of sight swings as the eyes move
        rows = rows + posed.rows_of_points(HEAD, eyes, across)
        return Terms(errors, rows).times(self.weight)
