"""A file past a limit is refused before memory is taken for it. One at the limit is read."""

import json
import struct
from itertools import pairwise

import pytest

from pigraph.learning.action_plots.files import steps_from_text
from pigraph.learning.errors import PiGraphError
from pigraph.learning.io import surfaces, text, track_file
from pigraph.learning.io.scans import read_scan
from pigraph.learning.io.text import holds_more
from pigraph.learning.language.parsing import parse
from pigraph.learning.screenplay.reading import script_of
from pigraph.tests.io.refusals import assert_refused
from pigraph.tests.libraries import write_sh3f
from pigraph.tests.readers import AMC, ASF, BVH, CATALOG, NTU, OBJ, SAMPLES, edited_glb, library_model, read

JSON = [name for name in SAMPLES if name.endswith(".json")]


def names(count):
    return "time," + ",".join(f"j{n}_{axis}" for n in range(count) for axis in "xyz") + "\n"


def bones(count):
    return "".join(f"JOINT j{n}\n{{\nOFFSET 0 1 0\n}}\n" for n in range(count))


CLAIMS = {
    "BVH frames": ("take.bvh", BVH.replace("Frames: 3", "Frames: 2000001"), "frames than the limit of 2,000,000"),
    "BVH joints": ("take.bvh", BVH.replace(" JOINT", bones(1999) + "JOINT"), "joints than the limit of 2,000"),
    "NTU frames": ("take.skeleton", NTU.replace("3", "2000001", 1), "frames than the limit of 2,000,000"),
    "CSV joints": ("named.csv", names(2001), "joints than the limit of 2,000"),
    "PLY points": ("den.ply", SAMPLES["den.ply"].text.replace("vertex 4", "vertex 50000001"), "limit is 50,000,000"),
    "PLY faces": ("den.ply", SAMPLES["den.ply"].text.replace("face 2", "face 50000001"), "limit is 50,000,000"),
    "PCD points": ("den.pcd", SAMPLES["den.pcd"].text.replace("S 4", "S 50000001"), "limit is 50,000,000"),
    "screenplay": ("tea.fountain", "", "limit of 5 MB"),
}


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_header_is_judged_before_the_body_is_read(tmp_path, claim):
    name, head, cause = CLAIMS[claim]
    content = head.encode() + (b"0 " * 500 + b"\n") * 20_000
    assert_refused(f"{name}: .*{cause}", read, tmp_path, name, content, memory=len(content) / 2)


ROWS = {
    "named.csv": "0.3,1,2,3\n",
    "kinect.csv": "0" + ",1,2,3,2" * 25 + "\n",
    "labels.csv": "60,use cup,free,1\n",
    "take.amc": "4\nroot 0 0 0 0 0 0\n",
    "pigraphs.json": '{"timestamp": 1},',
    "azure.json": '{"timestamp_usec": 1},',
    "den.xyz": "1,2,3\n",
    "den.pts": "1 2 3\n",
    "den.obj": "v\t1 2 3\n",
    "chair.obj": "f 1 2 3\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", ROWS)
def test_rows_are_counted_before_they_are_held(tmp_path, monkeypatch, name, encoding):
    monkeypatch.setattr(track_file, "MAX_FRAMES", 1000)
    monkeypatch.setattr(surfaces, "MOST_ELEMENTS", 1000)
    monkeypatch.setattr(text, "_BLOCK", 4096)
    content = (SAMPLES[name].text + ROWS[name] * 1100 + (" " * 999 + "\n") * 8000).encode(encoding)
    assert_refused(
        f"{name}: has more (frames|points|faces) than the limit of 1,000",
        read,
        tmp_path,
        name,
        content,
        memory=len(content) / 2,
    )


def test_a_table_of_over_two_million_frames(tmp_path):
    content = SAMPLES["named.csv"].text.encode() + b"0.3,1.5,2.5,3.5\n" * 2_000_100
    with pytest.raises(PiGraphError, match="more frames than the limit of 2,000,000"):
        read(tmp_path, "named.csv", content)


@pytest.mark.parametrize("block", [1, 7, 64, 65, 4096])
def test_each_row_is_counted_once_wherever_a_block_ends(tmp_path, monkeypatch, block):
    monkeypatch.setattr(text, "_BLOCK", block)
    (path := tmp_path / "a.obj").write_bytes(b"v 1 2 3\r\nvt 0 0\r\n\r\n" * 50)
    assert [holds_more(path, rb"\nv ", most) for most in (49, 50)] == [True, False]


def test_two_thousand_joints_are_read(tmp_path):
    table = names(2000) + "".join(f"{time}" + ",1" * 6000 + "\n" for time in (0, 0.1))
    assert read(tmp_path, "named.csv", table.encode()) == [(2, 10, "j0", [1, 1, 1])]
    rig = BVH.replace(" JOINT", bones(1998) + "JOINT")
    assert read(tmp_path, "take.bvh", rig.encode()) == SAMPLES["take.bvh"].expected


def chain(count):
    """An ASF whose bones hang one from another."""
    order = ["arm", *(f"b{n}" for n in range(count - 1))]
    blocks = "".join(f"begin\nname {name}\ndirection 1 0 0\nlength 1\nend\n" for name in order[1:])
    links = "".join(f"{parent} {child}\n" for parent, child in pairwise(order))
    return ASF.replace(":hierarchy\n begin\n", f"{blocks}:hierarchy\n begin\n{links}").encode()


def test_the_limits_of_an_acclaim_pair(tmp_path):
    assert read(tmp_path, "take.asf", chain(199)) == SAMPLES["take.asf"].expected
    for name, content, cause in [
        ("take.asf", chain(200), "nested more than 200"),
        ("take.asf", chain(2000), "more joints"),
        ("take.amc", AMC.replace("\n3\n", "\n2000001\n").encode(), "more frames"),
    ]:
        assert_refused(f"{name}: .*{cause}", read, tmp_path, name, content)


@pytest.mark.parametrize("name", JSON)
def test_json_may_not_nest_past_200(tmp_path, name):
    content = SAMPLES[name].text.replace("{", '{"deep": ' + "[" * 200 + "]" * 200 + ",", 1)
    assert_refused(f"{name}: is nested more than 200 deep", read, tmp_path, name, content.encode())


def test_nor_may_that_of_a_glb(tmp_path):
    deep = edited_glb(lambda description: description.update(extras=json.loads("[" * 200 + "]" * 200)))
    (tmp_path / "a.glb").write_bytes(deep)
    with pytest.raises(PiGraphError, match=r"a\.glb: is nested more than 200 deep"):
        read_scan(tmp_path / "a.glb")


def test_a_sweet_home_library_may_not_claim_over_2_gb(tmp_path):
    write_sh3f(path := tmp_path / "a.sh3f", CATALOG, {"m/a.obj": OBJ})
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 2_000_000_000)
    path.write_bytes(content)
    assert_refused(r"a\.sh3f: unpacks to 2,000,000,\d+ bytes; the limit", library_model, path)


@pytest.mark.parametrize("member", ["../outside.obj", "..\\outside.obj", "m/../../outside.obj", "{folder}/outside.obj"])
def test_no_path_in_an_archive_or_a_catalog_leaves_its_folder(tmp_path, member):
    (library := tmp_path / "library").mkdir()
    (tmp_path / "outside.obj").write_text(OBJ, "utf-8")
    member = member.format(folder=tmp_path)
    write_sh3f(library / "a.sh3f", CATALOG.replace("/m/a.OBJ", member.replace("\\", "\\\\")), {})
    with pytest.raises(PiGraphError, match="not in the archive"):
        library_model(library / "a.sh3f")
    with pytest.raises(PiGraphError, match="leads out of the library"):
        read(library, "index.csv", f"file,category\n{member},chair\n".encode())


@pytest.mark.parametrize("reader", [parse, script_of, steps_from_text])
def test_a_sentence_has_at_most_10_000_characters(reader):
    with pytest.raises(PiGraphError, match="10,001 characters; the limit is 10,000"):
        reader("She sits on the " + "a" * 9984 + ".")


def test_a_screenplay_in_the_text_editor_has_the_limit_of_a_file():
    with pytest.raises(PiGraphError, match="limit of 5 MB"):
        script_of("She sits.\n" * 500_001)
