"""Von Mises distributions over angles (section 6.3)."""

from __future__ import annotations

import numpy as np
from scipy.special import i0e, i1e

from ..arrays import Floats

TIGHTEST = 1 / np.radians(1.0) ** 2  # the concentration of one example, which would otherwise be infinite


def fit(angles: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Mean and concentration along the first axis, the latter by the two Newton steps of Sra (2012)."""
    resultant = np.average(np.exp(1j * angles), axis=0, weights=weights)
    length = np.clip(np.abs(resultant), 1e-6, 1 - 0.5 / TIGHTEST)
    concentration = length * (2 - length**2) / (1 - length**2)
    for _ in range(2):
        ratio = i1e(concentration) / i0e(concentration)
        concentration = concentration - (ratio - length) / (1 - ratio**2 - ratio / concentration)
    return np.angle(resultant), np.minimum(concentration, TIGHTEST)


def log_density(angles: Floats, means: Floats, concentrations: Floats) -> Floats:
    density: Floats = concentrations * (np.cos(angles - means) - 1) - np.log(2 * np.pi * i0e(concentrations))
    return density
