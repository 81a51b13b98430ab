"""People as OpenPose's 18-point model and its hands give them: as JSON, and as the picture that ControlNet takes."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from ..arrays import Floats
from .keypoints import COCO, FACE, HAND
from .sighting import HIDDEN, SEEN

_ARM, _LEG = ("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")
ORDER = (
    "nose",
    "neck",
    *(f"{side}_{joint}" for limb in (_ARM, _LEG) for side in ("right", "left") for joint in limb),
    *(f"{side}_{part}" for part in ("eye", "ear") for side in ("right", "left")),
)
_CHAINS = ((1, 2), (1, 5), (2, 3, 4), (5, 6, 7), (1, 8, 9, 10), (1, 11, 12, 13), (1, 0, 14, 16), (0, 15, 17))
LIMBS = tuple(pair for chain in _CHAINS for pair in pairwise(chain))
FINGERS = tuple(pair for first in range(1, HAND, 4) for pair in pairwise((0, *range(first, first + 4))))
GUESSED = 0.5  # the confidence of a joint that is hidden
LIMB_SHADE = 0.6
THICKNESS = 4 / 512  # of the picture's shorter side: half the width of a limb


def person_of(points: Floats) -> dict[str, Floats]:
    """From (COUNT, 3) of x, y and COCO's visibility. A hidden eye or ear is left out, which tells front from back."""
    confidence = np.select([points[:, 2] == SEEN, points[:, 2] == HIDDEN], [1.0, GUESSED])
    confidence[: len(FACE)] //= 1
    rows = np.c_[points[:, :2], confidence] * (confidence > 0)[:, None]
    named = dict(zip(COCO, rows, strict=False))
    shoulders = np.array([named["left_shoulder"], named["right_shoulder"]])
    named["neck"] = np.append(shoulders[:, :2].mean(axis=0), shoulders[:, 2].max()) * shoulders[:, 2].all()
    left, right = rows[len(COCO) :].reshape(2, HAND, 3)
    return {"pose": np.array([named[name] for name in ORDER]), "hand_left": left, "hand_right": right}


def as_json(people: Sequence[dict[str, Floats]], size: tuple[int, int]) -> dict[str, Any]:
    listed = [
        {"person_id": [-1], "face_keypoints_2d": []}
        | {f"{part}_keypoints_2d": rows.round(2).ravel().tolist() for part, rows in person.items()}
        for person in people
    ]
    return {"version": 1.3, "canvas_width": size[0], "canvas_height": size[1], "people": listed}


def as_picture(people: Sequence[dict[str, Floats]], size: tuple[int, int]) -> Image.Image:
    """The first are drawn first, and so lie beneath."""
    picture = Image.new("RGB", size)
    pen, thick = ImageDraw.Draw(picture), max(THICKNESS * min(size), 1.0)

    def dots(rows: Floats, radius: float, colours: Sequence[tuple[int, ...]]) -> None:
        for (x, y, known), colour in zip(rows, colours, strict=True):
            if known:
                pen.circle((x - 0.5, y - 0.5), radius, colour)

    for person in people:
        pose = person["pose"]
        for number, pair in enumerate(LIMBS):
            if (ends := pose[list(pair)])[:, 2].all():
                pen.polygon(_ellipse(ends[:, :2] - 0.5, thick), _hue(number / len(ORDER), LIMB_SHADE))
        dots(pose, thick, [_hue(number / len(ORDER)) for number in range(len(ORDER))])
        for hand in (person["hand_left"], person["hand_right"]):
            for number, pair in enumerate(FINGERS):
                if (ends := hand[list(pair)])[:, 2].all():
                    pen.line((ends[:, :2] - 0.5).ravel().tolist(), _hue(number / len(FINGERS)), round(thick / 2) or 1)
            dots(hand, thick / 2, [(0, 0, 255)] * HAND)
    return picture


def _hue(turn: float, shade: float = 1.0) -> tuple[int, ...]:
    return tuple(round(255 * each) for each in colorsys.hsv_to_rgb(turn, 1, shade))


def _ellipse(ends: Floats, thick: float) -> list[float]:
    along, angles = (ends[1] - ends[0]) / 2, np.linspace(0, 2 * np.pi, 32, endpoint=False)[:, None]
    across = thick * np.array([-along[1], along[0]]) / max(float(np.linalg.norm(along)), 1e-9)
    return list((ends.mean(axis=0) + np.cos(angles) * along + np.sin(angles) * across).ravel())
