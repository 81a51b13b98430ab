"""Synthetic scans of rooms and of single things, in metres with Z up and the floor at zero."""

from __future__ import annotations

from functools import cache

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from ..learning.arrays import Floats, unit
from ..learning.catalog.generate import generate
from ..learning.geometry.mesh import Mesh
from ..learning.geometry.rays import cast
from ..learning.geometry.room import Part, Placed, Room
from ..learning.geometry.scenery import Scenery
from ..learning.geometry.sketch import drawn_points
from ..learning.geometry.transforms import about_z

SEATS = ("chair", "chair", "armchair", "couch", "couch", "stool", "bed")
FURNITURE = (*SEATS, "table", "desk", "coffeetable", "nightstand", "tvstand", "counter", "bookcase", "floorlamp", "pot")
PROPS = ("desklamp", "bottle", "bowl", "laptop", "tv")
VARIANTS = 12  # of each category, which are then stretched
POINTS = 24_000


def room(rng: np.random.Generator) -> Mesh:
    """Furnished, with a ceiling, or with walls that end at any height, or with none."""
    size = np.array([*np.exp(rng.uniform(np.log(2.3), np.log([6, 10]))), rng.triangular(2.2, 2.5, 4.5)])
    parts = [_placed(rng, size) for _ in range(rng.integers(2, 4 + int(min(size[0] * size[1] / 2.5, 12))))]
    kind = rng.choice(["closed", "open", "bare"], p=[0.5, 0.38, 0.12])
    if kind == "open":
        size[2] *= rng.uniform(0.5, 1)
    shell = _box(size, np.zeros(3))
    normals = unit(shell.face_vectors)
    sides = {"closed": 1.0, "open": rng.choice([0.5, 1, 1]), "bare": 0.0}[kind]
    walls = [axis for axis in (*np.eye(3)[:2], *-np.eye(3)[:2]) if rng.random() < sides]
    kept = (normals @ np.array([[0, 0, -1], *walls, *[[0, 0, 1]] * int(kind == "closed")]).T > 0.9).any(axis=1)
    fittings = [_fitting(rng, size, kind == "closed") for _ in range(rng.integers(6) if walls else 0)]
    if rng.random() < 0.3:  # a coarse scanner misses legs
        parts = [Mesh(part.vertices, part.faces[part.vertices[part.faces, 2].min(axis=1) > 0.05]) for part in parts]
    whole = _joined([Mesh(shell.vertices, shell.faces[kept]), *parts, *fittings])
    if kind == "closed" and rng.random() < 0.2:  # a ceiling that slopes
        x, y, z = whole.vertices.T
        return Mesh(np.c_[x, y, z + np.maximum(z - 2, 0) * rng.uniform(0, 0.8) * x / size[0]], whole.faces)
    return whole


def suite(rng: np.random.Generator) -> Mesh:
    """Two rooms side by side."""
    first, second = room(rng), room(rng)
    shift = [first.bounds[1, 0] - second.bounds[0, 0] + 0.1, rng.uniform(-2.5, 2.5), 0]
    stretch = np.clip(first.bounds[1, 2] / second.bounds[1, 2], 0.8, 1.25)
    return _joined([first, Mesh(second.vertices * [1, 1, stretch] + shift, second.faces)])


def thing(rng: np.random.Generator, categories: tuple[str, ...] = (*FURNITURE, *FURNITURE, *PROPS)) -> Mesh:
    model = _model(str(rng.choice(categories)), int(rng.integers(VARIANTS)))
    return Mesh(model.vertices * rng.uniform(0.85, 1.15, 3), model.faces)


def on_a_patch(rng: np.random.Generator) -> Mesh:
    """A piece of furniture with the floor round it."""
    piece = thing(rng, FURNITURE)
    patch = _box(np.append(np.ptp(piece.bounds, axis=0)[:2] + rng.uniform(0.4, 2, 2), 0), np.zeros(3))
    return _joined([piece, patch])


def scanned(mesh: Mesh, rng: np.random.Generator, from_inside: bool) -> Mesh:
    """The points that a few viewpoints see."""
    points, (low, high) = drawn_points(mesh, POINTS, rng), mesh.bounds
    count = rng.integers(1 if from_inside else 2, 6)
    if from_inside:
        eyes = np.c_[rng.uniform(0.7 * low[:2], 0.7 * high[:2], (count, 2)), rng.uniform(1.1, 1.8, count)]
    else:
        around = about_z(rng.uniform(0, 2 * np.pi) + np.linspace(0, rng.uniform(3, 6), count))[:, :, 0]
        eyes = np.linalg.norm(high - low) * (1.3 * around + rng.uniform(0.3, 1.6, (count, 1)) * [0, 0, 1])
    scenery, seen = Scenery(Room((Placed(Part("scan", mesh)),), -1.0)), np.zeros(len(points), bool)
    for eye in eyes:
        offsets = points[~seen] - eye
        lengths = np.linalg.norm(offsets, axis=1)
        hits = cast(scenery, np.tile(eye, (len(offsets), 1)), unit(offsets), lengths.max(initial=0))
        seen[~seen] = hits.distance > lengths - 0.003
    if count == 1:  # a laser on a tripod, whose points thin out with distance
        seen &= rng.random(len(points)) < (rng.uniform(2, 4) / np.linalg.norm(points - eyes[0], axis=1)) ** 2
    return _cloud(points[seen] if seen.mean() > 0.1 else points)


def spoiled(mesh: Mesh, rng: np.random.Generator, count: int = POINTS) -> Mesh:
    """As a cloud with noise, holes, and often strays up to three times as far out as it is large."""
    points = drawn_points(mesh, count, rng)
    size = np.linalg.norm(np.ptp(points, axis=0))
    for centre in points[rng.integers(len(points), size=rng.integers(4))]:
        points = points[np.linalg.norm(points - centre, axis=1) > rng.uniform(0.03, 0.13) * size]
    points = points + rng.normal(0, rng.uniform(0, 0.002) * size, points.shape)
    strays = rng.uniform(-1, 1, (rng.choice([0, len(points) // 200]), 3)) * size * rng.uniform(0.6, 3)
    return _cloud(np.r_[points, points.mean(axis=0) + strays])


def any_turn(rng: np.random.Generator) -> Floats:
    return np.asarray(Rotation.from_quat(rng.normal(size=4)).as_matrix())


@cache
def _model(category: str, variant: int) -> Mesh:
    rng = np.random.default_rng(variant)
    return _pot(rng) if category == "pot" else generate(category, rng).mesh


def _pot(rng: np.random.Generator) -> Mesh:
    """A plant: a turned pot under a bush of leaves."""
    height, radii = rng.uniform(0.25, 0.7), rng.uniform([0.1, 0.13, 0.13], [0.17, 0.25, 0.25])
    pot = trimesh.creation.revolve(np.c_[[0, *radii], np.array([0, 0, 0.6, 1]) * height], sections=16)
    bush = rng.uniform([0.15, 0.1], [0.4, 0.5])[[0, 0, 1]]
    centres = unit(rng.normal(size=(120, 1, 3))) * rng.uniform(0.4, 1, (120, 1, 1)) * bush + [
        0,
        0,
        height + bush[2] / 2,
    ]
    leaves = (centres + rng.normal(0, 0.045, (120, 3, 3))).reshape(-1, 3).clip([-9, -9, 0.1])
    return _joined([Mesh(np.asarray(pot.vertices), np.asarray(pot.faces)), Mesh(leaves, np.arange(360).reshape(-1, 3))])


def _placed(rng: np.random.Generator, size: Floats) -> Mesh:
    """With its back to a wall, or anywhere."""
    piece, quarter = thing(rng, FURNITURE), rng.integers(4)
    room_left = np.maximum(size[[quarter % 2, 1 - quarter % 2]] / 2 - piece.bounds[1, :2], 0)
    x, y = rng.uniform(-room_left, room_left)
    if rng.random() < 0.55:
        vertices = piece.vertices + np.array([x, room_left[1], 0])
    else:
        vertices = piece.vertices @ about_z(rng.choice([0, rng.uniform(0, 6.3)])).T + [0.7 * x, 0.7 * y, 0]
    return Mesh(vertices @ about_z(quarter * np.pi / 2).T, piece.faces)


def _fitting(rng: np.random.Generator, size: Floats, closed: bool) -> Mesh:
    """A lamp, a beam, a pillar, or a cupboard on the floor or on a wall."""
    kind, axis = rng.integers(0 if closed else 2, 5), rng.integers(2)
    box, at = rng.uniform(0.15, [1.4, 1.4, 0.8]), rng.uniform(-0.35, 0.35, 3) * size
    if kind == 0:
        box, at[2] = box / 2, size[2] - box[2] / 2 - rng.uniform(0, 0.7)
    elif kind == 1:
        box[axis], box[2], at[axis], at[2] = size[axis], box[2] / 2, 0, size[2] - box[2] / 2
    else:
        box[axis] = rng.uniform(0.05, 0.6)
        box[2] = (size[2], box[2], min(size[2], rng.uniform(0.5, 2.1)))[kind - 2]
        at[axis] = rng.choice([-1, 1]) * (size[axis] - box[axis]) / 2
        at[2] = rng.uniform(0.4, 0.8) * (size[2] - box[2]) if kind == 3 else 0
    return _box(box, at)


def _box(size: Floats, foot: Floats) -> Mesh:
    cube = trimesh.creation.box()
    return Mesh((np.asarray(cube.vertices) + np.array([0, 0, 0.5])) * size + foot, np.asarray(cube.faces))


def _cloud(points: Floats) -> Mesh:
    return Mesh(points, np.zeros((0, 3), int))


def _joined(meshes: list[Mesh]) -> Mesh:
    vertices, faces = trimesh.util.append_faces([m.vertices for m in meshes], [m.faces for m in meshes])
    return Mesh(vertices, faces)
