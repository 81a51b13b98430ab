import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.io.folder import read_recording
from pigraph.learning.io.scans import read_scan
from pigraph.learning.io.tracks import read_captures
from pigraph.learning.model import load_model
from pigraph.learning.progress import finish
from pigraph.pigraph_addon.training.markers import MarkedRange, actions_in, add_ranges
from pigraph.pigraph_addon.training.recordings import scene_recordings
from pigraph.tests.scenes import box, expected_surface, save_recording, state, surface
from pigraph.tests.synthetic_tracks import pigraphs_json, saved


def assert_same(read, filed):
    np.testing.assert_allclose(*(c.motion.joints(c.character.skeleton)[0] for c in (read, filed)), atol=1e-3)
    np.testing.assert_allclose(read.bone_lengths, filed.bone_lengths, atol=1e-6)
    np.testing.assert_array_equal(read.present, filed.present)
    np.testing.assert_array_equal(read.measured, filed.measured)
    assert (read.noise, read.motion.fps) == (filed.noise, filed.motion.fps)


def test_a_scan_keeps_its_vertices_in_order_and_shows_its_labels(tmp_path):
    path, _ = save_recording(tmp_path)
    (scan,) = pigraph.import_scan(path).objects
    np.testing.assert_allclose(surface(scan), read_scan(path).mesh.vertices, atol=1e-6)
    seat, floor = (scan.data.materials[scan.data.polygons[face].material_index] for face in (0, -1))
    assert (seat.name, floor.name) == ("chair:seat", "floor")
    assert seat.diffuse_color[:] != floor.diffuse_color[:]
    np.testing.assert_allclose(scan.data.color_attributes.active_color.data[0].color, seat.diffuse_color, atol=0.01)


def test_a_track_plays_in_real_time_with_its_ranges_as_markers(scene, tmp_path):
    scene.render.fps = 50
    _, path = save_recording(tmp_path)
    (person,), (capture,) = pigraph.import_track(path).objects, read_captures(path)
    assert sorted((m.frame, m.name) for m in scene.timeline_markers) == [
        (18, "perch-chair start"),
        (90, "perch-chair end"),
    ]
    assert scene.frame_end == 1 + 19 * 5
    scene.frame_set(1 + 7 * 5)
    np.testing.assert_allclose(surface(person), expected_surface(capture.character, capture.motion, 7), atol=1e-3)


def test_two_bodies_that_come_and_go_read_back_after_reopening(tmp_path):
    path = saved(tmp_path, "two.json", pigraphs_json())
    assert len(pigraph.import_track(path).objects) == 2
    add_ranges([MarkedRange(2, 5, actions_in("stand-floor"))])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    (recording,) = finish(scene_recordings())
    assert not recording.people[1].present.all()
    for read, filed in zip(recording.people, read_captures(path), strict=True):
        assert_same(read, filed)


def test_the_scene_teaches_what_the_files_do_each_track_in_its_own_scan(tmp_path):
    files = [save_recording(tmp_path), save_recording(tmp_path, "hall", "throne", "reign", x=0.2)]
    box("Cube")
    for scan, track in files:
        pigraph.import_scan(scan)
        pigraph.import_track(track)
    for hidden in ("hall", "hall_take1"):
        bpy.data.objects[hidden].location.y += 3
        bpy.context.view_layer.layer_collection.children[hidden].exclude = True
    before = state()
    assert pigraph.learn(out=tmp_path / "scene.pigraph").actions == ("perch-chair", "reign-throne")
    assert state() == before
    pigraph.learn(tmp_path, out=tmp_path / "files.pigraph")
    ours, theirs = (load_model(tmp_path / f"{name}.pigraph").pigraphs for name in ("scene", "files"))
    for spec, pigraph_ in theirs.items():
        assert (ours[spec].frames, set(ours[spec].nouns)) == (pigraph_.frames, set(pigraph_.nouns))
        np.testing.assert_allclose(ours[spec].joint_weights, pigraph_.joint_weights, atol=0.1)
        np.testing.assert_allclose(ours[spec].postures[0].angles, pigraph_.postures[0].angles, atol=0.01)


def test_moved_and_renamed_markers_count(scene, tmp_path):
    pigraph.import_track(save_recording(tmp_path)[1])
    for marker in scene.timeline_markers:
        marker.name = marker.name.replace("perch", "rest")
    scene.timeline_markers["rest-chair end"].frame = 25
    assert finish(scene_recordings())[0].ranges == ((0.33, pytest.approx(1), actions_in("rest-chair"), ()),)


def test_a_character_animated_in_blender_teaches_a_verb(tmp_path):
    (person,) = pigraph.snapshot("sit-stool").people
    person.pose.bones["head"].keyframe_insert("rotation_quaternion")
    add_ranges([MarkedRange(1, 12, actions_in("perch-stool"))])
    learned = pigraph.learn(out=tmp_path / "a.pigraph")
    bpy.ops.wm.read_homefile(use_empty=True)
    staged = pigraph.snapshot("perch-stool", model=learned.path, body="woman")
    assert staged.scores[0]["gap"] < 0.03
    assert pigraph.another_take().people == staged.people


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [
        ([], "no action ranges"),
        (
            [MarkedRange(500, 510, actions_in("sit-chair"))],
            "No one is recorded during the range 'sit-chair' from frame 500",
        ),
        ([MarkedRange(1, 5, actions_in("sit-chair"), "Anna")], "Unknown person 'Anna'"),
    ],
)
def test_learning_nothing_is_refused_and_the_old_model_stays(scene, tmp_path, ranges, cause):
    pigraph.import_track(save_recording(tmp_path)[1])
    scene.timeline_markers.clear()
    add_ranges(ranges)
    (out := tmp_path / "old.pigraph").write_bytes(b"old")
    with pytest.raises(pigraph.PiGraphError, match=cause):
        pigraph.learn(out=out)
    assert out.read_bytes() == b"old"


def test_a_track_with_damaged_ranges_adds_nothing(tmp_path):
    _, track = save_recording(tmp_path)
    before = state()
    for text, cause in (("2-1,sit:chair", "forwards"), (f"0-1,sit:chair\n0-1,{'long' * 20}:chair", "too long")):
        track.with_suffix(".interactions.txt").write_text(text)
        with pytest.raises(pigraph.PiGraphError, match=cause):
            pigraph.import_track(track)
        assert state() == before


def test_a_real_recording_reads_back(data):
    track = data / "i3db" / "recordings" / "scene11_take1.csv"
    pigraph.import_scan(data / "i3db" / "scans" / "scene11.ply")
    pigraph.import_track(track)
    (read,), filed = finish(scene_recordings()), read_recording(track, data / "i3db")
    assert_same(read.people[0], filed.people[0])
    assert read.ranges == filed.ranges
    assert [thing.part.category for thing in read.room.things] == [thing.part.category for thing in filed.room.things]


def test_a_prop_that_is_carried_along_is_learned_as_held(scene, tmp_path):
    (person,) = pigraph.snapshot("grasp-bottle", body="man").people
    for frame, x in ((1, 0.0), (41, 0.15), (60, 2.0)):
        person.location.x = x
        person.keyframe_insert("location", frame=frame)
    scene.frame_set(60)
    add_ranges([MarkedRange(1, 41, actions_in("brandish-bottle"))])
    pigraph.learn(out=tmp_path / "held.pigraph")
    for posture in load_model(tmp_path / "held.pigraph").pigraphs["brandish-bottle"].postures:
        assert [hold.noun for hold in posture.holds] == ["bottle"]
