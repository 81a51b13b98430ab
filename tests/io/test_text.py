import numpy as np
import pytest

from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.table import read_table
from pigraph.learning.io.text import read_json, read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(tmp_path, encoding, end):
    (tmp_path / "a").write_bytes(f"café{end}two é".encode(encoding))
    assert read_text(tmp_path / "a") == "café\ntwo é"


def test_a_start_may_end_inside_a_letter(tmp_path):
    (tmp_path / "a").write_bytes("椅子".encode())
    assert read_text(tmp_path / "a", 4) == "椅"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        (b" ", "empty"),
        (b'{"a":\n}', "line 2"),
        (b"[" * 201, "nested"),
        (b"\0" * 9, "not a text"),
    ],
)
def test_bad_json_is_refused_with_its_cause(tmp_path, content, cause):
    if content:
        (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(PiGraphError, match=rf"a\.json.*{cause}"):
        read_json(tmp_path / "a.json")


def test_brackets_in_strings_are_not_nesting(tmp_path):
    (tmp_path / "a.json").write_text('["\\"' + "[" * 300 + '"]')
    assert read_json(tmp_path / "a.json") == ['"' + "[" * 300]


@pytest.mark.parametrize(
    "text",
    ["a,b\n1.5,2\n,4\n", "My table;\n\nB;A\n2;1,5\n;\n4;\n", 'a\tb\n1.5\t2\nNA\t"4"\n', 'a, b\n"1,5", 2\na, b\nnan, 4'],
)
def test_tables_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    table = read_table(tmp_path / "t.csv", ["a", "b"])
    columns = [[name.lower() for name in table.header].index(name) for name in "ab"]
    np.testing.assert_array_equal(table.numbers(columns), [[1.5, 2], [np.nan, 4]])
    assert [record["b"] for record in table.records()] == ["2", "4"]


@pytest.mark.parametrize(
    ("rows", "cause"), [("1,x", "line 2: 'x'"), ("1", "line 2 has 1"), ("1,5,2,5", "line 2 has 4")]
)
def test_a_bad_row_is_named(tmp_path, rows, cause):
    (tmp_path / "t.csv").write_text(f"a,b\n{rows}\n")
    with pytest.raises(PiGraphError, match=cause):
        read_table(tmp_path / "t.csv", ["a"]).numbers([0, 1])
