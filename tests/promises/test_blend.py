import json

import bpy
import numpy as np
import pytest

import pigraph
from pigraph import PiGraphError
from pigraph.learning.action_plots.files import read_plot
from pigraph.operators.boards.rows import has_changes
from pigraph.operators.gestures.segment_list import listed_schema
from pigraph.operators.tables.plot_list import listed_plot
from pigraph.pigraph_addon import tags
from pigraph.pigraph_addon.gestures.records import gestures_on
from pigraph.pigraph_addon.reading.labels import read_labels
from pigraph.pigraph_addon.training.track_records import read_track
from pigraph.pigraph_addon.walks.story_records import read_part
from pigraph.tests.promises.kept import enter, lost, told_of_the_blend
from pigraph.tests.promises.sample_blend import open_blend
from pigraph.tests.scenes import surface

ops = bpy.ops.pigraph


@pytest.fixture(autouse=True)
def _opened(release, registered, tmp_path):
    open_blend(release, tmp_path)


def person():
    (found,) = (each for each in bpy.context.scene.objects if each.type == "ARMATURE")
    return found


def pose():
    shown = person().evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([shown.matrix_world @ bone.head for bone in shown.pose.bones])


def test_no_body_is_kept(release, tmp_path):
    open_blend(release, tmp_path, with_bodies=False)
    bodies = [each for each in bpy.data.objects if any(modifier.type == "ARMATURE" for modifier in each.modifiers)]
    assert len(bodies) >= 6 and not any(body.data.vertices for body in bodies)
    assert all(mesh.users for mesh in bpy.data.meshes)


def test_the_beats_are_told_as_they_were(release):
    assert lost(json.loads((release / "told.json").read_text())["blend"], told_of_the_blend()) == []


def test_a_snapshot_has_its_takes_its_pin_and_its_lock():
    scene = enter("Snapshots")
    (beat,) = pigraph.beats()
    assert (beat.body, beat.take, beat.takes, [*beat.pins], beat.moved) == ("woman", 2, 2, ["left_foot"], ())
    with pytest.raises(PiGraphError, match="locked"):
        pigraph.another_take()
    pigraph.lock(locked=False)
    second = pose()
    pigraph.show_take(person(), 1)
    assert np.abs(pose() - second).max() > 0.005
    pigraph.show_take(person(), 2)
    np.testing.assert_allclose(pose(), second, atol=1e-4)
    pigraph.unpin()
    scene.objects["Crate"].location.x += 1
    pigraph.refit()
    assert (pose() - second)[0] == pytest.approx((1, 0, 0), abs=0.05)
    assert pigraph.another_take().scores[0]["gap"] < 0.02
    pigraph.remove()  # the cup goes too, as its digest still says that no one has touched it
    assert {each.get(tags.CATEGORY) for each in scene.objects} - {None, "floor"} == {"stool"}


def test_the_sidebar_holds_what_was_typed_and_chosen():
    given = enter("Snapshots").pigraph
    assert (given.text, given.body, given.seed, given.source) == ("sit-stool+drink-cup", "woman", 5, "FOLDER")
    assert (given.on.name, given.costs.reach, given.costs.rival.behaviour, given.graph.speed) == (
        "Crate",
        3,
        "run",
        1.5,
    )
    given = enter("Walk").pigraph.animation
    assert (given.text, given.seed, given.steering) == ("A boy walks to the stool", 4, "robot")
    given = enter("Storyboard").pigraph.storyboard
    assert (given.source, given.text.name, given.motion, given.aspect) == ("TEXT", "Hall", "keys", "4:3")
    assert (given.cast["ADA"].body, given.paper, given.per_page) == ("old_woman", "letter", "4")


def test_a_tabletop_animation_gives_its_plot_and_is_removed(release, tmp_path):
    scene, plot = enter("Tabletop"), read_plot(release / "plot.json")
    assert read_plot(pigraph.save_plot(tmp_path / "plot.json")) == plot
    assert listed_plot(bpy.context).items == plot.items
    scene.pigraph.tabletop.seed, scene.pigraph.tabletop.hand = 9, "left"
    ops.show_steps()
    assert (scene.pigraph.tabletop.seed, scene.pigraph.tabletop.hand) == (1, "right")
    assert len(pigraph.show_places("cup").objects) > 0
    pigraph.remove_tabletop()
    assert {each.get(tags.CATEGORY) for each in scene.objects} - {None, "floor"} == {"table", "chair"}
    assert not scene.timeline_markers


def test_a_walk_plays_and_is_removed():
    scene = enter("Walk")
    assert (read_part(person()).text, read_part(person()).seed) == ("A boy walks to the stool", 4)
    scene.frame_set(scene.frame_end)
    assert np.hypot(*(pose()[0] - scene.objects["Goal"].location)[:2]) < 1 and scene.timeline_markers
    pigraph.remove_animation()
    assert {each.get(tags.CATEGORY) for each in scene.objects} - {None, "floor"} == {"stool"}
    assert not scene.timeline_markers


def test_a_gesture_is_still_live_and_comes_off():
    scene = enter("Gesture")
    (saved,) = gestures_on(person())
    assert (saved.name, saved.hand, listed_schema(bpy.context).segments[0].path.hold) == ("wave", "left", 0.5)
    scene.pigraph.gesture.segments[0].hold = 3
    assert gestures_on(person())[0].last > saved.last + 4
    scene.frame_set(saved.last // 2 + 1)
    waving = pose()
    pigraph.remove_gesture(person())
    scene.frame_set(scene.frame_current)
    assert not gestures_on(person()) and np.abs(pose() - waving).max() > 0.2
    assert pigraph.map_bones(person()).bones["index_03_l"] is None


def test_a_storyboard_keeps_its_corrections_and_the_change_that_waits():
    scene = enter("Storyboard")
    assert has_changes(scene) and pigraph.board_beats()[2].text == "Hello."
    ops.restage()
    pigraph.storyboard(bpy.data.texts["Hall"], motion="keys", seed=2)
    wave, nod, speech = pigraph.board_beats()
    assert (wave.action, wave.locked, nod.seconds, speech.text) == ("wave", True, 3, "Good evening.")
    assert person().data[tags.BODY] == "old_woman"
    pigraph.remove_storyboard()
    assert not any(each.type in ("ARMATURE", "CAMERA") for each in scene.objects) and "Bench" in scene.objects


def test_an_imported_recording_is_learned_from(tmp_path):
    scene = enter("Capture")
    (scan,) = (each for each in scene.objects if tags.has(each, tags.SCAN))
    assert "chair:seat" in read_labels(scan.data, scan.data)[0].names and surface(scan)[:, 2].max() == pytest.approx(
        0.45
    )
    assert (read_track(person()).count, read_track(person()).fps) == (20, pytest.approx(10))
    assert pigraph.learn(out=tmp_path / "again.pigraph").actions == ("perch-chair",)


@pytest.mark.parametrize(
    ("name", "key", "use"),
    [
        ("Snapshots", tags.BEAT, pigraph.beats),
        ("Snapshots", tags.TAKES, lambda: (pigraph.lock(locked=False), pigraph.another_take())),
        ("Tabletop", tags.PLOT, pigraph.next_actions),
        ("Walk", tags.DEEDS, pigraph.remove_animation),
        ("Gesture", tags.GESTURES, pigraph.remove_gesture),
        ("Gesture", tags.BONES, lambda: pigraph.map_bones(person())),
        ("Storyboard", tags.SCRIPT, pigraph.board_beats),
        ("Storyboard", tags.ROLE, pigraph.remove_storyboard),
        ("Capture", tags.TRACK, lambda: read_track(person())),
        ("Capture", tags.LABELS, lambda: pigraph.snapshot("sit-chair")),
    ],
)
def test_a_newer_record_is_refused_by_name(name, key, use):
    enter(name)
    for owner in (*bpy.data.objects, *bpy.data.actions, *bpy.data.meshes, *bpy.data.scenes):
        if tags.has(owner, key):
            owner[key] = json.dumps(json.loads(owner[key]) | {"version": 99})
    with pytest.raises(PiGraphError, match=f"{key} was saved by a newer PiGraph"):
        use()


def test_so_is_a_newer_gesture_in_the_sidebar():
    given = enter("Gesture").pigraph.gesture
    given.schema = json.dumps(json.loads(given.schema) | {"version": 99})
    with pytest.raises(PiGraphError, match="newer PiGraph"):
        listed_schema(bpy.context)
