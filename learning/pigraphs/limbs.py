"""Thousands of ways to hold one limb, compared at once. The solver then starts from the best."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints, dot
from ..body import joints
from ..body.limits import MIRROR
from ..body.pose import Pose, Posed
from ..body.probes import Balls, Probes
from ..body.rotations import from_angles

Degrees = Sequence[Sequence[ArrayLike]]  # for each joint of a left limb, the values of its three angles
FAR = 0.12  # m from a ledge, past which all gaps are alike


class Ways(NamedTuple):
    """V ways to hold a chain of K joints."""

    chain: list[int]
    angles: Floats  # (V, K, 3)
    positions: Floats  # (V, K, 3)
    turns: Floats  # (V, K, 3, 3)

    def whole(self, pose: Pose, which: Sequence[int] | Ints) -> Floats:
        """(N, J, 3): the pose's angles with these ways."""
        angles = np.tile(pose.angles, (len(which), 1, 1))
        angles[:, self.chain] = self.angles[which]
        return angles


def ways_of(posed: Posed, bones: Sequence[str], side: str, degrees: Degrees) -> Ways:
    """Every combination of the values."""
    chain, skeleton = [joints.INDEX[f"{bone}_{side}"] for bone in bones], posed.character.skeleton
    own = [np.radians(np.stack(np.meshgrid(*values), axis=-1).reshape(-1, 3)) for values in degrees]
    own = [angles * (1 if side == "l" else MIRROR) for angles in own]
    picks = np.indices([len(angles) for angles in own]).reshape(len(own), -1)
    parent = joints.PARENTS[chain[0]]
    positions, turns = [np.tile(posed.positions[parent], (picks.shape[1], 1))], [posed.turns[parent]]
    for joint, angles, pick in zip(chain, own, picks, strict=True):
        positions.append(positions[-1] + turns[-1] @ skeleton.offsets[joint])
        turns.append(turns[-1] @ from_angles(angles)[pick])
    every = np.stack([angles[pick] for angles, pick in zip(own, picks, strict=True)], axis=1)
    return Ways(chain, every, np.stack(positions[1:], axis=1), np.stack(turns[1:], axis=1))


def gaps_to(ledges: Floats, points: Floats) -> Floats:
    """(...): from points (..., 3) to the nearest of the ledges' points (N, 3)."""
    gaps: Floats = np.minimum(cKDTree(ledges).query(points, distance_upper_bound=FAR)[0], FAR)
    return gaps


def unlike(angles: Floats, usual: Floats, spreads: Floats) -> Floats:
    """(V,): the squared standard deviations of angles (V, K, 3)."""
    misses = (angles - usual) / spreads
    cost: Floats = dot(misses, misses).sum(axis=1)
    return cost


def balls_with(posed: Posed, angles: Floats, probes: Probes) -> Balls:
    """(N, P): the probes with each of these angles (N, J, 3)."""
    rotations = Pose(posed.pose.root, posed.pose.heading, angles).rotations()
    return probes.placed(*posed.character.skeleton.forward(posed.pose.root, rotations))
