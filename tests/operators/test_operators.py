import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import bpy
import pytest

import pigraph
from pigraph.learning.body.builtin import BODIES
from pigraph.learning.body.joints import NAMES
from pigraph.learning.gestures import schema
from pigraph.learning.io import scans, tracks
from pigraph.learning.screenplay.script import SIZES
from pigraph.operators.boards import settings as storyboard_settings
from pigraph.operators.gestures import words as gesture_words
from pigraph.operators.searches import known_nouns, known_specs, known_verbs
from pigraph.operators.training import importing
from pigraph.pigraph_addon.gestures import segment_fields
from pigraph.pigraph_addon.profile import taught_file
from pigraph.pigraph_addon.staging.beats import read_beat
from pigraph.tests.scenes import save_recording, state

ops = bpy.ops.pigraph


@pytest.fixture(autouse=True)
def settings(scene, tmp_path, monkeypatch):
    (tmp_path / "profile").mkdir()
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path / "profile"))
    assert taught_file().is_relative_to(tmp_path)
    pigraph.register()
    yield scene.pigraph
    pigraph.unregister()


def test_enabling_loads_nothing_heavy_and_blender_exits(tmp_path):
    """As a module, Blender has already loaded numpy, so importing it is made to fail."""
    code = """import sys, bpy
heavy = ("numpy", "scipy", "trimesh", "embreex", "PIL", "fpdf")
sys.modules |= dict.fromkeys([*heavy, *(name for name in sys.modules if name.startswith(heavy))])
import pigraph; pigraph.register()"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, timeout=60)


def test_what_is_written_out_agrees_with_the_library(settings):
    assert settings.bl_rna.properties["body"].enum_items.keys()[1:] == list(BODIES)
    assert tuple(storyboard_settings.SIZE_NAMES) == SIZES
    assert get_args(schema.BodyLocation) == gesture_words.BODY_LOCATIONS
    assert get_args(schema.FingerPose) == gesture_words.FINGER_POSES
    assert gesture_words.LONGEST == schema.LONGEST
    for name in ("NONE", "DATA", "OBJECT", "NAME", "BODY"):
        assert getattr(gesture_words, name) == getattr(segment_fields, name)
    assert set(bpy.context.scene.pigraph_bones.bl_rna.properties.keys()) == {"rna_type", "name", *NAMES}
    assert set(importing.TRACK_SUFFIXES) == set(tracks.SUFFIXES)
    assert set(importing.SCAN_SUFFIXES) == set(scans.SCAN_SUFFIXES)


def test_what_cannot_work_is_greyed_out(settings):
    assert ops.stage.poll()
    assert not any(operator.poll() for operator in (ops.another_take, ops.lock, ops.learn, ops.clear_overlays))
    bpy.ops.mesh.primitive_cube_add(enter_editmode=True)
    assert not ops.stage.poll()


def test_stage_then_another_take_of_the_selected_person_until_locked(settings):
    settings.text, settings.body, settings.seed = "stand-floor | stand-floor", "girl", 7
    assert ops.stage() == ops.another_take() == ops.lock() == {"FINISHED"}
    assert [read_beat(bpy.data.objects[name]).beat.take for name in ("Girl", "Girl.001")] == [1, 0]
    assert "stand-floor" in settings.report
    assert not ops.another_take.poll()


def test_each_operator_is_one_undo_step(settings):
    settings.text = "sit-stool"
    bpy.ops.ed.undo_push()
    states = []
    for operator, properties in (
        (ops.stage, {}),
        (ops.another_take, {}),
        (ops.pin, {"part": "eyes"}),
        (ops.refit, {}),
        (ops.unpin, {"part": "eyes"}),
        (ops.analyze, {}),
        (ops.show_surfaces, {}),
        (ops.edit_text, {"text": "lie-bed"}),
        (ops.change_body, {"body": "girl"}),
        (ops.previous_take, {}),
        (ops.previous_take, {}),
        (ops.next_take, {}),
        (ops.swap_hands, {}),
        (ops.remove, {}),
        (ops.show, {}),
    ):
        states.append(state())
        assert operator("EXEC_DEFAULT", True, **properties) == {"FINISHED"}
        assert state() != states[-1]
    for earlier in reversed(states):
        bpy.ops.ed.undo()
        assert state() == earlier


def test_a_refusal_is_reported_and_changes_nothing(settings):
    settings.text, before = "fly-couch", state()
    with pytest.raises(RuntimeError, match=r"^Error: .*fly") as raised:
        ops.stage()
    assert "Traceback" not in str(raised.value)
    assert (state(), settings.report) == (before, "")


def test_import_mark_and_learn_twice_keeps_both_models(settings, tmp_path):
    scan, track = save_recording(tmp_path)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    ops.import_scan(filepath=str(scan))
    ops.import_track(directory=str(tmp_path), files=[{"name": track.name}, {"name": "gone.bvh"}])
    assert "gone.bvh" in settings.report
    ops.learn()
    ops.add_range(spec="rest-chair", start=5, end=30)
    ops.learn()
    assert Path(settings.model) == tmp_path / "shot 2.pigraph"
    assert pigraph.inspect(tmp_path / "shot.pigraph")["actions"] == ["perch-chair"]
    specs = known_specs(settings, bpy.context, "")
    assert specs[:2] == ["perch-chair", "rest-chair"]
    assert "sit-couch" in specs
    settings.shown = "rest-chair"
    ops.save_histograms(filepath="//rest.png")
    assert (tmp_path / "rest.png").stat().st_size > 10_000


def test_actions_are_edited_added_and_removed_for_the_chosen_person(settings):
    settings.text = "stand-floor | sit-chair"
    ops.stage()
    ops.select(person="Woman")
    assert not ops.remove_action.poll()
    ops.edit_action(index=0, verb="sit", noun="Sofa")
    ops.edit_action(verb="read", noun="book")
    assert [told.actions for told in pigraph.beats()] == [("stand-floor",), ("sit-couch", "read-book")]
    ops.remove_action(index=1)
    assert pigraph.beats()[1].actions == ("sit-couch",)
    assert "lie" in known_verbs(None, bpy.context, "")
    assert known_nouns(SimpleNamespace(verb="lie"), bpy.context, "")[0] == "bed"


def test_a_word_outlasts_the_file_and_reaches_a_script_only_if_it_asks():
    ops.add_word(word=" Squashy", meaning="couch")
    with pytest.raises(RuntimeError, match="zeppelin"):
        ops.add_word(word="blimp", meaning="zeppelin")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    text = bpy.context.scene.pigraph.text = "A man sits on the squashy"
    ops.stage()
    assert pigraph.beats()[0].actions == ("sit-couch",)
    assert pigraph.parse(text, words=pigraph.words_file())[0].actions == ["sit-couch"]
    with pytest.raises(pigraph.PiGraphError, match="squashy"):
        pigraph.parse(text)
    ops.forget_word(word="squashy")
    with pytest.raises(RuntimeError, match="squashy"):
        ops.stage()


def test_a_figure_teaches_an_action_that_the_next_file_knows_until_it_is_forgotten(settings):
    assert not ops.teach.poll()
    assert not ops.forget.poll()
    ops.add_figure()
    assert bpy.context.mode == "POSE"
    bpy.context.object.pose.bones["upperarm_r"].rotation_quaternion = (0.7, 0.7, 0, 0)
    settings.lesson = "hail"
    ops.teach()
    assert "hail-floor" in settings.report
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.pigraph.text = "A woman hails on the floor"
    ops.stage()
    assert pigraph.beats()[0].actions == ("hail-floor",)
    ops.forget(spec="hail-floor")
    with pytest.raises(RuntimeError, match="hail"):
        ops.stage()
