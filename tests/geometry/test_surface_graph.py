import numpy as np
import pytest
import trimesh
from scipy.sparse.csgraph import floyd_warshall

from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.floor import floor_height
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Part
from pigraph.learning.geometry.surface_graph import distances, graph_of, surface_graph, voxelize
from pigraph.learning.io.scans import read_scan

UP = np.array([0.0, 0.0, 1.0])
NO_FACES = np.zeros((0, 3), int)


def slab(size, centre):
    return trimesh.creation.box(size).apply_translation(centre)


def rod(radius, start, end):
    return trimesh.creation.cylinder(radius, segment=[start, end], sections=12)


def mesh_of(*solids):
    whole = trimesh.util.concatenate(solids)
    return Mesh(np.array(whole.vertices), np.array(whole.faces))


def sheet(outline, width):
    """A line (y, z) drawn out along x."""
    vertices = [(x, y, z) for y, z in outline for x in (-width / 2, width / 2)]
    faces = [face for i in range(0, len(vertices) - 2, 2) for face in ((i, i + 1, i + 3), (i, i + 3, i + 2))]
    return trimesh.Trimesh(vertices, faces, process=False)


def cloud_of(mesh, count, noise):
    points = trimesh.sample.sample_surface(trimesh.Trimesh(mesh.vertices, mesh.faces), count, seed=0)[0]
    return Mesh(np.array(points) + np.random.default_rng(0).normal(0, noise, points.shape), NO_FACES)


def chair():
    legs = [slab((0.04, 0.04, 0.65), (x, y, 0.325)) for x in (-0.24, 0.24) for y in (-0.2, 0.2)]
    arms = [slab((0.04, 0.44, 0.02), (x, 0, 0.66)) for x in (-0.24, 0.24)]
    seat, back = slab((0.46, 0.44, 0.01), (0, 0, 0.445)), slab((0.46, 0.02, 0.35), (0, 0.21, 0.72))
    return mesh_of(*legs, *arms, seat, back, rod(0.01, (-0.24, -0.2, 0.2), (0.24, -0.2, 0.2)))


def at(graph, *point):
    return graph.node_at(np.array(point, float))


@pytest.mark.parametrize(
    "change",
    [
        lambda mesh: mesh,
        lambda mesh: Mesh(mesh.vertices, mesh.faces[:, ::-1]),
        lambda mesh: Mesh(mesh.vertices, np.r_[mesh.faces[::2], mesh.faces[1::2, ::-1]]),
        lambda mesh: Mesh(mesh.vertices, np.r_[mesh.faces, mesh.faces[:, ::-1]]),
        lambda mesh: Mesh(*trimesh.remesh.subdivide_to_size(mesh.vertices, mesh.faces, 0.05)),
    ],
    ids=["closed", "inside out", "mixed winding", "two-sided", "fine"],
)
def test_a_chair_has_its_seat_rung_arms_and_back(change):
    graph = surface_graph(change(chair()))
    assert 0.015 <= graph.voxels.size <= 0.02
    for point, normal, area in [
        ((0, 0, 0.45), UP, 0.46 * 0.44),
        ((0, 0, 0.44), -UP, 0.46 * 0.44),
        ((0.24, 0, 0.67), UP, 0.04 * 0.44),
        ((0, 0.2, 0.8), (0, -1, 0), 0.46 * 0.35),
    ]:
        node = at(graph, *point)
        assert graph.normals[node] @ normal > 0.99
        assert graph.areas[node] == pytest.approx(area, rel=0.15)
    rung = at(graph, 0, -0.2, 0.21)
    assert graph.normals[rung] @ UP > 0.9
    assert np.ptp(graph.voxels.points[graph.voxels_of(rung), 0]) > 0.38
    assert len(set(graph.objects)) == 1


def test_faces_inside_a_solid_give_no_nodes():
    graph = surface_graph(mesh_of(slab((0.8, 0.8, 0.4), (0, 0, 0.2)), slab((0.4, 0.4, 0.4), (0, 0, 0.4))))
    assert len(graph.areas) == 11
    assert graph.areas[at(graph, 0.3, 0.3, 0.4)] == pytest.approx(0.8**2 - 0.4**2, rel=0.06)
    assert graph.areas[at(graph, 0.2, 0, 0.5)] == pytest.approx(0.4 * 0.2, rel=0.12)


def test_what_is_under_a_single_sheet_is_not_inside_it():
    graph = surface_graph(mesh_of(sheet([(-0.3, 0.5), (0.3, 0.5)], 0.6), rod(0.02, (-0.3, 0, 0.2), (0.3, 0, 0.2))))
    assert graph.normals[at(graph, 0, 0, 0.5)] @ UP > 0.99
    assert graph.normals[at(graph, 0, 0, 0.22)] @ UP > 0.85


@pytest.mark.parametrize("noise", [None, 0.005])
def test_a_smooth_bend_parts_surfaces_and_a_soft_curve_does_not(noise):
    turn = np.linspace(0, np.pi / 2, 20)
    front = [(-0.25 - 0.1 * np.cos(a), 0.35 + 0.1 * np.sin(a)) for a in turn]
    seat = [(y, 0.45 + 0.02 * np.sin((y + 0.25) * 2 * np.pi) ** 2) for y in np.linspace(-0.24, 0.24, 25)]
    back = [(0.25 + 0.1 * np.sin(a), 0.55 - 0.1 * np.cos(a)) for a in turn]
    mesh = mesh_of(sheet([(-0.35, 0), *front, *seat, *back, (0.35, 0.95)], 1.0))
    graph = surface_graph(cloud_of(mesh, 40_000, noise) if noise else mesh)
    seat, front, back = at(graph, 0, 0, 0.47), at(graph, 0, -0.35, 0.15), at(graph, 0, 0.35, 0.8)
    assert len({seat, front, back}) == 3
    assert 0.48 < graph.areas[seat] < 0.72
    assert graph.normals[seat] @ UP > 0.98
    assert graph.normals[back, 1] < -0.95


def test_a_board_scanned_from_both_sides_keeps_its_top():
    graph = surface_graph(cloud_of(mesh_of(slab((0.6, 0.6, 0.035), (0, 0, 0.4))), 20_000, 0.003), size=0.02)
    top = at(graph, 0, 0, 0.42)
    assert graph.normals[top] @ UP > 0.99
    assert graph.circles.radii[top] > 0.25


def test_an_uneven_floor_and_strays_join_no_objects():
    floor = sheet([(y, 0.03 * np.sin(1.5 * y)) for y in np.linspace(-1.2, 1.2, 30)], 2.0)
    room = mesh_of(floor, slab((0.5, 0.5, 0.5), (0, -0.6, 0.2)), slab((0.5, 0.5, 0.8), (0, 0.6, 0.4)))
    points = cloud_of(room, 60_000, 0.004).vertices
    points[:300] = np.random.default_rng(1).uniform(-50, 50, (300, 3))
    points[300:303] = [[np.nan] * 3, [1e12, 0, 0], [0, np.inf, 0]]
    graph = surface_graph(Mesh(points, NO_FACES), floor=0.0)
    ground, low, high = at(graph, 0.8, 0, 0), at(graph, 0, -0.6, 0.45), at(graph, 0, 0.6, 0.8)
    assert np.abs(graph.voxels.points).max() < 1.3
    assert len({*graph.objects[[ground, low, high]]}) == 3
    assert (graph.normals[[ground, low, high], 2] > 0.99).all()
    assert graph.normals[at(graph, 0.25, 0.6, 0.5), 0] > 0.99
    assert graph.areas[ground] > 3.8
    assert graph.distances[low, high] == graph.distances[low, ground] == np.inf
    assert len(set(surface_graph(Mesh(points, NO_FACES)).objects)) == 1


def test_voxels_grow_with_sparseness_noise_and_extent():
    board = mesh_of(sheet([(0, 0), (1, 0)], 1.0))
    usual = voxelize(cloud_of(board, 20_000, 0.001)).size
    assert voxelize(cloud_of(board, 1000, 0.001)).size > 2 * usual
    assert voxelize(cloud_of(board, 20_000, 0.03)).size > 1.2 * usual
    assert voxelize(Mesh(board.vertices * 10, board.faces)).size > 2 * usual


def test_the_circle_and_square_avoid_a_hole_and_turn_with_the_surface():
    shape = mesh_of(sheet([(0, 0), (0.4, 0)], 1.0), sheet([(0.4, 0), (1.2, 0)], 0.1))
    turn = trimesh.transformations.euler_matrix(0.2, 0.1, 0.5)[:3, :3]
    graph = surface_graph(Mesh(shape.vertices @ turn.T, shape.faces))
    assert len(graph.areas) == 1
    assert graph.circles.radii[0] == pytest.approx(0.2, abs=0.015)
    assert graph.squares.sides[0] == pytest.approx(0.4, abs=0.03)
    assert (graph.squares.centres[0] @ turn)[1:] == pytest.approx((0.2, 0), abs=0.02)
    assert np.abs(graph.squares.axes[0] @ turn).max(axis=1) == pytest.approx(1, abs=0.01)
    ring = surface_graph(mesh_of(trimesh.creation.annulus(0.2, 0.4, 0.05)))
    top = at(ring, 0.3, 0, 0.025)
    assert ring.circles.radii[top] == pytest.approx(0.1, abs=0.015)
    assert np.linalg.norm(ring.circles.centres[top, :2]) == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize("most_work", [3000, np.inf])
@pytest.mark.parametrize("noise", [None, 0.01])
def test_the_two_steps_and_reach_equal_brute_force(noise, most_work, monkeypatch):
    monkeypatch.setattr(distances, "MOST_WORK", most_work)
    mesh = mesh_of(
        slab((0.5, 0.4, 0.3), (0, 0, 0)), slab((0.5, 0.15, 0.4), (0, 0.2, 0.3)), slab((0.2, 0.2, 0.2), (1, 0, 0))
    )
    graph = surface_graph(cloud_of(mesh, 6000, noise) if noise else mesh, size=0.055)
    pairs, groups = floyd_warshall(graph.paths), [graph.voxels_of(node) for node in range(len(graph.areas))]
    true = np.array([[pairs[np.ix_(a, b)].min() for b in groups] for a in groups])
    for node in range(len(groups)):
        for length in (0, 0.055, 0.2, 0.37, np.inf):
            wanted = np.isfinite(true[node]) & (true[node] <= length + 1e-9)
            assert graph.within_reach(node, length).tolist() == np.flatnonzero(wanted).tolist()
    assert "distances" not in vars(graph)
    np.testing.assert_allclose(graph.distances, true)
    assert np.isinf(true).any()
    np.testing.assert_allclose(true[tuple(graph.edges.T)], 0.055)


def test_a_path_goes_round_a_solid():
    graph = surface_graph(mesh_of(slab((0.6, 0.6, 0.4), (0, 0, 0))))
    top, bottom = at(graph, 0, 0, 0.2), at(graph, 0, 0, -0.2)
    assert len(graph.edges) == 12
    assert graph.distances[top, bottom] == pytest.approx(0.4, abs=0.04)


def test_a_short_leg_reaches_less_than_a_long_one():
    graph = graph_of(Part("Chair", chair()))
    seat, rung = at(graph, 0, 0, 0.45), at(graph, 0, -0.2, 0.21)
    assert rung in graph.within_reach(seat, 0.35)
    assert rung not in graph.within_reach(seat, 0.15)
    assert graph_of(Part("Another", chair())) is graph


@pytest.mark.parametrize(
    "vertices",
    [np.zeros((0, 3)), np.eye(3), np.ones((50, 3)), np.full((50, 3), np.nan), np.arange(150.0).reshape(-1, 3)],
)
def test_nothing_gives_an_empty_graph(vertices):
    graph = surface_graph(Mesh(vertices, NO_FACES), floor=0.0)
    assert graph.distances.shape == (0, 0)
    assert len(graph.edges) == len(graph.circles.radii) == len(graph.squares.axes) == 0
    assert at(graph, 0, 0, 0) == -1
    with pytest.raises(PiGraphError, match="no contact surface -1"):
        graph.within_reach(-1, 1.0)


@pytest.mark.parametrize("size", [0, -1, np.nan, 1e-5])
def test_a_bad_size_is_refused(size):
    with pytest.raises(PiGraphError, match="voxel size"):
        voxelize(chair(), size)


@pytest.mark.parametrize("noise", [None, 0.008])
@pytest.mark.parametrize(
    ("name", "seat", "area"), [("gates381", (-2.0, -4.7, 0.46), 0.6), ("office_small", (0.07, -0.2, 0.46), 0.12)]
)
def test_a_scanned_room_has_its_seat_and_faces_inwards(data, name, seat, area, noise):
    mesh = read_scan(data / f"rooms/{name}.ply").mesh
    graph = surface_graph(cloud_of(mesh, 100_000, noise) if noise else mesh, floor_height(mesh))
    node = at(graph, *seat)
    assert graph.normals[node] @ UP > 0.97
    assert area < graph.areas[node] < 2 * area
    walls = (np.abs(graph.normals[:, 2]) < 0.2) & (graph.areas > 1.5)
    assert walls.sum() >= 2
    assert (((mesh.bounds.mean(axis=0) - graph.centres) * graph.normals).sum(axis=1)[walls] > 0).all()


@pytest.mark.parametrize("with_floor", [True, False])
def test_the_walls_and_ceiling_of_a_room_face_inwards(with_floor):
    room = slab((3, 4, 2.5), (0, 0, 1.25)).apply_transform(trimesh.transformations.euler_matrix(0, 0, 0.6))
    graph = surface_graph(Mesh(room.vertices, room.faces[with_floor | (room.face_normals[:, 2] > -0.5)]), size=0.1)
    assert len(graph.areas) == 5 + with_floor
    assert ((((0, 0, 1.25) - graph.centres) * graph.normals).sum(axis=1) > 1).all()
