import json

import bpy
import numpy as np
import pytest

import pigraph
from pigraph import PiGraphError
from pigraph.pigraph_addon import tags
from pigraph.pigraph_addon.cli import run
from pigraph.pigraph_addon.gestures.records import gestures_on
from pigraph.pigraph_addon.writing.keys import action_of, curves_of
from pigraph.tests.scenes import add, box, reopen, state
from pigraph.tools.mixamo_rig import build_mixamo_rig


@pytest.fixture
def person():
    figure = pigraph.add_figure("woman")
    bpy.context.scene.frame_end = 30
    return figure


def at(person, bone, frame, end="head"):
    bpy.context.scene.frame_set(frame)
    return (
        np.array(person.matrix_world @ getattr(person.pose.bones[bone], end))
        * bpy.context.scene.unit_settings.scale_length
    )


def off_by(person, bone, frame, point):
    """Degrees between a bone and the line to a point."""
    head, tail = at(person, bone, frame), at(person, bone, frame, "tail")
    one, other = tail - head, point - head
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(one, other)), one @ other))


def told(person):
    return [(each.name, each.frame) for each in gestures_on(person)]


def keys(person):
    return {(c.data_path, c.array_index): [k.co[:] for k in c.keyframe_points] for c in curves_of(person)}


def touch(place):
    return {"segments": [{"path": {"touches": [{"place": place}], "hold": 0.2}}]}


def test_an_empty_scene_gets_someone_who_breathes_and_a_camera(scene):
    made = pigraph.gesture("Thumbs Up", body="boy")
    assert (made.person.name, bool(scene.camera), "Floor" in scene.objects) == ("Boy", True, True)
    assert at(made.person, "hand_r", made.segments[-1][2])[2] > at(made.person, "hand_r", 1)[2] + 0.15
    later = range(made.frames.stop, made.frames.stop + 120, 15)
    assert 0.001 < np.ptp([at(made.person, "head", frame) for frame in later], axis=0).max() < 0.02
    assert np.ptp([at(made.person, "foot_l", frame) for frame in (1, *later)], axis=0).max() < 1e-6


def test_finger_and_eyes_go_to_each_target_in_turn_in_any_units(scene):
    scene.unit_settings.scale_length = 0.01
    person, other = pigraph.add_figure("woman"), pigraph.add_figure("man")
    other.location, scene.cursor.location = (-100, -200, 0), (-60, -200, 60)
    lamp = box("Lamp", (20, 20, 20), location=(30, -200, 150))
    made = pigraph.gesture("point", at=[lamp, other.name, "cursor"], hand="right")
    face = at(other, "eye_l", 1) / 2 + at(other, "eye_r", 1) / 2
    assert made.person == person
    for aim, (*_, last), point in zip(made.aims, made.segments, [(0.3, -2, 1.6), face, (-0.6, -2, 0.6)], strict=True):
        knuckle, tip = at(person, "index_01_r", aim.frame), at(person, "index_03_r", aim.frame, "tail")
        line, wanted = tip - knuckle, point - tip
        assert line @ wanted / np.linalg.norm(line) / np.linalg.norm(wanted) > np.cos(np.radians(3))
        assert off_by(person, "eye_l", last - 6, point) < 2


@pytest.mark.parametrize("carried", [False, True])
def test_a_location_may_be_an_object_that_moves(person, scene, carried):
    mover = add("Mover", location=(0.1, -0.35, 1.1))
    mover.keyframe_insert("location", frame=1)
    mover.location = (-0.3, -0.3, 1.3)
    mover.keyframe_insert("location", frame=40)
    mark = add("Mark", parent=None if carried else mover)
    if carried:
        mark.constraints.new("COPY_LOCATION").target = mover
    made = pigraph.gesture(touch("spot") | {"locations": {"spot": [0, 0.3, 0]}}, locations={"spot": mark}, frame=10)
    (met,) = made.touches
    tip = at(person, f"index_03_{met.hand[0]}", met.frame, "tail")
    assert np.linalg.norm(tip - mark.matrix_world.translation) < 0.015


def test_what_is_out_of_reach_is_reported_with_its_distance(person):
    made = pigraph.gesture(touch("target"), at=(0, -2, 1.3))
    assert 0.9 < made.touches[0].miss < 1.5
    assert f"{100 * made.touches[0].miss:.0f} cm out of reach" in made.report[1]


def test_gestures_replace_put_off_outlast_saving_and_come_off_exactly(person, scene, tmp_path):
    box("Lamp", location=(-1, -3, 1))
    before = state()
    short = pigraph.gesture("nod", count=1)
    pointed = pigraph.gesture("point", at="lamp", frame=short.frames[-1])
    held = at(person, "hand_r", pointed.segments[0][2])
    scene.frame_set(1)
    bpy.data.objects["Lamp"].name = "Light"
    reopen(tmp_path)
    person, scene = bpy.data.objects["Figure"], bpy.context.scene
    long = pigraph.gesture("nod", count=4)
    assert told(person) == [("nod", 1), ("point", long.frames[-1])]
    assert (len(bpy.data.actions), scene.frame_end) == (1, gestures_on(person)[1].last)
    moved = pointed.segments[0][2] + long.frames[-1] - short.frames[-1]
    assert at(person, "hand_r", moved) == pytest.approx(held, abs=0.02)
    pigraph.remove_gesture(frame=moved)
    assert (told(person), scene.frame_end) == ([("nod", 1)], long.frames[-1])
    assert at(person, "hand_r", moved) == pytest.approx(at(person, "hand_r", 1), abs=0.02)
    scene.frame_set(1)
    pigraph.remove_gesture()
    bpy.data.objects["Light"].name = "Lamp"
    assert (state(), person.animation_data) == (before, None)


@pytest.mark.parametrize("how", ["bezier", "cycles", "strip"])
def test_an_artists_keys_play_on_round_a_gesture_and_come_back(scene, how):
    rig, wrist, scene.frame_end = build_mixamo_rig(), "mixamorig:RightHand", 90
    arm = rig.pose.bones["mixamorig:RightArm"]
    arm.rotation_mode = "YZX"
    for frame, angle in ((1, 0), (12, 0.5), (24, 0)) if how == "cycles" else ((1, 0), (10, 0.5), (80, -0.2), (90, 0)):
        arm.rotation_euler.x = angle
        arm.keyframe_insert("rotation_euler", frame=frame)
    own = action_of(rig)
    for curve in curves_of(rig) if how == "cycles" else ():
        curve.modifiers.new("CYCLES")
    if how == "strip":
        rig.animation_data.nla_tracks.new().strips.new("own", 1, own)
        rig.animation_data.action = None
    outside = (5, 15, 75, 85)
    was, own_keys = [at(rig, wrist, frame) for frame in outside], keys(rig)
    before = state()
    made = pigraph.gesture(touch("target"), at=(-0.2, -0.4, 1.3), frame=20, hand="right")
    assert made.frames[-1] < 75
    assert np.linalg.norm(at(rig, "mixamorig:RightHandIndex3", made.touches[0].frame) - (-0.2, -0.4, 1.3)) < 0.04
    assert np.array([at(rig, wrist, frame) for frame in outside]) == pytest.approx(np.array(was), abs=1e-3)
    pigraph.remove_gesture(rig)
    assert (state(), keys(rig), action_of(rig)) == (before, own_keys, None if how == "strip" else own)


def test_keys_that_the_artist_sets_afterwards_stay(person):
    pigraph.gesture("nod")
    person.pose.bones["thigh_l"].rotation_quaternion = (0.8, 0.6, 0, 0)
    person.pose.bones["thigh_l"].keyframe_insert("rotation_quaternion", frame=5)
    foot = at(person, "foot_l", 1)
    pigraph.gesture("shake head")
    pigraph.remove_gesture()
    assert at(person, "foot_l", 9) == pytest.approx(foot)
    assert not tags.has(action_of(person), tags.GESTURES)


@pytest.mark.parametrize("by_keys", [False, True])
def test_a_hand_that_holds_something_is_left_alone(person, by_keys):
    grip = at(person, "middle_01_r", 1)
    if by_keys:
        box("Thing", (0.05, 0.05, 0.1), location=grip).keyframe_insert("location", frame=1)
    else:
        box("Thing", (0.05, 0.05, 0.1), parent=person, parent_type="BONE", parent_bone="hand_r")
    made = pigraph.gesture("stop")
    assert "left hand" in made.report[0]
    assert at(person, "middle_01_r", made.segments[0][2]) == pytest.approx(grip, abs=0.02)


@pytest.mark.parametrize(
    ("gesture", "options", "cause"),
    [
        ("wavy", {}, "Did you mean 'wave'"),
        ({"segments": [{"path": {"hold": -1}}]}, {}, r"segments\[0\].path.hold"),
        ("wave", {"at": "cursor"}, "has no target"),
        ("point", {"at": "Nothing"}, "Unknown object"),
        ("point", {"at": (1, 2)}, "three numbers"),
        ("wave", {"hand": "foot"}, "Unknown hand"),
        ("wave", {"frame": -3}, "before the scene's first"),
        ("wave", {"frame": 1.5}, "whole number"),
        ("count", {"count": 40}, "goes up to"),
        (touch({"object": "Gone"}), {}, "Unknown object"),
    ],
)
def test_a_refusal_leaves_the_scene_as_it_was(person, gesture, options, cause):
    pigraph.gesture("nod", count=1)
    before = state(), keys(person)
    with pytest.raises(PiGraphError, match=cause):
        pigraph.gesture(gesture, **options)
    assert (state(), keys(person)) == before


def test_a_refusal_adds_no_one_and_unkeys_a_rig_that_does_not_obey(person):
    before = state()
    with pytest.raises(PiGraphError, match="goes up to"):
        pigraph.gesture("count", count=40, body="girl")
    assert state() == before
    person.pose.bones["lowerarm_r"].constraints.new("LIMIT_ROTATION").use_limit_x = True
    person.pose.bones["lowerarm_r"].constraints[0].owner_space = "LOCAL"
    before = state()
    with pytest.raises(PiGraphError, match="does not follow"):
        pigraph.gesture("stop")
    assert (state(), person.animation_data) == (before, None)


def test_a_newer_record_is_refused(person):
    pigraph.gesture("nod")
    action_of(person)[tags.GESTURES] = json.dumps({"version": 99})
    with pytest.raises(PiGraphError, match="newer"):
        pigraph.remove_gesture()


def test_gestures_follow_a_new_take_and_a_refit_and_go_with_the_person(scene):
    (person,) = pigraph.snapshot("sit-stool").people
    seated = at(person, "hand_r", 1)
    middle = pigraph.gesture("stop").segments[0][2]
    scene.frame_set(middle)
    with pytest.raises(PiGraphError):
        pigraph.show_take(person, 7)
    pigraph.another_take()
    pigraph.show_take(person, 1)
    assert at(person, "hand_r", 1) == pytest.approx(seated, abs=1e-4)
    raised = at(person, "hand_r", middle)
    assert raised[2] > seated[2] + 0.15
    bpy.data.objects["Stool"].location.x += 1
    pigraph.refit()
    assert at(person, "hand_r", middle) == pytest.approx(raised + np.array([1, 0, 0]), abs=0.03)
    assert (told(person), len(bpy.data.actions)) == ([("stop", 1)], 1)
    pigraph.remove()
    assert not bpy.data.actions


def test_a_walker_gestures_on_the_way_and_removing_the_walk_leaves_nothing(scene):
    rig = build_mixamo_rig()
    pigraph.gesture("nod")
    pigraph.animate("walk", rig=rig, start=(0, 0, 0), goal=(0, -3))
    assert not gestures_on(rig)
    foot, hand = (at(rig, f"mixamorig:Right{name}", 45) for name in ("Foot", "Hand"))
    pigraph.gesture("wave", frame=20)
    assert at(rig, "mixamorig:RightFoot", 45) == pytest.approx(foot, abs=1e-5)
    assert at(rig, "mixamorig:RightHand", 45)[2] > hand[2] + 0.3
    pigraph.remove_animation()
    assert not bpy.data.actions


def test_the_command_saves_a_scene_and_the_schema_as_it_was_played(tmp_path, capsys):
    out, saved = tmp_path / "a.blend", tmp_path / "mine.json"
    flags = ["--at", "-1,-2,1.5", "--at", "1,-2,1", "--seconds", "3", "--hand", "left", "--save-schema", str(saved)]
    assert run(["gesture", "point", "--out", str(out), *flags]) == 0
    assert "left hand" in capsys.readouterr().out
    written = json.loads(saved.read_text())
    assert ([each["at"] for each in written["targets"]], written["end"]) == ([[-1, -2, 1.5], [1, -2, 1]], 3)
    bpy.ops.wm.open_mainfile(filepath=str(out))
    assert bpy.context.scene.frame_end == gestures_on(bpy.data.objects["Woman"])[0].last
    assert run(["gesture", str(saved), "--clip", "1", "9", "--out", str(tmp_path / "b.blend")]) == 2
