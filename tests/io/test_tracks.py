import contextlib
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pigraph.learning.body.joints import INDEX
from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.tracks import describe_track, is_track, read_captures, read_track_file, read_tracks
from pigraph.tests import synthetic_tracks as made
from pigraph.tests.synthetic_tracks import FRAMES, WRITERS, sample, saved, truth

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
TINY_BVH = """HIERARCHY
ROOT a rig:top.node {
  OFFSET 9 9 9
  CHANNELS 6 Zrotation Xposition Yposition Zposition Xrotation Yrotation
  JOINT Arm_End
  {
    OFFSET 1 0 0
    CHANNELS 6 Xposition Yposition Zposition Yrotation Xrotation Zrotation
    JOINT same { OFFSET 0 0 0 CHANNELS 0
      End Site { OFFSET 0 0 1 }
    }
  }
}
MOTION
Frames: 2
Frame Time: .5
0 0 0 0 0 0  1 0 0 0 0 0
90 1 2 3 0 0  2 0 0 90 0 0
"""


@pytest.mark.parametrize(
    ("name", "kind", "frames", "bodies"),
    [
        ("named.csv", "named-joint CSV", FRAMES, 1),
        ("kinect.csv", "Kinect CSV", FRAMES, 1),
        ("pigraphs.json", "PiGraphs JSON", FRAMES - 1, 2),
        ("azure.json", "Azure Kinect JSON", FRAMES, 1),
        ("ntu.skeleton", "NTU skeleton", FRAMES, 2),
        ("rig.bvh", "BVH", FRAMES, 1),
    ],
)
def test_formats_are_known_by_content_and_give_the_same_person(tmp_path, name, kind, frames, bodies):
    path = tmp_path / "椅子 take.TXT"
    path.write_bytes(sample(name).replace("\n", "\r\n\r\n").encode("utf-16"))
    assert is_track(path)
    about = describe_track(path)
    assert about["kind"] == "track"
    assert (about["format"], about["frames"], about["fps"], about["bodies"]) == (kind, frames, 30, bodies)
    person = read_captures(path)[0]
    heights = person.motion.joints(person.character.skeleton)[0][..., 2]
    assert heights == pytest.approx(truth()[..., 2], abs=0.06)


def test_the_camera_puts_a_recording_in_its_scan(tmp_path):
    first, second = read_tracks(saved(tmp_path, "pigraphs.json"))
    assert first.points()["hand_l"] == pytest.approx(np.delete(truth()[:, INDEX["hand_l"]], 15, axis=0))
    assert second.points()["calf_r"] == pytest.approx(truth()[6:12, INDEX["calf_r"]] + (1, 0, 0))


@pytest.mark.parametrize("name", ["pigraphs.json", "ntu.skeleton"])
def test_people_who_come_and_go_share_their_frames_and_their_world(tmp_path, name):
    first, second = read_captures(saved(tmp_path, name))
    assert np.flatnonzero(~first.present).tolist() == [15]
    assert second.present.tolist() == [6 <= frame < 12 for frame in range(FRAMES)]
    assert np.linalg.norm(second.motion.root[8] - first.motion.root[8]) == pytest.approx(1, abs=0.01)


def test_a_table_may_be_rearranged(tmp_path):
    rows = [line.split(",")[::-1] for line in sample("named.csv").upper().splitlines()]
    text = "Take 3;;\n" + "\n".join(";".join(row).replace(".", ",") for row in rows)
    (clean,), (odd,) = read_tracks(saved(tmp_path, "named.csv")), read_tracks(saved(tmp_path, "odd.csv", text))
    assert odd.points().keys() == clean.points().keys()
    assert all((odd.points()[name] == point).all() for name, point in clean.points().items())


def test_a_body_column_separates_people(tmp_path):
    header, *rows = sample("named.csv").splitlines()
    text = "\n".join([f"Body ID,{header}", *(f"{who},{row}" for row in rows for who in "ab")])
    assert [len(track.times) for track in read_tracks(saved(tmp_path, "two.csv", text))] == [FRAMES, FRAMES]
    merged = sample("pigraphs.json").replace(str(2**63 + 2), str(2**63 + 1))
    with pytest.raises(PiGraphError, match=r"different poses for one time, first at 0\.2 s"):
        read_tracks(saved(tmp_path, "merged.json", merged))


def test_zero_and_empty_joints_are_lost(tmp_path):
    positions = made.pick(truth(), made.COCO.values())
    positions[3, 2], positions[4, 2], positions[5] = 0, np.nan, 0
    (track,) = read_tracks(saved(tmp_path, "a.csv", made.joint_csv(positions).replace("nan", "")))
    assert np.argwhere(np.isnan(track.positions[..., 0])).tolist() == [[3, 2], [4, 2]]
    assert len(track.times) == FRAMES - 1


def test_legs_that_a_sensor_only_guessed_are_not_measured(tmp_path):
    states = np.where(np.isin(np.arange(25), (13, 14, 15, 17, 18, 19)), 1, 2)
    (person,) = read_captures(saved(tmp_path, "a.csv", made.kinect_csv(states)))
    assert not person.measured[INDEX["thigh_l"]]
    assert person.measured[INDEX["lowerarm_l"]]


def test_bvh_channels_apply_in_their_order_and_replace_offsets(tmp_path):
    (track,) = read_track_file(saved(tmp_path, "a.bvh", TINY_BVH)).tracks
    assert track.names[:3] == ("a rig:top.node", "Arm_End", "same")
    assert track.positions[1] == pytest.approx(np.array([(1, 2, 3), (1, 4, 3), (1, 4, 3), (1, 5, 3)]))


@pytest.mark.parametrize("order", ["ZXY", "XYZ", "YZX"])
def test_bvh_agrees_with_blender_s_importer(tmp_path, order):
    import bpy

    path = saved(tmp_path, "a.bvh", made.bvh(linear=np.eye(3), order=order))
    (track,) = read_track_file(path).tracks
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_anim.bvh(filepath=str(path), axis_forward="Y", axis_up="Z")
    bpy.context.scene.frame_set(FRAMES)
    for bone in bpy.context.object.pose.bones:
        assert track.positions[-1, track.names.index(bone.name)] == pytest.approx(np.array(bone.head), abs=1e-4)


REFUSALS = {
    "24 of the 30 frames.*6 are missing": ("rig.bvh", "Frames: 24", "Frames: 30"),
    "limit of 2,000,000": ("rig.bvh", "Frames: 24", "Frames: 2000001"),
    "Frame Time": ("rig.bvh", "0.033333", "0"),
    "CHANNELS of pelvis": ("rig.bvh", "Xposition", "Wposition"),
    "closing brace": ("rig.bvh", "}\nMOTION", "MOTION"),
    "more joints": ("rig.bvh", "JOINT head", "JOINT a {\n}\n" * 2000 + "JOINT head"),
    "nested": ("rig.bvh", "JOINT head", "JOINT a {\n" * 200 + "JOINT head"),
    "more frames": ("ntu.skeleton", "24\n", "99999999999\n"),
    "ends before frame 25": ("ntu.skeleton", "24\n", "25\n"),
    "limit of 2,000": ("ntu.skeleton", "\n25\n", "\n2001\n"),
    "no `time`": ("named.csv", "time", "when"),
    "left_hip_z": ("named.csv", "left_hip_z", "other"),
    "line 3: 'soon'": ("named.csv", "0.033333", "soon"),
    "span": ("named.csv", "0.766667", "900000"),
    "`jointPositions` of entry 1": ("pigraphs.json", '"jointPositions": [', '"jointPositions": [[1, 2, 3], '),
    "`camera`": ("pigraphs.json", "0.0, 0.0, 0.0, 1.0]", "0.5, -1.0, 1.4, 1.0]"),
    "line 1: 'about": ("kinect.csv", ",", ",about "),
    "not a text": ("rig.bvh", "ROOT", "\0ROOT"),
    "`timestamp_usec`": ("azure.json", "timestamp_usec", "time"),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals_name_the_file_and_the_cause(tmp_path, cause):
    name, old, new = REFUSALS[cause]
    with pytest.raises(PiGraphError, match=f"{name}.*{cause}"):
        read_tracks(saved(tmp_path, name, sample(name).replace(old, new, 1)))


@pytest.mark.parametrize(
    "text", ["", "a,b\n1,2\n", '{"segIndices": [1]}', "0-3,sit:couch\n", "ply\nformat ascii 1.0\n"]
)
def test_other_files_are_not_tracks(tmp_path, text):
    path = saved(tmp_path, "other.csv", text)
    assert not is_track(path)
    with pytest.raises(PiGraphError, match=r"other\.csv"):
        read_tracks(path)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(draw=st.data())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, name, draw):
    words = re.split(r"([\s,]+)", sample(name))
    junk = st.sampled_from(["", "0", "-1", "1e308", "1e9", "nan", "inf", "null", "x", "{", "}", "[]", '"', "\n", ","])
    for _ in range(draw.draw(st.integers(1, 3))):
        words[draw.draw(st.integers(0, len(words) - 1))] = draw.draw(junk)
    text = "".join(words[: draw.draw(st.none() | st.integers(0, len(words)))])
    with contextlib.suppress(PiGraphError):
        for person in read_captures(saved(tmp_path_factory.getbasetemp(), name, text)):
            assert np.isfinite(person.motion.rotations).all()
            assert np.isfinite(person.motion.root).all()


@pytest.mark.parametrize(
    ("name", "frames", "fps"),
    [
        ("mocap/cmu_bvh/16_17.bvh", 518, 120),
        ("mocap/accad/Male1_A1_Stand.bvh", 187, 30),
        ("i3db/recordings/scene04_take1.csv", 57, 5),
    ],
)
def test_real_files_are_described(data, name, frames, fps):
    about = describe_track(data / name)
    assert (about["frames"], about["fps"], about["bodies"]) == (frames, fps, 1)
