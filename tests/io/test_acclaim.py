import contextlib
import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pigraph
from pigraph.learning.body.joints import NAMES
from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.tracks import is_track, read_captures, read_track_file, read_tracks
from pigraph.tests.synthetic_tracks import FRAMES, Y_UP, acclaim, saved, saved_acclaim, truth

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
ASF = """# a comment with an \xe9
:units
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    name arm
    direction 2 0 0
    length 3
    axis 0 0 90 XYZ
    dof rx
    limits (-180 180)
  end
  begin
    name tip
    direction 0 1 0
    length 1
    axis 0 0 0 XYZ
    dof rz rx
    limits (-180 180)
           (-180 180)
  end
:hierarchy
  begin
    root arm
    arm tip
  end
"""
AMC = """:FULLY-SPECIFIED
:DEGREES
1
root 0 0 0 0 0 0
arm 0
tip 0 0
2
root 1 2 3 0 0 0
arm 90
tip 0 0
3
root 0 0 0 0 0 0
arm 0
tip 90 90
"""
man = cache(acclaim)


def tiny(folder, asf=ASF, amc=AMC):
    (folder / "a.asf").write_bytes(asf.encode("latin-1"))
    return read_track_file(saved(folder, "a_1.amc", amc))


def test_a_bone_turns_about_its_own_axes_in_the_order_of_its_channels(tmp_path):
    file = tiny(tmp_path)
    (track,) = file.tracks
    assert (file.fps, track.names) == (120, ("root", "arm", "tip", "tip (end site)"))
    expected = [[(3, 0, 0), (3, 1, 0)], [(1, 2, 0), (1, 3, 0)], [(3, 0, 0), (2, 0, 0)]]
    assert track.positions[:, 2:] == pytest.approx(np.array(expected, float))


def test_radians_and_bones_left_out_of_a_frame(tmp_path):
    short = AMC.replace("DEGREES", "RADIANS").replace("90", "1.5707963268").replace("tip 0 0\n3", "3")
    assert tiny(tmp_path, amc=short).tracks[0].positions == pytest.approx(tiny(tmp_path).tracks[0].positions, abs=1e-8)


def test_a_whole_body_is_read_exactly_and_retargeted(tmp_path):
    path = saved_acclaim(tmp_path)
    (track,) = read_track_file(path).tracks
    places = track.positions[:, [0, *map(track.names.index, NAMES[1:])]]
    assert places == pytest.approx(truth() @ Y_UP.T * 100, abs=0.01)
    about = pigraph.inspect(path)
    assert (about["format"], about["frames"], about["fps"], about["bodies"]) == ("ASF/AMC", FRAMES, 30, 1)
    (person,) = read_captures(path)
    assert person.motion.joints(person.character.skeleton)[0][..., 2] == pytest.approx(truth()[..., 2], abs=0.06)


def test_the_skeleton_is_that_of_the_subject(tmp_path):
    path = saved(tmp_path, "16_01.txt", AMC)
    assert is_track(path)
    with pytest.raises(PiGraphError, match=r"16_01\.txt: needs its skeleton beside it, as 16\.asf"):
        read_track_file(path)
    for name in ("1.asf", "17.asf"):
        saved(tmp_path, name, ASF)
    with pytest.raises(PiGraphError, match=r"any of 1\.asf, 17\.asf"):
        read_track_file(path)
    skeleton = saved(tmp_path, "16.ASF", ASF.replace("length 3", "length 5"))
    assert read_track_file(path).tracks[0].positions[0, 2] == pytest.approx((5, 0, 0))
    with pytest.raises(PiGraphError, match="a skeleton without motion"):
        pigraph.inspect(skeleton)


REFUSALS = {
    "asf.*no :hierarchy": (":hierarchy", ":other"),
    "asf.*length of arm": ("length 3", "length"),
    "asf.*direction of arm": ("2 0 0", "2 x 0"),
    "asf.*channels of tip": ("rz rx", "rz rz"),
    "asf.*does not join tip": ("arm tip", ""),
    "asf.*arm more than once": ("arm tip", "arm tip arm"),
    "asf.*more joints": (":hierarchy", "begin\n" * 2000 + ":hierarchy"),
    "amc.*'leg', which is no bone": ("arm 90", "leg 90"),
    "amc.*frame 2 has 2 values for arm": ("arm 90", "arm 90 0"),
    "amc.*frame 2 has 'nan'": ("arm 90", "arm nan"),
    "amc.*frame 1 comes after frame 2": ("\n3\n", "\n1\n"),
    "amc.*more frames": ("\n3\n", "\n3000000\n"),
    "amc.*cut off in frame 3": ("tip 90 90\n", ""),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals_name_the_file_and_the_cause(tmp_path, cause):
    with pytest.raises(PiGraphError, match=cause):
        tiny(tmp_path, *(text.replace(*REFUSALS[cause]) for text in (ASF, AMC)))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(draw=st.data(), which=st.integers(0, 1))
def test_a_damaged_pair_is_read_or_refused(tmp_path_factory, draw, which):
    texts, folder = list(man()), tmp_path_factory.mktemp("acclaim")
    words = re.split(r"(\s+)", texts[which])
    junk = st.sampled_from(["", "0", "-1", "1e308", "1e9", "nan", "x", "begin", "root", ":root", "\n", "²"])
    words[draw.draw(st.integers(0, len(words) - 1))] = draw.draw(junk)
    texts[which] = "".join(words[: draw.draw(st.none() | st.integers(0, len(words)))])
    saved(folder, "a.asf", texts[0])
    with contextlib.suppress(PiGraphError):
        (person,) = read_captures(saved(folder, "a.amc", texts[1]))
        assert np.isfinite(person.motion.rotations).all()


def test_a_real_take_agrees_with_its_conversion_to_bvh(data):
    (own,), (converted,) = (read_tracks(data / "mocap" / name) for name in ("cmu_amc/16_17.amc", "cmu_bvh/16_17.bvh"))
    floor = (own.points()["pelvis"] - converted.points()["pelvis"])[-1]
    assert np.abs(floor).max() < 0.01
    for name in ("head", "lowerarm_l", "thumb_01_r", "calf_r", "ball_l"):  # the conversion's first frame is a T-pose
        assert own.points()[name][1:] == pytest.approx(converted.points()[name][1:] + floor, abs=0.001)
