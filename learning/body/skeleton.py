"""A body's proportions, and forward kinematics."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, unit
from ..geometry.transforms import about_z
from . import joints
from .joints import INDEX, PARENTS
from .rotations import between, hanging_frame

FORWARD = np.array([0.0, -1.0, 0.0])
DOWN = np.array([0.0, 0.0, -1.0])
LEFT_THUMB = unit(np.array([-0.3, -0.6, -0.75]))  # its direction in the neutral pose
BENT_ELBOW = np.sin(np.radians(12))  # a straighter elbow does not show which way it bends


def _leaps() -> list[Ints]:
    """Each joint's parent, its grandparent, its fourth ancestor and so on. The world is one joint past the last."""
    leaps = [np.append(PARENTS, -1)]
    while (further := leaps[-1][leaps[-1]]).max() >= 0:
        leaps.append(further)
    return leaps


_LEAPS = _leaps()


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The standard joints as a rig has them at rest: upright, facing -Y, soles on z = 0, arms anywhere from A to T."""

    heads: Floats  # (J, 3): where each joint is
    tails: Floats  # (J, 3): where its bone ends; for a finger's last joint the fingertip, for the head the crown

    @cached_property
    def bind(self) -> Floats:
        """(J, 3, 3): each joint's world rotation when the standard skeleton is put in this rig's rest pose."""
        bind = np.tile(np.eye(3), (joints.COUNT, 1, 1))
        for side in joints.SIDES:
            for name, turn in (self._leg_bind(side) | self._arm_bind(side)).items():
                bind[INDEX[f"{name}_{side}"]] = turn
        return bind

    @cached_property
    def offsets(self) -> Floats:
        """(J, 3): each joint from its parent, in the neutral pose. The pelvis's is zero."""
        parents = np.maximum(PARENTS, 0)
        offsets: Floats = np.einsum("jba,jb->ja", self.bind[parents], self.heads - self.heads[parents])
        return offsets

    @cached_property
    def bones(self) -> Floats:
        """(J, 3): each bone from its head to its tail, in the neutral pose."""
        bones: Floats = np.einsum("jba,jb->ja", self.bind, self.tails - self.heads)
        return bones

    @cached_property
    def leg_length(self) -> float:
        """Hip to knee to ankle: the measure by which distances pass from one body to another."""
        return float(np.linalg.norm(self.offsets[joints.named("calf", "foot")], axis=1).sum() / 2)

    def forward(self, root: Floats, rotations: Floats) -> tuple[Floats, Floats]:
        """World positions (..., J, 3) and rotations (..., J, 3, 3) from the pelvis (..., 3) and local rotations."""
        if rotations.ndim == 3:
            return self._forward_once(root, rotations)
        turns = np.moveaxis(rotations, -3, 0).copy()
        positions = np.empty(turns.shape[:-1])
        positions[0] = root
        for level in joints.GENERATIONS:
            above = turns[PARENTS[level]]
            reaches = above.reshape(len(level), -1, 3) @ self.offsets[level, :, None]
            positions[level] = positions[PARENTS[level]] + reaches.reshape(above.shape[:-1])
            turns[level] = above @ turns[level]
        return np.moveaxis(positions, 0, -2).copy(), np.moveaxis(turns, 0, -3).copy()

    def _forward_once(self, root: Floats, rotations: Floats) -> tuple[Floats, Floats]:
        """For one pose the time goes into calls, so each product doubles the length of every chain of bones."""
        frames = self._neutral_frames.copy()
        frames[:-1, :3, :3], frames[0, :3, 3] = rotations, root
        for leap in _LEAPS:
            frames = frames.take(leap, axis=0) @ frames
        return frames[:-1, :3, 3].copy(), frames[:-1, :3, :3].copy()

    @cached_property
    def _neutral_frames(self) -> Floats:
        """(J + 1, 4, 4): each joint in its parent's frame, and then the world."""
        frames = np.tile(np.eye(4), (joints.COUNT + 1, 1, 1))
        frames[:-1, :3, 3] = self.offsets
        return frames

    def _span(self, start: str, end: str, side: str) -> Floats:
        return unit(self.heads[INDEX[f"{end}_{side}"]] - self.heads[INDEX[f"{start}_{side}"]])

    def _leg_bind(self, side: str) -> dict[str, Floats]:
        x, y, _ = self._span("foot", "ball", side)
        foot = about_z(np.arctan2(x, -y))
        thigh, calf = (between(DOWN, self._span(*ends, side)) for ends in (("thigh", "calf"), ("calf", "foot")))
        return {"thigh": thigh, "calf": calf, "foot": foot, "ball": foot}

    def _arm_bind(self, side: str) -> dict[str, Floats]:
        upper, lower = self._span("upperarm", "lowerarm", side), self._span("lowerarm", "hand", side)
        bent = np.linalg.norm(np.cross(upper, lower)) > BENT_ELBOW
        hand = hanging_frame(self._span("hand", "middle_01", side), self._span("pinky_01", "index_01", side))
        bind = {
            "upperarm": hanging_frame(upper, lower if bent else FORWARD),
            "lowerarm": between(hand @ DOWN, lower) @ hand,
            "hand": hand,
        }
        for finger in joints.FINGERS:
            neutral = LEFT_THUMB * (1 if side == "l" else -1, 1, 1) if finger == "thumb" else DOWN
            turn = hand
            for number in (1, 2, 3):
                joint = INDEX[f"{finger}_0{number}_{side}"]
                turn = between(turn @ neutral, self.tails[joint] - self.heads[joint]) @ turn
                bind[f"{finger}_0{number}"] = turn
        return bind
