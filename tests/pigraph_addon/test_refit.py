import json

import bpy
import numpy as np
import pytest
from mathutils import Vector

import pigraph
from pigraph.learning.geometry.transforms import to_local
from pigraph.pigraph_addon.scene import select_only
from pigraph.tests.scenes import add, box, own, reopen, state, surface
from pigraph.tools.mixamo_rig import build_mixamo_rig


def move(thing, x=0.0, y=0.0, z=0.0, turn=0.0):
    thing.location += Vector((x, y, z))
    thing.rotation_euler.z += turn
    bpy.context.view_layer.update()


def on(thing, source):
    return to_local(np.array(thing.matrix_world), surface(source))


def bone(person, name):
    return np.array(person.matrix_world @ person.pose.bones[name].head)


def sight_error(person, point):
    """Degrees between the left eye's line and a point."""
    eye = person.pose.bones["eye_l"]
    line = (person.matrix_world @ eye.matrix @ eye.bone.matrix_local.inverted()).to_3x3() @ Vector((0, -1, 0))
    return np.degrees(line.angle(Vector(point) - Vector(bone(person, "eye_l"))))


def test_the_same_pose_prop_and_hand_made_change_follow_a_renamed_couch_and_can_be_gone_back_from(tmp_path):
    own("Couch", "couch")
    (person,) = pigraph.snapshot("sit-couch+read-book").people
    person.pose.bones["head"].rotation_quaternion.y += 0.08
    bpy.data.objects["Couch"].name = "Hero couch"
    reopen(tmp_path)
    person, couch, book = (bpy.data.objects[name] for name in ("Man", "Hero couch", "Book"))
    before, there = [on(couch, each) for each in (person, book)], surface(person)
    assert pigraph.refit().report == ("Nothing has moved.",)
    move(couch, 2, 1, turn=2.0)
    assert pigraph.beats()[0].moved == ("Hero couch",)
    pigraph.refit()
    assert all(np.abs(on(couch, each) - old).max() < 5e-3 for each, old in zip((person, book), before, strict=True))
    assert pigraph.beats()[0].moved == ()
    assert "'Hero couch' has been moved" in " ".join(pigraph.show_take(None, 1).report)
    assert np.abs(surface(person) - there).max() < 1e-4


def test_feet_stay_on_the_floor_when_the_seat_is_made_lower_and_its_scale_applied():
    chair = own("Chair", "chair")
    (person,) = pigraph.snapshot("sit-chair").people
    hips = bone(person, "pelvis")[2]
    chair.scale.z = 0.8
    select_only([chair], chair)
    bpy.ops.object.transform_apply()
    assert "a new one" not in " ".join(pigraph.refit(person).report)
    assert 0.06 < hips - bone(person, "pelvis")[2] < 0.12
    assert abs(surface(person)[:, 2].min()) < 0.012


def test_someone_who_was_moved_with_their_seat_is_not_moved_twice():
    stool = own("Stool", "stool")
    (person,) = pigraph.snapshot("sit-stool").people
    for each in (stool, person):
        move(each, 1.5)
    there = surface(person)
    assert pigraph.beats()[0].moved == ()
    pigraph.refit(person)
    assert np.abs(surface(person) - there).max() < 1e-3


def test_a_tv_is_watched_where_it_is_now(scene):
    (person,) = pigraph.snapshot("sit-couch+look-tv").people
    tv = scene.objects["Tv"]
    for thing in (o for o in scene.objects if o.get("pigraph_category") not in (None, "couch", "person", "floor")):
        move(thing, *(person.matrix_world.to_3x3() @ Vector((1.2, 0, 0))))
    middle, hips = (surface(tv).min(axis=0) + surface(tv).max(axis=0)) / 2, bone(person, "pelvis")
    assert sight_error(person, middle) > 15
    pigraph.refit()
    assert sight_error(person, middle) < 6
    assert np.linalg.norm(bone(person, "pelvis") - hips) < 0.03


def test_what_was_added_on_and_at_a_desk_comes_along(scene):
    (person,) = pigraph.snapshot("sit-chair+type-keyboard").people
    desk, others = scene.objects["Desk"], [person, scene.objects["Keyboard"], scene.objects["Chair"]]
    before = [on(desk, each) for each in others]
    move(desk, 2, turn=1.0)
    pigraph.refit()
    assert all(np.abs(on(desk, each) - old).max() < 0.01 for each, old in zip(others, before, strict=True))


def test_two_follow_one_couch_past_each_other_and_the_locked_are_left_and_named():
    couch = own("Couch", "couch")
    people = pigraph.snapshot("sit-couch | sit-couch").people
    before = [on(couch, person) for person in people]
    move(couch, *(bone(people[1], "pelvis") - bone(people[0], "pelvis"))[:2])
    assert pigraph.refit().people == people
    assert all(np.abs(on(couch, person) - old).max() < 0.02 for person, old in zip(people, before, strict=True))
    pigraph.lock(people[0])
    move(couch, y=3)
    staged = pigraph.refit()
    assert (staged.people, staged.report[-1]) == (people[1:], "'Man' is locked, and is left.")


def test_a_pose_that_is_in_the_way_of_something_gives_way_to_a_new_one_on_the_same_couch():
    couch, _ = own("Couch", "couch"), own("Other couch", "couch", location=(0, 3, 0))
    (person,) = pigraph.snapshot("sit-couch", on=couch, near=(0.6, 0, 0)).people
    box("Crate", (0.5, 0.9, 1.0), location=(*bone(person, "pelvis")[:2], 0))
    assert "a new one" in " ".join(pigraph.refit(person).report)
    assert abs(bone(person, "pelvis")[1]) < 0.6
    assert abs(bone(person, "pelvis")[0] - bpy.data.objects["Crate"].location.x) > 0.35


def test_an_artists_rig_follows_in_centimetres_and_its_object_stays(scene):
    scene.unit_settings.scale_length = 0.01
    rig, chair = build_mixamo_rig(), own("Chair", "chair", scale=(100,) * 3)
    rig.scale *= 100
    bpy.context.view_layer.update()
    pigraph.snapshot("sit-chair", rig=rig)
    before, place = surface(rig), rig.matrix_world.copy()
    move(chair, 150)
    pigraph.refit()
    assert np.abs(surface(rig) - before - (1.5, 0, 0)).max() < 2e-3
    assert rig.matrix_world == place


def test_a_record_from_before_refit_opens_and_finds_its_seat_again():
    stool = own("Stool", "stool")
    (person,) = pigraph.snapshot("sit-stool").people
    record = json.loads(person["pigraph_beat"])
    del record["whereabouts"], record["beat"]["chosen"], record["beat"]["near"]
    person["pigraph_beat"] = json.dumps(record)
    move(stool, 2)
    pigraph.refit(person)
    assert abs(bone(person, "pelvis")[0] - 2) < 0.2


def test_pins_outlast_saving_takes_and_a_new_body_and_go_with_the_person(tmp_path):
    (person,) = pigraph.snapshot("sit-chair", body="man").people
    there, place = surface(person), np.array(pigraph.pin(person, "left foot").objects[0].location)
    assert (np.abs(surface(person) - there).max(), pigraph.beats()[0].takes) == (0, 1)
    reopen(tmp_path)
    for change in (pigraph.another_take, lambda: pigraph.edit_beat(body="woman")):
        change()
        (told,) = pigraph.beats()
        assert (told.moved, told.pins["left_foot"].hide_render) == ((), True)
        assert np.linalg.norm(np.array(pigraph.pin(None, "left_foot").objects[0].location) - place) < 0.01
    pigraph.remove()
    assert not [o for o in bpy.data.objects if o.type == "EMPTY"]


def test_a_moved_pin_takes_the_hand_and_its_cup_along_upright():
    staged = pigraph.snapshot("stand-floor+drink-cup")
    (person,), (cup,) = staged.people, staged.objects
    (empty,) = pigraph.pin(person, "right_hand").objects
    shift, start, tilt = Vector((-0.1, -0.2, -0.3)), cup.matrix_world.translation.copy(), cup.matrix_world[2][2]
    move(empty, *(person.matrix_world.to_3x3() @ shift))
    pigraph.refit()
    assert (cup.matrix_world.translation - start - person.matrix_world.to_3x3() @ shift).length < 0.08
    assert cup.matrix_world[2][2] > tilt - 0.15


def test_a_hand_is_laid_on_an_object_and_follows_it_and_the_eyes_follow_an_empty():
    (person,) = pigraph.snapshot("stand-floor").people
    post = box("Post", (0.3, 0.3, 1.0), location=person.matrix_world @ Vector((0.4, -0.4, 0)))
    pigraph.pin(person, "left_hand", at=post)
    bird = add("Bird", location=person.matrix_world @ Vector((1.5, -2, 2)))
    pigraph.pin(person, "eyes", at="Bird")
    move(post, z=0.1)
    pigraph.refit()
    assert np.abs(bone(person, "middle_01_l") - post.location - (0, 0, 1.02)).max() < 0.15
    assert 1.1 < bone(person, "middle_01_l")[2] < 1.14
    assert sight_error(person, bird.location) < 2
    pigraph.unpin(person, "eyes")
    assert list(pigraph.beats()[0].pins) == ["left_hand"]


def test_a_pin_that_cannot_be_kept_is_refused_with_the_cause_and_changes_nothing():
    (person,) = pigraph.snapshot("stand-floor").people
    before = state()
    for part, at, cause in (
        ("left_hand", (0, 0, 3), r"left hand is \d+ cm out of reach"),
        ("nose", None, "Unknown part 'nose'"),
        ("eyes", (1, 2), "three numbers"),
        ("eyes", (0, 0, float("nan")), "not finite"),
        ("eyes", "Man body", "moves with"),
    ):
        with pytest.raises(pigraph.PiGraphError, match=cause):
            pigraph.pin(person, part, at)
    with pytest.raises(pigraph.PiGraphError, match="no pin of the eyes"):
        pigraph.unpin(person, "eyes")
    assert state() == before


def test_a_raised_hand_leaves_the_hips_on_the_seat_between_its_arms():
    (person,) = pigraph.snapshot("A woman sits on the chair").people
    before = [bone(person, name) for name in ("pelvis", "foot_l", "foot_r")]
    move(pigraph.pin(person, "right_hand").objects[0], z=0.35)
    pigraph.refit()
    assert np.array([bone(person, name) for name in ("pelvis", "foot_l", "foot_r")]) == pytest.approx(
        np.array(before), abs=0.025
    )
