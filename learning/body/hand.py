"""One hand of a Character, in its own frame: fingers down -Z, thumb towards -Y, palm towards the body's middle."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from ..arrays import Bools, Floats, Ints
from . import joints, regions
from .character import Character, by_body
from .probes import Balls, Probes, probes_among, probes_of, skin_regions
from .rotations import from_angles

DIGITS = ("palm", *joints.FINGERS)
PALM, THUMB = 0, 1
FINE_PROBES = 120  # a prop may be 8 mm inside a finger, which the body's own probes cannot promise
HOLLOW = 0.72  # of the way from the wrist to the middle knuckle: where things lie in the palm
PALM_DEPTH = 0.17  # of that length, from the bone to the skin
TIPS = 0.85  # of the length of a hand, beyond which its fingertips are
PAD = 0.75  # of a finger's last bone


@dataclass(frozen=True, eq=False)
class Hand:
    """`shapes` are the angles (..., 15, 3) of its finger joints, from the thumb's to the little finger's."""

    character: Character
    side: str

    @cached_property
    def joint(self) -> int:
        return joints.INDEX[f"hand_{self.side}"]

    @cached_property
    def fingers(self) -> Bools:
        return joints.named(*joints.FINGERS, side=self.side)

    @cached_property
    def probes(self) -> Probes:
        return _fine_probes(self.character)(self.side)

    @cached_property
    def _bones(self) -> Ints:
        """Of each probe: 0 for the palm, then 1 to 15."""
        numbers: Ints = (np.cumsum(self.fingers) * self.fingers)[self.probes.joints[:, 0]]
        return numbers

    @cached_property
    def digits(self) -> Ints:
        """Of each probe, into DIGITS. The ball of the thumb is part of the palm."""
        return np.where(self._bones == 1, PALM, (self._bones + 2) // 3)

    @cached_property
    def tips(self) -> Bools:
        """The probes on the last bone of a digit; of a hand without those, the ones furthest from the wrist."""
        tips: Bools = (self._bones > 0) & (self._bones % 3 == 0)
        if not tips.any():
            reaches = np.linalg.norm(self.balls(np.zeros((int(self.fingers.sum()), 3))).centres, axis=1)
            tips = reaches >= TIPS * reaches.max()
        return tips

    def balls(self, shapes: Floats) -> Balls:
        return self.probes.placed(*self._forward(shapes))

    def anchor(self, shape: Floats, touching: Bools) -> Floats:
        """The point by which a grip is placed: the hollow of the palm if that touches, else amid the fingertips."""
        skeleton = self.character.skeleton
        if touching[PALM] or not touching.any():
            knuckle = skeleton.offsets[joints.INDEX[f"middle_01_{self.side}"]]
            inwards = np.array([-1.0 if self.side == "l" else 1.0, 0, 0])
            hollow: Floats = HOLLOW * knuckle + PALM_DEPTH * np.linalg.norm(knuckle) * inwards
            return hollow
        ends = np.flatnonzero(self.fingers)[2::3][touching[THUMB:]]
        positions, turns = self._forward(shape)
        pads: Floats = positions[ends] + PAD * np.einsum("jab,jb->ja", turns[ends], skeleton.bones[ends])
        return np.asarray(pads.mean(axis=0))

    def _forward(self, shapes: Floats) -> tuple[Floats, Floats]:
        rotations = np.tile(np.eye(3), (*shapes.shape[:-2], joints.COUNT, 1, 1))
        present = np.array([bone is not None for bone in self.character.bones])[self.fingers]
        rotations[..., self.fingers, :, :] = from_angles(shapes * present[:, None])
        positions, turns = self.character.skeleton.forward(np.zeros(3), rotations)
        return positions - positions[..., self.joint, None, :], turns


@by_body(maxsize=16)
def _fine_probes(character: Character) -> Callable[[str], Probes]:
    """By side, each fitted when it is first asked for."""

    def fitted(side: str) -> Probes:
        own = skin_regions(character) == regions.INDEX[f"hand_{side}"]
        vertices = np.flatnonzero(own & character.skin.mesh.vertex_normals.any(axis=1))
        if not len(vertices):
            return probes_of(character).of("forearm", side=side)
        return probes_among(character, vertices, FINE_PROBES)

    return cache(fitted)


@lru_cache(maxsize=32)
def hand_of(character: Character, side: str) -> Hand:
    return Hand(character, side)
