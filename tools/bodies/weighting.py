"""Skin weights that suit cloth, which slides and stretches more evenly than skin does."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...learning.arrays import Floats
from ...learning.body import joints
from ...learning.body.joints import INDEX
from .figure import Figure
from .surface import Surface, ramp


def reweighted(cloth: Surface, figure: Figure, free: Floats) -> Surface:
    """Weights blurred where the cloth is `free`, and drawn afresh round the hips for sitting."""
    weights = cloth.smoothed(cloth.weights, 4, free)
    x, y, z = (cloth.vertices - figure.at("thigh_l") * (0, 1, 1)).T / figure.size
    # The crease runs up the groin in front. Behind, the seat stays with the pelvis, and so keeps its depth.
    behind = ramp(y, -0.07, 0.07)
    crease = -0.025 - 0.05 * behind + 0.035 * (ramp(np.abs(x), 0.0, 0.13) - 0.5)
    legs = ramp((z - crease) / (0.085 + 0.035 * behind), 1, -1)
    left = ramp(x / (0.012 + 0.05 * ramp(z, -0.2, -0.12)), -1, 1)
    left = np.where(z < -0.2, x > 0, left)
    drawn = weights[:, : joints.COUNT] * ~joints.named("thigh", "calf")
    drawn[:, INDEX["pelvis"]] += 1 - drawn.sum(axis=1)
    drawn *= (1 - legs)[:, None]
    drawn[:, INDEX["thigh_l"]], drawn[:, INDEX["thigh_r"]] = legs * left, legs * (1 - left)
    hips = ramp(z, -0.26, -0.2) * ramp(z, 0.25, 0.15) * (cloth.carried_by("pelvis", "spine", "thigh") > 0.5)
    weights[:, : joints.COUNT] += hips[:, None] * (drawn - weights[:, : joints.COUNT])
    return replace(cloth, weights=weights)
