import bpy
import numpy as np
import pytest
import trimesh

import pigraph
from pigraph.learning.errors import PiGraphError
from pigraph.pigraph_addon.display.overlays import overlays, remove_overlays
from pigraph.pigraph_addon.display.surface_overlay import show_surfaces
from pigraph.pigraph_addon.reading.rooms import read_set
from pigraph.tests.scenes import box, state, surface


def material_near(tiles, point):
    face = tiles.data.polygons[int(np.linalg.norm(surface(tiles) - point, axis=1).argmin()) // 4 * 2]
    return tiles.data.materials[face.material_index].name


@pytest.mark.parametrize("scale", [1.0, 0.01])
def test_surfaces_lie_on_their_object_and_are_no_part_of_the_scene(scene, scale):
    scene.unit_settings.scale_length = scale
    crate = box("Crate", np.array([0.6, 0.4, 0.5]) / scale, location=(2 / scale, 0, 0), rotation_euler=(0, 0, 0.5))
    box("Other", np.full(3, 0.3) / scale)
    before = state()[0]
    assert "12 contact surfaces and 24 edges" in show_surfaces().report[0]
    shown = show_surfaces("Crate")
    assert len(scene.objects) == 2 + len(shown.objects)
    assert all(source.hide_render for source in shown.objects)
    tiles = scene.objects["Surfaces of Crate"]
    assert np.ptp(surface(tiles), axis=0) == pytest.approx(np.ptp(surface(crate), axis=0), abs=0.04)
    assert surface(tiles).mean(axis=0) == pytest.approx((2, 0, 0.25), abs=0.02)
    assert len({face.material_index for face in tiles.data.polygons}) == 6
    assert len(read_set().room.things) == 2
    crate.select_set(True)
    assert "in 'Crate'" in show_surfaces().report[0]
    crate.select_set(False)
    remove_overlays(overlays())
    assert state()[0] == before
    assert not bpy.data.collections


def test_only_what_is_within_reach_is_coloured():
    box("Crate", (0.5, 0.5, 0.5))
    tiles = show_surfaces(reach=((0, 0, 0.5), 0.3)).objects[0]
    assert material_near(tiles, (0, 0, 0.5)) == "Surface in contact"
    assert material_near(tiles, (0, 0, 0)) == "Surface out of reach"
    assert material_near(tiles, (0.25, 0, 0.25))[-1].isdigit()
    assert material_near(show_surfaces(reach=((0, 0, 0.5), 0.6)).objects[0], (0, 0, 0))[-1].isdigit()


def test_a_scan_is_parted_from_its_floor(tmp_path):
    floor = trimesh.Trimesh([(-1.6, -1, 0), (1.6, -1, 0), (1.6, 1, 0), (-1.6, 1, 0)], [(0, 1, 2), (0, 2, 3)])
    crate = trimesh.creation.box((0.5, 0.5, 0.5)).apply_translation((0, 0, 0.25))
    trimesh.util.concatenate([floor, crate]).export(tmp_path / "den.ply")
    (scan,) = pigraph.import_scan(tmp_path / "den.ply").objects
    tiles = show_surfaces(scan, reach=((0, 0, 0.5), 5)).objects[0]
    assert material_near(tiles, (1, 0.5, 0)) == "Surface out of reach"
    assert material_near(tiles, (0.25, 0, 0.25))[-1].isdigit()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"source": "Crat"}, "Crat"),
        ({"source": "Hidden"}, "'Hidden' has no contact surfaces"),
        ({"reach": ((9, 0, 0), 1)}, "No contact surface is at"),
        ({"reach": ((0, 0, 0.3), -1)}, "not a length"),
        ({"reach": ((0, 0), 1)}, "a point and a length"),
    ],
)
def test_a_refusal_leaves_the_scene_as_it_was(arguments, cause):
    box("Crate", (0.3, 0.3, 0.3))
    box("Hidden", hide_viewport=True, hide_render=True)
    show_surfaces()
    before = state()
    with pytest.raises(PiGraphError, match=cause):
        show_surfaces(**arguments)
    assert state() == before
