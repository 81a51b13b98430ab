import csv
from pathlib import Path

import bpy
import numpy as np
import pytest

import pigraph
from pigraph import PiGraphError
from pigraph.learning.model import Model, save_model
from pigraph.learning.progress import finish
from pigraph.pigraph_addon.boards.storyboards import storyboarding
from pigraph.pigraph_addon.cli import run
from pigraph.pigraph_addon.writing.keys import curves_of
from pigraph.tests.libraries import write_model
from pigraph.tests.scenes import add, own, reopen, state
from pigraph.tools.other_rigs import build_other_rig

HALL = "INT. HALL - DAY\n\nADA (30s) waves.\n\nADA\nHello.\n\nCLOSE ON ADA\n\nShe nods.\n"
DEN = "INT. DEN - DAY\n\nADA (30s) picks up the mug.\n\nBEN (40s) enters with an orange.\n"


@pytest.fixture(autouse=True)
def _small(scene):
    scene.render.fps, scene.render.resolution_x, scene.render.resolution_y = 12, 320, 180


@pytest.fixture
def script(tmp_path):
    def write(text):
        (path := tmp_path / "a.fountain").write_text(text, encoding="utf-8")
        return path

    return write


def place_at(source, frame):
    bpy.context.scene.frame_set(frame)
    return np.array(source.matrix_world)


def camera_of(number):
    bpy.context.scene.frame_set(pigraph.board_beats()[number - 1].frame)
    return bpy.context.scene.camera


def test_the_command_writes_a_folder_whose_scene_needs_no_add_on(script, tmp_path, capsys):
    out = tmp_path / "boards"
    assert run(["storyboard", str(script(f"{HALL}\nTime passes.\n")), "--out", str(out), "--motion", "keys"]) == 0
    assert "Time passes." in capsys.readouterr().out
    assert {path.name for path in out.iterdir()} == {"scene.blend", "boards.pdf", "beats.tsv", "shots.csv", "panels"}
    rows = list(csv.reader((out / "beats.tsv").read_text().splitlines(), delimiter="\t"))
    assert [row[:3] for row in rows] == [["character", "action", "object"], ["ADA", "wave", "-"], ["ADA", "nod", "-"]]
    bpy.ops.wm.open_mainfile(filepath=str(out / "scene.blend"))
    ada, frames = bpy.data.objects["ADA"], [beat.frame for beat in pigraph.board_beats()]
    keys = [key for curve in curves_of(ada) for key in curve.keyframe_points]
    assert ({key.co[0] for key in keys}, {key.interpolation for key in keys}) == (set(frames), {"CONSTANT"})
    bpy.context.scene.frame_set(int(rows[1][3]))
    assert ada.pose.bones["hand_r"].head.z > ada.pose.bones["lowerarm_r"].head.z
    assert not any(
        each.constraints or (each.animation_data and each.animation_data.drivers) for each in bpy.data.objects
    )


def test_a_new_draft_keeps_locked_beats_moved_cameras_and_numbers(script, tmp_path):
    before = pigraph.storyboard(script(HALL)).beats
    pigraph.lock_beat(1)
    camera_of(3).location.z += 0.1
    reopen(tmp_path)
    moved, count = np.array(camera_of(3).matrix_world), len(bpy.data.meshes)
    after = pigraph.storyboard(script(HALL.replace("waves", "shrugs") + "\nWIDE\n\nShe claps.\n"))
    by_action = {beat.action: beat for beat in after.beats}
    assert sorted(by_action) == ["clap", "nod", "say", "shrug", "wave"]
    assert [by_action[beat.action].shot for beat in before[::2]] == [beat.shot for beat in before[::2]]
    assert np.allclose(camera_of(by_action["nod"].number).matrix_world, moved)
    assert any("locked beat" in line for line in after.report)
    assert len(bpy.data.meshes) == count
    with pytest.raises(PiGraphError, match="is locked"):
        pigraph.revise_beat(by_action["wave"].number, take=1)


def test_a_beat_is_retimed_moved_and_reworded(script):
    pigraph.storyboard(script(HALL))
    said = pigraph.revise_beat(2, seconds=5, position=1).beats[0]
    assert (said.action, said.last - said.first) == ("say", pytest.approx(60, abs=1))
    assert [b.action for b in pigraph.revise_beat(3, text="She shrugs and claps.").beats] == [
        "say",
        "wave",
        "shrug",
        "clap",
    ]


def test_in_an_artists_set_their_mug_is_used_and_all_is_put_back(scene, script):
    table, mug = own("Table", "table"), own("Mug", "cup")
    bpy.context.view_layer.update()
    mug.location = 0, 0.2 - table.dimensions.y / 2, table.dimensions.z
    add("Door", location=(3, -2, 0))
    stood, objects = place_at(mug, 1), set(scene.objects)
    taken, entered = pigraph.storyboard(script(DEN)).beats
    assert np.allclose(place_at(mug, 1), stood, atol=1e-5)
    assert place_at(mug, scene.frame_end)[2, 3] > stood[2, 3] + 0.1
    body = next(child for child in scene.objects["BEN"].children if child.modifiers)
    assert [(scene.frame_set(frame), body.hide_render)[1] for frame in (1, entered.frame)] == [True, False]
    assert not taken.doubts
    pigraph.remove_storyboard()
    assert set(scene.objects) == objects
    assert not (curves_of(mug) or scene.timeline_markers or bpy.data.actions)
    assert np.allclose(place_at(mug, 1), stood, atol=1e-5)


def test_an_artists_rig_plays_in_every_scene_and_is_given_back(scene, script):
    rig = build_other_rig("mixamo")
    stood, count = place_at(rig, 1), len(bpy.data.objects)
    boarded = pigraph.storyboard(script(f"{HALL}\nEXT. PARK - DAY\n\nAda claps.\n"), cast={"Ada": rig}, aspect="2:1")
    assert [each.render.resolution_y for each in boarded.scenes] == [160, 160]
    for each in boarded.scenes:
        (player,) = (source for source in each.objects if source.type == "ARMATURE")
        assert player.data == rig.data
        assert curves_of(player)
        assert any(source.find_armature() == player for source in each.objects)
    pigraph.remove_storyboard()
    assert (len(bpy.data.scenes), len(bpy.data.objects), curves_of(rig)) == (1, count, [])
    assert np.allclose(place_at(rig, 1), stood, atol=1e-5)


def test_cancelling_changes_nothing_and_progress_only_rises(script):
    before, shares = state(), []
    steps = storyboarding(script(HALL), None)
    while not shares or shares[-1] < 0.7:
        shares.append(next(steps).share)
    steps.close()
    assert (state(), sorted(shares)) == (before, shares)


def test_a_set_that_changes_meanwhile_is_refused(script):
    steps = storyboarding(script(HALL), None)
    while next(steps).share < 0.5:
        pass
    own("Table", "table")
    before = state()
    with pytest.raises(PiGraphError, match="was changed"):
        finish(steps)
    assert state() == before


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cast": {"Eve": "man"}}, "role 'EVE'"),
        ({"cast": {"Ada": "Nobody"}}, "Nobody"),
        ({"motion": "some"}, "motion 'some'"),
        ({"aspect": "wide"}, "aspect ratio"),
        ({"seed": -1}, "seed"),
        ({"paper": "a0"}, "a0"),
        ({"script": Path("missing.fountain")}, "missing.fountain"),
    ],
)
def test_refusals_name_the_cause_and_change_nothing(script, tmp_path, options, words):
    before = state()
    with pytest.raises(PiGraphError, match=words):
        pigraph.storyboard(**{"script": script(HALL), "out": tmp_path / "out", **options})
    assert state() == before
    assert not (tmp_path / "out").exists()


def test_a_model_and_a_library_given_by_relative_paths_are_found_from_another_folder(script, tmp_path, monkeypatch):
    monkeypatch.setenv("PIGRAPH_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    save_model(Model({}, {}), tmp_path / "mine.pigraph")
    write_model(tmp_path / "furniture" / "chair.ply", "chair")
    pigraph.storyboard(script(HALL), model="mine.pigraph", library="furniture", motion="keys")
    monkeypatch.chdir(tmp_path / "furniture")
    assert pigraph.revise_beat(1, take=1).beats[0].take == 1
