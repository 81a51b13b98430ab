"""What scanners ordinarily leave, from the file to the upright room."""

import numpy as np
import pytest
import trimesh

from pigraph.learning.geometry.scan import room_of
from pigraph.learning.geometry.transforms import to_world
from pigraph.learning.io.scans import read_aligned
from pigraph.tests.libraries import model

STRAYS = np.random.default_rng(0).uniform(-300, 300, (8, 3))
FLOOR = trimesh.Trimesh([(-2, -2, 0), (2, -2, 0), (2, 2, 0), (-2, 2, 0)], [(0, 1, 2), (0, 2, 3)]).subdivide_to_size(0.1)


def tilted(points, faces):
    return to_world(trimesh.transformations.rotation_matrix(np.radians(9), (1, 0.3, 0)), points), faces


ODDITIES = {
    "clean": lambda points, faces: (points, faces),
    "a tilted floor": tilted,
    "a floor far from zero": lambda points, faces: (points + np.array([0, 0, 412.5]), faces),
    "stray far points": lambda points, faces: (np.r_[points, STRAYS], faces),
    "flipped normals": lambda points, faces: (points, faces[:, ::-1]),
    "no faces": lambda points, faces: (points, faces[:0]),
    "no floor": lambda points, faces: (points[: -len(FLOOR.vertices)], faces[: -len(FLOOR.faces)]),
}


@pytest.mark.parametrize(("oddity", "suffix"), list(zip(ODDITIES, ["ply", "obj"] * 4, strict=False)))
def test_a_couch_stands_as_high_above_the_floor(tmp_path, oddity, suffix):
    couch = model("couch")
    whole = trimesh.Trimesh(couch.vertices, couch.faces, process=False) + FLOOR
    points, faces = ODDITIES[oddity](whole.vertices, whole.faces)
    rows = [f"v {x} {y} {z}" for x, y, z in points] + [f"f {a} {b} {c}" for a, b, c in faces + 1]
    (path := tmp_path / "den.obj").write_text("\n".join(rows))
    if suffix == "ply":
        trimesh.Trimesh(points, faces, process=False).export(path := tmp_path / "den.ply")
    scan, _ = read_aligned(path)
    heights = scan.mesh.vertices[: len(couch.vertices), 2] - room_of(scan).floor
    assert heights == pytest.approx(couch.vertices[:, 2], abs=0.02)
