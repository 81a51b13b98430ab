"""How a posture's hands meet things, and how it holds them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Bools, Floats
from ..body import joints
from ..body.hand import DIGITS
from ..body.limits import MIRROR

FLIP = np.array([-1.0, 1.0, 1.0])
HAND, HEAD, LAP = "hand", "head", "lap"
HOLD_JOINTS = {HAND: "spine_03", HEAD: "head", LAP: "pelvis"}  # from which each kind of hold is measured


@dataclass(frozen=True, eq=False)
class Grip:
    """A hand at work on an object, kept in the object's frame. It is placed by its anchor: see `Hand.anchor`."""

    side: str
    noun: str
    turn: Floats  # (3, 3): the hand's axes
    shape: Floats  # (15, 3): the angles of its fingers
    touching: Bools  # (6,), by `hand.DIGITS`
    normal: Floats  # (3,): of the surface that the hand comes down on; zero if the fingers pinch it
    spot: Floats  # (3,): the anchor, as shares of the object's box, 0 to 1
    point: Floats  # (3,): the anchor from the shoulder, in leg lengths in the body's frame
    piece: str = ""  # the labelled piece that is touched, such as `switch`
    piece_spot: Floats = field(default_factory=lambda: np.full(3, 0.5))  # as shares of that piece's box
    beyond: Floats = field(default_factory=lambda: np.zeros(3))  # m by which the anchor lies outside that box
    tool: str = ""  # what this hand holds to touch the object with, such as a pen. Its tip is then the anchor

    def __post_init__(self) -> None:
        shapes = self.turn.shape, self.shape.shape, self.touching.shape
        if self.side not in joints.SIDES or shapes != ((3, 3), (15, 3), (len(DIGITS),)):
            raise ValueError(f"a grip of {self.noun!r} that is not a hand's")

    def mirrored(self) -> Grip:
        return replace(
            self,
            side="l" if self.side == "r" else "r",
            turn=self.turn * np.outer(FLIP, FLIP),
            shape=self.shape * MIRROR,
            normal=self.normal * FLIP,
            spot=mirrored_spot(self.spot),
            point=self.point * FLIP,
            piece_spot=mirrored_spot(self.piece_spot),
            beyond=self.beyond * FLIP,
        )


@dataclass(frozen=True, eq=False)
class Hold:
    """A prop that the person carries: in the hand, in the hand against the head, or on the lap."""

    noun: str
    kind: str
    turn: Floats  # (3, 3): the prop's axes, in the frame of the kind's joint; if `level`, in the body's
    spot: Floats  # (3,): a point of the prop, as shares of its box. For a tool, the tip
    point: Floats  # (3,): where that is from the joint, in leg lengths; on the head, in lengths of its bone
    level: bool = False  # it is kept upright, as a full cup is

    def __post_init__(self) -> None:
        if self.kind not in HOLD_JOINTS or self.turn.shape != (3, 3):
            raise ValueError(f"a hold of {self.noun!r} by {self.kind!r}")

    def mirrored(self) -> Hold:
        turn = self.turn * np.outer(FLIP, FLIP)
        return replace(self, turn=turn, spot=mirrored_spot(self.spot), point=self.point * FLIP)


def mirrored_spot(spot: Floats) -> Floats:
    mirrored: Floats = 0.5 + (spot - 0.5) * FLIP
    return mirrored
