"""Ways to take hold of a thing, apart from whose hand does so and on which model. grasps.toml describes the fields."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, cross, unit
from ..body import joints
from ..body.builtin import builtin
from ..body.hand import DIGITS, PALM, THUMB, Hand, hand_of
from ..body.limits import MIRROR, both_sides
from ..errors import PiGraphError
from ..geometry.room import Part
from ..geometry.scenery import UP
from ..geometry.transforms import about_z, to_world
from ..pigraphs.spots import main_box
from .volumes import volume_of

HOLD, READ, PROP, SPIN = "hold", "read", "prop", "spin"
SWING, PRESS, TYPE, REST = "swing", "press", "type", "rest"
ROUND = ("cup", "bottle", "bowl", "orange")  # these may be taken from any side
ACROSS = np.array([-1.0, 1, 1])
TOUCHING = 0.012  # m, for a hand that was posed by eye
BESIDE = 0.6  # the greatest upward share of a palm that leaves the mouth of a vessel free
_LEFT = joints.named(*joints.FINGERS, side="l")


@dataclass(frozen=True, eq=False)
class Grasp:
    """Of a right hand."""

    name: str
    on: tuple[str, ...]
    fingers: Floats
    palm: Floats
    away: Floats
    spot: Floats
    shape: Floats  # (15, 3), as for a left hand
    touching: Bools  # by DIGITS
    use: tuple[str, ...] = (HOLD,)
    turns: Floats | None = None  # radians
    pushes: Floats | None = None  # (2, 3)
    swung: Floats | None = None  # (2, 3)
    both: bool = False
    mirrored: bool = True  # the left hand has the mirror image of `spot` too
    serves: tuple[str, ...] = ()
    piece: str = ""
    own: bool = False  # the user saved it, and it is tried first

    def shape_of(self, side: str) -> Floats:
        return self.shape * (1 if side == "l" else MIRROR)

    def point(self, box: Floats, side: str, turn: float = 0.0) -> Floats:
        offset = (self.spot - 0.5) * (box[1] - box[0]) * (flipped(side) if self.mirrored else 1)
        point: Floats = box.mean(axis=0) + about_z(turn) @ offset
        return point

    def frame(self, hand: Hand, point: Floats, turn: float = 0.0, opened: bool = False) -> Floats:
        """(4, 4): the hand's, with its anchor at a point."""
        fingers, palm = self.swung if opened and self.swung is not None else (self.fingers, self.palm)
        z, x = -unit(fingers * flipped(hand.side)), palm * flipped(hand.side) * (1 if hand.side == "r" else -1)
        y, frame = unit(cross(z, x)), np.eye(4)
        frame[:3, :3] = about_z(turn) @ np.column_stack([cross(y, z), y, z])
        frame[:3, 3] = point - frame[:3, :3] @ anchor_of(hand, self)
        return frame


def flipped(side: str) -> Floats:
    """What the directions of a Grasp are multiplied by for this hand."""
    return ACROSS if side == "l" else np.ones(3)


@cache
def anchor_of(hand: Hand, grasp: Grasp) -> Floats:
    shape, thumb = grasp.shape_of(hand.side), np.arange(len(DIGITS)) == THUMB
    if grasp.touching[PALM] or not grasp.touching[THUMB] or not grasp.touching[THUMB + 1 :].any():
        return hand.anchor(shape, grasp.touching)
    return (hand.anchor(shape, thumb) + hand.anchor(shape, grasp.touching & ~thumb)) / 2


@cache
def built_in() -> tuple[Grasp, ...]:
    document = tomllib.loads(Path(__file__).with_name("grasps.toml").read_text(encoding="utf-8"))
    shapes = {
        name: {"shape": np.degrees(both_sides(shape["angles"])[_LEFT]), "touching": shape["touching"]}
        for name, shape in document["shape"].items()
    }
    return tuple(grasp_of(row | shapes[row["shape"]]) for row in document["grasp"])


def grasp_of(row: dict[str, Any]) -> Grasp:
    """From plain values, with angles in degrees. Raises ValueError."""
    fields = {name: tuple(map(str, row[name])) for name in ("on", "use", "serves") if name in row}
    sizes = {"fingers": (3,), "palm": (3,), "away": (3,), "spot": (3,), "pushes": (2, 3), "swung": (2, 3)}
    row = {"spot": (0.5, 0.5, 0.5)} | row
    arrays = {name: np.array(row[name], float).reshape(size) for name, size in sizes.items() if name in row}
    arrays["shape"] = np.radians(np.array(row["shape"], float).reshape(15, 3))
    arrays |= {"turns": np.radians(np.array(row["turns"], float).ravel())} if "turns" in row else {}
    if (
        not all(np.isfinite(each).all() for each in arrays.values())
        or not cross(arrays["fingers"], arrays["palm"]).any()
    ):
        raise ValueError("its numbers describe no hand")
    every: dict[str, Any] = row | fields | arrays | {"touching": np.isin(DIGITS, row["touching"])}
    return Grasp(**every)


def grasp_from(noun: str, side: str, frame: Floats, shape: Floats, part: Part, hand: Hand | None = None) -> Grasp:
    """The grasp of a hand with this frame in the part's, and these angles (15, 3) of its fingers."""
    hand, box, flip = hand or hand_of(builtin("man"), side), main_box(part), flipped(side)
    centres, radii, _ = hand.balls(shape)
    gaps = np.linalg.norm(volume_of(part).offsets(to_world(frame, centres)), axis=1) - radii
    touching = np.array([(gaps[hand.digits == digit] < TOUCHING).any() for digit in range(len(DIGITS))])
    if touching.sum() < 2:
        raise PiGraphError(f"The hand does not hold the {noun}: fewer than two of its fingers touch it.")
    fingers, palm = -frame[:3, 2] * flip, frame[:3, 0] * flip * flip[0]
    grasp = Grasp(
        name="saved",
        on=(noun,),
        fingers=fingers,
        palm=palm,
        away=unit(0.4 * UP - palm - 0.7 * fingers),
        spot=np.zeros(3),
        shape=shape * (1 if side == "l" else MIRROR),
        touching=touching,
        turns=None if noun in ROUND else np.array([0, np.pi]),
        serves=("drink", "pour") * bool(abs(palm[2]) < BESIDE),
        own=True,
    )
    offset = to_world(frame, anchor_of(hand, grasp)) - box.mean(axis=0)
    return replace(grasp, spot=0.5 + offset * flip / np.maximum(box[1] - box[0], 1e-6))
