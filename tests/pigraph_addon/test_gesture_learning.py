import json
import shutil
from dataclasses import replace
from functools import cache

import bpy
import numpy as np
import pytest

import pigraph
from pigraph import PiGraphError
from pigraph.learning.action_plots.files import find_plots
from pigraph.learning.body.builtin import builtin
from pigraph.learning.gestures.files import read_schema
from pigraph.learning.gestures.layering import layered
from pigraph.learning.gestures.learning import label_of
from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.gestures.places import Setting
from pigraph.learning.locomotion.stance import Stance
from pigraph.learning.locomotion.stepping import standing
from pigraph.pigraph_addon.cli import run
from pigraph.pigraph_addon.gestures.boundaries import boundary_markers
from pigraph.tests.synthetic_tracks import FPS, bvh

NOD = {"segments": [{"head": {"motion": "nod"}}]}


@cache
def clip(travel=0.0):
    man = builtin("man")
    pose = replace(standing(man, Stance(np.zeros(2), 0.0)), fps=FPS)
    motion = layered(starter_gestures()["circle"], man, pose, Setting()).motion
    return bvh(replace(motion, root=motion.root + np.outer(np.linspace(0, travel, len(motion)), (0, -1, 0))))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def wrists(person, frames):
    rows = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        rows.append(person.matrix_world @ person.pose.bones["hand_r"].head)
    return np.array(rows)


@pytest.mark.parametrize(
    ("file", "label"),
    [
        ("clips/Ges01_wavehand.csv", "wavehand"),
        ("clips/Male1_A6_ThumbsUp.bvh", "thumbs-up"),
        ("salute/take_2.bvh", "salute"),
        ("clips/wave2.bvh", "wave"),
        ("clips/01_02.bvh", "wave-hello"),
        ("7/8.bvh", "8"),
    ],
)
def test_a_label_is_an_index_row_or_a_name_or_a_folder(tmp_path, file, label):
    write(tmp_path / "index.csv", "file,description\nclips/01_02.bvh,Wave Hello\n")
    assert label_of(write(tmp_path / file, "")) == label


def test_a_folder_of_gestures_alone_makes_a_model_that_plays_them(tmp_path):
    for name, travel in (("loop/1.bvh", 0), ("loop/2.bvh", 0)):
        write(tmp_path / name, clip(travel))
    schema = write(tmp_path / "yes.json", json.dumps(NOD | {"words": ["steps", "action"]}))
    learned = pigraph.learn(tmp_path, out=tmp_path / "m.pigraph")
    assert sorted(learned.gestures) == pigraph.inspect(learned.path)["gestures"] == ["loop", "loop-2", "yes"]
    assert not any("graph" in line for line in learned.report)
    assert (find_plots(tmp_path), pigraph.inspect(schema)["kind"]) == ([], "gesture")
    pigraph.add_figure()
    assert ": yes" in pigraph.gesture("action", model=learned.path).report[0]


def test_going_and_handling_are_no_gestures(tmp_path):
    for name, travel in (("stroll.bvh", 2.0), ("LiftBox.bvh", 0), ("loop.bvh", 0)):
        write(tmp_path / name, clip(travel))
    learned = pigraph.learn(tmp_path, out=tmp_path / "m.pigraph")
    assert learned.gestures == ("loop",)
    assert any("LiftBox.bvh is taken for no gesture" in line for line in learned.report)


def test_real_clips_are_learned_whether_or_not_their_legs_are_tracked(data, tmp_path):
    for path in (*data.glob("kinect/Ges*.csv"), data / "mocap/cmu_bvh/141_16.bvh"):
        shutil.copy(path, tmp_path)
    write(tmp_path / "index.csv", "141_16,Wave Hello\n")
    assert pigraph.learn(tmp_path, out=tmp_path / "m.pigraph").gestures == ("wave-hello", "wavehand", "demopoint")


def test_markers_decide_the_segments_and_the_schema_replays_the_clip(scene, tmp_path):
    (actor,) = pigraph.import_track(write(tmp_path / "loop.bvh", clip())).objects
    shown = pigraph.mark_gesture()
    (side,), frames = {side for side, _ in boundary_markers()}, [marker.frame for _, marker in boundary_markers()]
    assert (side, all(each.hide_render for each in shown.objects), len(shown.objects)) == ("r", True, 2)
    proposed = read_schema(pigraph.learn_gesture(out=tmp_path / "a.json").path)
    scene.timeline_markers.new("right hand", frame=(frames[0] + frames[1]) // 2)
    learned = pigraph.learn_gesture(actor, tmp_path / "b.json")
    assert len(read_schema(learned.path).snippets) == len(proposed.snippets) + 1
    captured = wrists(actor, range(frames[1], frames[-2] + 1))
    made = pigraph.gesture(learned.path, actor, frame=scene.frame_end + 5)
    late = made.segments[0][1] - frames[0]
    replayed = wrists(actor, range(frames[1] + late, frames[-2] + late + 1))
    assert np.sqrt(np.mean(np.sum((replayed - captured) ** 2, axis=1))) < 0.02
    pigraph.mark_gesture(actor, frames[0] - 1, frames[-1] + 1)
    assert (frames[0] + frames[1]) // 2 not in [marker.frame for _, marker in boundary_markers()]


def test_a_file_goes_into_a_model_or_through_the_command(tmp_path):
    track, model = write(tmp_path / "loop.bvh", clip()), tmp_path / "m.pigraph"
    pigraph.learn_gesture(track, model)
    assert pigraph.learn_gesture(track, model, name="stir up").gestures == ("loop", "stir up")
    with pytest.raises(PiGraphError, match=r"loop.bvh: The frames 1 to 9000 are not among"):
        pigraph.learn_gesture(track, tmp_path / "a.json", end=9000)
    with pytest.raises(PiGraphError, match="No hand gestures"):
        pigraph.learn_gesture(track, tmp_path / "a.json", end=2)
    assert not (tmp_path / "a.json").exists()
    assert run(["gesture", str(track), "--save-schema", str(tmp_path / "a.json")]) == 0
    assert pigraph.inspect(tmp_path / "a.json")["snippets"]
