"""The goal that keeps a body from toppling."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, dot
from ...geometry.transforms import about_z
from .. import joints
from ..pose import Posed
from ..probes import Probes
from ..regions import MASSES
from ..skeleton import FORWARD, Skeleton
from .goal import Terms, satisfied

BEARINGS = about_z(np.linspace(0, 2 * np.pi, 8, endpoint=False)) @ FORWARD


def bone_middles(skeleton: Skeleton, positions: Floats, turns: Floats) -> Floats:
    """(..., J, 3): where each bone's mass is."""
    return positions + dot(turns, skeleton.bones[:, None] / 2)


def centre_of_mass(skeleton: Skeleton, positions: Floats, turns: Floats) -> Floats:
    centre: Floats = MASSES @ bone_middles(skeleton, positions, turns) / MASSES.sum()
    return centre


@dataclass(frozen=True, eq=False)
class KeepBalance:
    """Keep a centre of mass over the outline of the probes that bear it."""

    support: Probes
    masses: Floats = field(default_factory=MASSES.copy)  # (J,): of the body, or of a part that holds itself up
    margin: float = 0.03  # m inside the outline
    weight: float = 60.0  # per metre

    def terms(self, posed: Posed) -> Terms:
        shares = self.masses / self.masses.sum()
        middles = bone_middles(posed.character.skeleton, posed.positions, posed.turns)
        bearings = BEARINGS @ about_z(posed.pose.heading).T
        balls = posed.balls(self.support)
        extents = bearings @ balls.centres.T + balls.radii
        excess = bearings @ (shares @ middles) - extents.max(axis=1) + self.margin
        if not (over := np.flatnonzero(excess > 0)).size:
            return satisfied(posed)
        directions = np.broadcast_to(bearings[over, None], (len(over), *middles.shape))
        mass_rows = shares @ posed.rows_of_points(np.arange(joints.COUNT), middles, directions)
        edge_rows = posed.rows_of_balls(self.support, -bearings[over], extents[over].argmax(axis=1))
        return Terms(excess[over], mass_rows + edge_rows).times(self.weight)
