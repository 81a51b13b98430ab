import json
import subprocess
import sys

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

import pigraph
from pigraph.pigraph_addon.staging.beats import read_beat
from pigraph.tests.scenes import add, box, own, state, surface
from pigraph.tools.mixamo_rig import build_mixamo_rig


def hips(armature, bone="pelvis"):
    bpy.context.view_layer.update()
    return np.array(armature.matrix_world @ armature.pose.bones[bone].head)


def edit_beat(armature, edit):
    record = json.loads(armature["pigraph_beat"])
    edit(record)
    armature["pigraph_beat"] = json.dumps(record)


def test_an_empty_scene_gets_a_person_a_seat_and_a_floor(scene):
    staged = pigraph.snapshot("sit-chair", seed=1)
    assert {o.get("pigraph_category") for o in scene.objects if o.type != "LIGHT"} == {"person", "chair", "floor", None}
    assert staged.people[0].name == "Woman"
    assert np.linalg.norm(hips(staged.people[0])[:2] - staged.objects[0].location[:2]) < 0.3
    assert staged.scores[0]["penetration"] < 0.04


@pytest.mark.parametrize("unit", [1, 0.01])
def test_the_artists_couch_and_floor_are_used_and_their_edit_goes_on(scene, unit):
    scene.unit_settings.scale_length = unit
    sofa = own("Sofa.001", "couch", location=np.array([4, 1, 2]) / unit, rotation_euler=(0, 0, 2), scale=[1 / unit] * 3)
    box("Plane", np.array([12, 12, 0.05]) / unit, location=(0, 0, 1.95 / unit))
    bpy.context.view_layer.objects.active = sofa
    sofa.select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")
    before = state()[0]
    (person,) = pigraph.snapshot("sit-couch").people
    after = state()[0]
    assert {name: after[name] for name in before} == before
    assert set(after) - set(before) - set(bpy.data.collections["PiGraph studio"].objects.keys()) == {
        "Man",
        "Man body",
    }
    assert np.linalg.norm(hips(person)[:2] * unit - (4, 1)) < 1
    assert 2.4 < hips(person)[2] * unit < 2.7
    assert surface(person)[:, 2].min() == pytest.approx(2, abs=0.03)


def test_a_second_person_keeps_clear_of_the_first():
    (first,), second = pigraph.snapshot("sit-couch").people, pigraph.snapshot("sit-couch")
    assert np.linalg.norm(hips(first) - hips(second.people[0])) > 0.35
    assert sum(o.get("pigraph_category") == "floor" for o in bpy.data.objects) == 1


def test_another_take_after_reopening_changes_one_pose_and_keeps_the_seat(tmp_path):
    for x in (0, 2, 4):
        own("Chair", "chair", location=(x, 0, 0))
    pigraph.snapshot("sit-chair | stand-floor", seed=3, body="boy")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    boy = bpy.data.objects["Boy"]
    before, place, shape = state(), hips(boy), surface(boy)
    for take in (1, 2):
        assert pigraph.another_take("Boy").people == (boy,)
        assert (read_beat(boy).beat.seed, read_beat(boy).beat.take) == (3, take)
        assert np.linalg.norm(hips(boy) - place) < 0.4
    after = state()
    assert np.abs(surface(boy) - shape).max() > 0.01
    assert after[1:] == before[1:]
    assert {name for name in after[0] if after[0][name] != before[0][name]} <= {"Boy", "Boy body", "Camera"}


def test_an_artists_rig_sits_and_is_taken_again():
    armature, chair = build_mixamo_rig(t_pose=True), own("Chair", "chair", location=(0.2, 0, 0))
    for staged in (pigraph.snapshot("sit-chair", rig="Armature"), pigraph.another_take()):
        assert (staged.people, staged.objects) == ((armature,), ())
        assert np.linalg.norm(hips(armature, "mixamorig:Hips") - (0.2, 0, 0.55)) < 0.3
        assert KDTree(surface(armature)).query(surface(chair))[0].min() < 0.05


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text": "juggle-couch"}, "juggle"),
        ({"text": "sit-couch | sit-zeppelin"}, "zeppelin"),
        ({"body": "robot"}, "robot"),
        ({"seed": -1}, "seed"),
        ({"model": "gone.pigraph"}, "gone.pigraph"),
        ({"library": "nowhere"}, "nowhere"),
        ({"rig": "Anna"}, "Anna"),
        ({"rig": "Crate"}, "not an armature"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(options, cause):
    box("Crate").select_set(True)
    before = state()
    with pytest.raises(pigraph.PiGraphError, match=cause):
        pigraph.snapshot(**{"text": "sit-couch"} | options)
    assert state() == before


def test_another_take_refuses_no_one_a_locked_beat_and_a_newer_one():
    with pytest.raises(pigraph.PiGraphError, match="No one"):
        pigraph.another_take()
    (person,) = pigraph.snapshot("stand-floor").people
    for edit, cause in (
        (lambda record: record["beat"].update(locked=True), "'Man' is locked"),
        (lambda record: record.pop("beat"), r"'Man'.*damaged"),
        (lambda record: record.update(version=2), r"'Man'.*newer PiGraph"),
    ):
        edit_beat(person, edit)
        before = state()
        with pytest.raises(pigraph.PiGraphError, match=cause):
            pigraph.another_take()
        assert state() == before


def test_the_text_names_people_and_picks_bodies_unless_a_body_is_given():
    first = pigraph.snapshot("Anna sits on the couch. An old man stands.", seed=1).people
    assert first[0].name == "Anna"
    assert first[1].data["pigraph_body"] == "old_man"
    assert pigraph.snapshot("A girl stands", body="boy").people[0].data["pigraph_body"] == "boy"


def test_what_is_understood_and_not_staged_is_in_the_report():
    text = "A man sits on the chair and laughs"
    (skipped,) = pigraph.parse(text)[0].skipped
    assert skipped in pigraph.snapshot(text).report


def test_people_of_one_body_wear_different_colours():
    people = [*pigraph.snapshot("stand-floor | stand-floor", body="man").people]
    people += pigraph.snapshot("stand-floor", body="man").people
    tops = [next(m.diffuse_color[:3] for m in p.children[0].data.materials if " top" in m.name) for p in people]
    assert pdist(tops).min() > 0.1


def test_the_users_word_names_their_object_in_the_text_and_in_the_scene(scene, tmp_path):
    seat = own("Squashy.003", "couch", location=(3, 0, 0))
    (tmp_path / "words.txt").write_text("squashy = couch\n")
    staged = pigraph.snapshot("A woman sits on the squashy", words=tmp_path / "words.txt")
    for result in (staged, pigraph.another_take()):
        assert result.objects == ()
        assert KDTree(surface(result.people[0])).query(surface(seat))[0].min() < 0.05
    assert pigraph.beats()[0].actions == ("sit-couch",)


def test_an_object_named_by_the_texts_synonym_is_used():
    own("Divan", "couch")
    assert pigraph.snapshot("A man sits on the divan").objects == ()


def test_a_word_whose_meaning_is_not_known_here_stops_only_its_own_sentences():
    words = {"blimp": "zeppelin", "squashy": "couch"}
    assert pigraph.parse("A man sits on the squashy", words=words)[0].actions == ["sit-couch"]
    with pytest.raises(pigraph.PiGraphError, match="zeppelin"):
        pigraph.parse("A man sits on the blimp", words=words)


def test_the_scenes_own_things_are_nouns():
    with pytest.raises(pigraph.PiGraphError, match="plinth"):
        pigraph.parse("A man sits on the plinth")
    box("Marble Plinth.002")
    box("Cube")["pigraph_category"] = "sarcophagus"
    assert pigraph.parse("A man sits on the plinth")[0].actions == ["sit-plinth"]
    assert pigraph.parse("A man lies on the sarcophagus")[0].actions == ["lie-sarcophagus"]


def test_parsing_loads_neither_blender_nor_scipy(tmp_path):
    code = "import sys, pigraph; pigraph.parse('A man sits on a sofa'); assert not {'bpy', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, timeout=60)


def test_a_camera_follows_the_people_until_the_artist_moves_it(scene):
    own("Chair", "chair", location=(6, 0, 0))
    pigraph.snapshot("stand-floor")
    camera, lamps = scene.camera, {o for o in scene.objects if o.type == "LIGHT"}
    for person in (pigraph.snapshot("sit-chair").people[0], scene.objects["Man"]):
        x, y, depth = world_to_camera_view(scene, camera, Vector(hips(person)))
        assert 0 < x < 1 and 0 < y < 1 and depth > 0
    camera.location.z += 0.1
    place = camera.matrix_basis.copy()
    pigraph.snapshot("lie-bed")
    assert camera.matrix_basis == place
    assert {o for o in scene.objects if o.type in ("LIGHT", "CAMERA")} == {camera, *lamps} != {camera}


@pytest.mark.parametrize("setting", ["energy", "size"])
def test_a_lamp_that_the_artist_has_adjusted_is_not_aimed_again(scene, setting):
    own("Chair", "chair", location=(6, 0, 0))
    pigraph.snapshot("stand-floor")
    key, fill = scene.objects["Key"], scene.objects["Fill"]
    setattr(key.data, setting, 1.1 * getattr(key.data, setting))
    adjusted, place = (key.data.energy, key.data.size, key.location[:]), fill.location[:]
    pigraph.snapshot("sit-chair")
    assert (key.data.energy, key.data.size, key.location[:]) == adjusted
    assert fill.location[:] != place


def test_a_truth_value_is_no_seed_and_no_take(scene):
    with pytest.raises(pigraph.PiGraphError, match="The seed True is not a whole number"):
        pigraph.snapshot("stand-floor", seed=True)
    person = pigraph.snapshot("stand-floor", seed=np.int64(1)).people[0]
    with pytest.raises(pigraph.PiGraphError, match="has no take True"):
        pigraph.show_take(person, True)


def test_the_artists_camera_and_light_are_left_alone(scene):
    add("Eye", bpy.data.cameras.new("Eye"))
    add("Sun", bpy.data.lights.new("Sun", "SUN"))
    before = state()[0]
    pigraph.snapshot("stand-floor")
    assert {name: now for name, now in state()[0].items() if scene.objects[name].type in ("LIGHT", "CAMERA")} == before
