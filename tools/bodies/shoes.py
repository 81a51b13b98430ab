"""A shoe on a last that is scaled to the foot."""

from __future__ import annotations

import numpy as np

from ...learning.arrays import Floats, unit
from ...learning.body.joints import INDEX
from .figure import Figure
from .seams import extended, joined, opening, rings_along, solid, tube
from .surface import Surface, ramp

COUNT = 28  # vertices round the shoe

# Level outlines from the ankle down, in shoe lengths: height, back, front, and the share of the full width.
LAST = (
    (0.360, 0.085, 0.400, 0.66, "sock"),
    (0.300, 0.070, 0.430, 0.70, "shoe"),
    (0.305, 0.035, 0.490, 0.80, "shoe"),
    (0.260, 0.025, 0.590, 0.86, "shoe"),
    (0.215, 0.015, 0.690, 0.86, "shoe"),
    (0.185, 0.010, 0.790, 0.86, "shoe"),
    (0.165, 0.008, 0.890, 0.88, "shoe"),
    (0.138, 0.006, 0.955, 0.92, "shoe"),
    (0.105, 0.006, 0.982, 0.95, "shoe"),
    (0.072, 0.010, 0.988, 0.95, "sole"),
    (0.070, 0.000, 1.000, 1.00, "sole"),
    (0.012, 0.000, 1.000, 1.01, "sole"),
    (0.000, 0.012, 0.988, 0.95, "sole"),
    (0.000, 0.200, 0.750, 0.45, "sole"),
)
HALF_WIDTHS = ((0, 0.3, 0.68, 1), (0.150, 0.158, 0.190, 0.165))  # along the shoe, in shoe lengths
TOE_SPRING = 0.022  # shoe lengths by which the tip is off the floor
LACES = (0.53, 0.58, 0.63, 0.68)  # where they cross, along the shoe


def shod(trousers: Surface, body: Surface, figure: Figure, side: str) -> Surface:
    """The trouser leg closed by a sock and a shoe."""
    ankle, tip = figure.at(f"foot_{side}"), figure.tails[INDEX[f"ball_{side}"]]
    foot = body.only((body.carried_by("foot", "ball", "calf", side=side)[body.faces] > 0.5).all(axis=1))
    forward = unit((tip - ankle) * (1, 1, 0))
    behind = ((ankle - foot.vertices[foot.vertices[:, 2] < ankle[2]]) @ forward).max() + 0.006
    heel = ankle * (1, 1, 0) - behind * forward
    length = (tip - heel) @ forward
    frame = length * np.array([np.cross(forward, (0, 0, 1)), forward, (0, 0, 1)])
    rings = heel + _outlines() @ frame
    rings[0, :, 2] = ankle[2] + 0.012 * figure.size
    weights = _weights(foot, rings * (1, 1, 0) + (0, 0, 0.02), 0.022 * figure.size)
    weights[0] = _weights(foot, rings[0], 0.022 * figure.size)
    shoe = tube(rings, weights, [row[4] for row in LAST[:-1]])
    whole = extended(trousers, opening(trousers, ankle), shoe, COUNT, close=True)
    return joined(whole, *(_lace(along, heel, frame, foot) for along in LACES))


def _outlines() -> Floats:
    """(rings, COUNT, 3): across, along and up, in shoe lengths."""
    height, back, front, width = np.array([row[:4] for row in LAST]).T[..., None]
    angles = np.linspace(0, 2 * np.pi, COUNT, endpoint=False)
    along = back + (front - back) * (1 + np.cos(angles)) / 2
    across = np.sign(np.sin(angles)) * np.abs(np.sin(angles)) ** 0.72 * width * np.interp(along, *HALF_WIDTHS)
    # Higher up, the instep narrows to a ridge.
    across *= 1 - 0.45 * ramp(height, 0.12, 0.2) * ramp(height, 0.34, 0.26) * ramp(np.cos(angles), 0, 1)
    return np.stack([across, along, height + TOE_SPRING * np.maximum((along - 0.75) / 0.25, 0) ** 2], axis=-1)


def _lace(along: float, heel: Floats, frame: Floats, foot: Surface) -> Surface:
    heights, _, fronts, _ = np.array([row[:4] for row in LAST[:9]]).T
    across = np.linspace(-0.06, 0.06, 5)
    path = heel + np.c_[across, np.full(5, along), np.interp(along, fronts, heights) + 0.004 - 5 * across**2] @ frame
    weights = _weights(foot, path * (1, 1, 0) + (0, 0, 0.02), 0.02)
    return solid(rings_along(path, 0.009 * frame[2, 2], 4, frame[1]), weights[:, None], "lace")


def _weights(foot: Surface, points: Floats, radius: float) -> Floats:
    """The foot's weights, blurred so that the shoe bends as one piece and not toe by toe."""
    nearness = np.exp(-(((points[..., None, :] - foot.vertices) / radius) ** 2).sum(axis=-1))
    return np.asarray(nearness @ foot.weights / nearness.sum(axis=-1, keepdims=True))
