"""The upright plane in which a piece of furniture mirrors itself."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats
from ..geometry.transforms import about_z

BASE_SHARE = 0.3  # of its height, which is left out: a swivel base points any way
PROBES = 120  # points that are mirrored
STEP = np.radians(4)
ASTRAY = 0.06  # m; a mirrored point that is further from the surface is simply off it
MIRRORED = 0.021  # m: the mean miss of something symmetric, whose points are 2.5 cm apart
DISTINCT = 1.25  # times the least miss: a plane with more is no second plane of symmetry


class Mirror(NamedTuple):
    heading: float  # of the frame whose X is across the plane
    only: bool  # the plane at right angles to it is none, so the front is one of two ways


def mirror_of(points: Floats) -> Mirror | None:
    """For evenly spread points of a surface on z = 0. None if it is lopsided, or round."""
    points = points[points[:, 2] > BASE_SHARE * points[:, 2].max(initial=0)]
    if len(points) < PROBES:
        return None
    points = points - points.mean(axis=0) * (1, 1, 0)
    tree, probes = cKDTree(points), points[np.linspace(0, len(points) - 1, PROBES).astype(int)]

    def misses(headings: Floats) -> Floats:
        across = about_z(headings)[:, None, :, 0]
        mirrored = probes - 2 * (probes * across).sum(axis=-1, keepdims=True) * across
        mean: Floats = np.minimum(tree.query(mirrored, distance_upper_bound=ASTRAY)[0], ASTRAY).mean(axis=1)
        return mean

    coarse = misses(headings := np.arange(0, np.pi, STEP))
    fine = misses(headings := headings[coarse.argmin()] + np.linspace(-STEP, STEP, 17))
    heading, least = float(headings[fine.argmin()]), fine.min()
    if least > MIRRORED or np.median(coarse) < DISTINCT * least:
        return None
    return Mirror(heading, bool(misses(np.array([heading + np.pi / 2]))[0] > DISTINCT * least))
