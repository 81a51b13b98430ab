"""A prop that has states."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from ..arrays import Floats
from ..geometry.mesh import Material
from ..geometry.room import Part


class Hinge(NamedTuple):
    point: Floats  # (3,)
    axis: Floats  # (3,), of length one
    angle: float  # radians about it, from closed to open

    def swung(self, shares: Floats) -> Floats:
        """(N, 4, 4): the leaf's transform in the prop's frame, at shares (N,) of the way open."""
        transforms = np.tile(np.eye(4), (len(shares), 1, 1))
        transforms[:, :3, :3] = Rotation.from_rotvec(np.outer(shares * self.angle, self.axis)).as_matrix()
        transforms[:, :3, 3] = self.point - transforms[:, :3, :3] @ self.point
        return transforms


@dataclass(frozen=True, eq=False)
class Prop:
    """All is in one frame, and in state 0. It stands on z = 0 and faces -Y; a vessel's axis is Z."""

    part: Part  # what does not swing
    leaf: Part | None = None  # a lid, a cover with half the pages, a door, a rocker
    hinge: Hinge | None = None
    light: Part | None = None  # what shows only in state 1, such as a lit screen; it goes with the leaf, if any
    cavity: Floats | None = None  # (N, 2): the inner radius and the height, from a vessel's inner bottom to its rim
    drink: Material | None = None
    button: Floats | None = None  # (2, 3): a point that a finger presses, and the surface's normal there


@dataclass(frozen=True, eq=False)
class PropMotion:
    """A prop at each of T frames."""

    prop: Prop
    transforms: Floats  # (T, 4, 4), in the world
    states: Floats  # (T,), from 0 to 1: how far it is open, or full; lit from a half
    stream: Floats  # (T,): m that liquid falls from the lowest point of its rim; zero while none does
