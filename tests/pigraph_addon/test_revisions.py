import shutil

import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.starter import STARTER_FILE
from pigraph.pigraph_addon.scene import select_only
from pigraph.pigraph_addon.staging import takes
from pigraph.tests.scenes import add, box, own, reopen, state, surface
from pigraph.tools.mixamo_rig import build_mixamo_rig

READING = "sit-couch+read-book"


class Near:
    """Points that equal others within a tenth of a millimetre. Rounding would tip some to either side."""

    def __init__(self, points):
        self.points = points

    def __eq__(self, other):
        return self.points.shape == other.points.shape and np.allclose(self.points, other.points, atol=1e-4, rtol=0)


def shown(but=()):
    """Each mesh of the scene in the world, with what carries it and its colours."""
    meshes = [o for o in bpy.context.scene.objects if o.type == "MESH" and o.name not in but]
    return {
        o.name: (Near(surface(o)), o.parent and o.parent.name, o.parent_bone, o.data.materials.keys()) for o in meshes
    }


def categories():
    found = [o.get("pigraph_category") for o in bpy.context.scene.objects]
    return sorted(category for category in found if category not in (None, "floor", "person"))


def test_every_take_comes_back_exactly_after_reopening(tmp_path):
    pigraph.snapshot("sit-chair", body="man")
    seen = []
    for change in (
        pigraph.another_take,
        lambda: pigraph.edit_beat(text="lie-bed"),
        lambda: pigraph.edit_beat(body="girl"),
        lambda: pigraph.edit_beat(text=READING),
        lambda: pigraph.edit_beat(left_handed=True),
        lambda: None,
    ):
        pigraph.beats()[0].person.pose.bones["head"].rotation_quaternion.z += 0.1  # the artist's fix
        seen.append((shown(), pigraph.beats()[0].actions))
        change()
    reopen(tmp_path)
    for number in (5, 4, 3, 2, 1, 6, 1, 4, 2, 6):
        assert not [line for line in pigraph.show_take(None, number).report if "Doubtful" in line]
        (told,) = pigraph.beats()
        assert (shown(), told.actions, told.take, told.takes) == (*seen[number - 1], number, 6)


def test_a_take_after_going_back_is_new_and_loses_none():
    pigraph.snapshot("sit-stool")
    seen = [shown()]
    for _ in range(2):
        pigraph.another_take()
        assert shown() not in seen
        seen.append(shown())
        pigraph.show_take(None, 1)
    pigraph.show_take(None, 2)
    assert shown() == seen[1]


def test_a_retake_keeps_the_seat_and_replaces_the_prop_with_its_like(scene):
    pigraph.snapshot(READING)
    couch, place, colours = scene.objects["Couch"], shown()["Couch"], shown()["Book"][3]
    (book,) = pigraph.another_take().objects
    assert categories() == ["book", "couch"]
    assert (scene.objects["Couch"], shown()["Couch"], book.name, shown()["Book"][3]) == (couch, place, "Book", colours)


def test_swapping_hands_moves_the_prop_to_the_other_hand():
    (cup,) = pigraph.snapshot("stand-floor+drink-cup").objects
    assert cup.parent_bone == "hand_r"
    (cup,) = pigraph.edit_beat(left_handed=True).objects
    assert (cup.parent_bone, categories()) == ("hand_l", ["cup"])


def test_changing_one_person_leaves_the_other_and_their_seat_alone():
    first, _ = pigraph.snapshot("sit-couch | sit-couch").people
    assert categories() == ["couch"]
    theirs = shown(but=["Man body"])
    for change in (pigraph.another_take, lambda p: pigraph.edit_beat(p, "sit-stool"), pigraph.remove):
        change(first)
        assert {name: shown()[name] for name in theirs} == theirs
    assert categories() == ["couch"]


def test_an_edit_keeps_a_seat_that_serves_and_removes_one_that_does_not(scene):
    (bed,) = pigraph.snapshot("sit-bed").objects
    assert pigraph.edit_beat(actions=["lie-bed"]).objects == ()
    assert scene.objects["Bed"] == bed
    assert pigraph.beats()[0].source == "sit-bed"
    pigraph.edit_beat(text="sit-stool")
    assert categories() == ["stool"]


def track_to(seat):
    add("Target").constraints.new("TRACK_TO").target = seat


@pytest.mark.parametrize(
    "change",
    [
        lambda seat: setattr(seat.location, "x", seat.location.x + 0.05),
        lambda seat: setattr(seat, "name", "Hero couch"),
        lambda seat: setattr(seat.data.vertices[0].co, "z", 0.3),
        lambda seat: setattr(seat.data.materials[0], "diffuse_color", (1, 0, 0, 1)),
        lambda seat: seat.modifiers.new("Bevel", "BEVEL"),
        lambda seat: seat.keyframe_insert("location"),
        lambda seat: add("Note", parent=seat),
        lambda seat: box("Cat", (0.2, 0.2, 0.2), location=(*seat.location[:2], 0.45)),
        track_to,
    ],
)
def test_what_the_artist_has_changed_or_built_on_is_never_taken_away(scene, change):
    (seat,) = pigraph.snapshot("sit-couch").objects
    change(seat)
    pigraph.edit_beat(text="stand-floor")
    pigraph.remove()
    assert seat in scene.objects.values()


def test_a_retake_keeps_a_seat_that_was_renamed():
    chairs = [own("Chair", "chair", location=(x, 0, 0)) for x in range(0, 12, 2)]
    (person,) = pigraph.snapshot("sit-chair").people
    place = person.location.copy()
    for chair in chairs:
        chair.name = "Old chair"
    for _ in range(3):
        assert (pigraph.another_take().people[0].location - place).length < 0.5


def test_a_new_body_keeps_the_name_and_all_that_refers_to_the_person(scene):
    (person,) = pigraph.snapshot("sit-chair", body="man").people
    person.name = "Ade"
    hat = box("Hat", (0.1, 0.1, 0.1), parent=person, parent_type="BONE", parent_bone="head")
    aim = add("Aim").constraints.new("TRACK_TO")
    aim.target = person
    (child,) = pigraph.edit_beat("Ade", body="boy").people
    assert (child.name, child.data["pigraph_body"], hat.parent, aim.target) == ("Ade", "boy", child, child)
    assert pigraph.show_take("Ade", 1).people == (person,)
    assert (person.name, hat.parent, aim.target) == ("Ade", person, person)
    assert sum(o.type == "ARMATURE" for o in scene.objects) == 1


def test_removing_leaves_nothing_of_any_take():
    pigraph.snapshot("stand-floor")
    before = state()
    pigraph.snapshot("sit-chair")
    pigraph.edit_beat(text="lie-bed", body="girl")
    pigraph.edit_beat(text="sit-stool")
    pigraph.remove()
    assert set(state()[0]) == set(before[0])
    assert [bpy.data.meshes.keys(), bpy.data.armatures.keys()] == before[1][:2]
    assert bpy.data.collections.keys() == before[1][4]


@pytest.mark.parametrize("animated", [False, True])
def test_an_artists_rig_goes_back_and_is_put_back(scene, animated):
    rig = build_mixamo_rig()
    if animated:
        rig.pose.bones["mixamorig:Head"].keyframe_insert("location")
    before, action = shown(), animated and rig.animation_data.action
    pigraph.snapshot("sit-chair", rig=rig)
    first = shown()
    pigraph.snapshot("lie-bed", rig=rig)
    assert categories() == ["bed"]
    pigraph.show_take(rig, 1)
    scene.frame_set(5)
    assert shown() == first
    pigraph.remove(rig)
    scene.frame_set(1)
    assert shown(but=["Floor"]) == before
    assert (animated and rig.animation_data.action) == action
    assert pigraph.beats() == []


def test_an_artists_rig_holds_its_prop_through_its_takes():
    rig = build_mixamo_rig()
    pigraph.snapshot("drink-cup", rig=rig)
    first = shown()
    assert first["Cup"][1:3] == ("Armature", "mixamorig:RightHand")
    pigraph.edit_beat(left_handed=True)
    assert shown()["Cup"][2] == "mixamorig:LeftHand"
    pigraph.show_take(rig, 1)
    assert shown() == first


def test_a_copy_of_a_person_is_changed_without_harm_to_the_original(scene):
    (person,) = pigraph.snapshot(READING).people
    first = shown()
    pigraph.another_take()
    second = shown()
    select_only([person, *person.children], person)
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    pigraph.edit_beat(copy, "stand-floor")
    pigraph.show_take(copy, 2)
    pigraph.remove(copy)
    assert shown() == second
    pigraph.show_take(person, 1)
    assert shown() == first


def test_a_model_that_is_gone_does_not_stop_another_take(tmp_path):
    model = shutil.copy(STARTER_FILE, tmp_path / "mine.pigraph")
    pigraph.snapshot("stand-floor", model=model)
    model.unlink()
    assert f"{model} is gone" in " ".join(pigraph.another_take().report)


def test_what_stands_on_a_desk_that_the_artist_kept_keeps_the_desk(scene):
    pigraph.snapshot("type-keyboard")
    scene.objects["Keyboard"].location.x += 0.01
    pigraph.edit_beat(text="stand-floor")
    assert categories() == ["desk", "keyboard"]


def test_going_back_says_what_has_moved_since():
    seat = own("Stool", "stool")
    pigraph.snapshot("sit-stool")
    pigraph.another_take()
    seat.location.x += 1
    assert "Doubtful: 'Stool' has been moved since this take." in pigraph.show_take(None, 1).report


def test_the_oldest_take_is_dropped_with_its_furniture(monkeypatch):
    monkeypatch.setattr(takes, "MOST_TAKES", 2)
    pigraph.snapshot("sit-chair")
    pigraph.edit_beat(text="sit-stool")
    pigraph.edit_beat(text="stand-floor")
    assert pigraph.beats()[0].takes == 2
    assert {o.get("pigraph_category") for o in bpy.data.objects} == {None, "floor", "person", "stool"}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pigraph.edit_beat(text="juggle-couch"), "juggle"),
        (lambda: pigraph.edit_beat(text="sit-chair | sit-bed"), "2 people"),
        (lambda: pigraph.edit_beat(actions=[]), "at least one"),
        (lambda: pigraph.edit_beat(actions=["sit-zeppelin"]), "zeppelin"),
        (lambda: pigraph.edit_beat(body="robot"), "robot"),
        (lambda: pigraph.edit_beat("Mann", text="sit-bed"), "Did you mean 'Man'"),
        (lambda: pigraph.edit_beat(text="sit-bed", words=["couch"]), "words"),
        (lambda: pigraph.another_take(model="gone.pigraph"), "gone.pigraph"),
        (lambda: pigraph.show_take("Man", 2), "no take 2"),
        (lambda: pigraph.remove("Stool"), "not an armature"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(call, cause):
    pigraph.snapshot("sit-stool")
    before = state()
    with pytest.raises(pigraph.PiGraphError, match=cause):
        call()
    assert state() == before


def test_a_locked_person_is_not_changed_until_unlocked():
    pigraph.snapshot("stand-floor")
    pigraph.lock()
    for call in (pigraph.another_take, pigraph.edit_beat, pigraph.remove, lambda: pigraph.show_take(None, 1)):
        with pytest.raises(pigraph.PiGraphError, match="locked"):
            call()
    pigraph.lock(locked=False)
    pigraph.remove()
    assert pigraph.beats() == []
