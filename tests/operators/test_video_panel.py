import os
import shutil
import struct
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.action_plots.actions import text_of
from pigraph.learning.action_plots.labels import read_events
from pigraph.learning.action_plots.plot import Item, Plot, Step
from pigraph.learning.progress import Progress
from pigraph.learning.video import job
from pigraph.operators.tables.plot_list import listed_plot
from pigraph.operators.video import watching as video
from pigraph.operators.video.set_up import set_up_problem
from pigraph.pigraph_addon.results import Watched
from pigraph.pigraph_addon.video import environment as video_environment
from pigraph.pigraph_addon.video import videos
from pigraph.pigraph_addon.video.frame import first_frame
from pigraph.tests.scenes import state

ops = bpy.ops.pigraph
PYTHON = os.environ.get(video_environment.VARIABLE)
SAMPLE = Path(os.environ.get("PIGRAPH_TEST_DATA", ""), "video", "ms_gpt4v_sample.mp4")
PLACE = (-0.15, 0.25)
STEPS = Step("idle", (), 1), Step("move", ("hand",), 0.5), Step("move", ("cup",), 2, (), PLACE), Step("idle", (), 1.5)
SEEN = Plot((Item("cup", "cup", 0, (0.1, 0.25)),), STEPS, measured=True)
IMPOSSIBLE = replace(SEEN, steps=(*STEPS[:3], Step("drink", ("cup",), 1.5)))


@pytest.fixture(autouse=True)
def _registered(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path))
    monkeypatch.setenv(video_environment.VARIABLE, PYTHON or sys.executable)
    scene.render.fps = 12
    pigraph.register()
    (tmp_path / "tea.mp4").touch()
    settings().video.path = str(tmp_path / "tea.mp4")
    yield
    pigraph.unregister()


@pytest.fixture
def watch(monkeypatch):
    """Presses Watch, with a plot in place of the models. Returns what they were asked."""

    def press(plot):
        asked = {}

        def watching(path, out, model, **options):
            asked.update(options, out=out, model=model, offline=os.environ.get(video.OFFLINE))
            yield Progress(0.5, "Looking")
            return Watched((plot,), (), (), ("Seen.",))

        monkeypatch.setattr(videos, "watching", watching)
        assert ops.watch("EXEC_DEFAULT", True) == {"FINISHED"}
        return asked

    return press


def settings():
    """An undo replaces the scene."""
    return bpy.context.scene.pigraph


def listed():
    return [(text_of(step), step.duration) for step in listed_plot(bpy.context).steps]


def test_what_is_written_out_agrees_with_the_library():
    assert (video.ANNOTATED, video.TIMELINE, video.MODEL) == (job.ANNOTATED, job.TIMELINE, videos.MODEL)


def test_the_panel_loads_nothing_of_the_watcher(tmp_path):
    code = """import sys, bpy, pigraph; pigraph.register(); bpy.ops.pigraph.watch.poll()
assert not {'scipy', 'pigraph.learning.video', 'pigraph.pigraph_addon.video.videos'} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, timeout=60)


def test_watching_is_one_undo_step_and_only_the_videos_own_steps_are_labels(watch, tmp_path):
    bpy.ops.ed.undo_push()
    before = state()
    watch(SEEN)
    assert listed() == [(text_of(step), step.duration) for step in STEPS]
    assert len(bpy.context.scene.timeline_markers) == 4
    bpy.ops.ed.undo()
    assert (state(), listed(), ops.save_labels.poll()) == (before, [], False)
    bpy.ops.ed.redo()
    given = settings().tabletop
    given.index, given.more = 2, 1
    ops.split_step()
    ops.continue_plot()
    with pytest.raises(RuntimeError, match=r"continued past the video's 5.00 s. Remove the steps from 6 on"):
        ops.save_labels()
    given.index = 5
    ops.remove_step()
    ops.save_labels()
    assert [seconds for _, seconds in read_events(tmp_path / "tea.csv")] == [1, 0.5, 2, 1.5]


@pytest.mark.parametrize(
    ("plot", "reason"), [(IMPOSSIBLE, "cup is empty"), (Plot((), STEPS[:2], measured=True), "No things were found")]
)
def test_a_plot_that_cannot_be_performed_is_still_listed(watch, plot, reason):
    before = state()
    watch(plot)
    assert (state(), len(listed())) == (before, len(plot.steps))
    assert reason in settings().report.splitlines()[0]


def test_corrections_keep_the_other_steps_times_and_become_labels(watch, tmp_path):
    watch(IMPOSSIBLE)
    given, labels = settings().tabletop, tmp_path / "tea.csv"
    with pytest.raises(RuntimeError, match="Step 4"):
        ops.save_labels()
    given.steps[3].action, given.index = "idle", 2
    given.start, given.end = 1.25, 99
    assert given.durations() == [1, 0.25, 3.683, 0.067]
    given.end = 3.25
    ops.split_step()
    given.steps[2].action = "turn"
    assert listed() == [("idle", 1), ("move hand", 0.25), ("turn cup", 1), ("move cup", 1), ("idle", 1.75)]
    assert listed_plot(bpy.context).steps[3].position == PLACE
    for given.index in (2, 0):
        ops.remove_step()
    assert listed() == [("move hand", 2.25), ("move cup", 1), ("idle", 1.75)]
    ops.save_labels()
    assert [(event.label, seconds) for event, seconds in read_events(labels)] == listed()
    assert videos.labels_of(tmp_path / "tea.mp4") == labels

    given.end = 2
    with pytest.raises(RuntimeError, match="is there already"):
        ops.save_labels()
    ops.save_labels(overwrite=True)
    assert read_events(labels)[0][1] == 2
    given.index = 2
    given.end = 4
    with pytest.raises(RuntimeError, match=r"lasts 4.00 s, and its video 5.00 s"):
        ops.save_labels(overwrite=True)
    ops.add_step()
    with pytest.raises(RuntimeError, match="Step 4 takes no time"):
        ops.save_labels(overwrite=True)
    ops.save_plot(filepath=str(tmp_path / "other.json"))
    ops.load_plot(filepath=str(tmp_path / "other.json"))
    assert not ops.save_labels.poll()


def test_only_the_fields_that_are_shown_are_passed_on(watch, tmp_path):
    given, bare = settings().video, Plot((), STEPS[:2], measured=True)
    given.corners, given.calibration, settings().model = "0,0 9,0 9,9 0,9", str(tmp_path), str(tmp_path / "a.pigraph")
    usual = {"out": tmp_path / "tea_pigraph", "model": settings().model, "python": None, "states": None, "until": None}
    assert watch(bare) == usual | {"offline": "1"}
    given.ground, given.calibration = "CORNERS", ""
    assert watch(bare) == usual | {"offline": "1", "corners": given.corners, "table": (1.2, 0.8)}
    given.ground, given.until = "BOARD", 1.5
    assert watch(bare) == usual | {"offline": "1", "checkerboard": (9, 6), "square": 0.025, "until": 1.5}
    with pytest.raises(RuntimeError, match=r"only 1.5 s were watched"):
        ops.save_labels()


def test_the_model_of_a_folder_is_offered(watch, tmp_path):
    settings().video.path, settings().video.out = str(tmp_path), str(tmp_path / "out")
    watch(SEEN)
    assert (listed(), ops.use_video_model.poll()) == ([], False)
    (tmp_path / "out").mkdir()
    (model := tmp_path / "out" / videos.MODEL).touch()
    ops.use_video_model()
    assert (settings().model, ops.use_video_model.poll()) == (str(model), False)


def test_the_python_is_kept_in_the_profile_and_not_in_the_file(watch, tmp_path, monkeypatch):
    monkeypatch.setenv(video_environment.VARIABLE, str(tmp_path / "gone"))
    assert "is neither a Python" in set_up_problem()
    assert not ops.watch.poll()
    with pytest.raises(RuntimeError, match="is neither a Python"):
        ops.choose_video_python(directory=str(tmp_path))
    program = tmp_path / "own-environment" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    ops.choose_video_python(directory=str(program.parents[1]))
    assert watch(Plot((), STEPS[:2], measured=True))["python"] == program.parents[1]
    ops.choose_video_python(directory=str(program.parents[1]))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"), compress=False)
    assert b"own-environment" not in (tmp_path / "shot.blend").read_bytes()
    ops.choose_video_python()
    assert not ops.watch.poll()


@pytest.mark.skipif(not SAMPLE.is_file(), reason="needs the clips in PIGRAPH_TEST_DATA")
def test_a_phones_video_is_shown_upright(tmp_path):
    data = SAMPLE.read_bytes()
    matrix, clockwise = data.index(b"tkhd") + 44, struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0)
    (tmp_path / "phone.mp4").write_bytes(data[:matrix] + clockwise + data[matrix + len(clockwise) :])
    plain, turned = (
        np.reshape(image.pixels[:], (image.size[1], image.size[0], 4))[::-1]
        for image in (first_frame(SAMPLE), first_frame(tmp_path))
    )
    assert np.abs(np.rot90(plain, -1) - turned).mean() < 0.01
    with pytest.raises(pigraph.PiGraphError, match="Blender cannot show it"):
        first_frame(tmp_path / "tea.mp4")
    assert len([image for image in bpy.data.images if image.filepath]) == 2


@pytest.mark.skipif(not PYTHON or not SAMPLE.is_file(), reason="needs PIGRAPH_VIDEO_PYTHON and PIGRAPH_TEST_DATA")
def test_a_real_clip_is_listed(tmp_path, monkeypatch):
    monkeypatch.setenv(video.OFFLINE, os.environ.get(video.OFFLINE, "0"))
    shutil.copyfile(SAMPLE, tmp_path / "tea.mp4")
    settings().video.until = 1
    ops.watch()
    assert sum(seconds for _, seconds in listed()) == pytest.approx(1, abs=0.07)
    assert "move hand" in dict(listed())
    assert settings().tabletop.partial
    assert {path.name for path in (tmp_path / "tea_pigraph").iterdir()} == set(job.FILES)
