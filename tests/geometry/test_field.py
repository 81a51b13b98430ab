import numpy as np
import pytest
import trimesh

from pigraph.learning.geometry.cache import by_content
from pigraph.learning.geometry.field import field_of
from pigraph.learning.geometry.free_space import free_place, is_outside
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.rays import cast
from pigraph.learning.geometry.room import Part, Placed, Room
from pigraph.learning.geometry.scenery import UP, Scenery, facing
from pigraph.learning.geometry.transforms import upright

SIZE = np.array([1.0, 0.6, 0.4])


def block(size=SIZE, lift=0.0, category="stool", change=lambda mesh: mesh.faces):
    box = trimesh.creation.box(size).apply_translation((0, 0, size[2] / 2 + lift))
    return Part("block", Mesh(np.array(box.vertices), np.array(change(box))), category)


def true_distance(points):
    outside = np.abs(points - (0, 0, SIZE[2] / 2)) - SIZE / 2
    return np.linalg.norm(np.maximum(outside, 0), axis=1) + np.minimum(outside.max(axis=1), 0)


@pytest.mark.parametrize(
    "change",
    [
        lambda mesh: mesh.faces,
        lambda mesh: mesh.faces[:, ::-1],
        lambda mesh: np.r_[mesh.faces[::2], mesh.faces[1::2, ::-1]],
        lambda mesh: mesh.faces[mesh.face_normals[:, 2] > -0.5],
    ],
    ids=["closed", "inside out", "mixed winding", "no bottom"],
)
def test_the_signed_distance_needs_no_closed_or_well_wound_mesh(change):
    points = np.random.default_rng(0).uniform((-0.6, -0.4, 0.22), (0.6, 0.4, 0.5), (3000, 3))
    found, true = field_of(block(change=change)).nearest(points, 0.3).distance, true_distance(points)
    assert np.abs(found - true).max() < 0.02
    assert np.median(np.abs(found - true)) < 1e-6
    assert (np.sign(found) == np.sign(true))[np.abs(true) > 0.015].all()


def test_a_face_buried_in_the_solid_is_not_the_way_out():
    outer, inner = block().mesh, block(SIZE / 2, lift=0.1).mesh
    both = Mesh(np.r_[outer.vertices, inner.vertices], np.r_[outer.faces, inner.faces + len(outer.vertices)])
    distance, normal = field_of(Part("both", both, "couch")).nearest(np.array([[0, 0, 0.29]]), 0.05)
    assert distance[0] == pytest.approx(-0.11, abs=0.002)
    np.testing.assert_allclose(normal[0], UP, atol=0.05)


def test_both_sides_of_a_thin_board_are_kept():
    board = field_of(block(np.array([1.5, 1.5, 0.006]), lift=0.5))
    np.testing.assert_allclose(
        board.nearest(np.array([[0, 0, 0.53], [0, 0, 0.47]]), 0.1).distance, [0.024, 0.03], atol=0.001
    )


def test_moving_or_rebuilding_a_part_recomputes_nothing():
    assert field_of(block()) is field_of(block())


def test_the_scenery_follows_a_parts_transform_and_names_what_is_touched():
    scenery = Scenery(Room((Placed(block(), upright(np.array([2.0, 0, 0]), np.pi / 2)),)))
    touch = scenery.touch(np.array([[2.35, 0.4, 0.3], [0, 0, 0.02]]), 0.1)
    np.testing.assert_allclose(touch.distance, [0.05, 0.02], atol=1e-6)
    np.testing.assert_allclose(touch.normal, [(1, 0, 0), (0, 0, 1)], atol=0.01)
    assert touch.thing.tolist() == [0, -1]


def test_an_upper_side_is_not_reached_from_below():
    top = facing(Placed(block(np.array([1, 1, 0.02]), lift=0.7)), UP)
    assert top.nearest(np.array([[0, 0, 0.8], [0, 0, 0.6]]), 0.3).distance.tolist() == [pytest.approx(0.08), np.inf]


def test_rays_meet_parts_and_the_floor_within_reach():
    origins = np.array([[0, 0, 1.0], [3, 0, 1], [3, 0, 5]])
    hits = cast(Scenery(Room((Placed(block()),))), origins, np.tile(-UP, (3, 1)), 2.0)
    np.testing.assert_allclose(hits.distance, [0.6, 1, np.inf], atol=1e-5)
    assert hits.thing[:2].tolist() == [0, -1]


def test_a_free_place_is_clear_of_what_is_there_and_near_it():
    x, y, _ = free_place(Room((Placed(block()),)), [np.array([[-0.3, -0.3, 0], [0.3, 0.3, 1.8]])])[:3, 3]
    assert abs(x) > 0.8 or abs(y) > 0.6
    assert np.hypot(x, y) < 1.5


def test_a_long_thing_is_turned_to_fit_a_narrow_floor_and_one_that_cannot_is_outside():
    floor = Placed(block(np.array([1.6, 4, 0.01]), lift=-0.01, category="floor"), upright(np.array([5.0, 0, 0]), 0))
    room = Room((floor,))
    place = free_place(room, [np.array([[-1.2, -0.4, 0], [1.2, 0.4, 1]])])
    assert abs(place[1, 0]) == pytest.approx(1)
    assert not is_outside(room, place[:3, 3])
    assert is_outside(room, free_place(room, [np.array([[-2, -2, 0], [2, 2, 1]])])[:3, 3])


def test_a_cache_forgets_large_parts_sooner_than_small_ones():
    def derived_again(vertices):
        calls = []
        derive = by_content(maxsize=64)(calls.append)
        parts = [Part("cloud", Mesh(np.full((vertices, 3), n, np.float32), np.zeros((0, 3), int))) for n in range(6)]
        for part in (*parts, parts[0]):
            derive(part)
        return len(calls) > len(parts)

    assert derived_again(500_000)
    assert not derived_again(10)
