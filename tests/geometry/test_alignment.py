from functools import cache

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from pigraph.learning.catalog.generate import generate
from pigraph.learning.geometry.alignment import find_alignment
from pigraph.learning.geometry.directions import angle_between, turn_to_z
from pigraph.learning.geometry.floor import floor_height
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Labels
from pigraph.learning.geometry.scan import Scan
from pigraph.learning.geometry.units import UNITS
from pigraph.learning.io.assumptions import AXES
from pigraph.learning.io.scans import read_aligned, read_scan
from pigraph.tools import synthetic_scans as synthetic


@cache
def den():
    """A synthetic room with a ceiling, under a seed that the network was not fitted on."""
    rooms = (synthetic.room(np.random.default_rng(seed)) for seed in range(2_000_000, 2_000_050))
    return next(room for room in rooms if room.vertices[room.faces[:12]][..., 2].min(axis=1).max() > 2.2)


def scan(mesh, turn=None, metres=1.0, shift=(0, 0, 0), **rest):
    turn = np.eye(3) if turn is None else turn
    return Scan("a", Mesh((mesh.vertices + shift) @ turn.T / metres, mesh.faces), **rest)


def lean(degrees):
    return Rotation.from_euler("x", degrees, degrees=True).as_matrix()


@pytest.mark.parametrize(("axis", "unit"), list(zip(AXES, [*UNITS, "m"], strict=True)))
def test_a_closed_room_comes_back_from_any_axis_and_unit(axis, unit):
    filed = scan(den(), turn_to_z(AXES[axis]).T, UNITS[unit], (1, 2, 3))
    moved = find_alignment(filed).moved(filed.mesh)
    np.testing.assert_allclose(moved.vertices, den().vertices + np.array([1, 2, 0]), atol=0.002)


@pytest.mark.parametrize("seed", range(3))
def test_a_noisy_tilted_cloud_with_holes_and_strays_is_levelled(seed):
    rng = np.random.default_rng(seed)
    cloud, turn = synthetic.spoiled(den(), rng), synthetic.any_turn(rng)
    strayed = Mesh(np.r_[cloud.vertices, rng.uniform(-500, 500, (100, 3))], cloud.faces)
    found = find_alignment(scan(strayed, turn, 0.001))
    assert np.degrees(angle_between(found.up, turn[:, 2])) < 1
    assert (found.scale.metres, found.floor) == (0.001, pytest.approx(0, abs=0.03))


@pytest.mark.parametrize(("degrees", "moves"), [(0, False), (1.5, False), (3, True)])
def test_only_a_slope_past_two_degrees_is_levelled(degrees, moves):
    assert find_alignment(scan(den(), lean(degrees), shift=(30, 0, -7))).moves == moves


@pytest.mark.parametrize("metres", [7.3, 0.07])
def test_a_room_in_no_unit_is_scaled_by_its_ceiling(metres):
    filed = scan(den(), metres=metres, shift=(0, 0, 1))
    found = find_alignment(filed)
    assert found.scale.by == "ceiling"
    assert np.ptp(found.moved(filed.mesh).vertices[:, 2]) == pytest.approx(2.6, abs=0.1)


@pytest.mark.parametrize("category", ["chair", "couch", "table", "bed"])
def test_furniture_in_centimetres_with_y_up_is_set_on_its_feet(category):
    model = generate(category, np.random.default_rng(99)).mesh
    filed = scan(model, lean(-90), 0.01, (0, 0, -0.4))
    np.testing.assert_allclose(find_alignment(filed).moved(filed.mesh).vertices, model.vertices, atol=0.01)


def test_a_labelled_floor_is_trusted_even_if_it_looks_like_a_wall():
    cloud = Mesh(synthetic.drawn_points(den(), 5_000, np.random.default_rng(0)), den().faces[:0])
    wall = cloud.vertices[:, 0] > cloud.bounds[1, 0] - 1e-6
    found = find_alignment(scan(cloud, labels=Labels(("floor",), wall - 1), piece_objects=(0,)), metres=1.0)
    assert (found.up.tolist(), found.floor) == ([-1, 0, 0], pytest.approx(-cloud.bounds[1, 0]))


@pytest.mark.parametrize("points", [[[1, 2, 3]], [[1, 2, 3]] * 500, np.arange(1500).reshape(-1, 3) / 1e3 + 1])
def test_what_has_no_shape_is_left_alone(points):
    assert not find_alignment(scan(Mesh(np.array(points, float), den().faces[:0]))).moves


def test_a_bare_floor_is_left_alone():
    square = Mesh(np.array([[0, 0, 1], [5, 0, 1], [5, 4, 1], [0, 4, 1.0]]), np.array([[0, 1, 2], [0, 2, 3]]))
    assert not find_alignment(scan(square)).moves


@pytest.mark.parametrize("pattern", ["rooms/*.ply", "i3db/scans/*.ply", "furniture/*.ply", "point_clouds/*.pcd"])
def test_real_upright_files_are_not_moved(data, pattern):
    assert {read_aligned(path)[1]["moved"] for path in data.glob(pattern)} == {False}


@pytest.mark.parametrize("name", ["living_room", "meeting_room", "office_small", "gates381"])
def test_a_real_room_upside_down_in_inches(data, name):
    mesh = read_scan(data / "rooms" / f"{name}.ply").mesh
    found = find_alignment(scan(mesh, lean(180), UNITS["in"]))
    assert (found.up.tolist(), found.scale.metres) == ([0, 0, -1], UNITS["in"])
    assert found.floor == pytest.approx(floor_height(mesh), abs=0.01)


@pytest.mark.parametrize("name", ["chair", "sofa"])
def test_a_real_tilted_seat_gets_a_level_seat_at_a_height_for_people(data, name):
    found, _ = read_aligned(data / "point_clouds" / f"redwood_{name}.ply")
    points = found.mesh.vertices
    middle = points[np.linalg.norm(points[:, :2] - found.mesh.bounds.mean(axis=0)[:2], axis=1) < 0.08]
    assert 0.4 < middle[:, 2].max() < 0.52 and 0.7 < points[:, 2].max() < 1
    assert "No usual unit fits" in found.notes[0]
