"""Ankles and toes."""

from __future__ import annotations

import numpy as np

from ...arrays import Bools, Floats, unit
from ..joints import INDEX
from ..skeleton import Skeleton
from .frames import Frames
from .measures import ENOUGH_FRAMES, UP, first_of, usual
from .turns import about_x, limited, mean_offset, part_of, ramp, relative, upright_frame

FLAT_SHIN, FREE_SHIN = np.cos(np.radians(40)), np.cos(np.radians(75))  # a shin's lean, as its foot leaves the floor
PLANTED_SHIN = np.cos(np.radians(22))
PLANTED_HEIGHT = 0.02  # metres above the ankle's lowest
FLAT_DOUBT = np.radians(25)  # between skeletons, in the slope from ankle to toes of a flat foot


def flat_foot(shin: Floats, side: str) -> Floats:
    """The local rotation of a foot that was not tracked: level under an upright shin, and at rest on a lying one."""
    level = relative(shin, upright_frame(UP, shin[..., 0]))
    return limited(part_of(level, ramp(shin[:, 2, 2], FREE_SHIN, FLAT_SHIN)), f"foot_{side}")


def foot(frames: Frames, skeleton: Skeleton, shin: Floats, side: str) -> dict[str, Floats]:
    """Local rotations of the foot and, where the track has them, the toes. Empty without a point beyond the ankle."""
    name, ball = f"foot_{side}", f"ball_{side}"
    ankle, toes = frames.points.get(name), first_of(frames.points.get(ball), frames.points.get(f"{name}.end"))
    if ankle is None or toes is None:
        return {}
    along = unit(toes - ankle)
    _, back, up = skeleton.offsets[INDEX[ball]]
    slope, own_slope = np.arcsin(np.clip(-along[:, 2], -1, 1)), np.arctan2(-up, -back)
    planted = _planted(frames, ankle, shin) & (np.abs(slope - own_slope) < FLAT_DOUBT)
    known = planted.sum() >= ENOUGH_FRAMES
    left = (shin @ flat_foot(shin, side))[..., 0]
    turn = upright_frame(-along, left) @ about_x(np.pi / 2 - (usual(slope, planted) if known else own_slope))
    if name not in frames.turns:
        return {name: limited(relative(shin, turn), name)}
    chosen = planted if known else frames.present
    offset = mean_offset(frames.turns[name][chosen], turn[chosen])
    turn = frames.turns[name] @ offset
    if ball not in frames.turns:
        return {name: relative(shin, turn)}
    flat = mean_offset(frames.turns[ball][planted], turn[planted]) if known else offset
    return {name: relative(shin, turn), ball: limited(relative(turn, frames.turns[ball] @ flat), ball)}


def _planted(frames: Frames, ankle: Floats, shin: Floats) -> Bools:
    lowest = np.percentile(ankle[frames.present, 2], 5)
    planted: Bools = (ankle[:, 2] < lowest + PLANTED_HEIGHT + frames.noise) & (shin[:, 2, 2] > PLANTED_SHIN)
    return planted & frames.present
