"""The signed distance field of a part, in its own frame."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Floats, Ints, columns, dot, unit
from .cache import by_content
from .room import FLOOR, Part
from .surfels import Nearest, Surfels, sample

CELLS_ACROSS = 90  # along a part's diagonal
COARSEST = 0.02  # m; finer cells cost more and seat no one better
MOST_SURFELS = 600_000  # a larger surface gets coarser cells
MOST_VOXELS = 8_000_000  # a larger part is a room rather than a solid, and gets no inside
MARGIN = 3  # free voxels round a solid
ROUGH = 0.2  # by which the way out of the depths may be too long; all ways there are nearly alike, and slow to compare
FACING = 0.6  # the cosine within which a surface counts as facing a direction


@dataclass(frozen=True, eq=False)
class Solid:
    """The voxels that a part fills."""

    filled: Bools
    origin: Floats
    size: float

    def holds(self, points: Floats) -> Bools:
        held: Bools = self.filled.take(self.cells(points))
        return held

    def cells(self, points: Floats) -> Ints:
        """Into the flattened voxels. What lies outside goes to the nearest."""
        steps = ((columns(points) - self.origin[:, None]) / self.size).astype(int)
        cells: Ints = np.ravel_multi_index(tuple(steps), self.filled.shape, mode="clip")
        return cells


@dataclass(frozen=True, eq=False)
class Field:
    """A Surface. Thin boards and scans have no inside; the balls that probe them are too large to slip through."""

    surfels: Surfels  # only those that can be reached from outside
    one_sided: Bools  # (S,): the normal points outwards, and the solid lies behind it
    solid: Solid | None
    _facing: dict[tuple[int, ...], Surfels] = field(default_factory=dict)

    def locate(self, points: Floats, reach: float) -> tuple[Nearest, Ints]:
        """The signed distance, and the nearest surfel (-1 for none)."""
        (distance, normal), index = self.surfels.locate(points, reach)
        if self.solid is not None and (held := self.solid.holds(points)).any():
            if (deep := held & (index < 0)).any():
                (distance[deep], normal[deep]), index[deep] = self.surfels.locate(points[deep], np.inf, ROUGH)
            behind = self.one_sided[index] & (dot(normal, self.surfels.normals.take(index, 0)) < 0)
            inside = (held & (behind | (distance > 2 * self.solid.size))).nonzero()[0]
            distance[inside] *= -1
            normal[inside] *= -1
        return Nearest(distance, normal), index

    def nearest(self, points: Floats, reach: float) -> Nearest:
        return self.locate(points, reach)[0]

    def facing(self, direction: Floats) -> Surfels:
        """The surfels that face roughly this way: up for what can be sat on, forwards for a backrest."""
        key = tuple(np.round(unit(direction) * 2).astype(int).tolist())
        if key not in self._facing:
            cosine = self.surfels.normals @ unit(np.array(key, float))
            unknown = dot(self.surfels.normals, self.surfels.normals) == 0
            self._facing[key] = self.surfels.where((np.where(self.one_sided, cosine, abs(cosine)) > FACING) | unknown)
        return self._facing[key]


@by_content(maxsize=64)
def field_of(part: Part) -> Field:
    extent = np.ptp(part.mesh.bounds, axis=0)
    area = float(np.sqrt(dot(part.mesh.face_vectors, part.mesh.face_vectors)).sum())
    spacing = max(min(float(np.linalg.norm(extent)) / CELLS_ACROSS, COARSEST), np.sqrt(area / MOST_SURFELS), 1e-4)
    surfels = sample(part.mesh, spacing)
    if part.category in (None, FLOOR, "wall") or not len(part.mesh.faces) or np.prod(extent / spacing) > MOST_VOXELS:
        return Field(surfels, np.zeros(len(surfels), bool), None)
    solid = _fill(surfels, part.mesh.bounds)
    front, back = (solid.holds(surfels.points + side * 1.6 * spacing * surfels.normals) for side in (1, -1))
    outwards = Surfels(surfels.points, np.where(front[:, None], -1, 1) * surfels.normals, surfels.sources, spacing)
    exposed = ~(front & back)
    return Field(outwards.where(exposed), (front ^ back)[exposed], solid)


def _fill(surfels: Surfels, bounds: Floats) -> Solid:
    """A voxel is filled if it is blocked upwards and on all four sides, which needs no closed mesh and no bottom."""
    origin = bounds[0] - MARGIN * surfels.spacing
    shell = np.zeros((np.ptp(bounds, axis=0) / surfels.spacing).astype(int) + 2 * MARGIN + 1, bool)
    shell.put(Solid(shell, origin, surfels.spacing).cells(surfels.points), True)
    filled = np.ones_like(shell)
    filled[..., : MARGIN - 1] = False
    for axis, way in ((0, 1), (0, -1), (1, 1), (1, -1), (2, -1)):
        layers = np.moveaxis(shell, axis, 0)[::way].copy()
        for before, layer in pairwise(layers):  # many times as fast as `accumulate`, which goes voxel by voxel
            layer |= before
        filled &= np.moveaxis(layers[::way], 0, axis)
    return Solid(filled, origin, surfels.spacing)
