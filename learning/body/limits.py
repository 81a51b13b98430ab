"""How far each joint turns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Floats
from . import joints

MIRROR = np.array([1.0, -1.0, -1.0])  # what a joint's angles are multiplied by on the other side
FREE = (-720, 720)

# Degrees, for the left side, about X, Y and Z: rounded clinical ranges, with the spine's shared among its joints.
_RANGES = {
    "pelvis": (FREE, FREE, FREE),
    "spine": ((-18, 30), (-15, 15), (-16, 16)),
    "neck": ((-25, 35), (-18, 18), (-28, 28)),
    "head": ((-30, 28), (-15, 15), (-38, 38)),
    "thigh": ((-130, 25), (-60, 35), (-45, 55)),
    "calf": ((0, 150), (0, 0), (-12, 12)),
    "foot": ((-32, 50), (-22, 22), (-20, 20)),
    "ball": ((-50, 5), (0, 0), (0, 0)),
    "clavicle": ((0, 0), (-28, 10), (-20, 18)),
    "upperarm": ((-170, 60), (-150, 40), (-95, 90)),
    "lowerarm": ((-148, 0), (0, 0), (-65, 60)),
    "hand": ((-20, 32), (-68, 65), (-40, 35)),
    "thumb": ((-10, 60), (-15, 45), (-10, 10)),
    "thumb_01": ((-25, 40), (-35, 40), (-30, 30)),
    **dict.fromkeys(joints.FINGERS[1:], ((0, 0), (0, 95), (0, 0))),
    **{f"{finger}_01": ((-20, 20), (-20, 90), (0, 0)) for finger in joints.FINGERS[1:]},
}


def both_sides(table: Mapping[str, Sequence[object]]) -> Floats:
    """(J, 3, ...) radians from degrees listed by name prefix for the left side. Later rows override earlier ones."""
    angles = np.zeros((joints.COUNT, *np.shape(np.array(next(iter(table.values()))))))
    for prefix, row in table.items():
        angles[joints.named(prefix)] = np.radians(np.array(row, float))
    angles[joints.named("", side="r"), 1:] *= -1
    return angles


HUMAN_LIMITS: Floats = np.sort(both_sides(_RANGES), axis=-1)  # (J, 3, 2): least and greatest

# A hand at rest: each finger curls a little more than the one before it.
RELAXED: Floats = both_sides(
    {
        "thumb_01": (8, 0, 0),
        "thumb_02": (12, 4, 0),
        "thumb_03": (12, 4, 0),
        **{
            f"{finger}_0{number}": (spread if number == 1 else 0, curl * share, 0)
            for finger, spread, curl in (("index", 0, 14), ("middle", 0, 19), ("ring", -1, 23), ("pinky", 0, 26))
            for number, share in ((1, 1.0), (2, 1.3), (3, 0.7))
        },
    }
)
