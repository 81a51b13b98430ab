"""Rotations as matrices, as quaternions (w x y z), and as the three angles of a joint.

A joint's angles are a swing about X and Y, after a roll about Z. They are the paper's latitude, longitude and roll,
with the first two laid flat round the neutral direction, where a longitude would be undefined.
"""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from ..arrays import Floats, columns, dot, unit
from ..geometry.transforms import wrapped

_CROSSING = np.cross(np.eye(3), np.eye(3)[:, None]).reshape(3, 9)


def _squares() -> Floats:
    """(16, 9): a rotation's matrix is linear in the products of its quaternion's parts."""
    table, eye = np.zeros((4, 4, 3, 3)), np.eye(3)
    table[0, 0], table[0, 1:] = eye, 2 * _CROSSING.reshape(3, 3, 3)
    table[1:, 1:] = 2 * np.einsum("ai,bj->abij", eye, eye) - np.multiply.outer(eye, eye)
    return table.reshape(16, 9)


_SQUARES = _squares()


def cross_matrices(vectors: Floats) -> Floats:
    """(..., 3, 3): the matrices that take a cross product with the vectors from the left."""
    matrices: Floats = vectors @ _CROSSING
    return matrices.reshape(*vectors.shape, 3)


def from_vectors(vectors: Floats) -> Floats:
    """Matrices from rotation vectors (..., 3)."""
    matrices: Floats = Rotation.from_rotvec(vectors.reshape(-1, 3)).as_matrix()
    return matrices.reshape(*vectors.shape, 3)


def from_quaternions(quaternions: Floats) -> Floats:
    """Matrices from quaternions (..., 4)."""
    parts = columns(quaternions.reshape(-1, 4)).astype(float, copy=False)
    if not ((lengths := np.sqrt(np.einsum("in,in->n", parts, parts))) > 0).all():
        raise ValueError("A quaternion has zero norm.")
    return _matrices(parts / lengths).reshape(*quaternions.shape[:-1], 3, 3)


def _matrices(parts: Floats) -> Floats:
    """(N, 9), from unit quaternions (4, N)."""
    matrices: Floats = (parts[:, None] * parts).reshape(16, -1).T @ _SQUARES
    return matrices


def to_quaternions(matrices: Floats) -> Floats:
    """Quaternions with w >= 0 from matrices (..., 3, 3). scipy would first square each up by an SVD, which is slow."""
    trace, products = np.einsum("...ii", matrices), np.empty((*matrices.shape[:-2], 4, 4))
    products[..., 0, 0] = 1 + trace
    products[..., 0, 1:] = products[..., 1:, 0] = (matrices - matrices.swapaxes(-1, -2))[..., (2, 0, 1), (1, 2, 0)]
    products[..., 1:, 1:] = matrices + matrices.swapaxes(-1, -2) + (1 - trace)[..., None, None] * np.eye(3)
    largest = np.einsum("...ii->...i", products).argmax(axis=-1)
    quaternions = unit(np.take_along_axis(products, largest[..., None, None], axis=-2)[..., 0, :])
    return np.where(quaternions[..., :1] < 0, -quaternions, quaternions)


def to_vectors(matrices: Floats) -> Floats:
    """Rotation vectors (..., 3) from matrices."""
    halves = to_quaternions(matrices)
    sines = np.sqrt(dot(halves[..., 1:], halves[..., 1:]))
    vectors: Floats = halves[..., 1:] * (2 * np.arctan2(sines, halves[..., 0]) / np.maximum(sines, 1e-12))[..., None]
    return vectors


def between(start: Floats, end: Floats) -> Floats:
    """The shortest rotations (..., 3, 3) that turn directions (..., 3) onto others."""
    start, end = np.broadcast_arrays(unit(start), unit(end))
    axis, cosine = np.cross(start, end), dot(start, end)
    sine = np.linalg.norm(axis, axis=-1)
    any_normal = np.cross(start, np.eye(3)[np.abs(start).argmin(axis=-1)])
    axis = np.where(sine[..., None] > 1e-9, axis, any_normal)
    return from_vectors(unit(axis) * np.arctan2(sine, cosine)[..., None])


def hanging_frame(along: Floats, forward: Floats) -> Floats:
    """The rotations (..., 3, 3) that turn -Z onto `along`, and -Y as near to `forward` as that allows."""
    z = -unit(along)
    x = unit(np.cross(z, forward))
    return np.stack([x, np.cross(z, x), z], axis=-1)


def from_angles(angles: Floats) -> Floats:
    """Matrices from joint angles (..., 3)."""
    x, y, half_roll = angles.reshape(-1, 3).T / 2
    half_swing = np.sqrt(x * x + y * y) + 1e-30
    w, share = np.cos(half_swing), np.sin(half_swing) / half_swing
    cos, sin, x, y = np.cos(half_roll), np.sin(half_roll), share * x, share * y
    parts = np.array([w * cos, x * cos + y * sin, y * cos - x * sin, w * sin])
    return _matrices(parts).reshape(*angles.shape, 3)


def to_angles(quaternions: Floats) -> Floats:
    """Joint angles (..., 3) from quaternions (..., 4)."""
    w, x, y, z = np.moveaxis(quaternions, -1, 0)
    half_roll = np.arctan2(z, w)
    cos, sin = np.cos(half_roll), np.sin(half_roll)
    swing = unit(np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1))
    swing = swing * 2 * np.arctan2(np.hypot(x, y), np.hypot(w, z))[..., None]
    return np.concatenate([swing, wrapped(2 * half_roll)[..., None]], axis=-1)
