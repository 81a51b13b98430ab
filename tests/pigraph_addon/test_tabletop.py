"""Tabletop animations in the scene: replacing them, and what can be asked of one."""

import json

import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.manipulation.grasp_files import read_grasps
from pigraph.learning.progress import finish
from pigraph.pigraph_addon.cli import run
from pigraph.pigraph_addon.tables.plays import play_in_hand
from pigraph.pigraph_addon.tables.tabletop import KEYING, animating
from pigraph.pigraph_addon.training.markers import has_ranges
from pigraph.pigraph_addon.writing.keys import action_of
from pigraph.tests.scenes import own, reopen, state, surface
from pigraph.tools.mixamo_rig import build_mixamo_rig


def names():
    kinds = ("objects", "meshes", "armatures", "actions", "shape_keys", "collections")
    return [len(getattr(bpy.data, kind)) for kind in kinds], bpy.data.objects.keys(), bpy.data.actions.keys()


def in_picture(scene, points):
    local = np.c_[points, np.ones(len(points))] @ np.array(scene.camera.matrix_world.inverted()).T
    slope = scene.camera.data.sensor_height / 2 / scene.camera.data.lens
    return (np.abs(local[:, :2]) < -local[:, 2:3] * slope * (4 / 3, 1)).all()


def test_a_plot_is_keyed_marked_and_in_the_picture_and_playing_again_replaces_it(scene, tmp_path):
    scene.render.fps, scene.frame_start = 12, 10
    done = pigraph.tabletop(plot=["pour bottle cup", "drink cup"])
    (person,) = done.people
    assert [step.action for step in done.plot.steps] == ["pour", "drink"]
    assert [(marker.name, marker.frame) for marker in scene.timeline_markers] == [
        *zip(("1 (pour bottle cup)", "2 (drink cup)"), done.starts, strict=True)
    ]
    assert not has_ranges()
    assert action_of(person).frame_range[:] == (10, scene.frame_end)
    for frame in range(10, scene.frame_end, 9):
        scene.frame_set(frame)
        joints = [person.matrix_world @ person.pose.bones[name].tail for name in ("head", "hand_l", "hand_r")]
        assert in_picture(scene, np.vstack([joints, surface(bpy.data.objects["Bottle"])]))

    before = state()
    with pytest.raises(pigraph.PiGraphError, match=r"Step 2 \(drink cup\): cup is empty"):
        pigraph.tabletop(plot="drink cup; drink cup")
    assert state() == before

    first, spare = names(), bpy.data.objects["Cup"].copy()
    spare.animation_data_clear()
    scene.collection.objects.link(spare)
    spare.name, spare.location = "Spare", (3, 3, 0)
    reopen(tmp_path)
    again = pigraph.tabletop(plot=pigraph.save_plot(tmp_path / "plot.json"))
    assert again.plot == done.plot
    bpy.data.objects.remove(bpy.data.objects["Spare"])
    bpy.data.orphans_purge()
    assert names() == first
    assert len(bpy.context.scene.timeline_markers) == 2


def test_what_comes_next_where_a_cup_goes_and_a_grasp_of_ones_own(scene, tmp_path):
    scene.render.fps = 12
    done = pigraph.tabletop(plot="pour bottle cup", hands_only=True)
    assert len(surface(done.people[0])) < len(done.people[0].children[0].data.vertices) / 2
    likely = dict(pigraph.next_actions())
    assert sum(likely.values()) == pytest.approx(1)
    assert "drink cup" in likely
    assert "drink cup" not in dict(pigraph.next_actions(after=0))

    (heat,) = pigraph.show_places("Cup").objects
    table = surface(bpy.data.objects["Table"])
    assert (surface(heat)[:, :2] > table[:, :2].min(axis=0)).all()
    assert (surface(heat)[:, :2] < table[:, :2].max(axis=0)).all()
    assert surface(heat)[:, 2] == pytest.approx(table[:, 2].max(), abs=0.004)

    path = tmp_path / "grasps.json"
    with pytest.raises(pigraph.PiGraphError, match="does not hold"):
        pigraph.save_grasp(path)
    assert not path.exists()
    scene.frame_set(scene.frame_end // 2)
    pigraph.save_grasp(path, on="Bottle")
    assert [(grasp.on, grasp.touching.sum() > 2) for grasp in read_grasps(path)] == [(("bottle",), True)]
    longer = pigraph.tabletop(4, plot=done.plot, grasps=path)
    assert (len(longer.plot.steps), longer.plot.steps[0].objects) == (4, ("bottle", "cup"))
    assert "Heat" not in bpy.data.objects


def test_the_artists_mug_and_rig_are_used_and_then_put_back(scene):
    scene.render.fps = 12
    top = surface(own("Table", "table"))
    mug = own("Mug", "cup", location=(0.2, top[:, 1].min() + 0.22, top[:, 2].max()))
    rig = build_mixamo_rig()
    before, stood = state(), surface(mug)
    for seed in (0, 1):
        pigraph.tabletop(plot="move Mug", seed=seed, rig=rig)
        np.testing.assert_allclose(surface(mug), stood, atol=1e-5)
        scene.frame_set(scene.frame_end)
        assert np.abs(surface(mug) - stood).max() > 0.05
    assert bpy.data.actions.keys() == ["Armature (PiGraph)", "Mug (PiGraph)"]
    pigraph.remove_tabletop()
    assert (mug.animation_data and mug.animation_data.action, bpy.data.actions.keys()) == (None, [])
    assert {name: state()[0][name] for name in before[0]} == before[0]
    assert set(bpy.data.objects.keys()) - set(before[0]) <= {"Camera", "Key", "Fill", "Rim", "Floor"}

    mug.keyframe_insert("location")
    before = state()
    with pytest.raises(pigraph.PiGraphError, match="'Mug' cannot be moved: it is animated"):
        pigraph.tabletop(plot="move Mug")
    assert state() == before


def test_snapshots_and_a_tabletop_share_a_scene_and_a_deleted_person_leaves_nothing(scene):
    scene.render.fps = 12
    (person,) = pigraph.tabletop(plot="turn cup").people
    assert pigraph.beats() == []
    (other,) = pigraph.snapshot("sit-chair").people
    assert [told.person for told in pigraph.beats()] == [other]
    assert (other.location - person.location).length > 0.45
    with pytest.raises(pigraph.PiGraphError, match="plays a tabletop animation"):
        pigraph.snapshot("stand-floor", rig=person)
    bpy.data.objects.remove(person)
    pigraph.tabletop(plot="turn bottle")
    assert "Cup" not in bpy.data.objects
    assert other.name in scene.objects
    assert [marker.name for marker in scene.timeline_markers] == ["1 (turn bottle)"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"steps": 0}, "number of steps"),
        ({"seed": -1}, "seed"),
        ({"plot": "juggle cup"}, "Step 1.*juggle"),
        ({"plot": "gone.json"}, "gone.json"),
        ({"plot": ""}, "no steps"),
        ({"plot": [3]}, "A plot is"),
        ({"objects": ["botle"]}, "Did you mean 'bottle'"),
        ({"objects": {"cup": 1.5}}, "number of cups"),
        ({"at": "couch"}, "couch"),
        ({"hand": "both"}, "both"),
        ({"body": "robot"}, "robot"),
        ({"on": "Nothing"}, "Nothing"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, cause):
    before = state()
    with pytest.raises(pigraph.PiGraphError, match=cause):
        pigraph.tabletop(**options)
    assert state() == before


def test_the_command_writes_the_scene_and_the_plot(tmp_path, capsys):
    out, plot = tmp_path / "a.blend", tmp_path / "a.json"
    assert (
        run(["tabletop", "--steps", "2", "--objects", "cup=2,orange", "--out", str(out), "--save-plot", str(plot)]) == 0
    )
    assert [item["noun"] for item in json.loads(plot.read_text())["items"]] == ["cup", "cup", "orange"]
    bpy.ops.wm.open_mainfile(filepath=str(out))
    person, saved = play_in_hand()
    assert saved.plot == json.loads(plot.read_text())
    person["pigraph_plot"] = person["pigraph_plot"].replace('"version": 1', '"version": 99', 1)
    with pytest.raises(pigraph.PiGraphError, match="newer"):
        pigraph.next_actions()
    assert run(["tabletop"]) == 2
    assert "--save-plot" in capsys.readouterr().err


def test_the_scene_is_as_it_was_until_the_last_step_and_a_change_meanwhile_is_refused(scene):
    scene.render.fps = 12
    pigraph.tabletop(plot="move cup")
    scene.frame_set(5)
    before, work, shares = state(), animating(plot="turn cup"), []
    while not shares or shares[-1] < KEYING:
        shares.append(next(work).share)
        assert state() == before
    assert len(shares) > 3
    assert shares == sorted(shares)
    bpy.ops.mesh.primitive_cube_add(size=0.3, location=(3, 3, 0.15))
    before = state()
    with pytest.raises(pigraph.PiGraphError, match="scene was changed"):
        next(work)
    assert state() == before


def test_the_earlier_animation_may_be_deleted_while_the_next_is_made(scene):
    scene.render.fps = 12
    pigraph.tabletop(plot="move cup")
    next(work := animating(plot="turn cup"))
    bpy.data.batch_remove(list(scene.objects))
    assert [step.action for step in finish(work).plot.steps] == ["turn"]
    assert [marker.name for marker in scene.timeline_markers] == ["1 (turn cup)"]
