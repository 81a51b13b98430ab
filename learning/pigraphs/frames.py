"""A body in some frames, in the world and in its own frame."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, dot, unit
from ..body import joints
from ..body.character import Character
from ..body.goals.aim import HEAD
from ..body.goals.balance import centre_of_mass
from ..body.motion import Motion
from ..body.probes import Balls, probes_of
from ..body.rotations import from_quaternions, to_angles, to_quaternions
from ..body.skeleton import FORWARD
from ..geometry.transforms import about_z

_HIPS, _KNEES, _SHOULDERS = (joints.named(bone) for bone in ("thigh", "calf", "upperarm"))


@dataclass(frozen=True, eq=False)
class Frames:
    """F frames. The body's frame has its origin at the pelvis and Z up, and is turned to the heading."""

    character: Character
    root: Floats  # (F, 3)
    quaternions: Floats  # (F, J, 4), local
    measured: Bools  # (J,)
    noise: float = 0.0

    @classmethod
    def of(cls, character: Character, motion: Motion) -> Frames:
        """Of a motion that is exact."""
        return cls(character, motion.root, motion.rotations, np.ones(joints.COUNT, bool))

    def __len__(self) -> int:
        return len(self.root)

    def where(self, keep: Bools | Ints) -> Frames:
        return Frames(self.character, self.root[keep], self.quaternions[keep], self.measured, self.noise)

    @cached_property
    def _world(self) -> tuple[Floats, Floats]:
        return self.character.skeleton.forward(self.root, from_quaternions(self.quaternions))

    @property
    def positions(self) -> Floats:
        """(F, J, 3), in the world."""
        return self._world[0]

    @property
    def turns(self) -> Floats:
        """(F, J, 3, 3), in the world."""
        return self._world[1]

    @cached_property
    def headings(self) -> Floats:
        """(F,): the pelvis's turn about the vertical. Someone on their back heads towards their feet."""
        return to_angles(self.quaternions[:, 0])[:, 2]

    @cached_property
    def angles(self) -> Floats:
        """(F, J, 3), the pelvis's relative to the heading."""
        angles = to_angles(self.quaternions)
        angles[:, 0] = to_angles(to_quaternions(about_z(-self.headings) @ self.turns[:, 0]))
        return angles

    @cached_property
    def balls(self) -> Balls:
        return probes_of(self.character).placed(self.positions, self.turns)

    @cached_property
    def centres(self) -> Floats:
        """(F, 3): of mass."""
        return centre_of_mass(self.character.skeleton, self.positions, self.turns)

    @cached_property
    def gazes(self) -> Floats:
        """(F, 3): where the face points if the head was tracked, else the normal of the torso's plane."""
        if self.measured[HEAD]:
            return dot(self.turns[:, HEAD], FORWARD)
        hips, shoulders = self.positions[:, _HIPS], self.positions[:, _SHOULDERS]
        leftwards = (hips + shoulders)[:, 0] - (hips + shoulders)[:, 1]
        return unit(np.cross(leftwards, (shoulders - hips).sum(axis=1)))

    @cached_property
    def standing(self) -> Bools:
        """(F,): the paper's rule, that the knees are more than half a calf below the hips."""
        drop = (self.positions[:, _HIPS, 2] - self.positions[:, _KNEES, 2]).mean(axis=1)
        calf = np.linalg.norm(self.character.skeleton.offsets[joints.named("foot")], axis=1).mean()
        standing: Bools = drop > calf / 2
        return standing

    def turned_in(self, frame: Ints, vectors: Floats) -> Floats:
        """World directions (N, 3) in the body's frame, each at its own frame number (N,)."""
        return dot(about_z(-self.headings[frame]), vectors[:, None])

    def seen(self, frame: Ints, points: Floats) -> Floats:
        """World points (N, 3) in the body's frame."""
        return self.turned_in(frame, points - self.root[frame])
