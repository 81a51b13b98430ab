"""Who is posed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, wraps
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_matrix

from ..arrays import Floats, Ints, unit
from ..geometry.mesh import Look, Mesh
from . import joints
from .limits import HUMAN_LIMITS
from .skeleton import Skeleton

Derived = TypeVar("Derived")
EYE_BONES = ("eye_l", "eye_r", "upperlid_l", "upperlid_r", "lowerlid_l", "lowerlid_r")  # no standard joints


@dataclass(frozen=True, eq=False)
class Skin:
    """The dressed surface in the rig's rest pose, wound outwards, and the joints that carry each vertex."""

    mesh: Mesh
    joints: Ints  # (V, 4), strongest first
    weights: Floats  # (V, 4), summing to one

    @cached_property
    def blend(self) -> csr_matrix:
        return blend_matrix(self.mesh.vertices, self.joints, self.weights, joints.COUNT)

    @cached_property
    def normal_blend(self) -> csr_matrix:
        return blend_matrix(self.mesh.vertex_normals, self.joints, self.weights, joints.COUNT)


@dataclass(frozen=True, eq=False)
class Eyes:
    """What moves within the head. To the solver it is all head."""

    centres: Floats  # (2, 3): of the left and the right eyeball at rest, about which the lids turn too
    shares: Floats  # (V, 6): how much of the head's weight at each vertex passes to each of EYE_BONES


@dataclass(frozen=True, eq=False)
class Character:
    """A built-in body or an artist's rig."""

    name: str
    skeleton: Skeleton
    skin: Skin
    bones: tuple[str | None, ...] = joints.NAMES  # the rig's bone for each standard joint, where it has one
    limits: Floats = field(default_factory=HUMAN_LIMITS.copy)  # (J, 3, 2)
    look: Look | None = None  # of a built-in body; a rig has its own
    eyes: Eyes | None = None  # likewise

    @property
    def height(self) -> float:
        return float(np.ptp(self.skin.mesh.bounds[:, 2]))

    def scaled(self, factor: float) -> Character:
        """The same person, larger or smaller."""
        skeleton = Skeleton(self.skeleton.heads * factor, self.skeleton.tails * factor)
        mesh = Mesh(self.skin.mesh.vertices * factor, self.skin.mesh.faces)
        eyes = self.eyes and replace(self.eyes, centres=self.eyes.centres * factor)
        return replace(self, skeleton=skeleton, skin=replace(self.skin, mesh=mesh), eyes=eyes)

    def surface(self, positions: Floats, turns: Floats) -> Mesh:
        """The skin in the world, for joint positions (J, 3) and world rotations (J, 3, 3)."""
        rotations = turns @ self.skeleton.bind.swapaxes(1, 2)
        shifts = positions - np.einsum("jab,jb->ja", rotations, self.skeleton.heads)
        return Mesh(self.skin.blend @ stacked(shifts, rotations).reshape(-1, 3), self.skin.mesh.faces)

    def normals(self, turns: Floats) -> Floats:
        """(V, 3): the skin's normals as its joints turn them, which is far quicker than from the posed faces."""
        rotations = turns @ self.skeleton.bind.swapaxes(1, 2)
        return unit(self.skin.normal_blend @ stacked(np.zeros((len(turns), 3)), rotations).reshape(-1, 3))


def stacked(positions: Floats, turns: Floats) -> Floats:
    """(..., J, 4, 3): each joint's three axes and its origin, which take a row x y z 1 of its frame to the world."""
    return np.concatenate([turns.swapaxes(-1, -2), positions[..., None, :]], axis=-2)


def blend_matrix(vertices: Floats, carriers: Ints, weights: Floats, bones: int) -> csr_matrix:
    """(V, 4 bones): takes the bones' moves, `stacked`, to where the vertices go that they carry by weights (V, n)."""
    rows, slots = np.nonzero(weights)
    shares = weights[rows, slots, None] * np.c_[vertices[rows], np.ones(len(rows))]
    places = 4 * carriers[rows, slots, None].astype(int) + np.arange(4)
    starts = 4 * np.searchsorted(rows, np.arange(len(vertices) + 1))
    return csr_matrix((shares.ravel(), places.ravel(), starts), (len(vertices), 4 * bones))


def by_body(maxsize: int) -> Callable[[Callable[[Character], Derived]], Callable[[Character], Derived]]:
    """Caches what depends only on the skeleton and the skin, for all Characters that share those."""

    def decorate(derive: Callable[[Character], Derived]) -> Callable[[Character], Derived]:
        @lru_cache(maxsize)
        def kept(skeleton: Skeleton, skin: Skin) -> Derived:
            return derive(Character("", skeleton, skin))

        return wraps(derive)(lambda character: kept(character.skeleton, character.skin))

    return decorate
