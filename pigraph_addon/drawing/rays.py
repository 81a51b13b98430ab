"""What a camera sees through chosen points of its picture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...learning.arrays import Floats, Ints, dot, unit
from ...learning.geometry.mesh import Mesh
from ...learning.geometry.rays import ray_scene
from ...learning.geometry.transforms import to_local, to_world
from ..reading.shapes import world_matrix
from ..scene import in_metres, metres_per_unit, scene
from .solids import SET, Solid, world_normals
from .tones import PAPER

FAR = 1e4  # m: where a ray ends that meets nothing
SHORTEST_SEAM, SEAM = 0.14, np.cos(np.radians(38))  # m; and between the faces beside it


@dataclass(frozen=True, eq=False)
class Eye:
    """A camera, in metres. Points of its picture run from (0, 0) at the top left to (1, 1)."""

    transform: Floats  # (4, 4), rigid
    corner: Floats  # (2,): the top left, one metre ahead
    span: Floats  # (2,): from there to the bottom right
    near: float
    parallel: bool

    def same_as(self, other: Eye) -> bool:
        return all(map(np.array_equal, vars(self).values(), vars(other).values()))

    def rays(self, points: Floats) -> tuple[Floats, Floats]:
        """Starts and directions (n, 3). A direction's length is one along the camera's axis."""
        turn, place = self.transform[:3, :3].astype(np.float32), self.transform[:3, 3].astype(np.float32)
        across = (self.corner + points * self.span).astype(np.float32) @ turn[:, :2].T
        directions = np.tile(-turn[:, 2], (len(points), 1)) if self.parallel else across - turn[:, 2]
        return np.asarray(place + np.float32(self.near) * directions + (across if self.parallel else 0)), directions

    def window(self, corners: Floats) -> Floats | None:
        """(2, 2): the part of the picture that a box may cover, or None if it is out of sight."""
        local = to_local(self.transform, corners)
        depths = np.ones((len(local), 1)) if self.parallel else -local[:, 2:]
        scaled = (local[:, :2] - self.corner * depths) / self.span
        if (local[:, 2] > 0).all() or (scaled < 0).all(axis=0).any() or (scaled > depths).all(axis=0).any():
            return None
        if depths.min() < 1e-3:
            return np.array([(0.0, 0.0), (1.0, 1.0)])
        return np.array([(scaled / depths).min(axis=0), (scaled / depths).max(axis=0)])


def eye_of(camera: Object, origin: Floats) -> Eye:
    """With its shift, sensor fit and near clipping, as the context's scene renders it."""
    data: Any = camera.data
    frame, transform = (
        np.array([corner[:] for corner in data.view_frame(scene=scene())]),
        in_metres(world_matrix(camera)),
    )
    transform[:3, :3], transform[:3, 3] = unit(transform[:3, :3].T).T, transform[:3, 3] - origin
    flat = frame[:, :2] * metres_per_unit() if data.type == "ORTHO" else frame[:, :2] / -frame[:, 2:]
    corner, span = np.array([flat[:, 0].min(), flat[:, 1].max()]), np.ptp(flat, axis=0) * (1, -1)
    return Eye(transform, corner, span, data.clip_start * metres_per_unit(), data.type == "ORTHO")


def corners_of(solid: Solid, origin: Floats) -> Floats:
    """(8, 3): of a box round it."""
    box = solid.form.mesh.bounds[np.indices((2, 2, 2)).reshape(3, -1).T, (0, 1, 2)]
    return to_world(solid.matrix, box) - origin


class Layer:
    """Solids that are made ready for rays together. Places count from `origin`, since rays have few digits."""

    def __init__(self, solids: Sequence[Solid], origin: Floats) -> None:
        self.solids = tuple(solids)
        self.corners = np.vstack([corners_of(solid, origin) for solid in solids])
        meshes = [Mesh(to_world(s.matrix, s.form.mesh.vertices) - origin, s.form.mesh.faces) for s in solids]
        self.rays = ray_scene(meshes)
        seams = (_seams(mesh) for mesh, solid in zip(meshes, solids, strict=True) if solid.kind == SET)
        self.seams = np.concatenate([np.empty((0, 2, 3)), *seams])
        self.starts = np.cumsum([0, *(len(mesh.faces) for mesh in meshes)])
        self.normals = np.concatenate([world_normals(solid) for solid in solids])
        self.paints = np.concatenate([_packed(s.colours).take(s.form.slots, mode="clip") for s in solids])
        self.wholes, self.kinds = np.array([s.whole for s in solids]), np.array([s.kind for s in solids])


class Samples(NamedTuple):
    """What each of n rays meets."""

    points: Floats  # (n, 3)
    depths: Floats
    normals: Floats  # (n, 3): as it is shaded, towards the camera
    planes: Floats  # (n, 3): the normal of the face itself
    paints: Ints  # red, green and blue, from the lowest byte up
    wholes: Ints  # -1 for nothing
    kinds: Ints

    def only(self, numbers: Ints) -> Samples:
        return Samples._make(column.take(numbers, axis=0) for column in self)


def sampled(eye: Eye, layers: Sequence[tuple[Layer, Floats]], points: Floats) -> Samples:
    """`layers` has each with its window, outside which it is not asked."""
    starts, directions = eye.rays(points)
    count = len(points)
    depths, normals, planes = np.full(count, FAR, np.float32), -directions, -directions
    paints = np.full(count, _packed(np.array([PAPER]))[0])
    wholes, kinds = np.full(count, -1, np.int32), np.full(count, SET, np.int8)
    for layer, rays, found in _hits(layers, points, starts, directions, depths):
        solid, u, v = found["geomID"], found["u"], found["v"]
        faces = layer.starts[solid] + found["primID"]
        normals[rays] = np.einsum("nca,cn->na", layer.normals.take(faces, axis=0), np.array([1 - u - v, u, v]))
        planes[rays] = found["Ng"]
        paints[rays], wholes[rays], kinds[rays] = layer.paints[faces], layer.wholes[solid], layer.kinds[solid]
    away = dot(normals, planes) * dot(planes, directions) > 0
    normals = unit(normals) * np.where(away, np.float32(-1), np.float32(1))[:, None]
    return Samples(
        starts + depths[:, None] * directions, depths + eye.near, normals, unit(planes), paints, wholes, kinds
    )


def depths_at(eye: Eye, layers: Sequence[tuple[Layer, Floats]], points: Floats) -> Floats:
    depths = np.full(len(points), FAR, np.float32)
    for _ in _hits(layers, points, *eye.rays(points), depths):
        pass
    return depths + eye.near


def _hits(
    layers: Sequence[tuple[Layer, Floats]], points: Floats, starts: Floats, directions: Floats, depths: Floats
) -> Iterator[tuple[Layer, Ints, dict[str, Any]]]:
    """For each layer, the rays that it stops sooner than any before it, and how. `depths` are lowered to match."""
    across, down = np.ascontiguousarray(points.T)
    for layer, ((left, top), (right, bottom)) in reversed(layers):
        asked = np.flatnonzero((across >= left) & (across <= right) & (down >= top) & (down <= bottom))
        if len(asked):
            found = layer.rays.run(starts.take(asked, axis=0), directions.take(asked, axis=0), output=1)
            met = np.flatnonzero((found["primID"] >= 0) & (found["tfar"] < depths[asked]))
            depths[asked[met]] = found["tfar"][met]
            yield layer, asked[met], {name: column.take(met, axis=0) for name, column in found.items()}


def _seams(mesh: Mesh) -> Floats:
    """(E, 2, 3): the long edges at which two faces meet at an angle."""
    edges = np.stack([mesh.faces, np.roll(mesh.faces, 1, axis=1)], axis=2).reshape(-1, 2)
    spans = mesh.vertices.take(edges[:, 0], axis=0) - mesh.vertices.take(edges[:, 1], axis=0)
    long = np.flatnonzero(dot(spans, spans) > SHORTEST_SEAM**2)
    names = np.sort(edges[long], axis=1).astype(np.int64) @ (1, len(mesh.vertices))
    order = np.argsort(names)
    shared = np.flatnonzero(np.diff(names[order]) == 0)
    first, second = long[order[shared]], long[order[shared + 1]]
    bends = dot(*(unit(Mesh(mesh.vertices, mesh.faces[each // 3]).face_vectors) for each in (first, second)))
    return np.asarray(mesh.vertices[edges[first[np.abs(bends) < SEAM]]])


def _packed(colours: Floats) -> Ints:
    return np.asarray(np.rint(255 * colours) @ (1, 1 << 8, 1 << 16), np.int32)
