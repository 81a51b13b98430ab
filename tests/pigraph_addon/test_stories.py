"""Animations from a text in the scene: keys, markers, replacing, removing, and the artist's own things."""

import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.progress import finish
from pigraph.pigraph_addon.cli import run
from pigraph.pigraph_addon.training.markers import has_ranges
from pigraph.pigraph_addon.walks.stories import animating
from pigraph.pigraph_addon.writing.keys import action_of
from pigraph.tests.scenes import add, own, reopen, state
from pigraph.tools.mixamo_rig import build_mixamo_rig


def hips(person, frame, bone="pelvis"):
    bpy.context.scene.frame_set(frame)
    return np.array(person.matrix_world @ person.pose.bones[bone].head)


def test_it_is_keyed_marked_and_framed_and_the_next_replaces_it(scene, tmp_path):
    scene.frame_start = 10
    done = pigraph.animate("She walks to the couch, sits down, then gets up")
    (person,), (deeds,) = done.people, done.deeds
    assert [text for text, _ in deeds] == ["walk-couch > sit-couch", "stand-floor"]
    assert [marker.frame for marker in scene.timeline_markers] == [frame for _, frame in deeds]
    assert not has_ranges()
    assert action_of(person).frame_range[:] == (10, scene.frame_end)
    assert hips(person, deeds[1][1])[2] < hips(person, scene.frame_end)[2] - 0.2
    lids = []
    for frame in range(10, scene.frame_end):
        head = hips(person, frame, "head")
        x, y, depth = np.array(scene.camera.matrix_world.inverted())[:3] @ (*head, 1)
        assert max(abs(x) * 0.75, abs(y)) < -depth * scene.camera.data.sensor_height / 2 / scene.camera.data.lens
        lids.append(person.pose.bones["upperlid_l"].rotation_quaternion.angle)
    assert max(lids) > 0.6 > 5 * np.median(lids)

    before = state()
    with pytest.raises(pigraph.PiGraphError, match="nowhere"):
        pigraph.animate("walk", start="nowhere")
    with pytest.raises(pigraph.PiGraphError, match="speed"):
        pigraph.animate("walk", speed=0)
    assert state() == before

    reopen(tmp_path)
    pigraph.animate("He runs")
    objects = bpy.context.scene.objects
    assert [each.name for each in objects if each.type == "ARMATURE"] == ["Man"]
    assert "Couch" not in objects
    assert len(bpy.context.scene.timeline_markers) == 1
    pigraph.remove_animation()
    assert not bpy.data.actions
    assert not bpy.context.scene.timeline_markers
    with pytest.raises(pigraph.PiGraphError, match="no animation"):
        pigraph.remove_animation()


def test_an_artists_rig_sets_out_from_where_it_stands_and_is_put_back(scene):
    couch, rig = own("Sofa", "couch"), build_mixamo_rig()
    rig.location = (3, -2, 0)
    bone = next(bone.name for bone in rig.pose.bones if bone.name.endswith("Hips"))
    rest, place = hips(rig, 1, bone), couch.matrix_world.copy()
    done = pigraph.animate("walk-couch > sit-couch", rig=rig)
    assert (done.people, done.objects) == ((rig,), ())
    assert np.linalg.norm((hips(rig, 1, bone) - rest)[:2]) < 0.01
    assert np.linalg.norm(hips(rig, scene.frame_end, bone)[:2]) < 1.2
    with pytest.raises(pigraph.PiGraphError, match="walks in an animation"):
        pigraph.snapshot("sit-couch", rig=rig)
    pigraph.remove_animation()
    assert action_of(rig) is None
    assert np.allclose(hips(rig, 50, bone), rest)
    assert couch.matrix_world == place


def test_a_bevelled_curve_leads_to_an_empty_in_a_scene_of_centimetres(scene):
    scene.unit_settings.scale_length = 0.01
    data = bpy.data.curves.new("Path", "CURVE")
    spline, data.bevel_depth = data.splines.new("BEZIER"), 1
    spline.bezier_points.add(2)
    for point, place in zip(spline.bezier_points, [(0, 0, 0), (200, 120, 0), (400, 0, 0)], strict=True):
        point.co, point.handle_left_type, point.handle_right_type = place, "AUTO", "AUTO"
    path, goal = add("Path", data), add("Goal")
    goal.location, goal.rotation_euler.z = (550, -50, 0), 1.0
    (person,) = pigraph.animate("walk", curve=path, goal="Goal").people
    places = np.array([hips(person, frame)[:2] for frame in range(1, scene.frame_end + 1, 2)])
    for place in ((0, 0), (200, 120), (400, 0), (550, -50)):
        assert np.linalg.norm(places - place, axis=1).min() < 12
    with pytest.raises(pigraph.PiGraphError, match="'Goal' is not a curve"):
        pigraph.animate("walk", curve=goal)


def test_nothing_changes_until_the_end_and_a_scene_that_changed_is_refused(scene):
    table = own("Table", "table")
    before, work = state(), animating("walk-table")
    next(work)
    assert state() == before
    table.location.x += 1
    with pytest.raises(pigraph.PiGraphError, match="scene was changed"):
        finish(work)


def test_the_command_saves_the_scene_and_the_motion(scene, tmp_path, capsys):
    out, bvh = tmp_path / "a.blend", tmp_path / "a.bvh"
    assert run(["animate", "sneak", "--start", "0,0", "--goal", "-2,1,90", "--out", str(out), "--bvh", str(bvh)]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(out))
    end = bpy.context.scene.frame_end
    assert pigraph.inspect(bvh)["frames"] == end
    assert np.allclose(hips(bpy.data.objects["Man"], end)[:2], (-2, 1), atol=0.01)
    assert run(["animate", "He teleports to the couch", "--out", str(out)]) == 2
    assert "teleports" in capsys.readouterr().err
