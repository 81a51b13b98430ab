"""One pose as the solver sees it, and the derivatives of anything that the body carries."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, cross, dot
from ..geometry.mesh import Mesh
from ..geometry.transforms import about_z
from . import joints
from .character import Character, stacked
from .motion import Motion
from .probes import Balls, Probes
from .rotations import cross_matrices, from_angles, to_quaternions

_IDENTITY, _SWINGING = np.eye(3), np.array([1.0, 1, 0])


@dataclass(frozen=True, eq=False)
class Pose:
    root: Floats  # (3,): the pelvis joint in the world
    heading: float  # the turn of the whole body about the vertical; the solver leaves it alone
    angles: Floats  # (J, 3); the pelvis's are relative to the heading

    def rotations(self) -> Floats:
        """(J, 3, 3), local. The angles may have leading axes, to try many poses at once."""
        rotations = from_angles(self.angles)
        rotations[..., 0, :, :] = about_z(self.heading) @ rotations[..., 0, :, :]
        return rotations

    def motion(self) -> Motion:
        return Motion(self.root[None], to_quaternions(self.rotations())[None])


@dataclass(frozen=True, eq=False)
class Freedom:
    """The unknowns of a solve: the root's position, if it is free, then the free angles."""

    root: bool
    angles: Bools  # (J, 3)

    @cached_property
    def shifts(self) -> int:
        return 3 * self.root

    @cached_property
    def owners(self) -> Ints:
        """The joint of each free angle."""
        return np.nonzero(self.angles)[0]

    @cached_property
    def moves(self) -> Floats:
        """(J, D): one where an unknown moves a joint's bone."""
        return np.hstack([np.ones((joints.COUNT, self.shifts)), joints.MOVED_BY[:, self.owners]])

    def stepped(self, pose: Pose, step: Floats) -> Pose:
        angles = pose.angles.copy()
        angles[self.angles] += step[self.shifts :]
        return Pose(pose.root + step[:3] if self.root else pose.root, pose.heading, angles)


FROZEN = Freedom(False, np.zeros((joints.COUNT, 3), bool))


class Posed:
    """A Character in a Pose. Each `rows_` method gives rows (N, D) of a Jacobian with respect to the unknowns."""

    def __init__(self, character: Character, pose: Pose, freedom: Freedom = FROZEN) -> None:
        self.character, self.pose, self.freedom = character, pose, freedom
        self.positions, self.turns = character.skeleton.forward(pose.root, pose.rotations())

    def balls(self, probes: Probes) -> Balls:
        return probes.in_frames(self._frames)

    @cached_property
    def _frames(self) -> Floats:
        return stacked(self.positions, self.turns)

    def point(self, joint: int, offset: Floats) -> Floats:
        """A point given in a joint's frame, in the world."""
        point: Floats = self.positions[joint] + self.turns[joint] @ offset
        return point

    def frame(self, joint: int) -> Floats:
        """(4, 4): from a joint's frame to the world."""
        frame = np.eye(4)
        frame[:3, :3], frame[:3, 3] = self.turns[joint], self.positions[joint]
        return frame

    def skin(self) -> Mesh:
        return self._skin

    @cached_property
    def _skin(self) -> Mesh:
        return self.character.surface(self.positions, self.turns)

    def rows_of_points(self, carriers: Ints | int, points: Floats, directions: Floats) -> Floats:
        """Of direction . point, for world points (N, 3) that are fixed to joints (N,); or for one on one joint."""
        return self.rows(carriers, cross(points, directions), directions)

    def rows_of_vectors(self, carriers: Ints | int, vectors: Floats, directions: Floats) -> Floats:
        """Of direction . vector, for world vectors (N, 3) that turn with joints (N,); or for one with one joint."""
        rows: Floats = cross(vectors, directions) @ self._twists[:3] * self.freedom.moves[carriers]
        return rows

    def rows_of_balls(self, probes: Probes, directions: Floats, chosen: Ints | slice = slice(None)) -> Floats:
        """Of direction . centre - radius: how the gaps of the chosen balls grow, if `directions` (N, 3) lead away."""
        carriers = probes.joints[chosen]
        # What each of its joints adds to a ball's centre and to its normal: (N, 4, 3) twice.
        centres, normals = (probes.shares[chosen].transpose(0, 2, 1, 3) @ self._frames[carriers]).transpose(2, 0, 1, 3)
        blended = normals.sum(axis=1)
        growth = blended * (probes.radii[chosen] / np.sqrt(dot(blended, blended)))[:, None]
        torques = centres @ cross_matrices(directions) - normals @ cross_matrices(growth)
        rows: Floats = self.rows(carriers, torques, probes.weights[chosen][..., None] * directions[:, None]).sum(axis=1)
        return rows

    def rows_of_angles(self, scales: Floats) -> Floats:
        """Of each free angle times its scale."""
        width = self.freedom.shifts + len(scales)
        rows = np.zeros((len(scales), width))
        rows.ravel()[self.freedom.shifts :: width + 1] = scales
        return rows

    def rows(self, carriers: Ints | int, torques: Floats, forces: Floats) -> Floats:
        """Of the work of forces (N, 3) on joints (N,), with their torques about the world's origin."""
        rows: Floats = np.concatenate([torques, forces], axis=-1) @ self._twists * self.freedom.moves[carriers]
        return rows

    @cached_property
    def _twists(self) -> Floats:
        """(6, D): the spin, and the velocity at the world's origin, that each unknown gives to what it moves."""
        above = self.turns[joints.PARENTS]
        above[0] = about_z(self.pose.heading)
        axes = above @ swing_rates(self.pose.angles)
        axes[..., 2] = self.turns[..., 2]
        spins = axes.swapaxes(1, 2)[self.freedom.angles]
        shifts, twists = self.freedom.shifts, np.zeros((6, self.freedom.moves.shape[1]))
        twists[3:, :shifts] = _IDENTITY[:, :shifts]
        twists[:3, shifts:], twists[3:, shifts:] = spins.T, cross(self.positions[self.freedom.owners], spins).T
        return twists


def swing_rates(angles: Floats) -> Floats:
    """(J, 3, 3): the left Jacobian of SO(3) at each swing."""
    swing = cross_matrices(angles * _SWINGING)
    size = np.maximum(np.hypot(angles[:, 0], angles[:, 1]), 1e-4)[:, None, None]
    rates: Floats = _IDENTITY + (1 - np.cos(size)) / size**2 * swing + (size - np.sin(size)) / size**3 * swing @ swing
    return rates
