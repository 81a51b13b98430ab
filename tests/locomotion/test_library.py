import numpy as np
import pytest

import pigraph
from pigraph.learning.locomotion.clip import reference
from pigraph.learning.locomotion.library import clip_files, read_clip, words_of
from pigraph.learning.model import load_model
from pigraph.pigraph_addon.training.models import learning
from pigraph.tests.locomotion.clips import clip
from pigraph.tests.scenes import save_recording
from pigraph.tests.synthetic_tracks import bvh, sample, saved, saved_acclaim


@pytest.mark.parametrize(
    "index",
    [
        'file,description\ntakes/07.bvh,"walk, sneaking"\n107.bvh,run',
        "Takes;;\nwhat;file\nrun;107\nwalk, sneaking;takes\\07.BVH",
        "107\trun\n07\twalk,\tsneaking",
    ],
)
def test_an_index_gives_a_clip_its_words(tmp_path, index):
    saved(tmp_path, "My Index.csv", index)
    assert words_of(saved(tmp_path, "takes/07.bvh", "")) == "takes walk, sneaking"
    assert words_of(saved(tmp_path, "takes/7.bvh", "")) == "takes"


def test_a_clip_is_at_thirty_frames_a_second_whatever_its_file_has(tmp_path):
    motion = clip("bend").motion
    found = read_clip(saved(tmp_path, "a.bvh", bvh(motion).replace("0.033333", "0.016667"))).motion
    assert (found.fps, len(found)) == (30, (len(motion) + 1) // 2)
    wanted, got = (each.joints(reference().skeleton)[0][:, :22] for each in (motion, found))
    assert np.linalg.norm(wanted[::2] - got, axis=2).mean() < 0.04


def test_a_clip_without_feet_is_refused_and_does_not_glide(tmp_path):
    with pytest.raises(pigraph.PiGraphError, match=r"a\.bvh: has no joint that is known as foot_l or foot_r"):
        read_clip(saved(tmp_path, "a.bvh", sample("rig.bvh").replace("foot", "x").replace("ball", "y")))


def test_a_folder_gives_a_graph_beside_its_recordings_and_names_what_is_damaged(tmp_path):
    save_recording(tmp_path)
    saved(tmp_path, "mocap/one/a.bvh", bvh(clip("out and halt").motion))
    saved(tmp_path, "mocap/two/a.bvh", bvh(clip("bend").motion))
    saved_acclaim(tmp_path / "mocap", "09_jog.amc", clip("jog").motion)
    saved(tmp_path, "mocap/torn.bvh", sample("rig.bvh")[:-2000])
    saved(tmp_path, "mocap/._a.bvh", "")
    saved(tmp_path, "labelled.bvh", sample("rig.bvh")).with_suffix(".interactions.txt").write_text("0-0.3,stand:floor")
    assert len(clip_files(tmp_path / "mocap")) == 4
    shares = [step.share for step in learning(tmp_path, tmp_path / "m.pigraph")]
    assert shares == sorted(shares)
    model = load_model(tmp_path / "m.pigraph")
    assert set(model.pigraphs) == {"perch-chair", "stand-floor"}
    about = pigraph.inspect(tmp_path / "m.pigraph")
    assert (about["clips"], about["gaits"]) == (["09_jog", "one/a.bvh", "two/a.bvh"], ["walk", "run"])
    assert sum(note.startswith("Left out") and "torn.bvh: has" in note for note in model.notes) == 1


def test_clips_that_make_no_graph_are_refused_unless_something_else_is_learned(tmp_path):
    saved(tmp_path, "rig.bvh")
    saved(tmp_path, "lone.amc", "1\nroot 0 0 0 0 0 0\n")
    with pytest.raises(pigraph.PiGraphError, match=r"no clip travels.* 1 of 2 .*lone\.amc: needs its skeleton"):
        pigraph.learn(tmp_path, out=tmp_path / "m.pigraph")
    assert not (tmp_path / "m.pigraph").exists()
    save_recording(tmp_path)
    learned = pigraph.learn(tmp_path, out=tmp_path / "m.pigraph")
    assert (learned.actions, learned.gaits) == (("perch-chair",), ())
    assert "no clip travels" in learned.report[-1]


@pytest.mark.parametrize(
    "name", ["cmu_amc/17_03.amc", "cmu_amc/14_37.amc", "cmu_bvh/06_02.bvh", "other/fair_wave_hello.bvh"]
)
def test_real_skeletons_stand_on_the_floor(data, name):
    motion = read_clip(data / "mocap" / name).motion
    heights = motion.joints(reference().skeleton)[0][..., 2]
    assert 0 < np.percentile(heights.min(axis=1), 10) < 0.05
    assert 1.2 < np.median(heights[:, 5]) < 1.7
