"""Whether an object as a whole bears out what its top suggests. Half the things in a house have a seat-sized top."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from ..geometry.cache import by_content
from ..geometry.room import Part
from ..geometry.surfels import Surfels, sample
from ..geometry.transforms import to_local
from .furniture import Found
from .shapes import borne_out, is_seat
from .symmetry import ASTRAY, BASE_SHARE

SPACING = 0.03  # m between the points that are measured
MOST_POINTS = 400  # that are mirrored
HIPS = (0.1, 0.1, 0.06)  # m from the middle of a top, along each axis, within which one sits on it
RUG = 0.08  # m; what is lower may be a rug, or the floor that was scanned with it
LEVEL = 0.85  # the least upward part of the normal of what is level there


def as_a_whole(found: Found, part: Part) -> Found | None:
    """With the guesses that all of the part bears out, if any are left."""
    if not any(map(is_seat, found.guesses)):
        return found
    guesses = borne_out(found.guesses, found.form.measures | _measures(found, _surfels(part)))
    return replace(found, guesses=guesses) if guesses else None


@by_content(maxsize=256)
def _surfels(part: Part) -> Surfels:
    return sample(part.mesh, SPACING)


def _measures(found: Found, surfels: Surfels) -> dict[str, float]:
    """As shapes.toml describes them."""
    level = found.form.measures["level"]
    raised = surfels.points[:, 2] >= min(RUG, surfels.points[:, 2].max())
    points, normals = to_local(found.form.frame, surfels.points[raised]), surfels.normals[raised]
    size = np.ptp(points, axis=0)
    under = (np.abs(points - (0, 0, level)) < HIPS).all(axis=1)
    upper = points[points[:, 2] >= BASE_SHARE * points[:, 2].max()]
    upper = upper - (upper.min(axis=0) + upper.max(axis=0)) / 2
    mirrored = upper[:: len(upper) // MOST_POINTS + 1] * (-1, 1, 1)
    return {
        "held": float(found.holds(surfels.points[raised]).mean()),
        "above": float(points[:, 2].max() - level),
        "across": float(size[0]),
        "along": float(size[1]),
        "even": float((np.abs(normals[under, 2]) > LEVEL).sum() / max(under.sum(), 1)),
        "askew": float(np.minimum(cKDTree(upper).query(mirrored, distance_upper_bound=ASTRAY)[0], ASTRAY).mean()),
    }
