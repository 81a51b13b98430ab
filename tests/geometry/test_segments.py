import numpy as np
import pytest
import trimesh

from pigraph.learning.geometry.cache import by_content
from pigraph.learning.geometry.felzenszwalb import cut, merge
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.normals import facing_out
from pigraph.learning.geometry.room import Labels, Part
from pigraph.learning.geometry.segments import segments_of
from pigraph.learning.geometry.transforms import to_world, upright
from pigraph.learning.io.scans import read_scan


def slab(turn=0.4):
    box = trimesh.creation.box((2, 0.5, 0.1), upright(np.array([0, 0, 0.4]), turn))
    return Part("slab", Mesh(box.vertices, box.faces), "bench", Labels(("bench:seat",), np.zeros(8, int)))


def stairs():
    """Two treads and a riser of 60 cm each, with 2 mm of noise; and which of them each vertex is on, or -1."""
    along, across = np.mgrid[:61, :21].reshape(2, -1)
    points = 0.03 * np.stack([across, along - np.clip(along - 20, 0, 20), np.clip(along - 20, 0, 20)], axis=1)
    corners = np.flatnonzero((along < 60) & (across < 20))[:, None]
    faces = np.concatenate([corners + np.array([0, 1, 22]), corners + np.array([0, 22, 21])])
    truth = np.where((along % 20 > 3) & (along % 20 < 17), along // 20, -1)
    return Mesh(points + np.random.default_rng(0).normal(0, 0.002, points.shape), faces), truth


def same_partition(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


def test_the_five_features_of_a_box():
    segments = segments_of(slab())
    assert segments.names == ("bench:seat",)
    features = segments.features(upright(np.array([5, 6, 3]), 2.0), floor=2.5)
    np.testing.assert_allclose(features, [[0.9, 0.1, np.hypot(2, 0.5), 1, 1]], rtol=0.02)
    np.testing.assert_allclose(np.abs(segments.normals), [[0, 0, 1]], atol=1e-9)


def test_features_follow_a_part_that_is_tipped_over():
    on_its_side = trimesh.transformations.rotation_matrix(np.pi / 2, [1, 0, 0])
    features = segments_of(slab(turn=0)).features(on_its_side, floor=-1)
    np.testing.assert_allclose(features, [[1, 0.5, np.hypot(2, 0.1), 0.2, 0]], atol=1e-9)


def test_merging_follows_felzenszwalb_and_huttenlochers_rule():
    edges, costs = np.array([[0, 1], [2, 3], [1, 2]]), np.array([0.1, 0.2, 0.5])
    # The last edge joins the pairs when it costs at most 0.1 + scale / 2.
    assert merge(4, edges, costs, scale=0.79).tolist() == [0, 0, 1, 1]
    assert merge(4, edges, costs, scale=0.81).tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize("as_cloud", [False, True])
def test_stairs_are_cut_at_their_bends_and_a_stray_point_stays_out(as_cloud):
    mesh, truth = stairs()
    *found, stray = cut(Mesh(np.append(mesh.vertices, [[40, 0, 0]], axis=0), mesh.faces[: 0 if as_cloud else None]))
    assert stray not in found
    steps = [np.array(found)[truth == step] for step in range(3)]
    assert len(set().union(*steps)) == sum(len(set(step)) for step in steps)
    assert all(np.bincount(step).max() > 0.5 * len(step) for step in steps)


def test_winding_and_welding_change_nothing(data):
    mesh = read_scan(data / "rooms" / "office_small.ply").mesh
    flipped = np.where(np.random.default_rng(0).random((len(mesh.faces), 1)) < 0.5, mesh.faces[:, ::-1], mesh.faces)
    soup = Mesh(mesh.vertices[flipped.ravel()], np.arange(flipped.size).reshape(-1, 3))
    assert same_partition(cut(soup), cut(mesh)[flipped.ravel()])
    assert same_partition(cut(Mesh(mesh.vertices, mesh.faces[:, ::-1])), cut(mesh))


@pytest.mark.parametrize(("size", "sign"), [((2, 0.9, 0.8), 1), ((2, 2, 0.5), 1), ((4, 3, 2.5), -1)])
def test_furniture_faces_outwards_and_a_room_inwards(size, sign):
    box = trimesh.creation.box(size)
    for faces in (box.faces, box.faces[:, ::-1]):
        np.testing.assert_array_equal(facing_out(Mesh(box.vertices, faces)).faces, box.faces[:, ::sign])


def test_a_real_floor_is_one_segment(data):
    mesh = read_scan(data / "rooms" / "gates381.ply").mesh
    segments = segments_of(Part("room", mesh))
    on_floor = mesh.vertices[mesh.faces, 2].max(axis=1) < 0.13
    areas = np.bincount(segments.face_segments[on_floor], np.abs(mesh.face_vectors[on_floor, 2]))
    assert areas.max() > 0.85 * areas.sum()
    height, *_, upness = segments.features(np.eye(4), 0.06)[areas.argmax()]
    assert abs(height) < 0.03 and upness > 0.99


def test_what_has_no_label_is_cut_and_named_after_the_part():
    mesh, _ = stairs()
    labelled = np.arange(len(mesh.vertices)) < 21 * 21
    segments = segments_of(Part("s", mesh, "stairs", Labels(("unused", "stairs:tread"), np.where(labelled, 1, -1))))
    assert segments.names[0] == "stairs:tread" and set(segments.names[1:]) == {"stairs"} and len(segments.names) >= 3
    np.testing.assert_array_equal(segments.vertex_segments == 0, labelled)


@pytest.mark.parametrize("faces", [[], [[0, 0, 0]]])
def test_a_single_point_is_a_segment(faces):
    segments = segments_of(Part("dot", Mesh(np.array([[1.0, 2, 3]]), np.array(faces, int).reshape(-1, 3))))
    np.testing.assert_allclose(segments.features(np.eye(4), 0)[:, :4], [[3, 0, 0, 0]])


def test_the_cache_goes_by_content_and_drops_what_was_used_longest_ago():
    derive = by_content(maxsize=2)(lambda part: to_world(np.eye(4), part.mesh.vertices))
    first, second = derive(slab(1)), derive(slab(2))
    assert derive(slab(1)) is first
    derive(slab(3))
    assert derive(slab(1)) is first and derive(slab(2)) is not second
