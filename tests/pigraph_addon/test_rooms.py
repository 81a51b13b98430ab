import bpy
import numpy as np
import pytest
import trimesh

import pigraph
from pigraph.learning.geometry.scenery import world_bounds
from pigraph.learning.geometry.transforms import wrapped
from pigraph.pigraph_addon.reading.nouns import noun_in
from pigraph.pigraph_addon.reading.rooms import read_set
from pigraph.pigraph_addon.writing.meshes import build_mesh
from pigraph.tests.scenes import add, box, furniture, own, save_recording


def things():
    return read_set().room.things


@pytest.mark.parametrize(
    ("name", "noun"),
    [
        ("Sofa.001", "couch"),
        ("Dining Chair", "chair"),
        ("SM_CoffeeTable_02", "coffeetable"),
        ("ARMCHAIR leather", "armchair"),
        ("arm_chair", "armchair"),
        ("Table Lamp", "lamp"),
        ("Chair Legs", None),
        ("Cube.014", None),
        ("Bedroom", None),
    ],
)
def test_a_name_says_what_a_thing_is(name, noun):
    assert noun_in(name) == noun


@pytest.mark.parametrize("unit", [1, 0.01])
def test_scale_mirroring_and_modifiers_end_up_in_the_mesh(scene, unit):
    scene.unit_settings.scale_length = unit
    source = box("Crate", location=(3 / unit, 0, 0), scale=np.array([-2, 1, 0.5]) / unit)
    source.modifiers.new("Array", "ARRAY").count = 2
    (thing,) = things()
    np.testing.assert_allclose(world_bounds(thing), [[0, -0.5, 0], [4, 0.5, 0.5]], atol=1e-4)
    assert np.linalg.det(thing.transform) == pytest.approx(1)
    assert trimesh.Trimesh(thing.part.mesh.vertices, thing.part.mesh.faces).volume == pytest.approx(2, abs=1e-3)


def test_what_is_hidden_is_not_there(scene):
    box("Eye").hide_set(True)
    box("Monitor off", hide_viewport=True)
    box("Cutter", hide_render=True)
    for name in ("Excluded", "Unrendered"):
        scene.collection.children.link(collection := bpy.data.collections.new(name))
        box(name, collection=collection)
    bpy.context.view_layer.layer_collection.children["Excluded"].exclude = True
    bpy.data.collections["Unrendered"].hide_render = True
    box("Shown")
    assert [thing.part.name for thing in things()] == ["Shown"]


def test_children_of_a_tagged_parent_are_one_part_facing_its_minus_y():
    parent = add("Thing", rotation_euler=(0, 0, 1.0), location=(2, 0, 0))
    parent["pigraph_category"] = "Sofa"
    box("A", parent=parent, location=(-0.5, 0, 0))
    box("B", parent=parent, location=(0.5, 0, 0))
    (thing,) = things()
    assert (thing.part.name, thing.part.category, thing.heading) == ("Thing", "couch", pytest.approx(1, abs=1e-4))
    np.testing.assert_allclose(thing.part.mesh.bounds, [[-1, -0.5, 0], [1, 0.5, 1]], atol=1e-4)


def test_a_named_chair_faces_away_from_its_back_however_it_was_modelled():
    chair = own("Dining Chair", "chair")
    chair.data.transform(trimesh.transformations.euler_matrix(-np.pi / 2, 0, 0).T.tolist())
    lying = np.array([vertex.co for vertex in chair.data.vertices])
    chair.rotation_euler = (np.pi / 2 if lying[:, 1].max() > 0.5 else -np.pi / 2, 0, 2.5)
    (thing,) = things()
    assert wrapped(thing.heading - 2.5) == pytest.approx(0, abs=0.02)
    np.testing.assert_allclose(thing.part.mesh.bounds, furniture("chair").mesh.bounds, atol=0.01)


def test_each_instance_of_a_linked_collection_is_a_part(scene, tmp_path):
    kit = bpy.data.collections.new("Kit")
    own("Mesh", "chair", collection=kit)["pigraph_category"] = "chair"
    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {kit})
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, wanted):
        wanted.collections = ["Kit"]
    for x in (1, 3):
        turn = (0, 0, x / 2)
        add(
            "Empty",
            instance_type="COLLECTION",
            instance_collection=wanted.collections[0],
            location=(x, 0, 0),
            rotation_euler=turn,
        )
    first, second = things()
    assert first.part.name != second.part.name
    assert first.part.key == second.part.key
    assert [first.part.category, first.heading, second.heading] == [
        "chair",
        *map(pytest.approx, (0.5, 1.5), [1e-3] * 2),
    ]
    np.testing.assert_allclose(second.transform[:3, 3], [3, 0, 0], atol=1e-4)


def shell():
    """A room in one mesh, with a floor 20 cm thick whose top is at 1 m."""
    slabs = [((5, 5, 0.2), 0.9), ((5, 5, 0.2), 3.6), ((5, 0.1, 2.5), 2.25)]
    solids = [trimesh.creation.box(size).apply_translation((0, 0, z)) for size, z in slabs]
    add("Cube", build_mesh("Cube", trimesh.util.concatenate(solids), None))


@pytest.mark.parametrize(
    ("build", "height", "seen"),
    [
        (lambda: None, 0, False),
        (lambda: bpy.ops.mesh.primitive_cube_add(), 0, False),
        (lambda: bpy.ops.mesh.primitive_plane_add(location=(0, 0, -3)), -3, True),
        (lambda: box("Floor", (4, 4, 1.5)), 1.5, True),
        (lambda: box("Cube", (6, 6, 0.05), location=(0, 0, 2)), 2.05, True),
        (shell, 1, True),
        (lambda: own("Sofa", "couch", location=(0, 0, 7)), 7, False),
        (lambda: (own("Sofa", "couch"), box("Cube", (6, 6, 0.05), location=(0, 0, 2.5))), 0, False),
        (
            lambda: [
                own("Bed", "bed", location=(0, 0, 3)),
                *(box("Floor", (5, 5, 0.2), location=(0, 0, z)) for z in (0, 2.8)),
            ],
            3,
            True,
        ),
    ],
)
def test_the_floor(build, height, seen):
    build()
    found = read_set()
    assert (found.room.floor, found.has_floor) == (pytest.approx(height, abs=1e-3), seen)


def test_a_moved_scan_gives_its_objects_and_floor_and_a_track_is_no_obstacle(tmp_path):
    scan, track = save_recording(tmp_path)
    pigraph.import_scan(scan).objects[0].location = (5, 0, 1)
    pigraph.import_track(track)
    found = read_set()
    chair, floor = found.room.things
    assert (chair.part.category, floor.part.category, found.has_floor) == ("chair", "floor", True)
    np.testing.assert_allclose(chair.transform[:3, 3], [5, 0, 1], atol=0.02)


def test_what_one_object_scatters_is_one_part():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=9, y_subdivisions=9, size=1)
    grid = bpy.context.object
    grid.instance_type = "VERTS"
    box("Pebble", (0.05, 0.05, 0.05), parent=grid)
    (thing,) = things()
    assert (thing.part.name, len(thing.part.mesh.faces)) == ("Grid", 100 * 12 + 81 * 2)
    np.testing.assert_allclose(world_bounds(thing)[1], [0.525, 0.525, 0.05], atol=1e-4)
