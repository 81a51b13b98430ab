"""People and heat maps in a room that is one unlabelled scan. The room is synthetic, but for the last test."""

import json
from functools import cache

import bpy
import numpy as np
import pytest
import trimesh
from PIL import Image

import pigraph
from pigraph.learning.geometry.mesh import Mesh, joined
from pigraph.learning.geometry.transforms import to_local, to_world, upright
from pigraph.tests.scenes import box, own, state, surface
from pigraph.tests.staged import piece

TURN = upright(np.array([4.0, -1.0, 0]), 0.5)
PIECES = {
    "couch": piece("couch", at=(0, 1.65, 0)),
    "coffeetable": piece("coffeetable", at=(0, 0.2, 0)),
    "table": piece("table", at=(1.5, -1.5, 0)),
    "chair": piece("chair", "slat_back", at=(-2.0, -1.2, 0), heading=np.pi / 2),
}


@cache
def room(nouns):
    shell = trimesh.creation.box(bounds=[(-2.6, -2.2, 0), (2.6, 2.2, 2.6)]).subdivide_to_size(0.3)
    things = [
        Mesh(to_world(PIECES[n].transform, PIECES[n].part.mesh.vertices), PIECES[n].part.mesh.faces) for n in nouns
    ]
    mesh = joined([Mesh(shell.vertices, shell.faces), *things])
    return trimesh.Trimesh(to_world(TURN, mesh.vertices), mesh.faces, process=False)


def scanned(folder, cloud=False, nouns=tuple(PIECES)):
    mesh = room(nouns)
    if cloud:
        points = trimesh.sample.sample_surface(mesh, 120_000, seed=0)[0]
        mesh = trimesh.PointCloud(points + np.random.default_rng(0).normal(0, 0.006, points.shape))
    mesh.export(folder / "den.ply")
    return pigraph.import_scan(folder / "den.ply", up="z", units="m").objects[0]


def hips(person):
    return np.array(person.matrix_world @ person.pose.bones["pelvis"].head)


def is_over(point, noun):
    thing = PIECES[noun]
    local, (low, high) = to_local(TURN @ thing.transform, np.array(point)), thing.part.mesh.bounds
    return ((low < local) & (local < high))[:2].all()


@pytest.mark.parametrize(("noun", "cloud"), [("couch", False), ("chair", True)])
def test_a_person_sits_on_the_scans_own_seat(tmp_path, noun, cloud):
    scanned(tmp_path, cloud)
    staged = pigraph.snapshot(f"sit-{noun}")
    assert not staged.objects
    assert is_over(hips(staged.people[0]), noun)
    assert 0.45 < hips(staged.people[0])[2] < 0.65
    assert f"den/{noun} is taken for the {noun} by its shape." in staged.report


def test_a_room_with_only_tables_gets_a_chair_that_is_square_to_its_walls_and_faces_open_floor(tmp_path):
    scanned(tmp_path, nouns=("table", "coffeetable"))
    staged = pigraph.snapshot("sit-chair")
    assert "No chair was found in the scan, so one is added in free space." in staged.report
    place = np.linalg.inv(TURN) @ np.array(staged.objects[0].matrix_world)
    assert np.abs(place[:2, 0]).max() > np.cos(np.radians(3))
    for ahead in (0, 0.6, 1.2):
        point = to_world(place, np.array([0, -ahead, 0]))
        assert (np.abs(point[:2]) < (2.5, 2.1)).all()
        assert not any(is_over(to_world(TURN, point), noun) for noun in ("table", "coffeetable"))


def test_someone_stands_near_a_point_and_the_next_near_them(tmp_path):
    scanned(tmp_path, nouns=("couch",))
    point = to_world(TURN, np.array([-1.6, -1.3, 0]))
    first = hips(pigraph.snapshot("stand-floor", near=point.tolist()).people[0])
    assert np.hypot(*(first - point)[:2]) < 0.3
    assert 1.1 < np.hypot(*(hips(pigraph.snapshot("stand-floor").people[0]) - first)[:2]) < 1.7


def test_a_fitted_model_lies_over_the_scanned_couch_and_serves_the_next_person_too(tmp_path):
    scanned(tmp_path)
    staged = pigraph.snapshot("sit-couch | sit-couch", fitted=True)
    (model,) = staged.objects
    assert any("is a model fitted over den/couch" in line for line in staged.report)
    local = to_local(TURN @ PIECES["couch"].transform, surface(model))
    np.testing.assert_allclose([local.min(axis=0), local.max(axis=0)], PIECES["couch"].part.mesh.bounds, atol=0.2)
    assert all(is_over(hips(person), "couch") for person in staged.people)


@pytest.mark.parametrize("fitted", [False, True])
def test_a_couch_that_hides_the_scans_floor_is_not_outside_the_room(tmp_path, fitted):
    mesh = room(("couch",)).copy()
    of_the_couch = np.arange(len(mesh.faces)) >= len(room(()).faces)
    _, y, z = to_local(TURN, mesh.triangles_center).T
    mesh.update_faces(np.where(of_the_couch, z > 0.2, y < 0.9))
    mesh.remove_unreferenced_vertices()
    mesh.vertices[:, 2] += np.random.default_rng(0).uniform(0, 0.012, len(mesh.vertices))  # a flat floor is its box
    mesh.export(tmp_path / "den.ply")
    pigraph.import_scan(tmp_path / "den.ply", up="z", units="m")
    staged = pigraph.snapshot("sit-couch", fitted=fitted)
    assert is_over(hips(staged.people[0]), "couch")
    assert not any("outside" in line for line in staged.report)


def test_the_heat_map_finds_the_seats_and_names_them(tmp_path):
    scanned(tmp_path)
    found = pigraph.analyze("sit", picture=tmp_path / "a.png", places=tmp_path / "a.json")
    best = [place for place in found.places if place["score"] > found.places[0]["score"] / 2]
    assert {n for n in PIECES for place in best if is_over(place["position"], n)} == {"couch", "chair"}
    for place in best:
        turn = place["heading"] - 0.5 - PIECES[place["object"].removeprefix("den/")].heading
        assert np.cos(turn) > np.cos(np.radians(25))
    document = json.loads((tmp_path / "a.json").read_text())
    assert document["places"] == found.places
    assert all(is_over(np.mean(document["labels"][noun]["bounds"], axis=0), noun) for noun in ("couch", "chair"))
    red, green, _ = np.moveaxis(np.array(Image.open(tmp_path / "a.png").convert("RGB"), int), -1, 0)
    assert 0.005 < (green - red > 120).mean() < 0.1


def test_the_heat_map_depends_on_the_action_and_may_find_nothing(tmp_path):
    scanned(tmp_path, nouns=("table",))
    assert pigraph.analyze("stand").places[0]["position"][2] == pytest.approx(0, abs=0.03)
    assert pigraph.analyze("lie-bed").report[-1].startswith("No place here suits lie-bed")


def test_the_users_objects_are_unchanged(tmp_path):
    things = [scanned(tmp_path, nouns=("couch",))]
    things += [own("Cube.014", "chair", location=(4, -1.5, 0), rotation_euler=(0, 0, 1), scale=(1.1, 1, 1))]
    things += [box("Cube.015", (0.3, 0.3, 0.3), location=(5, -2, 0))]

    def seen():
        objects = state()[0]
        return [
            (
                objects[t.name][:2],
                surface(t).tobytes(),
                t.data.name,
                t.data.attributes.keys(),
                t.data.materials.keys(),
                t.modifiers.keys(),
                t.parent,
                t.animation_data,
                t.users_collection,
                t.visible_get(),
                t.hide_render,
            )
            for t in things
        ]

    before = seen()
    sitter = pigraph.snapshot("sit-chair+read-book").people[0]
    assert np.hypot(*(hips(sitter) - things[1].location)[:2]) < 0.3
    pigraph.snapshot("sit-couch", fitted=True)
    pigraph.analyze("sit")
    pigraph.show_surfaces(things[1])
    pigraph.another_take(sitter)
    pigraph.remove(sitter)
    assert seen() == before
    assert all(thing.name in bpy.context.scene.objects for thing in things)


def test_real_scans_seat_people_on_the_couch_and_not_on_the_plant(data):
    pigraph.import_scan(data / "rooms" / "gates381.ply")
    x, y, _ = hips(pigraph.snapshot("sit-couch").people[0])
    assert -2.7 < x < -1.2
    assert -5.3 < y < -4.4
    bpy.ops.wm.read_homefile(use_empty=True)
    pigraph.import_scan(data / "point_clouds" / "redwood_plant.ply")
    assert "stool" in [added["pigraph_category"] for added in pigraph.snapshot("sit-stool").objects]
