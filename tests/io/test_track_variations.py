"""What trackers and exporters ordinarily do, in each format that can show it."""

import json

import numpy as np
import pytest

from pigraph.learning.body.joints import INDEX
from pigraph.learning.io import kinect
from pigraph.learning.io.json_tracks import AZURE_JOINTS
from pigraph.learning.io.tracks import read_captures, read_track_file
from pigraph.tests import synthetic_tracks as made
from pigraph.tests.synthetic_tracks import FPS, FRAMES, Y_UP, saved, truth

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
AXES = {"Z up": np.eye(3), "Y up": Y_UP, "Y down": Y_UP.T}


def named(frames):
    header = ",".join(["body", "time", *(f"{name}_{axis}" for name in kinect.JOINTS for axis in "xyz")])
    rows = [
        ",".join(map(str, (body, frame / FPS, *points.ravel())))
        for frame, seen in frames.items()
        for body, points in seen.items() or [("", np.full((25, 3), ""))]
    ]
    return "\n".join([header, *rows])


def headless(frames):
    seen = {frame: next(iter(bodies.values()), np.zeros((25, 3))) for frame, bodies in frames.items()}
    return "\n".join(
        ",".join(map(str, (round(frame / FPS * 1e7), *np.c_[points, [2] * 25].ravel())))
        for frame, points in seen.items()
    )


def ntu(frames):
    lines = [str(FRAMES)]
    for seen in (frames.get(frame, {}) for frame in range(FRAMES)):
        lines.append(str(len(seen)))
        for body, points in seen.items():
            lines += [f"{body} 0 1 1 1 1 0 0 0 2", "25", *(f"{x} {y} {z} 0 0 0 0 1 0 0 0 2" for x, y, z in points)]
    return "\n".join(lines)


def pigraphs(frames):
    skeletons = [
        {"trackingId": body, "timestamp": round(frame / FPS * 1e7), "jointPositions": points.tolist()}
        for frame, seen in frames.items()
        for body, points in seen.items()
    ]
    return json.dumps({"skeletons": skeletons})


def azure(frames):
    rows = [
        {
            "timestamp_usec": round(frame / FPS * 1e6),
            "bodies": [{"body_id": body, "joint_positions": points.tolist()} for body, points in seen.items()],
        }
        for frame, seen in frames.items()
    ]
    return json.dumps({"frames": rows})


WRITERS = {
    "named.csv": named,
    "kinect.csv": headless,
    "a.skeleton": ntu,
    "pigraphs.json": pigraphs,
    "azure.json": azure,
}


def joints_of(name):
    return AZURE_JOINTS if name == "azure.json" else kinect.JOINTS


def alone(name, linear=Y_UP):
    """By frame, by body: its points."""
    return {frame: {1: points @ linear.T} for frame, points in enumerate(made.sensor_points(joints_of(name)))}


def heights(person):
    return person.motion.joints(person.character.skeleton)[0][..., 2]


@pytest.mark.parametrize(("scale", "axes"), [(1000, "Y down"), (100, "Y up"), (1, "Y down"), (1000, "Y up")])
@pytest.mark.parametrize("name", WRITERS)
def test_any_unit_with_y_up_or_down(tmp_path, name, scale, axes):
    (person,) = read_captures(saved(tmp_path, name, WRITERS[name](alone(name, scale * AXES[axes]))))
    assert heights(person) == pytest.approx(truth()[..., 2], abs=0.06)


@pytest.mark.parametrize(("scale", "axes"), [(1000, "Y down"), (1, "Z up"), (1 / 0.0254, "Y up")])
def test_a_rig_in_any_unit_with_any_axis_up(tmp_path, scale, axes):
    (asf, amc), bvh = made.acclaim(linear=scale * AXES[axes]), made.bvh(linear=scale * AXES[axes])
    saved(tmp_path, "a.asf", asf)
    for path in (saved(tmp_path, "a.amc", amc), saved(tmp_path, "a.bvh", bvh)):
        assert heights(*read_captures(path)) == pytest.approx(truth()[..., 2], abs=0.06)


@pytest.mark.parametrize("name", WRITERS)
def test_dropped_frames_empty_frames_and_lost_joints(tmp_path, name):
    frames, knee = alone(name), 19 if name == "azure.json" else 13
    del frames[3], frames[4]
    frames[7] = {}
    frames[1][1][knee], frames[2][1][knee] = np.nan, 0
    path = saved(tmp_path, name, WRITERS[name](frames))
    assert np.isnan(read_track_file(path).tracks[0].positions[:4, knee, 0]).tolist() == [False, True, True, False]
    (person,) = read_captures(path)
    assert np.flatnonzero(~person.present).tolist() == [3, 4, 7]
    assert heights(person) == pytest.approx(truth()[..., 2], abs=0.06)


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "kinect.csv"])
def test_people_are_followed_by_their_ids_whatever_their_order(tmp_path, name):
    frames, first, second = alone(name), 2**63 + 1, 2**63 + 2
    for frame, seen in frames.items():
        both = [(first, seen[1])] * (frame < 20) + [(second, seen[1] + (2, 0, 0))] * (frame >= 5 and frame != 9)
        frames[frame] = dict(both[:: (-1) ** frame])
    one, other = read_captures(saved(tmp_path, name, WRITERS[name](frames)))
    assert np.flatnonzero(one.present).tolist() == [*range(20)]
    assert np.flatnonzero(other.present).tolist() == [5, 6, 7, 8, *range(10, FRAMES)]
    assert np.linalg.norm(other.motion.root - one.motion.root, axis=1)[10:20] == pytest.approx(2, abs=0.01)


def above_the_hips(text):
    nodes = "ROOT World\n{\nOFFSET 0 0 0\nCHANNELS 0\nJOINT Reference\n{\nOFFSET 0 0 0\nCHANNELS 0\nJOINT pelvis"
    return text.replace("ROOT pelvis", nodes).replace("MOTION", "}\n}\nMOTION")


def with_a_bone_of_no_length(text):
    head, _, rest = text.partition("JOINT neck_01")
    depth = np.cumsum([(letter == "{") - (letter == "}") for letter in rest])
    end = int(np.flatnonzero((depth == 0) & (np.array(list(rest)) == "}"))[0]) + 1
    return f"{head}JOINT Dummy\n{{\nOFFSET 0 0 0\nCHANNELS 0\nJOINT neck_01{rest[:end]}\n}}{rest[end:]}"


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("JOINT ", "JOINT my rig:char.1:").replace("ROOT ", "ROOT my rig:char.1:"),
        lambda text: text.replace("JOINT ball_", "JOINT Toe_End_").replace("JOINT pinky_03_l", "JOINT pinky_l_End"),
        above_the_hips,
        with_a_bone_of_no_length,
    ],
)
def test_a_bvh_s_odd_names_and_nodes_give_the_same_person(tmp_path, edit):
    (person,) = read_captures(saved(tmp_path, "a.bvh", edit(made.sample("rig.bvh"))))
    limbs = [INDEX[f"{joint}_{side}"] for joint in made.LIMBS.values() for side in "lr"] + [INDEX["head"]]
    assert heights(person)[:, limbs] == pytest.approx(truth()[:, limbs, 2], abs=0.02)
