import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import bpy
import pytest

import pigraph
from pigraph.operators.boards import settings as storyboard_settings
from pigraph.operators.boards.options import folder_of, has_new_options
from pigraph.operators.boards.rows import rows_of
from pigraph.panels.storyboard_beats import told
from pigraph.pigraph_addon.boards import edits as board_edits
from pigraph.pigraph_addon.boards.records import read_scene, save_scene
from pigraph.pigraph_addon.profile import taught_file
from pigraph.tests.scenes import add, reopen, state

ops = bpy.ops.pigraph
TEA = Path(pigraph.__file__).parent / "examples" / "tea.fountain"
SCRIPT = "INT. HALL - DAY\n\nAll is calm.\n\nADA (30s) waves and nods.\n\nADA\nHello.\n"
WRITTEN = ["ADA  wave", "ADA  nod", "ADA  \N{LEFT DOUBLE QUOTATION MARK}Hello.\N{RIGHT DOUBLE QUOTATION MARK}"]
WAVE, NOD, HELLO = WRITTEN


@pytest.fixture(autouse=True)
def _registered(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path))
    assert taught_file().is_relative_to(tmp_path)
    scene.render.fps, scene.render.resolution_x, scene.render.resolution_y = 8, 320, 180
    pigraph.register()
    yield
    pigraph.unregister()


@pytest.fixture(scope="module")
def saved_files():
    return {}


@pytest.fixture
def staged(saved_files, tmp_path_factory):
    """SCRIPT, staged from the panel once for all tests."""
    if not saved_files:
        folder = tmp_path_factory.mktemp("staged")
        (folder / "hall.fountain").write_text(SCRIPT)
        ops.open_script(filepath=str(folder / "hall.fountain"))
        given().motion = "keys"
        ops.storyboard()
        saved_files["blend"] = str(folder / "hall.blend")
        bpy.ops.wm.save_as_mainfile(filepath=saved_files["blend"])
    bpy.ops.wm.open_mainfile(filepath=saved_files["blend"])


def given():
    """An undo replaces the scene."""
    return bpy.context.scene.pigraph.storyboard


def listed():
    return [told(row.beat) for row in rows_of(bpy.context.scene)]


def played():
    return [beat.action for beat in pigraph.board_beats()]


def test_what_is_written_out_agrees_with_the_library():
    assert storyboard_settings.LONGEST == board_edits.LONGEST


def test_a_chosen_script_lists_its_cast_and_a_bad_one_says_why(tmp_path):
    assert not any(each.poll() for each in (ops.storyboard, ops.restage, ops.write_boards, ops.remove_storyboard))
    given().script = str(TEA)
    given().cast["WALTER"].body = "man"
    (tmp_path / "a.txt").write_text("Rain falls.")
    with pytest.raises(RuntimeError, match=r"a\.txt: No one does"):
        ops.open_script(filepath=str(tmp_path / "a.txt"))
    assert (given().script, given().problem) == (str(TEA), "")
    given().script = str(tmp_path / "gone.fountain")
    assert given().problem.startswith("Cannot be read")
    ops.open_script(filepath=str(TEA))
    assert [(role.name, role.body) for role in given().cast] == [("NORA", "any"), ("WALTER", "man")]
    assert (given().problem, len(bpy.data.objects)) == ("", 0)


@pytest.mark.usefixtures("staged")
def test_a_row_goes_to_its_frame_and_camera_and_the_list_follows_the_playhead():
    beats, scene = pigraph.board_beats(), bpy.context.scene
    assert listed() == WRITTEN
    given().index = 2
    assert scene.frame_current == beats[2].frame
    assert (
        scene.camera
        == max((m for m in scene.timeline_markers if m.frame <= beats[2].frame), key=lambda m: m.frame).camera
    )
    scene.frame_set(beats[1].last)
    assert given().index == 1


@pytest.mark.usefixtures("staged")
def test_listing_the_beats_of_a_saved_file_loads_nothing_heavy(tmp_path):
    code = f"""import sys, bpy, pigraph; pigraph.register(); bpy.ops.wm.open_mainfile(filepath={bpy.data.filepath!r})
given = bpy.context.scene.pigraph.storyboard; given.index = 2
assert (given.index, given.seconds, given.shot) == (2, 0, 'auto')
assert all(getattr(bpy.ops.pigraph, name).poll() for name in ('storyboard', 'write_boards', 'lock_shot'))
assert not {{'scipy', 'trimesh'}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, timeout=60)


@pytest.mark.usefixtures("staged")
def test_changes_wait_through_a_reload_are_applied_at_once_and_each_is_one_undo_step(tmp_path):
    given().index = 2
    before = state()
    ops.move_beat(by=-1)
    ops.move_beat(by=-1)
    given().seconds, given().shot = 3, "close"
    assert (state(), given().index) == (before, 0)
    assert not any(each.poll() for each in (ops.storyboard, ops.write_boards, ops.lock_beat))
    reopen(tmp_path)
    assert (listed(), given().seconds, given().shot) == ([HELLO, WAVE, NOD], 3, "close")
    given().index = 2
    bpy.ops.ed.undo_push()
    states = []
    for operator in (ops.remove_beat, ops.restage, ops.lock_beat, ops.lock_shot, ops.remove_storyboard):
        states.append((state(), rows_of(bpy.context.scene)))
        assert operator("EXEC_DEFAULT", True) == {"FINISHED"}
    assert not bpy.context.scene.objects
    hello, wave = states[-1][1]
    assert (hello.played.last - hello.played.first + 1, hello.shot.size) == (pytest.approx(24, abs=6), "close")
    assert (wave.beat.verb, wave.beat.locked, wave.shot.locked, wave.changed) == ("wave", True, True, False)
    for earlier in reversed(states):
        bpy.ops.ed.undo()
        assert (state(), rows_of(bpy.context.scene)) == earlier
    bpy.ops.ed.redo()
    bpy.ops.ed.redo()
    assert (listed(), played()) == ([HELLO, WAVE], ["say", "wave"])


@pytest.mark.usefixtures("staged")
def test_new_words_replace_the_whole_sentence_and_its_other_beats_keep_their_ids():
    given().index = 1
    nod = rows_of(bpy.context.scene)[1].beat.id
    with pytest.raises(RuntimeError, match="Nothing to stage"):
        ops.reword_beat(text="Time passes.")
    assert not ops.discard_changes.poll()
    ops.reword_beat(text="Ada shrugs, claps and nods.")
    assert listed() == ["ADA  shrug", "ADA  clap", NOD, HELLO]
    assert rows_of(bpy.context.scene)[2].beat.id == nod
    given().index = 1
    assert given().index == 1
    ops.discard_changes()
    assert listed() == WRITTEN


@pytest.mark.usefixtures("staged")
def test_another_take_the_previous_one_and_a_lock():
    first = state()[0]["ADA"][0]
    with pytest.raises(RuntimeError, match="first take"):
        ops.retake_beat(by=-1)
    ops.retake_beat()
    assert [beat.take for beat in pigraph.board_beats()] == [1, 0, 0]
    ops.retake_beat(by=-1)
    assert state()[0]["ADA"][0] == first
    ops.lock_beat()
    given().seconds = 5
    assert not any(each.poll() for each in (ops.retake_beat, ops.move_beat, ops.reword_beat, ops.discard_changes))


@pytest.mark.usefixtures("staged")
def test_a_text_of_two_scenes_is_reimported_and_flags_lead_from_one_to_the_other():
    given().index = 1
    ops.lock_beat()
    given().source, given().text = "TEXT", bpy.data.texts.new("draft")
    assert "No one does" in given().problem
    given().text.write(SCRIPT.replace(" and nods", "") + "\nINT. OFFICE - DAY\n\nBEN (40s) shrugs.\n")
    given().aspect, given().door = "1:1", add("Way in", location=(1, 0, 0))
    assert has_new_options(bpy.context)
    ops.storyboard()
    assert (listed(), given().cast.keys(), bpy.context.scene.render.resolution_y) == (WRITTEN, ["ADA", "BEN"], 320)
    assert "locked beat" in given().notes
    assert not has_new_options(bpy.context)
    ops.show_board_scene(index=1)
    assert listed() == ["BEN  shrug"]
    for owner in bpy.data.scenes:
        saved = read_scene(owner)
        last = saved.edited.beats[-1].id
        beats = {name: replace(beat, doubts=("a doubt",) * (name == last)) for name, beat in saved.beats.items()}
        save_scene(owner, replace(saved, beats=beats))
    ops.jump_to_flag()
    assert listed()[given().index] == HELLO
    ops.jump_to_flag(by=-1)
    assert listed() == ["BEN  shrug"]
    ops.remove_storyboard()
    assert (len(bpy.data.scenes), bpy.data.objects.keys()) == (1, ["Way in"])


def test_an_own_rig_and_a_door_are_used_and_given_up_again():
    rig, camera = pigraph.add_figure(), add("Mine", bpy.data.cameras.new("Mine"))
    bpy.context.scene.camera, text = camera, bpy.data.texts.new("draft")
    text.write("ADA (30s) waves.")
    given().source, given().text, given().motion = "TEXT", text, "keys"
    given().cast["ADA"].rig, given().door = rig, add("Way in", location=(1, 0, 0))
    ops.storyboard()
    rig.name = "Heroine"
    assert rig.animation_data.action
    assert not has_new_options(bpy.context)
    given().cast["ADA"].rig = given().door = None
    ops.storyboard()
    assert (read_scene().options.rigs, read_scene().options.door, given().door) == ({}, (), None)
    ops.remove_storyboard()
    assert bpy.context.scene.camera == camera


@pytest.mark.usefixtures("staged")
def test_a_script_s_own_call_fills_the_list_and_then_the_options(tmp_path):
    ops.move_beat()
    (tmp_path / "b.txt").write_text("INT. HALL - DAY\n\nADA (30s) shrugs.\n")
    pigraph.storyboard(tmp_path / "b.txt", seed=4, cast={"ada": "girl"}, motion="keys")
    assert listed() == ["ADA  shrug"]
    assert not ops.storyboard.poll()
    ops.show_board_options()
    assert (given().script, given().seed, given().cast["ADA"].body) == (str(tmp_path / "b.txt"), 4, "girl")
    assert ops.storyboard.poll()
    given().per_page = "2"
    ops.write_boards()
    assert folder_of(bpy.context) == tmp_path / "b boards"
    assert (tmp_path / "b boards" / "boards.pdf").read_bytes().startswith(b"%PDF")
