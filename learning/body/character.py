"""Who is posed."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.mesh import Look, Mesh
from . import joints
from .limits import HUMAN_LIMITS
from .skeleton import Skeleton

EYE_BONES = ("eye_l", "eye_r", "upperlid_l", "upperlid_r", "lowerlid_l", "lowerlid_r")  # no standard joints


@dataclass(frozen=True, eq=False)
class Skin:
    """The dressed surface in the rig's rest pose, wound outwards, and the joints that carry each vertex."""

    mesh: Mesh
    joints: Ints  # (V, 4), strongest first
    weights: Floats  # (V, 4), summing to one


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
        affine = np.concatenate([rotations, shifts[..., None]], axis=2).reshape(-1, 12)
        blended = (self.skin.weights[:, None] @ affine[self.skin.joints]).reshape(-1, 3, 4)
        vertices = np.einsum("vab,vb->va", blended[..., :3], self.skin.mesh.vertices) + blended[..., 3]
        return Mesh(vertices, self.skin.mesh.faces)
