"""Finds where a scanned object stands and which way it faces, from its shape alone."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from .boxes import upright_boxes
from .floor import patches
from .mesh import Mesh
from .transforms import about_z, to_local, upright, wrapped

BASE_SHARE = 0.3  # of an object's height. Its axes are read above that, since a swivel base points any way
LEAST_LEAN = 0.12  # of the way from the middle to an edge: a tall mass nearer the middle is no backrest
HALVINGS = 12  # of the search for the axes: to a few thousandths of a degree


def own_frame(mesh: Mesh, base: float) -> Floats:
    """An upright frame at height `base` under the middle of the footprint, whose -Y is the object's front."""
    low, high = mesh.bounds[:, 2]
    upper = mesh.vertices[mesh.vertices[:, 2] >= low + BASE_SHARE * (high - low)]
    heading = float(upright_boxes(upper, np.zeros(len(upper), np.intp), HALVINGS).headings[0])
    turned = mesh.vertices @ about_z(heading)
    least, greatest = turned.min(axis=0), turned.max(axis=0)
    x, y, _ = about_z(heading) @ ((least + greatest) / 2)
    frame = upright(np.array([x, y, low]), heading)
    turn = _turn_to_front(Mesh(to_local(frame, mesh.vertices), mesh.faces), greatest - least)
    return upright(np.array([x, y, base]), float(wrapped(heading + turn)))


def _turn_to_front(mesh: Mesh, size: Floats) -> float:
    """The quarter turns that put a centred object's tall mass at +Y; with none, its length along X."""
    points, _, areas = patches(mesh)
    weights = areas * np.maximum(points[:, 2] - size[2] / 2, 0)
    x, y = weights @ points[:, :2] / np.maximum(weights.sum() * size[:2] / 2, 1e-12)
    if max(abs(x), abs(y)) < LEAST_LEAN:
        return 0.0 if size[0] >= size[1] else np.pi / 2
    if abs(y) >= abs(x):
        return 0.0 if y > 0 else np.pi
    return -np.pi / 2 if x > 0 else np.pi / 2
