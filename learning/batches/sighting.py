"""What a pinhole camera sees of labelled surfaces, exactly: one ray through the middle of each pixel."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, dot, unit
from ..geometry.mesh import Mesh
from ..geometry.rays import ray_scene
from ..geometry.transforms import to_local

OUTSIDE, HIDDEN, SEEN = range(3)  # COCO's visibility
NO_REGION = -1


@dataclass(frozen=True, eq=False)
class Camera:
    """As in OpenCV: X right, Y down and Z ahead. The middle of the top left pixel is (0.5, 0.5)."""

    transform: Floats  # (4, 4), to the world in metres
    focal: Floats  # (2,), pixels
    centre: Floats  # (2,)
    size: tuple[int, int]
    near: float = 0.0  # m

    def projected(self, points: Floats) -> tuple[Floats, Bools]:
        """Pixels (n, 2), and which are in the picture."""
        local = to_local(self.transform, points)
        pixels = self.centre + self.focal * local[:, :2] / np.maximum(local[:, 2:], 1e-9)
        return pixels, (local[:, 2] > self.near) & ((pixels >= 0) & (pixels < self.size)).all(axis=1)

    def pixels(self) -> Floats:
        """(H * W, 2), row by row."""
        return np.indices(self.size[::-1]).reshape(2, -1)[::-1].T + 0.5


@dataclass(frozen=True, eq=False)
class Surface:
    """In the world."""

    mesh: Mesh
    normals: Floats  # (F, 3, 3), at each corner
    objects: Ints  # (F,), from one
    regions: Ints  # (F,): of a body, or NO_REGION


class Met(NamedTuple):
    """By each of n rays. Where there is nothing, all is zero and the region is NO_REGION."""

    depths: Floats  # along the camera's axis
    normals: Floats  # (n, 3), in the camera's frame, and towards it
    objects: Ints
    regions: Ints


class Sight:
    """Places count from `origin`, since rays have few digits."""

    def __init__(self, surfaces: Sequence[Surface], origin: Floats) -> None:
        self._origin = origin
        self._rays = ray_scene([Mesh(each.mesh.vertices - origin, each.mesh.faces) for each in surfaces])
        self._starts = np.cumsum([0, *(len(each.objects) for each in surfaces)])
        self._normals = np.concatenate([each.normals for each in surfaces])
        self._objects = np.concatenate([each.objects for each in surfaces])
        self._regions = np.concatenate([each.regions for each in surfaces])

    def through(self, camera: Camera, pixels: Floats) -> Met:
        turn, count = camera.transform[:3, :3], len(pixels)
        directions = np.c_[(pixels - camera.centre) / camera.focal, np.ones(count)] @ turn.T
        starts = camera.transform[:3, 3] - self._origin + camera.near * directions
        found = self._rays.run(starts.astype(np.float32), directions.astype(np.float32), output=1)
        rays = np.flatnonzero(found["primID"] >= 0)
        faces, u, v = self._starts[found["geomID"][rays]] + found["primID"][rays], found["u"][rays], found["v"][rays]
        normals, planes = np.einsum("nca,cn->na", self._normals[faces], np.array([1 - u - v, u, v])), found["Ng"][rays]
        normals[dot(normals, planes) * dot(planes, directions[rays]) > 0] *= -1
        met = Met(np.zeros(count), np.zeros((count, 3)), np.zeros(count, int), np.full(count, NO_REGION))
        met.depths[rays], met.normals[rays] = found["tfar"][rays] + camera.near, unit(normals) @ turn
        met.objects[rays], met.regions[rays] = self._objects[faces], self._regions[faces]
        return met

    def in_front(self, camera: Camera, points: Floats) -> tuple[Floats, Bools, Met, Floats]:
        """For points (n, 3): their pixels, which are in the picture, what is met there, and how far before them."""
        pixels, inside = camera.projected(points)
        pixels = pixels * inside[:, None]
        met, local = self.through(camera, pixels), to_local(camera.transform, points)
        before = np.linalg.norm(local, axis=1) * (1 - met.depths / np.maximum(local[:, 2], 1e-9))
        return pixels, inside, met, np.where(met.objects > 0, before, 0)

    def share_seen(self, camera: Camera, points: Floats, owner: int) -> float:
        """Of points spread over an object, those in the picture with no other object before them."""
        _, inside, met, before = self.in_front(camera, points)
        return float(np.mean(inside & ((met.objects == owner) | (before <= 0))))

    def visibility(self, camera: Camera, points: Floats, owner: int, covers: Bools, depths: Floats) -> Floats:
        """(n, 3): x, y and visibility. A point is seen through `depths` (n,) of its own `covers` (n, R)."""
        pixels, inside, met, before = self.in_front(camera, points)
        covered = (met.objects == owner) & covers[np.arange(len(points)), met.regions] & (before < depths)
        return np.column_stack([pixels, np.select([~inside, covered | (before <= 0)], [OUTSIDE, SEEN], HIDDEN)])
