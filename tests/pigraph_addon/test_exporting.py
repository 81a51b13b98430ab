import bpy
import numpy as np
import pytest

import pigraph
from pigraph.pigraph_addon.characters.posing import bone_matrices, pose
from pigraph.pigraph_addon.characters.rigs import read_rig
from pigraph.pigraph_addon.cli import run
from pigraph.tests.scenes import random_motion, state
from pigraph.tests.synthetic_tracks import SEATED, performance, saved_acclaim
from pigraph.tools.mixamo_rig import build_mixamo_rig


def worst_miss(scene, armature, path, scale=1.0):
    """In metres, between the heads of a rig's bones and of those that Blender's importer makes of the file."""
    rig = read_rig(armature)
    bpy.ops.import_anim.bvh(filepath=str(path), global_scale=scale, frame_start=scene.frame_start)
    copy, misses = bpy.context.object, []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        for name, matrix in zip(rig.character.bones, bone_matrices(rig), strict=True):
            if name:
                head = copy.matrix_world @ copy.pose.bones[name.replace(" ", "_")].head
                misses.append(np.linalg.norm(np.array(head) - matrix[:3, 3]))
    return max(misses)


@pytest.mark.parametrize(("units", "scale"), [("m", 1), ("cm", 0.01)])
def test_an_imported_amc_comes_back_through_blender_s_importer(scene, tmp_path, units, scale):
    (person,) = pigraph.import_track(saved_acclaim(tmp_path)).objects
    before = state()
    exported = pigraph.export_bvh(tmp_path / "new/é.bvh", units=units)
    assert state() == before
    about = pigraph.inspect(exported.path)
    assert (about["frames"], about["fps"], about["joints"]) == (scene.frame_end, 24, 52)
    assert exported.path.read_text().count("CHANNELS 6") == 1
    assert worst_miss(scene, person, exported.path, scale) < 1e-4


def test_an_artist_s_rig_keeps_its_names_its_object_s_motion_and_bones_that_slide(scene, tmp_path):
    armature = build_mixamo_rig(prefix="my rig:", t_pose=True)
    scene.unit_settings.scale_length, armature.scale = 0.01, (1, 1, 1)
    scene.frame_start, scene.frame_end = 3, 7
    bpy.context.view_layer.update()
    pose(read_rig(armature), random_motion(5), 3)
    knee = armature.pose.bones["my rig:LeftLeg"]
    for frame in (3, 7):
        armature.location.x, knee.location.y = 50 * frame, frame
        armature.keyframe_insert("location", frame=frame)
        knee.keyframe_insert("location", frame=frame)
    path = pigraph.export_bvh(tmp_path / "a.bvh", armature.children[0]).path
    assert path.read_text().count("CHANNELS 6") == 2
    assert worst_miss(scene, armature, path) < 1e-4


def test_angles_do_not_jump_as_a_knee_passes_a_right_angle(scene, tmp_path):
    scene.render.fps, scene.frame_end = 30, 24
    pose(read_rig(figure := pigraph.add_figure()), performance(SEATED | {"calf": (140, 0, 0)}), 1)
    path = pigraph.export_bvh(tmp_path / "a.bvh").path
    values = np.loadtxt(path.read_text().splitlines()[-24:])
    assert np.ptp(values, axis=0).max() > 120
    assert np.abs(np.diff(values, axis=0)).max() < 20
    assert worst_miss(scene, figure, path) < 1e-4


def test_a_pose_is_one_frame_and_the_command_exports_from_a_file(tmp_path, capsys):
    for body in ("man", "girl"):
        name = pigraph.add_figure(body).name
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    assert run(["export", str(tmp_path / "a.blend"), "--out", str(tmp_path / "a.bvh"), "--person", name]) == 0
    assert "do not move" in capsys.readouterr().out
    assert pigraph.inspect(tmp_path / "a.bvh")["frames"] == 1


def test_refusals_write_nothing(tmp_path):
    with pytest.raises(pigraph.PiGraphError, match="no one to export"):
        pigraph.export_bvh(tmp_path / "a.bvh")
    pigraph.add_figure()
    for cause, name, options in (("must end in", "a.fbx", {}), ("Unknown unit", "a.bvh", {"units": "ft"})):
        with pytest.raises(pigraph.PiGraphError, match=cause):
            pigraph.export_bvh(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
