import shutil

import numpy as np
import pytest
import trimesh

from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.folder import find_recordings, read_recording
from pigraph.learning.io.interactions import parse_actions, read_ranges
from pigraph.tests.staged import piece
from pigraph.tests.synthetic_tracks import COCO, joint_csv, pick, sample, saved, truth

SIT = (3.5, 12.0, (("sit", "couch"), ("read", "book")), ())


def recording(folder, name, text):
    saved(folder, name.rpartition(".")[0] + ".interactions.txt", "0.5-0.7,sit:box\n")
    return saved(folder, name, text)


def scan(path):
    path.parent.mkdir(exist_ok=True)
    trimesh.creation.box((6, 6, 0.02)).export(path)


@pytest.mark.parametrize(
    "text",
    [
        "3.5-12,sit:couch|read:book",
        "sit:couch|read:book,3.5-12",
        "Take 1, as labelled\n\n 3.5 - 12.0 , Sit : Couch | read:book|sit:couch|, later column\n14-15\n16-17,\n",
        '"3,5-12";"sit:couch|read:book"\n13,5-14,5\n',
        "3.5\u201312\tsit:couch|read:book",
    ],
)
def test_ranges(tmp_path, text):
    assert read_ranges(saved(tmp_path, "a.txt", text)) == (SIT,)


@pytest.mark.parametrize("line", ["5-3,sit:couch", "3-5,sit", "3-5,sit:", "1:30-1:45,sit:couch", "3,5,sit:couch"])
def test_a_bad_range_is_named(tmp_path, line):
    with pytest.raises(PiGraphError, match=r"a\.txt: line 2"):
        read_ranges(saved(tmp_path, "a.txt", f"0-1,stand:floor\n{line}\n"))


def test_words_are_spelled_as_the_model_does():
    assert parse_actions("Lean On:coffee_table") == (("leanon", "coffeetable"),)


@pytest.mark.parametrize(("tracks", "scans"), [("recordings/day 1/", "scans/"), ("", "")])
def test_recordings_of_one_scan_share_its_room(tmp_path, tracks, scans):
    paths = [recording(tmp_path, f"{tracks}den_1.CSV", sample("named.csv"))]
    paths.append(recording(tmp_path, f"{tracks}den_2.json", sample("pigraphs.json")))
    saved(tmp_path, f"{tracks}den_unlabelled.csv", sample("named.csv"))
    scan(tmp_path / f"{scans}den.ply")
    assert find_recordings(tmp_path) == paths
    rooms = {}
    first, second = (read_recording(path, tmp_path, rooms) for path in paths)
    assert first.room is second.room
    assert (first.name, len(first.room.things), len(second.people)) == ("den_1", 1, 2)
    assert first.ranges == ((0.5, 0.7, (("sit", "box"),), ()),)


def test_without_a_scan_the_floor_is_under_the_feet(tmp_path):
    path = recording(tmp_path, "a.csv", joint_csv(pick(truth(), COCO.values()) + np.array([0, 0, 3])))
    room = read_recording(path, tmp_path).room
    assert room.things == ()
    assert room.floor == pytest.approx(3, abs=0.02)


@pytest.mark.parametrize(("noun", "style"), [("couch", "mid_century"), ("couch", "boxy"), ("bed", "double")])
@pytest.mark.parametrize("ground", [0.0, 0.5])
def test_the_underside_of_unlabelled_furniture_is_not_the_floor(tmp_path, noun, style, ground):
    mesh, lift = piece(noun, style).part.mesh, np.array([0, 0, ground])
    trimesh.Trimesh(mesh.vertices + lift, mesh.faces, process=False).export(tmp_path / "den.ply")
    path = recording(tmp_path, "den_1.csv", joint_csv(pick(truth(), COCO.values()) + lift))
    assert read_recording(path, tmp_path).room.floor == pytest.approx(ground, abs=0.01)


def test_what_was_scanned_below_a_rooms_floor_does_not_lower_it(tmp_path):
    room = trimesh.creation.box(bounds=[(-3, -3, 0), (3, 3, 2.6)]).subdivide_to_size(0.5)
    step = trimesh.creation.box(bounds=[(3, 0, -0.2), (3.3, 0.8, -0.18)]).subdivide()
    couch = piece("couch").part.mesh
    (room + step + trimesh.Trimesh(couch.vertices, couch.faces).convex_hull).export(tmp_path / "den.ply")
    path = recording(tmp_path, "den_1.csv", joint_csv(pick(truth(), COCO.values())))
    assert read_recording(path, tmp_path).room.floor == pytest.approx(0, abs=0.01)


def test_a_track_that_has_no_place_in_its_scan_is_refused(tmp_path):
    scan(tmp_path / "den.ply")
    with pytest.raises(PiGraphError, match=r"den_1\.csv.*camera's coordinates"):
        read_recording(recording(tmp_path, "den_1.csv", sample("kinect.csv")), tmp_path)


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        (np.diag([100, 100, 100, 1]), "not in metres"),
        (trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0)), "Z is not up"),
        (trimesh.transformations.translation_matrix((20, 0, 0)), "not in the same coordinates"),
    ],
)
def test_a_scan_in_another_space_is_refused(tmp_path, data, matrix, cause):
    for source in (data / "i3db").rglob("scene04*"):
        shutil.copyfile(source, tmp_path / source.name)
    trimesh.load(tmp_path / "scene04.ply", process=False).apply_transform(matrix).export(tmp_path / "scene04.ply")
    with pytest.raises(PiGraphError, match=rf"scene04_take1\.csv: its scan scene04\.ply .*{cause}"):
        read_recording(tmp_path / "scene04_take1.csv", tmp_path)


def test_a_folder_without_recordings_says_what_it_should_hold(tmp_path):
    saved(tmp_path, "named.csv")
    with pytest.raises(PiGraphError, match=r"interactions\.txt"):
        find_recordings(tmp_path)


def test_the_real_recordings_find_their_rooms(data):
    paths = find_recordings(data / "i3db")
    first = read_recording(paths[0], data / "i3db")
    assert len(paths) == 5
    assert "couch" in {thing.part.category for thing in first.room.things}
    assert first.ranges[1] == (3.4, 6.0, (("sit", "couch"),), ())
