"""Small operations on rotations (T, 3, 3), which every part of the body needs."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from ...arrays import Floats, unit
from ..joints import INDEX
from ..limits import HUMAN_LIMITS
from ..rotations import from_angles, from_vectors, to_angles, to_quaternions

ALIGNED = np.cos(np.radians(35))  # a bone's axis that is this near to the body's is taken to be meant as it


def upright_frame(up: Floats, left: Floats) -> Floats:
    """The rotations that turn +Z onto `up`, and +X as near to `left` as that allows. Zero vectors are safe."""
    z = unit(np.broadcast_arrays(up, left)[0] + np.array([0, 0, 1e-9]))
    y = unit(np.cross(z, left + np.array([1e-7, 3e-8, 2e-8])))
    return np.stack([np.cross(y, z), y, z], axis=-1)


def about_x(angle: Floats | float) -> Floats:
    return from_vectors(np.multiply.outer(angle, [1.0, 0.0, 0.0]))


def applied(turns: Floats, vectors: Floats) -> Floats:
    turned: Floats = np.einsum("...ab,...b->...a", turns, vectors)
    return turned


def within(turns: Floats, vectors: Floats) -> Floats:
    """World vectors in the turned axes."""
    return applied(turns.swapaxes(-1, -2), vectors)


def relative(parent: Floats, child: Floats) -> Floats:
    local: Floats = parent.swapaxes(-1, -2) @ child
    return local


def part_of(turns: Floats, share: Floats | float) -> Floats:
    """A share of each rotation, about the same axis."""
    return from_vectors(Rotation.from_matrix(turns).as_rotvec() * np.asarray(share)[..., None])


def angles_of(turns: Floats) -> Floats:
    return to_angles(to_quaternions(turns))


def limited(turns: Floats, name: str) -> Floats:
    """Local rotations brought within a joint's range."""
    return from_angles(np.clip(angles_of(turns), *HUMAN_LIMITS[INDEX[name]].T))


def ramp(values: Floats, start: float, end: float) -> Floats:
    """Zero at `start`, rising smoothly to one at `end`."""
    share = np.clip((values - start) / (end - start), 0, 1)
    smooth: Floats = share * share * (3 - 2 * share)
    return smooth


def mean_offset(source: Floats, estimate: Floats) -> Floats:
    """(3, 3): the constant turn that takes a bone's own axes nearest to the estimated ones."""
    offset: Floats = Rotation.from_matrix(relative(source, estimate)).mean().as_matrix()
    return offset


def in_standard_axes(source: Floats, estimate: Floats) -> Floats:
    """A trunk or head bone's rotations, with its axes renamed to the standard ones that they lie along.

    Riggers lay these bones' axes along the body's, but in any order, and the rest pose need not show which.
    """
    offset = mean_offset(source, estimate)
    nearest = np.sign(offset) * (np.abs(offset) > ALIGNED)
    turns: Floats = source @ (nearest if np.count_nonzero(nearest) == 3 else offset)
    return turns
