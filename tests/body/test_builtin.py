import numpy as np
import pytest
import trimesh

from pigraph.learning.body import joints
from pigraph.learning.body.builtin import BODIES, FILE, builtin, read_body
from pigraph.learning.body.joints import INDEX
from pigraph.learning.body.limits import both_sides
from pigraph.learning.body.rotations import from_angles
from pigraph.learning.errors import PiGraphError

HEIGHTS = {"man": 1.79, "woman": 1.66, "boy": 1.39, "girl": 1.32, "old_man": 1.73, "old_woman": 1.60}


@pytest.fixture(params=BODIES)
def body(request):
    return builtin(request.param)


def vertices_of(body, *parts):
    names = np.array([material.name.removeprefix(f"{body.name} ") for material in body.look.materials])
    return np.unique(body.skin.mesh.faces[np.isin(names, parts)[body.look.face_materials]])


def test_stands_on_flat_soles_facing_forward(body):
    mesh, heads = body.skin.mesh, body.skeleton.heads
    assert body.height == pytest.approx(HEIGHTS[body.name], abs=0.015)
    assert mesh.bounds[0, 2] == 0
    for sign in (1, -1):
        sole = mesh.vertices[(mesh.vertices[:, 2] == 0) & (sign * mesh.vertices[:, 0] > 0)]
        assert np.ptp(sole[:, 1]) > 0.09 * body.height
    assert heads[INDEX["hand_l"], 0] > 0.3
    assert mesh.vertices[vertices_of(body, "iris"), 1].max() < heads[INDEX["head"], 1] - 0.05


def test_is_closed_and_wound_outwards(body):
    mesh = trimesh.Trimesh(body.skin.mesh.vertices, body.skin.mesh.faces, process=False)
    assert 11_000 <= len(mesh.vertices) <= 16_000
    assert mesh.is_watertight
    assert mesh.is_winding_consistent
    assert min(piece.volume for piece in mesh.split(repair=False)) > 0
    assert 0.025 < mesh.volume < 0.1


def test_weights_are_sorted_and_use_every_joint(body):
    weights = body.skin.weights
    assert weights.shape == body.skin.joints.shape == (len(body.skin.mesh.vertices), 4)
    assert np.allclose(weights.sum(axis=1), 1)
    assert (np.diff(weights, axis=1) <= 0).all()
    assert weights.min() >= 0
    assert set(body.skin.joints[:, 0]) == set(range(joints.COUNT))


def test_no_skin_shows_between_chest_and_floor(body):
    bare = vertices_of(body, "skin")
    assert not joints.named("pelvis", "spine_01", "spine_02", "thigh", "calf", "foot")[body.skin.joints[bare, 0]].any()
    trunk = body.skin.mesh.vertices[bare][np.abs(body.skin.mesh.vertices[bare, 0]) < 0.12]
    assert trunk[:, 2].min() > body.skeleton.heads[INDEX["upperarm_l"], 2]


def test_chains_end_at_the_surface(body):
    for name, within in {"index_03_l": 0.006, "thumb_03_r": 0.008, "ball_l": 0.008, "head": 0.025}.items():
        assert np.linalg.norm(body.skin.mesh.vertices - body.skeleton.tails[INDEX[name]], axis=1).min() < within, name


def test_sitting_keeps_the_seat_and_the_volume(body):
    angles = both_sides({"thigh": (-90, -4, 0), "calf": (90, 0, 0), "upperarm": (0, -10, 0)})
    positions, turns = body.skeleton.forward(np.zeros(3), from_angles(angles))
    seated, hip = body.surface(positions, turns), positions[INDEX["thigh_l"]]
    under_hips = seated.vertices[
        (np.abs(seated.vertices[:, 1] - hip[1]) < 0.03) & (np.abs(seated.vertices[:, 0]) < hip[0])
    ]
    assert 0.04 < (hip[2] - under_hips[:, 2].min()) / body.height < 0.07
    rest, posed = (
        trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).volume for mesh in (body.skin.mesh, seated)
    )
    assert posed > 0.88 * rest


def test_a_body_is_loaded_once():
    assert builtin("girl") is builtin("girl")


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(PiGraphError, match=r"Unknown body 'women'.*'woman'.*old_man"):
        builtin("women")


def test_a_missing_file_says_how_to_build_it(tmp_path):
    with pytest.raises(PiGraphError, match=r"bodies\.npz.*not been built.*build_body"):
        read_body(tmp_path / "bodies.npz", "man")


@pytest.mark.parametrize("kept", [0, 3, 100_000])
def test_a_truncated_file_is_refused(tmp_path, kept):
    (tmp_path / "bodies.npz").write_bytes(FILE.read_bytes()[:kept])
    with pytest.raises(PiGraphError, match="damaged"):
        read_body(tmp_path / "bodies.npz", "man")
