"""The standard joints, which every Character and Motion shares.

In the neutral pose every rotation is the identity and every joint's axes are the world's: the person stands facing -Y
with their left towards +X, legs straight, feet flat and parallel, arms and fingers hanging straight, palms towards the
thighs. So a turn about +X bows the trunk and bends a knee, and a turn about -X lifts a thigh or an arm and bends an
elbow.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..arrays import Bools, Ints

SIDES = ("l", "r")
FINGERS = ("thumb", "index", "middle", "ring", "pinky")


def _hierarchy() -> dict[str, str | None]:
    chains = [["pelvis", "spine_01", "spine_02", "spine_03", "neck_01", "head"]]
    for side in SIDES:
        chains.append(["pelvis", *(f"{bone}_{side}" for bone in ("thigh", "calf", "foot", "ball"))])
        chains.append(["spine_03", *(f"{bone}_{side}" for bone in ("clavicle", "upperarm", "lowerarm", "hand"))])
    for side in SIDES:
        chains += [[f"hand_{side}", *(f"{finger}_0{n}_{side}" for n in (1, 2, 3))] for finger in FINGERS]
    return {"pelvis": None} | {chain[n]: chain[n - 1] for chain in chains for n in range(1, len(chain))}


_PARENT_NAMES = _hierarchy()
NAMES = tuple(_PARENT_NAMES)  # parents come before their children, and fingers last
COUNT = len(NAMES)
INDEX = {name: joint for joint, name in enumerate(NAMES)}
PARENTS: Ints = np.array([-1 if parent is None else INDEX[parent] for parent in _PARENT_NAMES.values()])


def other_side(name: str) -> str:
    """`hand_r` for `hand_l`; a name without a side stays as it is."""
    return name[:-2] + {"_l": "_r", "_r": "_l"}.get(name[-2:], name[-2:])


MIRRORED: Ints = np.array([INDEX[other_side(name)] for name in NAMES])


def named(*prefixes: str, side: str = "") -> Bools:
    """(J,): the joints whose names start with one of the prefixes, on one side or on both."""
    return _named(prefixes, side).copy()


@lru_cache(maxsize=256)
def _named(prefixes: tuple[str, ...], side: str) -> Bools:
    return np.array([name.startswith(prefixes) and (not side or name.endswith(f"_{side}")) for name in NAMES])


def _moved_by() -> Bools:
    moved = np.eye(COUNT, dtype=bool)
    for joint in range(1, COUNT):
        moved[joint] |= moved[PARENTS[joint]]
    return moved


MOVED_BY = _moved_by()  # [a, b]: turning joint b moves the bone of joint a
GENERATIONS = tuple(np.flatnonzero(MOVED_BY.sum(axis=1) == depth) for depth in range(2, MOVED_BY.sum(axis=1).max() + 1))
