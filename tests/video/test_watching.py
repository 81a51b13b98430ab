"""Real clips through the real models."""

import json
import shutil
import subprocess
from pathlib import Path

import bpy
import numpy as np
import pytest

import pigraph
from pigraph.learning.action_plots.actions import text_of
from pigraph.learning.action_plots.events import HAND_EVENT, Event
from pigraph.learning.action_plots.labels import read_events, write_labels
from pigraph.learning.model import load_model
from pigraph.learning.video.ground import Ground
from pigraph.pigraph_addon.cli import run
from pigraph.pigraph_addon.video.process import video_python
from pigraph.pigraph_addon.video.videos import calibrate, watching

pytestmark = [
    pytest.mark.skipif(video_python() is None, reason="the extra `video` is not installed: make video"),
    pytest.mark.xdist_group("video"),
]


@pytest.fixture(scope="module")
def retakes(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("retakes")
    subprocess.run([video_python(), "-P", Path(__file__).with_name("retakes.py"), data / "video", out], check=True)
    return out


@pytest.fixture(scope="module")
def folder(retakes):
    """The labels are not what the rules would say, so that learning them shows."""
    labels = [(Event("idle"), 0.3), (HAND_EVENT, 1.4), (Event("turn", ("cup",), 0), 3.25)]
    write_labels(labels, retakes / "videos" / "phone.csv")
    return pigraph.video(retakes / "videos", retakes / "out", states=retakes / "states")


def tracks_in(out):
    return json.loads((out / "tracks.json").read_text())


def told(out):
    return [segment["what"] for segment in tracks_in(out)["segments"]]


def test_the_command_finds_a_reach_a_move_and_a_release_and_performs_them(data, tmp_path, capsys):
    assert run(["video", str(data / "video" / "ms_gpt4v_sample.mp4"), "--out", str(tmp_path), "--more", "2"]) == 0
    assert [word.split()[0] for word in told(tmp_path)[-3:]] == ["reach", "move", "release"]
    assert "Likely next: " in capsys.readouterr().out
    events = read_events(tmp_path / "labels.csv")
    assert [event == HAND_EVENT for event, _ in events[-3:]] == [True, False, True]
    assert sum(seconds for _, seconds in events) == pytest.approx(5, abs=0.1)
    assert bpy.data.images.load(str(tmp_path / "timeline.png")).size[0] > 1000
    assert bpy.data.movieclips.load(str(tmp_path / "annotated.mp4")).frame_duration == 75
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert len(bpy.context.scene.timeline_markers) == len(events) + 2


def test_a_turned_video_of_uneven_rate_comes_out_upright_and_on_time(folder, retakes, tmp_path):
    shutil.copy(retakes / "videos" / "phone.mov", tmp_path)
    shutil.copy(retakes / "out" / "phone" / "detections.cache", tmp_path)
    pigraph.video(tmp_path / "phone.mov", tmp_path)
    tracks = tracks_in(tmp_path)
    reach, move, release = tracks["segments"][-3:]
    assert (reach["what"], release["what"]) == ("reach", "release")
    assert np.array([move["start"], move["stop"]]) / tracks["fps"] == pytest.approx([1.65, 4.85], abs=0.3)
    (tin,) = (thing for thing in tracks["things"] if move["what"] == f"move {thing['name']}")
    assert np.reshape(tin["boxes"][-1], (2, 2)).mean(axis=0) == pytest.approx([520, 428], abs=25)


def test_poor_videos_are_explained(folder, retakes):
    report = "\n".join(folder.report)
    assert told(retakes / "out" / "no hand") == ["idle"]
    assert "no hand.mp4: No hand was seen" in report
    assert "move hand" in told(retakes / "out" / "no things") and "no things.mp4: No thing was found" in report
    assert "blank.mp4: shows no hand" in report and not (retakes / "out" / "blank").exists()
    assert "cut.mp4: The file is cut off or damaged" in report
    assert "cut before its index.mp4: is not a video, or is cut off" in report


def test_a_folder_teaches_plots_places_segments_and_states(folder, retakes, tmp_path):
    model = load_model(retakes / "out" / "model.pigraph")
    assert "turn" in model.plots.actions
    cups = [thing for thing in tracks_in(retakes / "out" / "no hand")["things"] if thing["noun"] == "cup"]
    assert [set(cup["states"]) - {-1} for cup in cups] == [{0}] * 3
    shutil.copy(retakes / "videos" / "phone.mov", tmp_path)
    shutil.copy(retakes / "out" / "phone" / "detections.cache", tmp_path)
    (plot,) = pigraph.video(tmp_path / "phone.mov", tmp_path, retakes / "out" / "model.pigraph").plots
    assert [text_of(step) for step in plot.steps] == ["idle", "move hand", "turn cup"]


def test_a_checkerboard_on_the_table_gives_metres(retakes, tmp_path):
    pigraph.video(retakes / "board.mp4", tmp_path, checkerboard="5x4", square=0.04)
    corners = Ground(np.array(tracks_in(tmp_path)["table_to_pixels"])).on_table(
        np.array([(560, 392), (800, 392), (840, 470)])
    )
    assert np.linalg.norm(np.diff(corners, axis=0), axis=1) == pytest.approx([0.24, 0.2], rel=0.03)


def test_the_focal_length_is_within_a_hundredth(data):
    assert calibrate(data / "calibration", "9x6").focal_length == pytest.approx(535.9, rel=0.01)


def test_stopping_ends_the_process_and_writes_nothing(data, tmp_path):
    steps = watching(data / "video" / "sam2_02_cups.mp4", tmp_path / "out")
    next(steps)
    worker = steps.gi_yieldfrom.gi_frame.f_locals["steps"].gi_frame.f_locals["worker"]
    assert worker.poll() is None
    steps.close()
    assert worker.poll() is not None and not list(tmp_path.iterdir())
