import json
import shutil
import struct

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.scans import describe_scan, find_scan, is_scan, read_scan
from pigraph.tests.readers import edited_glb

POINTS = [(0, 0, 0), (1.5, 0, 0), (1.5, 2, 0), (0, 2, 0), (0.25, 1, 0.75), (9, 9, 9)]  # the last is in no face
POLYGONS = [(0, 1, 4), (3, 2, 1, 0), (2, 3, 4)]
TRIANGLES = [[0, 1, 4], [3, 2, 1], [3, 1, 0], [2, 3, 4]]
CODES = {"float": "f", "double": "d", "uchar": "B", "ushort": "H", "int": "i"}


def ply(form="ascii", real="float", count="uchar", polygons=POLYGONS, declared=None, points=POINTS):
    """A PLY with a colour and an unknown property on each vertex, and an unknown list after each face."""
    header = [
        f"ply\nformat {form} 1.0\ncomment café, up to end_header\nelement vertex {len(points)}",
        *(f"property {real} {name}" for name in ("quality", "x", "y", "z")),
        *(f"property uchar {name}" for name in ("red", "green", "blue")),
        f"element face {declared or len(polygons)}\nproperty list {count} int vertex_indices",
        "property list uchar float texcoord\nend_header\n",
    ]
    rows = [(CODES[real] * 4 + "BBB", (7, *point, 255, 51, 0)) for point in points]
    rows += [(CODES[count] + "i" * len(p) + "Bff", (len(p), *p, 2, 0.5, 0.5)) for p in polygons]
    if form == "ascii":
        body = "".join(" ".join(map(str, values)) + "\n" for _, values in rows).encode()
    else:
        body = b"".join(struct.pack((">" if "big" in form else "<") + code, *values) for code, values in rows)
    return "\n".join(header).encode() + body


def obj():
    lines = ["mtllib gone.mtl", *(f"v {x} {y} {z} 1 0.2 0" for x, y, z in POINTS), "vt 0 0", "vt 1 1", "usemtl a"]
    return "\n".join(
        [*lines, "f 1/1 2/2 5/1", "usemtl b", "f 4/2 3/1 2/1 1/2 # a quad", "f -4//1 -3//1 -2//1"]
    ).encode()


def glb():
    y_up = np.array(POINTS)[:, [0, 2, 1]] * [1, 1, -1]
    scene = trimesh.Scene()
    mesh = trimesh.Trimesh(y_up / 2 - 1, TRIANGLES, vertex_colors=[[255, 8, 0, 255]] * len(POINTS), process=False)
    scene.add_geometry(mesh, transform=np.array([[2.0, 0, 0, 2], [0, 2, 0, 2], [0, 0, 2, 2], [0, 0, 0, 1]]))
    return scene.export(file_type="glb")


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def segs(indices=(40, 40, 7, 7, 12, 3)):
    groups = [
        {"label": "Sofa:Seat", "objectId": 4, "segments": [40]},
        {"label": "sofa:back", "objectId": 4, "segments": [12]},
        {"label": "coffee table", "objectId": -1, "segments": [7, 99]},
    ]
    return {"segIndices": list(indices), "segGroups": groups}


SAME = {
    "a.ply": ply(),
    "little.ply": ply("binary_little_endian"),
    "big doubles.PLY": ply("binary_big_endian", "double", "ushort"),
    "triangles.ply": ply("binary_big_endian", polygons=TRIANGLES),
    "crlf header.ply": ply("binary_little_endian").replace(b"\n", b"\r\n", 15),
    "комната.ply": b"\xef\xbb\xbf" + ply().replace(b"\n", b"\r\n\r\n").replace(b" ", b"\t"),
    "utf16.ply": ply().decode().encode("utf-16"),
    "latin.ply": ply().decode().encode("latin-1"),
    "commas.ply": ply().replace(b".5", b",5"),
    "a.obj": obj(),
    "utf16.OBJ": obj().decode().replace("\n", "\r\n").encode("utf-16"),
    "a.glb": glb(),
}


@pytest.mark.parametrize("name", SAME)
def test_every_form_gives_the_same_scan_in_the_same_order(tmp_path, name):
    scan = read_scan(save(tmp_path / name, SAME[name]))
    assert is_scan(name)
    np.testing.assert_allclose(scan.mesh.vertices, POINTS, atol=1e-6)
    assert scan.mesh.faces.tolist() == TRIANGLES
    np.testing.assert_allclose(scan.colours, [[1, 0.2, 0]] * len(POINTS), atol=0.01)
    assert (scan.labels, scan.notes) == (None, ())


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian"])
@pytest.mark.parametrize("polygons", [POLYGONS, TRIANGLES, []])
def test_missing_faces_are_named(tmp_path, form, polygons):
    scan = read_scan(save(tmp_path / "a.ply", ply(form, polygons=polygons, declared=10)))
    assert scan.mesh.faces.tolist() == (TRIANGLES if polygons else [])
    assert scan.notes == (f"a.ply declares 10 faces and holds {len(polygons)}.",)


def test_points_with_no_position_are_left_out_with_their_labels(tmp_path):
    save(tmp_path / "a.segs.json", segs())
    scan = read_scan(save(tmp_path / "a.ply", ply(points=[(float("nan"), 0, 0), *POINTS[1:]])))
    assert scan.mesh.faces.tolist() == [[2, 1, 0], [1, 2, 3]]
    assert scan.labels.vertex_pieces.tolist() == [0, 2, 2, 1, -1]
    assert "no finite position" in scan.notes[0]


def test_a_sloping_floor_is_named(tmp_path):
    ramp = [(x, y, y * np.tan(np.radians(8))) for x, y, _ in POINTS[:4]]
    assert "slopes by 8 degrees" in read_scan(save(tmp_path / "a.ply", ply(points=ramp, polygons=[range(4)]))).notes[0]


REFUSED = {
    "empty.ply": (b"", "is empty"),
    "page.ply": (b"<html>", "not a PLY"),
    "endless.ply": (b"ply\nformat ascii 1.0\n", "no `end_header`"),
    "points.ply": (ply().replace(b"vertex 6", b"vertex 50000001"), "50,000,001 points; the limit is 50,000,000"),
    "faces.ply": (ply(declared=10**12), "faces; the limit"),
    "short.ply": (ply("binary_big_endian", polygons=[])[:-20], "declares 6 points and holds 4"),
    "type.ply": (ply().replace(b"float x", b"real x"), "property real x"),
    "flat.ply": (ply().replace(b"float z", b"float w"), "no x, y and z"),
    "word.ply": (ply().replace(b"0.75", b"high"), "'high' where a number"),
    "index.ply": (ply(polygons=[(0, 1, 6)]), "uses vertex 6"),
    "zero.obj": (obj() + b"\nf 0 1 2", "uses vertex -1"),
    "line.obj": (b"v 1 2", "'v 1 2'"),
    "nothing.obj": (b"# no geometry", "no points"),
    "short.glb": (glb()[:-30], "cut short"),
    "huge.glb": (edited_glb(lambda d: [a.update(count=10**9) for a in d["accessors"]]), "the limit"),
    "outside.glb": (edited_glb(lambda d: d["buffers"][0].update(uri="../other.bin")), "another file"),
    "draco.glb": (edited_glb(lambda d: d.update(extensionsRequired=["KHR_draco_mesh_compression"])), "draco"),
    "a.stl": (b"solid", "is not a scan"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, name):
    content, cause = REFUSED[name]
    with pytest.raises(PiGraphError, match=f"{name}: .*{cause}"):
        read_scan(save(tmp_path / name, content))


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(["a.ply", "little.ply", "big doubles.PLY", "a.obj", "a.glb"]), st.data())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, name, draws):
    content = bytearray(SAME[name])
    start = draws.draw(st.integers(0, len(content)))
    content[start : start + draws.draw(st.integers(0, 4))] = draws.draw(st.binary(max_size=4))
    try:
        mesh = read_scan(save(tmp_path_factory.getbasetemp() / name, bytes(content))).mesh
    except PiGraphError as error:
        assert name in str(error) and "\n" not in str(error)
    else:
        assert np.isfinite(mesh.vertices[mesh.faces]).all()


def test_pigraphs_labels(tmp_path):
    save(tmp_path / "room.SEGS.JSON", segs())
    scan = read_scan(save(tmp_path / "room.obj", obj()))
    assert scan.labels.names == ("couch:seat", "couch:back", "coffeetable")
    assert scan.labels.vertex_pieces.tolist() == [0, 0, 2, 2, 1, -1]
    assert scan.piece_objects[0] == scan.piece_objects[1] != scan.piece_objects[2]


def test_scannet_labels_under_their_own_names(tmp_path):
    folder = tmp_path / "scans" / "scene0001_00"
    save(folder / "scene0001_00_vh_clean.ply", ply(points=POINTS * 2))
    mesh = save(folder / "scene0001_00_vh_clean_2.ply", ply())
    save(folder / "scene0001_00_vh_clean_2.0.010000.segs.json", {"segIndices": segs()["segIndices"]})
    assert "names no object" in read_scan(mesh).notes[0]
    groups = [{"objectId": 0, "label": "office chair", "segments": [7, 12]}]
    save(folder / "scene0001_00.aggregation.json", {"segGroups": [*groups, {**groups[0], "objectId": 1}]})
    assert find_scan(tmp_path, "scene0001_00") == find_scan(tmp_path, "scene0001") == mesh
    labels = read_scan(mesh).labels
    assert (labels.names, labels.vertex_pieces.tolist()) == (("chair",), [-1, -1, 0, 0, 0, -1])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (segs([40] * 9), "labels 9 vertices, but a.ply has 6"),
        (segs([0.5] * 6), "whole numbers"),
        ([], "no list called `segIndices`"),
        ({**segs(), "segGroups": [{"label": "bed"}]}, "no list called `segments`"),
    ],
)
def test_labels_that_cannot_be_used_are_refused(tmp_path, content, cause):
    save(tmp_path / "a.segs.json", content)
    with pytest.raises(PiGraphError, match=f"a.segs.json: .*{cause}"):
        read_scan(save(tmp_path / "a.ply", ply()))


@pytest.mark.parametrize("labels", ["bed.segs.json", "bedd.segs.json"])
@pytest.mark.parametrize(("fitting", "other"), [("bedd.ply", "bed.ply"), ("bed.ply", "bedd.ply")])
def test_labels_go_with_the_mesh_that_they_fit(tmp_path, labels, fitting, other):
    folder = tmp_path / "deep" / "down"
    save(folder / labels, segs())
    save(folder / fitting, ply())
    save(folder / other, ply(points=POINTS * 2))
    assert find_scan(tmp_path, "bed") == folder / fitting
    assert read_scan(folder / fitting).labels.names[0] == "couch:seat"
    assert f"are for {fitting}" in read_scan(folder / other).notes[0]


def test_an_index_renames_a_scan_but_cannot_leave_the_folder(tmp_path):
    save(tmp_path / "outside.ply", ply())
    mesh = save(tmp_path / "data" / "meshes" / "Office-v2.ply", ply())
    scenes = [{"id": "office", "mesh": "office-v2.ply"}, {"id": "away", "mesh": "../outside.ply"}]
    save(tmp_path / "data" / "scenes.json", {"scenes": scenes})
    assert [find_scan(tmp_path / "data", name) for name in ("office", "away", "absent")] == [mesh, None, None]


@pytest.mark.parametrize("name", ["rooms/gates381.ply", "i3db/scans/scene04.ply", "point_clouds/redwood_chair.ply"])
def test_real_files_agree_with_trimesh(data, name):
    mesh, other = read_scan(data / name).mesh, trimesh.load(data / name, process=False)
    np.testing.assert_array_equal(mesh.vertices, other.vertices)
    np.testing.assert_array_equal(mesh.faces, getattr(other, "faces", np.zeros((0, 3))))


def test_a_real_scan_is_described_in_plain_values(data, tmp_path):
    for file in (data / "i3db" / "scans").glob("scene04.*"):
        shutil.copy(file, tmp_path)
    found = json.loads(json.dumps(describe_scan(find_scan(tmp_path, "scene04"))))
    assert (found["vertices"], found["faces"], found["objects"], found["floor"]) == (7602, 14968, 2, 0)
    assert "couch:seat" in found["labels"]
