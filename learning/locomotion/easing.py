"""Ways from rest at 0 to rest at 1, by the share of the time. Before and after it they stay there."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats


def ease(shares: Floats) -> Floats:
    """The smooth step, which has the lower top speed of the two."""
    shares = np.clip(shares, 0, 1)
    return np.asarray(shares**2 * (3 - 2 * shares))


def least_jerk(shares: Floats) -> Floats:
    """With the bell of speed that people reach with (Flash and Hogan, 1985)."""
    shares = np.clip(shares, 0, 1)
    return np.asarray(shares**3 * (10 - 15 * shares + 6 * shares**2))
