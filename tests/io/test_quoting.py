import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.quoting import file_stem, inert, write_table
from pigraph.pigraph_addon.outputs import checked_output, unused_path

seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "stem"),
    [
        ("Zoë's 椅子 v1.2", "Zoë's 椅子 v1.2"),
        ("../../up", "up"),
        ("C:\\walks/slow: take 2?", "C walks slow take 2"),
        ("two\nlines\0.", "two lines"),
        ("--out", "out"),
        ("nul", "_nul"),
        ("COM1.old", "_COM1.old"),
        ("console", "console"),
        (" .. ", "untitled"),
        ("椅" * 300, "椅" * 66),
    ],
)
def test_a_title_as_the_name_of_a_file(text, stem):
    assert file_stem(text) == stem


@seeded
@given(st.text() | st.text("./\\ -a\0:"))
def test_any_title_names_one_new_visible_file_in_the_folder(tmp_path_factory, title):
    folder = tmp_path_factory.getbasetemp()
    path = checked_output(unused_path(folder, title, ".pigraph"), ".pigraph")
    assert path.resolve().parent == folder and not path.name.startswith(".")
    path.touch(exist_ok=False)


@pytest.mark.parametrize("name", ["a\0.png", "a" * 300 + ".png", "two\nlines.txt"])
def test_a_name_that_will_not_do_is_refused_in_one_line(tmp_path, name):
    with pytest.raises(PiGraphError) as refusal:
        checked_output(tmp_path / name, ".png")
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" +1", "' +1"),
        ("-- she waits", "'-- she waits"),
        ("@ANN", "'@ANN"),
        ("\uff1d1", "'\uff1d1"),
        ("Wait;=1+1", "Wait;'=1+1"),
        ("Wait.\n=1+1", "Wait.\n'=1+1"),
        ("-", "-"),
        ("a = b; c - d,-e", "a = b; c - d,-e"),
    ],
)
def test_a_text_that_begins_as_a_formula_gets_an_apostrophe(text, cell):
    assert inert(text) == cell


@seeded
@given(st.lists(st.text('=+-@1a ,;"\t\r\n', max_size=6), min_size=1, max_size=3), st.sampled_from(",\t"), st.booleans())
def test_no_cell_is_a_formula_whichever_delimiter_a_spreadsheet_expects(tmp_path_factory, row, delimiter, for_excel):
    write_table(path := tmp_path_factory.getbasetemp() / "a.csv", [["first", *row, -1.5]], delimiter, for_excel)
    text = path.read_bytes().decode("utf-8-sig")
    assert text.rstrip().endswith(f"{delimiter}-1.5")  # numbers stay numbers
    for expected in ",;\t":
        cells = [cell for cells in csv.reader(io.StringIO(text), delimiter=expected) for cell in cells]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@")) and cell not in ("-", "-1.5")]
