"""The states that artists' scenes and rigs are ordinarily in, from the scene to the result."""

import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.io.tracks import read_captures, read_track_file
from pigraph.tests.scenes import add, expected_surface, own, surface
from pigraph.tests.synthetic_tracks import saved
from pigraph.tools.mixamo_rig import build_mixamo_rig

PLACE = (4, 1, 0)


def linked(kind, tmp_path):
    """A couch's object or collection, from a library."""
    group = bpy.data.collections.new("Sofa")
    blocks = {"objects": own("Sofa", "couch", collection=group, location=PLACE), "collections": group}
    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {blocks[kind]})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, wanted):
        setattr(wanted, kind, ["Sofa"])
    return getattr(wanted, kind)[0]


def mirrored_and_modified(_):
    sofa = own("Sofa", "couch", location=PLACE, scale=(-1, 1, 0.5))
    for vertex in sofa.data.vertices:
        vertex.co.z = 2 * vertex.co.z + 3
    lowering = sofa.modifiers.new("Down", "DISPLACE")
    lowering.direction, lowering.mid_level, lowering.strength = "Z", 0, -3
    own("Sofa.001", "couch").hide_set(True)


def linked_object(tmp_path):
    sofa = linked("objects", tmp_path)
    bpy.context.scene.collection.objects.link(sofa)


def linked_instance(tmp_path):
    add("Sofa", instance_type="COLLECTION", instance_collection=linked("collections", tmp_path))


SCENES = {"mixamorig:": mirrored_and_modified, "mixamorig1:": linked_object, "mixamorig_": linked_instance}


@pytest.mark.parametrize("prefix", SCENES)
def test_a_rig_in_pose_mode_sits_on_a_couch_that_is_mirrored_linked_or_an_instance(tmp_path, prefix):
    SCENES[prefix](tmp_path)
    bpy.context.view_layer.objects.active = rig = build_mixamo_rig(prefix=prefix)
    bpy.ops.object.mode_set(mode="POSE")
    staged = pigraph.snapshot("sit-couch", rig=rig)
    bpy.context.view_layer.update()
    hips = np.array(rig.matrix_world @ rig.pose.bones[f"{prefix}Hips"].head)
    assert np.linalg.norm(hips[:2] - PLACE[:2]) < 1 and 0.4 < hips[2] < 0.7
    assert surface(rig)[:, 2].min() == pytest.approx(0, abs=0.03)
    assert not [each for each in staged.objects if each.get("pigraph_category") == "couch"]
    assert rig.mode == "POSE"


@pytest.mark.parametrize(("fps", "base"), [(30, 1.001), (120, 1), (60, 4)])
def test_a_track_keeps_its_time_at_any_frame_rate(scene, tmp_path, fps, base):
    scene.render.fps, scene.render.fps_base = fps, base
    (person,), (capture,) = pigraph.import_track(path := saved(tmp_path, "rig.bvh")).objects, read_captures(path)
    frame = 1 + 18 / 30 * fps / base
    scene.frame_set(int(frame), subframe=frame % 1)
    np.testing.assert_allclose(surface(person), expected_surface(capture.character, capture.motion, 18), atol=0.005)
    assert read_track_file(pigraph.export_bvh(tmp_path / "out.bvh", person).path).fps == pytest.approx(fps / base)
