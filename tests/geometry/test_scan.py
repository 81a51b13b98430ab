import csv

import numpy as np
import pytest
import trimesh

from pigraph.learning.geometry.floor import floor_height
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Labels
from pigraph.learning.geometry.scan import Scan, room_of
from pigraph.learning.geometry.transforms import to_world, upright, wrapped
from pigraph.learning.io.scans import read_scan

ROOMS = {"gates381": 0.06, "living_room": 0.0, "meeting_room": 0.04, "office_small": 0.05}  # and their floors' heights


def moved(mesh, transform):
    return Mesh(to_world(transform, mesh.vertices), mesh.faces)


def triangle_centres(meshes):
    centres = np.concatenate([mesh.vertices[mesh.faces].mean(axis=1) for mesh in meshes])
    return np.sort(centres @ [1, 10, 100])


@pytest.mark.parametrize("scene", ["scene04", "scene10", "scene11", "scene12"])
def test_real_seats_face_away_from_their_backs_and_nothing_moves(data, scene):
    scan = read_scan(data / "i3db" / "scans" / f"{scene}.ply")
    room = room_of(scan)
    assert room.floor == pytest.approx(0, abs=1e-6)
    assert len({thing.part.name for thing in room.things}) == len(set(scan.piece_objects))
    placed = [moved(thing.part.mesh, thing.transform) for thing in room.things]
    np.testing.assert_allclose(triangle_centres(placed), triangle_centres([scan.mesh]), atol=1e-9)
    seats = [thing.part for thing in room.things if thing.part.category in ("couch", "chair")]
    assert seats
    for part in seats:
        back = part.labels.vertex_pieces == part.labels.names.index(f"{part.category}:back")
        x, y, _ = part.mesh.vertices[back].mean(axis=0)
        assert y > max(0.15, abs(x))
        np.testing.assert_allclose(part.mesh.bounds.sum(axis=0)[:2], 0, atol=1e-9)


def test_the_front_of_real_seats_is_found_at_any_heading(data):
    with (data / "furniture" / "index.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["category"] in ("chair", "armchair", "couch")]
    assert len(rows) == 16
    for heading, row in enumerate(rows):
        mesh = moved(read_scan(data / "furniture" / row["file"]).mesh, upright(np.array([3, -2, 0]), heading))
        (thing,) = room_of(Scan("s", mesh, Labels(("seat",), np.zeros(len(mesh.vertices), int)), (0,))).things
        assert abs(wrapped(thing.heading - heading)) < np.radians(2), row["file"]


def test_objects_that_share_vertices_split_the_faces_between_them():
    sphere = trimesh.creation.icosphere(2)
    x, _, z = sphere.vertices.T
    pieces = np.select([z < -0.6, x > 0.4, x < -0.4], [0, 1, 2], -1)
    mesh = Mesh(sphere.vertices, sphere.faces)
    room = room_of(Scan("s", mesh, Labels(("Ground", "Sofa:Arm Rest", "settee"), pieces), (0, 1, 2)))
    parts = [thing.part for thing in room.things]
    assert [(part.name, part.category) for part in parts[:3]] == [("floor",) * 2, ("couch",) * 2, ("couch.2", "couch")]
    assert (parts[1].labels.names, parts[3].category) == (("couch:armrest",), None)
    assert not parts[1].labels.vertex_pieces.any()
    placed = [moved(thing.part.mesh, thing.transform) for thing in room.things]
    np.testing.assert_allclose(triangle_centres(placed), triangle_centres([mesh]), atol=1e-9)


@pytest.mark.parametrize("name", ROOMS)
def test_the_floor_of_a_real_room_survives_ordinary_damage(data, name):
    mesh = read_scan(data / "rooms" / f"{name}.ply").mesh
    strays = np.random.default_rng(0).uniform(-60, 60, (30, 3))
    spiked = mesh.vertices.copy()
    spiked[::1000, 2] -= 80
    variations = [
        mesh,
        Mesh(mesh.vertices, mesh.faces[:, ::-1]),
        Mesh(spiked, mesh.faces),
        Mesh(np.concatenate([mesh.vertices, strays]), mesh.faces),
        Mesh(np.concatenate([mesh.vertices, strays]), mesh.faces[:0]),
    ]
    for variation in variations:
        raised = moved(variation, upright(np.array([0, 0, 250]), 1.0))
        assert room_of(Scan(name, raised)).floor == pytest.approx(250 + ROOMS[name], abs=0.03)


def test_a_tilted_floor_is_measured_at_its_middle(data):
    mesh = read_scan(data / "rooms" / "living_room.ply").mesh
    tilt = trimesh.transformations.rotation_matrix(np.radians(10), [1, 0, 0])
    assert floor_height(moved(mesh, tilt)) == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("lift", [0, -3, 40])
def test_a_table_top_is_no_floor(data, lift):
    table = read_scan(data / "furniture" / "table_Z27.ply").mesh
    scan = Scan("table", moved(table, upright(np.array([0, 0, lift]), 0)))
    assert floor_height(scan.mesh) is None
    assert room_of(scan).floor == pytest.approx(lift, abs=0.01)
