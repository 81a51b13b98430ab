"""How people sit down and get up."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .script import Curve, arch, glide


@dataclass(frozen=True, eq=False)
class Descent:
    """From standing to sitting. Getting up is one too, read backwards."""

    seconds: float
    back: Curve
    down: Curve
    bow: float
    bowing: Curve


@dataclass(frozen=True, eq=False)
class Manner:
    low: Descent
    high: Descent
    reclining: float  # s from sitting to lying


def manner(rising: bool) -> Manner:
    seconds = 1.3 if rising else 1.5
    return Manner(Descent(seconds, glide, glide, np.radians(38), arch), Descent(1.0, glide, glide, 0.25, arch), 1.6)
