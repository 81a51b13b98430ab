import subprocess
import sys
from pathlib import Path

import bpy
import pytest

import pigraph
from pigraph.learning.body.builtin import BODIES
from pigraph.learning.io import scans, tracks
from pigraph.operators import importing
from pigraph.operators.settings import known_specs
from pigraph.pigraph_addon.beats import read_beat
from pigraph.tests.scenes import save_recording, state

ops = bpy.ops.pigraph


@pytest.fixture(autouse=True)
def settings(scene):
    pigraph.register()
    yield scene.pigraph
    pigraph.unregister()


def test_enabling_loads_nothing_heavy_and_blender_exits(tmp_path):
    code = "import sys, bpy, pigraph; pigraph.register(); assert not {'scipy', 'trimesh'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, timeout=60)


def test_what_is_written_out_agrees_with_the_library(settings):
    assert settings.bl_rna.properties["body"].enum_items.keys()[1:] == list(BODIES)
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
    assert [read_beat(bpy.data.objects[name]).beat.seed for name in ("Girl", "Girl.001")] == [8, 1007]
    assert "stand-floor" in settings.report
    assert not ops.another_take.poll()


def test_each_operator_is_one_undo_step(settings):
    settings.text = "sit-stool"
    bpy.ops.ed.undo_push()
    states = []
    for operator in (ops.stage, ops.another_take, ops.show):
        states.append(state())
        operator("EXEC_DEFAULT", True)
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
    settings.text = "rest-chair"
    ops.save_histograms(filepath="//rest.png")
    assert (tmp_path / "rest.png").stat().st_size > 10_000
