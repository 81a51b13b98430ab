import contextlib
import io
import json
import struct
import zipfile

import numpy as np
import pytest

from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.archive import FORMAT_VERSION, read_archive, write_archive

DOCUMENT = {"verbs": ["sit", "坐"], "nested": {"share": 0.25, "none": None}}
ARRAYS = {
    "sit-couch/poses": np.arange(24, dtype=np.float32).reshape(2, 3, 4).T,
    "empty": np.zeros((0, 3), np.int16),
    "scalar": np.array(True),
    "words": np.array(["seat", "back"]),
}


def made_by_hand(path, array=None, version=FORMAT_VERSION, document=DOCUMENT):
    index = {"format": "pigraph", "version": version, "arrays": ["a"] if array else [], "document": document}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("model.json", json.dumps(index))
        if array:
            archive.writestr("arrays/a.npy", array)
    return path


def test_what_is_written_is_read_back(tmp_path):
    write_archive(tmp_path / "new folder" / "m.pigraph", DOCUMENT, ARRAYS)
    document, arrays = read_archive(tmp_path / "new folder" / "m.pigraph")
    assert document == DOCUMENT and arrays.keys() == ARRAYS.keys()
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(arrays[name], array, strict=True)


def test_equal_content_gives_equal_bytes(tmp_path):
    write_archive(tmp_path / "a", DOCUMENT, ARRAYS)
    write_archive(tmp_path / "b", dict(reversed(DOCUMENT.items())), {k: ARRAYS[k].copy() for k in reversed(ARRAYS)})
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert {member.date_time[0] for member in zipfile.ZipFile(tmp_path / "a").infolist()} == {1980}


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_archive(tmp_path / "m", DOCUMENT, {})
    with pytest.raises(ValueError, match="pickle"):
        write_archive(tmp_path / "m", {}, {"objects": np.array([{}])})
    with pytest.raises(PiGraphError, match="cannot be written"):
        write_archive(tmp_path / "m" / "inside a file", {}, {})
    assert read_archive(tmp_path / "m") == (DOCUMENT, {})
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_a_newer_version_is_refused_by_name(tmp_path):
    with pytest.raises(PiGraphError, match=f"next.pigraph: .*newer.*version {FORMAT_VERSION + 1}"):
        read_archive(made_by_hand(tmp_path / "next.pigraph", version=FORMAT_VERSION + 1))


def test_pickled_objects_are_not_loaded(tmp_path):
    np.save(stream := io.BytesIO(), np.array([{}]), allow_pickle=True)
    with pytest.raises(PiGraphError, match="Python objects"):
        read_archive(made_by_hand(tmp_path / "m", stream.getvalue()))


def test_an_array_header_cannot_claim_memory(tmp_path):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(stream := io.BytesIO(), header)
    with pytest.raises(PiGraphError, match="claims 8,000,000,000,000 bytes but holds 0"):
        read_archive(made_by_hand(tmp_path / "m", stream.getvalue()))


def test_the_unpacked_size_is_limited(tmp_path):
    content = bytearray(made_by_hand(tmp_path / "m").read_bytes())
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, 3 * 1024**3)
    (tmp_path / "m").write_bytes(content)
    with pytest.raises(PiGraphError, match="limit of 2 GB"):
        read_archive(tmp_path / "m")


def test_nesting_is_limited(tmp_path):
    with pytest.raises(PiGraphError, match="nested more than 200"):
        read_archive(made_by_hand(tmp_path / "m", document=json.loads('{"a":' * 300 + "1" + "}" * 300)))


def test_a_damaged_byte_never_gives_wrong_values(tmp_path):
    write_archive(tmp_path / "m", DOCUMENT, {"a": np.arange(5.0)})
    content = (tmp_path / "m").read_bytes()
    for at in range(len(content)):
        (tmp_path / "m").write_bytes(content[:at] + bytes([content[at] ^ 0x55]) + content[at + 1 :])
        with contextlib.suppress(PiGraphError):
            document, arrays = read_archive(tmp_path / "m")
            assert (document, {k: v.tolist() for k, v in arrays.items()}) == (DOCUMENT, {"a": [0, 1, 2, 3, 4]})


@pytest.mark.parametrize("content", [None, b"", json.dumps(DOCUMENT).encode()])
def test_other_files_are_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "other").write_bytes(content)
    with pytest.raises(PiGraphError, match=r"other: (cannot be read|is damaged)"):
        read_archive(tmp_path / "other")
