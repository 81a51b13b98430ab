"""The segments of a part, and their features (PiGraphs, section 5.1)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .boxes import Boxes, upright_boxes
from .cache import by_content
from .felzenszwalb import cut
from .mesh import Mesh
from .pieces import by_majority, submesh
from .room import Part
from .transforms import about_z, to_world

_DIAGONALS = np.array([[1, 1, 1], [1, 1, -1], [1, -1, 1], [-1, 1, 1]])
_POINT_WEIGHT = 1e-12  # square metres: lets a vertex in no face count where its segment has no faces at all


@dataclass(frozen=True, eq=False)
class Segments:
    """Every vertex and face of a part is in one segment. Geometry is in the part's frame."""

    names: tuple[str, ...]  # the label `noun:part`, else the part's category, else ""
    face_segments: Ints  # (F,)
    vertex_segments: Ints  # (V,)
    centroids: Floats  # (S, 3), of the surface
    normals: Floats  # (S, 3): the axis of least spread. Its sign means nothing
    boxes: Boxes

    def features(self, transform: Floats, floor: float) -> Floats:
        """(S, 5), in metres, for the part at `transform` above a floor at that height.

        They are the centroid's height, the box's height, its horizontal diagonal and area, and the normal's upness.
        """
        rotation = transform[:3, :3]
        edges = rotation @ (about_z(self.boxes.headings) * self.boxes.sizes[:, None, :])  # a box's edges in columns
        x, y, z = edges.transpose(1, 0, 2)
        # A box's shadow is that of the three faces at one corner.
        area = np.abs(np.cross(x, y)).sum(axis=1)
        diagonal = np.hypot(x @ _DIAGONALS.T, y @ _DIAGONALS.T).max(axis=1)
        height = to_world(transform, self.centroids)[:, 2] - floor
        return np.stack([height, np.abs(z).sum(axis=1), diagonal, area, np.abs(self.normals @ rotation[2])], axis=1)


@by_content(maxsize=256)
def segments_of(part: Part) -> Segments:
    """A part's labelled pieces, in their order, and then what is unlabelled, cut where it bends."""
    mesh, labelled = part.mesh, part.labels.names if part.labels else ()
    pieces = part.labels.vertex_pieces.astype(np.intp) if part.labels else np.full(len(mesh.vertices), -1)
    if (bare := pieces < 0).any():
        rest, _ = submesh(mesh, bare, bare[mesh.faces].all(axis=1))
        pieces[bare] = len(labelled) + cut(rest)
    present = np.bincount(pieces) > 0
    segments = (np.cumsum(present) - 1)[pieces]
    names = tuple(labelled[i] if i < len(labelled) else part.category or "" for i in np.flatnonzero(present))
    faces = by_majority(mesh.faces, segments)
    return Segments(names, faces, segments, *_moments(mesh, segments, faces), upright_boxes(mesh.vertices, segments))


def _moments(mesh: Mesh, vertex_segments: Ints, face_segments: Ints) -> tuple[Floats, Floats]:
    """Each segment's centroid and axis of least spread, whatever its tessellation.

    A triangle has the first and second moments of a twelfth of its area at each corner and the rest at its centre.
    """
    areas = np.linalg.norm(mesh.face_vectors, axis=1)
    corner_weights = np.bincount(mesh.faces.ravel(), np.repeat(areas / 12, 3), len(mesh.vertices)) + _POINT_WEIGHT
    weights = np.concatenate([corner_weights, areas * 3 / 4])
    segments = np.concatenate([vertex_segments, face_segments])
    axes = [np.concatenate([axis, axis[mesh.faces] @ np.full(3, 1 / 3)]) for axis in mesh.vertices.T]
    centroids = np.array([np.bincount(segments, weights * axis) for axis in axes]) / np.bincount(segments, weights)
    offsets = [axis - centroid[segments] for axis, centroid in zip(axes, centroids, strict=True)]
    spread = np.zeros((centroids.shape[1], 3, 3))
    for row, column in zip(*np.tril_indices(3), strict=True):
        spread[:, row, column] = np.bincount(segments, weights * offsets[row] * offsets[column])
    return centroids.T, np.linalg.eigh(spread, UPLO="L")[1][..., 0]
