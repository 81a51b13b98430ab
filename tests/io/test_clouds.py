import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pigraph.learning.errors import PiGraphError
from pigraph.learning.io import lzf, rows
from pigraph.learning.io.scans import read_scan
from pigraph.tests.io.refusals import assert_refused

POINTS = np.array([(0, 0, 0), (1.5, 0, 0), (1.5, -2, 0), (0.25, 1, 0.75)])
COLOURS = np.array([(255, 51, 0), (0, 0, 0), (200, 200, 200), (1, 2, 3)])
seeded = settings(max_examples=100, deadline=None, derandomize=True, database=None)


def packed(content):
    """LZF by plain search, with every kind of copy."""
    out, at = bytearray(), 0
    while at < len(content):
        length, back = 0, 0
        for tried in range(1, min(at, 300) + 1):
            run = 0
            while run < min(264, len(content) - at) and content[at + run] == content[at + run - tried]:
                run += 1
            length, back = max((length, back), (run, tried - 1))
        if length < 3:
            length = len(content[at : at + 2])
            out += bytes([length - 1]) + content[at : at + 2]
        else:
            out += bytes([min(length - 2, 7) << 5 | back >> 8, *([length - 9] if length >= 9 else []), back & 255])
        at += length
    return bytes(out)


def pcd(encoding, points=POINTS, order=range(6), real="F8", rgb="rgb F4", keep_padding=False):
    count, bits = len(points), (np.resize(COLOURS, (len(points), 3)) @ [1 << 16, 1 << 8, 1]).astype("<u4")
    name, kind = rgb.split()
    fields = [
        (name, kind, (bits | (255 << 24) * (name == "rgba")).astype("<u4").view(f"<{kind.lower()}")[:, None]),
        ("z", real, points[:, 2:].astype(f"<{real.lower()}")),
        ("_", "U1", np.zeros((count, 3), "u1")),
        ("x", real, points[:, :1].astype(f"<{real.lower()}")),
        ("histogram", "I2", np.full((count, 2), -7, "<i2")),
        ("y", real, points[:, 1:2].astype(f"<{real.lower()}")),
    ]
    fields = [fields[index] for index in order]
    names, kinds, arrays = zip(*fields, strict=True)
    header = (
        f"# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\nFIELDS {' '.join(names)}\n"
        f"SIZE {' '.join(k[1] for k in kinds)}\nTYPE {' '.join(k[0] for k in kinds)}\n"
        f"COUNT {' '.join(str(a.shape[1]) for a in arrays)}\nWIDTH {count}\nHEIGHT 1\n"
        f"VIEWPOINT 1 2 3 0 1 0 0\nPOINTS {count}\nDATA {encoding}\n"
    ).encode()
    arrays = [array for name, _, array in fields if name != "_" or keep_padding or encoding == "binary"]
    if encoding == "ascii":
        return header + "".join(" ".join(str(v) for a in arrays for v in a[n]) + "\n" for n in range(count)).encode()
    if encoding == "binary":
        return header + b"".join(array[n].tobytes() for n in range(count) for array in arrays)
    body = b"".join(array.tobytes() for array in arrays)
    return header + struct.pack("<II", len(packed(body)), len(body)) + packed(body)


def table(form, top=""):
    values = [
        dict(zip("xyzrgbn", (*p, *c, n), strict=True)) for n, (p, c) in enumerate(zip(POINTS, COLOURS, strict=True))
    ]
    return (top + "".join(form.format(**row) + "\n" for row in values)).encode()


def read(folder, name, content):
    (folder / name).write_bytes(content)
    return read_scan(folder / name)


PLY = "ply\nformat ascii 1.0\nelement vertex 4\n" + "".join(
    f"property {kind} {name}\n"
    for kind, names in (("float", "xyz"), ("uchar", ["red", "green", "blue"]))
    for name in names
)
COLOURED = {
    "text.pcd": pcd("ascii"),
    "whole.pcd": pcd("ascii", rgb="rgba U4"),
    "windows.PCD": pcd("ascii").decode().replace("\n", "\r\n").encode("utf-16"),
    "binary.pcd": pcd("binary", rgb="rgba F4"),
    "packed.pcd": pcd("binary_compressed"),
    "points.ply": table("{x} {y} {z} {r} {g} {b}", PLY + "end_header\n"),
    "spaces.xyz": table("  {x}   {y} {z}\t{r} {g} {b} "),
    "commas.xyz": table("{x}, {y}, {z}, {r}, {g}, {b}"),
    "german.xyz": table("{x};{y};{z};{r};{g};{b}", "Aufmaß 2024 01 05\n\nX (m);Y (m);Z (m);R;G;B\n").replace(
        b".", b","
    ),
    "decimal commas.xyz": table("{x} {y} {z} {r} {g} {b}").replace(b".", b","),
    "named.xyz": table("{b},p{n},{z},{x},{y},{g},{r}", "//Blue,Name,Z,X,Y,Green,Red\n4\n"),
    "numbered.xyz": table("{n} {x} {y} {z} {r} {g} {b}", "survey of 1 2 3\n"),
    "normals.xyz": table("{x} {y} {z} 0 0 1 {r} {g} {b}", "# made by 1 2 3\n"),
    "station.pts": table("{x} {y} {z} 17 {r} {g} {b}", "4\n"),
}


@pytest.mark.parametrize("name", COLOURED)
def test_every_form_gives_the_same_cloud(tmp_path, name):
    scan = read(tmp_path, name, COLOURED[name])
    np.testing.assert_array_equal(scan.mesh.vertices, POINTS)
    np.testing.assert_allclose(scan.colours * 255, COLOURS)
    assert scan.mesh.faces.shape == (0, 3)


@pytest.mark.parametrize("extra", ["", " 0.5", " 0 0.6 0.8", " 0 -1 0", " wall"])
def test_other_columns_are_no_colours(tmp_path, extra):
    scan = read(tmp_path, "a.xyz", table("{x} {y} {z}" + extra))
    assert (scan.mesh.vertices.tolist(), scan.colours) == (POINTS.tolist(), None)


def test_stations_follow_one_another_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "_BLOCK", 30)
    content = table("{x} {y} {z}", "4\n") * 3
    np.testing.assert_array_equal(read(tmp_path, "a.pts", content).mesh.vertices, np.tile(POINTS, (3, 1)))
    with pytest.raises(PiGraphError, match="line 16: 'x' is not a number"):
        read(tmp_path, "a.pts", content + b"1 x 3")


@pytest.mark.parametrize("encoding", ["ascii", "binary", "binary_compressed"])
def test_an_organised_cloud_loses_only_its_gaps(tmp_path, encoding):
    content = pcd(encoding, np.where([[0], [1], [0], [0]], np.nan, POINTS))
    scan = read(
        tmp_path, "a.pcd", content.replace(b"WIDTH 4\nHEIGHT 1", b"WIDTH 2\nHEIGHT 2").replace(b"POINTS 4\n", b"")
    )
    np.testing.assert_array_equal(scan.mesh.vertices, POINTS[[0, 2, 3]])
    np.testing.assert_allclose(scan.colours * 255, COLOURS[[0, 2, 3]])


REFUSED = {
    "empty.pcd": (b"", "is empty"),
    "page.pcd": (b"<html>", "not a PCD"),
    "many.pcd": (pcd("binary").replace(b"POINTS 4", b"POINTS 50000001"), "the limit is 50,000,000"),
    "wide.pcd": (pcd("binary").replace(b"1 1 3", b"1 1 99999999999"), "bytes a point"),
    "claims.pcd": (pcd("binary").replace(b"POINTS 4", b"POINTS 40000000"), "40,000,000 points and holds 4"),
    "swells.pcd": (pcd("x").split(b"DATA")[0] + b"DATA binary_compressed\n\0\0\0\0\xff\xff\xff\xff", "unpacks to"),
    "short.pcd": (pcd("binary_compressed")[:-5], "cut short"),
    "rows.pcd": (pcd("ascii").replace(b"POINTS 4", b"POINTS 5"), "declares 5 points and holds 4"),
    "flat.pcd": (pcd("ascii").replace(b" z ", b" w "), "no x, y and z"),
    "type.pcd": (pcd("ascii", real="F4").replace(b"SIZE 4 4", b"SIZE 4 3"), "unknown type F3"),
    "empty.xyz": (b"\n", "is empty"),
    "flat.xyz": (b"1 2\n3 4\n", "no line with three numbers"),
    "torn.xyz": (b"1 2 3\n4 5 6\n7 8\n", "line 3: it has 2 of 3 columns"),
    "first.xyz": (b"1 2 x\n4 5 6\n7 8 9\n", "line 1"),
    "twice.xyz": (b"x,y,z\n1,5,2,5,3,5\n", "names 3 columns, but its points have 6"),
    "many.pts": (table("{x} {y} {z}", "50000001\n"), "the limit"),
    "short.pts": (table("{x} {y} {z}", "9\n"), "declares 9 points and holds 4"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_cause_and_takes_no_memory(tmp_path, name):
    assert_refused(f"{name}: .*{REFUSED[name][1]}", read, tmp_path, name, REFUSED[name][0])


@seeded
@given(st.lists(st.tuples(st.binary(min_size=1, max_size=5), st.integers(1, 70)), max_size=3))
def test_lzf_gives_back_what_was_packed(runs):
    content = b"".join(piece * times for piece, times in runs)
    assert lzf.unpack(packed(content), len(content)) == content


@settings(seeded, max_examples=80)
@given(
    st.sampled_from(["ascii", "binary", "binary_compressed"]),
    st.lists(st.tuples(*[st.integers(-30_000, 30_000)] * 3), min_size=1, max_size=5),
    st.permutations(range(6)),
    st.sampled_from(["F4", "F8", "I2", "I4", "I8"]),
    st.booleans(),
)
def test_pcd_fields_come_in_any_order_and_type(tmp_path_factory, encoding, points, order, real, keep_padding):
    content = pcd(encoding, np.array(points), order, real, keep_padding=keep_padding)
    scan = read(tmp_path_factory.getbasetemp(), "any.pcd", content)
    np.testing.assert_array_equal(scan.mesh.vertices, points)
    np.testing.assert_allclose(scan.colours * 255, np.resize(COLOURS, (len(points), 3)))


@seeded
@given(
    st.lists(st.tuples(*[st.floats(-1e7, 1e7)] * 3), min_size=1, max_size=5),
    st.sampled_from([(" ", "."), (" ", ","), ("\t", ","), (",", "."), (", ", "."), (";", ","), ("; ", ".")]),
    st.sampled_from(["", "My room\n", "x y z\n", "# 1 2 3\n"]),
)
def test_xyz_numbers_come_back_exactly(tmp_path_factory, points, marks, top):
    text = "\n".join(marks[0].join(repr(value).replace(".", marks[1]) for value in point) for point in points)
    scan = read(tmp_path_factory.getbasetemp(), "any.xyz", (top + text).encode())
    np.testing.assert_array_equal(scan.mesh.vertices, points)


@settings(seeded, max_examples=300)
@given(st.sampled_from(sorted(COLOURED)), st.data())
def test_a_damaged_cloud_is_read_or_refused(tmp_path_factory, name, draws):
    content = bytearray(COLOURED[name])
    start = draws.draw(st.integers(0, len(content)))
    patch = draws.draw(st.binary(max_size=4) | st.text('0123456789 \n,;"#e-', max_size=4).map(str.encode))
    content[start : start + draws.draw(st.integers(0, 4))] = patch
    try:
        scan = read(tmp_path_factory.getbasetemp(), name, bytes(content))
    except PiGraphError as error:
        assert name in str(error) and "\n" not in str(error)
    else:
        assert np.isfinite(scan.mesh.vertices).all()
        assert scan.colours is None or scan.colours.shape == scan.mesh.vertices.shape


def test_a_real_compressed_scan(data):
    mesh = read_scan(data / "point_clouds" / "room_scan1.pcd").mesh
    assert len(mesh.vertices) == 112_586
    np.testing.assert_allclose(mesh.bounds, [[-13.8, -6.49, -1.35], [15.45, 7.98, 1.71]], atol=0.01)
