"""How a camera that keeps its place turns and zooms, to hold people who move in its picture."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ...learning.arrays import Floats
from ...learning.geometry.transforms import wrapped
from ...learning.geometry.views import looking
from .framing import LENSES, SENSOR_HEIGHT

FILL = 0.8  # the most that the people take of the picture's width or height
FORESIGHT = 0.9  # s before and after a frame, within which all that they do is kept about the middle
PAN_EASE, ZOOM_EASE = 0.55, 0.9  # s: the deviations of the Gaussians that smooth each
ZOOM_HOLD = 2  # deviations before and after a frame, for all of which its lens is wide enough
MOST_ZOOM = 2.0  # times the lens that shows everything
WORTH_ZOOM, WORTH_TURN = 1.3, 0.25  # times that lens, and shares of its picture's width; for less it stands still


class Pan(NamedTuple):
    rotations: Floats  # (T, 3): Euler angles, XYZ
    lenses: Floats  # (T,), mm


def pan_after(points: Floats, place: Floats, lens: float, aspect: float, fps: float) -> Pan | None:
    """For points (T, N, 3) round the people, from a place (3,) at which `lens` serves a camera that stands still.

    None if they move too little for it, or pass too near for any lens.
    """
    back = place - points
    ahead = np.arctan2(back[0, 0, 0], -back[0, 0, 1])
    headings = ahead + wrapped(np.arctan2(back[..., 0], -back[..., 1]) - ahead)
    pitches = np.arctan2(back[..., 2], np.linalg.norm(back[..., :2], axis=-1))
    heading, pitch = _middle(headings, fps), _middle(pitches, fps)
    local = back @ looking(heading, pitch)
    longest = FILL * SENSOR_HEIGHT / 2 * (local[..., 2:] * (aspect, 1) / np.abs(local[..., :2]).clip(1e-9)).min((1, 2))
    if longest.min() < FILL * min(LENSES):
        return None
    reach = round(ZOOM_HOLD * ZOOM_EASE * fps)
    held = ndimage.minimum_filter1d(np.log(longest.clip(max=MOST_ZOOM * lens)), 2 * reach + 1, mode="nearest")
    lenses = np.exp(ndimage.gaussian_filter1d(held, ZOOM_EASE * fps, mode="nearest", truncate=ZOOM_HOLD))
    if lenses.max() < WORTH_ZOOM * lens and np.ptp(heading) < WORTH_TURN * aspect * SENSOR_HEIGHT / lens:
        return None
    return Pan(np.column_stack([np.pi / 2 - pitch, np.zeros(len(pitch)), heading]), lenses)


def _middle(angles: Floats, fps: float) -> Floats:
    """(T,) of angles (T, N). It sets off before they do, and rests while they only stir."""
    span = 2 * round(FORESIGHT * fps) + 1
    low = ndimage.minimum_filter1d(angles.min(axis=1), span, mode="nearest")
    high = ndimage.maximum_filter1d(angles.max(axis=1), span, mode="nearest")
    return np.asarray(ndimage.gaussian_filter1d((low + high) / 2, PAN_EASE * fps, mode="nearest"))
