"""Arms and legs, closed on a place by the least change to their angles."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, dot
from ..body import joints, regions
from ..body.rotations import between, from_angles, from_vectors, to_angles, to_quaternions, to_vectors
from ..body.skeleton import DOWN, Skeleton


@dataclass(frozen=True, eq=False)
class Limb:
    side: str
    bones: tuple[str, str, str]
    kinds: tuple[str, ...]  # its regions
    bend: int  # the sign of the turn that bends it

    @cached_property
    def chain(self) -> Ints:
        return np.array([joints.INDEX[f"{bone}_{self.side}"] for bone in self.bones])

    @cached_property
    def joints(self) -> Bools:
        """(J,): with its toes, or its fingers."""
        return joints.MOVED_BY[:, self.chain[0]]

    @cached_property
    def regions(self) -> Bools:
        return regions.named(*self.kinds, side=self.side)

    @property
    def end(self) -> int:
        return int(self.chain[2])

    @property
    def outwards(self) -> int:
        """The sign of X on its side."""
        return 1 if self.side == "l" else -1

    def length(self, skeleton: Skeleton) -> float:
        return float(np.linalg.norm(skeleton.offsets[self.chain[1:]], axis=1).sum())


LEGS = tuple(Limb(side, ("thigh", "calf", "foot"), regions.LEG, 1) for side in joints.SIDES)
ARMS = tuple(Limb(side, ("upperarm", "lowerarm", "hand"), regions.ARM, -1) for side in joints.SIDES)


def closed(
    skeleton: Skeleton, limb: Limb, body: tuple[Floats, Floats], angles: Floats, places: Floats, turns: Floats
) -> Floats:
    """The angles (T, 3, 3) of its chain that put its end at places (T, 3), with world rotations (T, 3, 3).

    `body` is the positions and rotations of all joints. Angles that already do so come back as they are, and a place
    that is too far is pointed at.
    """
    upper, lower = np.linalg.norm(skeleton.offsets[limb.chain[1:]], axis=1)
    above, line = body[1][:, joints.PARENTS[limb.chain[0]]], places - body[0][:, limb.chain[0]]
    first, second = above @ from_angles(angles[:, 0]), from_angles(angles[:, 1])
    shin = second @ DOWN
    cosine = (dot(line, line) - upper**2 - lower**2) / (2 * upper * lower * np.hypot(shin[:, 1], shin[:, 2]))
    further = limb.bend * np.arccos(cosine.clip(-0.9, 1)) - np.arctan2(shin[:, 1], -shin[:, 2])
    second = from_vectors(np.outer(further, (1, 0, 0))) @ second
    first = between(dot(first, (upper * DOWN + lower * second @ DOWN)[:, None]), line) @ first
    local = above.swapaxes(1, 2) @ first, second, (first @ second).swapaxes(1, 2) @ turns
    return to_angles(to_quaternions(np.stack(local, axis=1)))


def within(starts: Floats, places: Floats, easy: Floats | float, length: float) -> Floats:
    """Places (T, 3), drawn in smoothly where they are further than `easy`, so that a limb never snaps straight."""
    line = places - starts
    far, spare = np.sqrt(dot(line, line)), np.maximum(length - easy, 1e-6)
    near: Floats = np.where(far > easy, easy + spare * np.tanh((far - easy) / spare), far) / np.maximum(far, 1e-9)
    return starts + line * near[:, None]


def turned(starts: Floats, ends: Floats, shares: Floats) -> Floats:
    """Rotations (T, 3, 3), part of the way from some to others."""
    rotations: Floats = from_vectors(to_vectors(ends @ starts.swapaxes(-1, -2)) * np.reshape(shares, (-1, 1))) @ starts
    return rotations
