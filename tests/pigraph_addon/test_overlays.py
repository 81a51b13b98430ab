import bpy
import numpy as np
import pytest
from PIL import Image

import pigraph
from pigraph.pigraph_addon.display.overlays import overlays, remove_overlays
from pigraph.pigraph_addon.display.palette import node_colour
from pigraph.pigraph_addon.reading.rooms import read_set
from pigraph.tests.scenes import box, state, surface


def test_an_overlay_stands_beside_the_scene_and_is_no_part_of_it(scene):
    box("Crate", location=(5, 0, 0))
    pigraph.show("sit-chair")
    shown = {source.name.partition(".")[0]: source for source in pigraph.show("sit-chair").objects}
    assert len(scene.objects) == len(shown) + 1
    assert all(source.hide_render for source in shown.values())
    assert [thing.part.name for thing in read_set().room.things] == ["Crate"]
    body, cubes = shown["Joint weights"], shown["Interaction volume"]
    assert surface(body)[:, 0].min() > 5.5
    slots = np.array([face.material_index for face in body.data.polygons])
    heights = np.array([face.center.z for face in body.data.polygons])
    assert slots[heights.argmax()] < slots.max() / 4  # a head seldom touches a chair
    assert slots[np.abs(heights + 0.08) < 0.02].max() >= 9
    under_hips = [f.center.z for f in cubes.data.polygons if cubes.data.materials[f.material_index].name == "hips"]
    assert -0.3 < np.mean(under_hips) < 0
    remove_overlays(overlays())
    assert (scene.objects.keys(), len(bpy.data.collections), len(bpy.data.images)) == (["Crate"], 0, 0)


def test_the_histograms_have_bars_and_words(tmp_path):
    pigraph.show("sit-chair", histograms=tmp_path / "h.png")
    pixels = np.array(Image.open(tmp_path / "h.png").convert("RGB")).astype(int)
    assert (np.abs(pixels - 255 * np.array(node_colour("hips"))).max(axis=2) <= 1).sum() > 1000
    assert (pixels[:60, :200].max(axis=2) < 100).sum() > 200
    assert [path.name for path in tmp_path.iterdir()] == ["h.png"]


def test_an_unknown_action_is_refused():
    before = state()
    with pytest.raises(pigraph.PiGraphError, match="Did you mean 'sit-chair'"):
        pigraph.show("sit-chiar")
    assert state() == before
