"""Whole objects that carry nothing, and are known by their box: a wall, a screen, a bookcase."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, unit
from ..geometry.boxes import upright_boxes
from ..geometry.mesh import Mesh
from ..geometry.transforms import to_local, upright
from .shapes import BOXED, guesses

FACING = 0.9  # the cosine within which a face counts as facing a direction
BOARD = 0.06  # m within which level faces are one shelf
DEEP = 0.12  # of the depth, by which the back of a bookcase lies behind its middle


def boxed(mesh: Mesh) -> tuple[Floats, dict[str, float], bool]:
    """Of triangles above a floor at z = 0: a frame under them, the guesses, and whether the shape shows the front."""
    (middle,), (size,), (heading,) = upright_boxes(mesh.vertices, np.zeros(len(mesh.vertices), np.intp), 10)
    base, head = mesh.bounds[:, 2]
    frame = upright(np.append(middle[:2], base), heading + np.pi / 2 * (size[1] > size[0]))
    width, depth = size[:2].max(), size[:2].min()
    areas, normals = np.linalg.norm(mesh.face_vectors, axis=1), np.abs(unit(mesh.face_vectors) @ frame[:3, :3])
    centres = to_local(frame, mesh.vertices[mesh.faces].mean(axis=1))
    levels = np.bincount((centres[:, 2].clip(0, width + size[2]) / BOARD).astype(int), areas * (normals[:, 2] > FACING))
    broad = levels > width * depth / 2
    sheets = areas * (normals[:, 1] > FACING)
    measures = {"width": width, "depth": depth, "height": size[2], "base": base, "head": head}
    measures |= {"aspect": width / max(size[2], 1e-6), "sheet": sheets.sum() / max(areas.sum(), 1e-12)}
    found = guesses(BOXED, measures | {"shelves": np.count_nonzero(broad & ~np.append(False, broad[:-1]))})
    behind = sheets @ centres[:, 1] / max(sheets.sum() * depth, 1e-12)
    shows = broad.sum() > 2 and abs(behind) > DEEP
    return frame @ upright(np.zeros(3), np.pi * (shows and behind < 0)), found, bool(shows)
