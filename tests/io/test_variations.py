"""Every reader of text, with every way in which a file is ordinarily saved."""

import re

import pytest

from pigraph.learning.errors import PiGraphError
from pigraph.tests.libraries import write_sh3f
from pigraph.tests.readers import CATALOG, MTL, PAINTED, SAMPLES, TABLES, library_model, read

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
HEADED = [name for name in TABLES if name not in ("kinect.csv", "den.interactions.txt")]
SAVED = {
    "clean": lambda text: text.encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Latin-1": lambda text: text.encode("latin-1"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: re.sub(r"(?m)^ +|(?<=\d) (?=[-\d])| (?==)", "\t", text).encode(),
    "blank lines": lambda text: (
        ("\n\n" + text.replace("\n\n", "\n\n\n").replace("\nOl", "\0").replace("\n", "\n\n"))
        .replace("\0", "\nOl")  # a blank line would end the screenplay's speech
        .encode()
    ),
    "spaces at the ends": lambda text: re.sub(r"(?<=\S)\n", " \t\n", text).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


def joined(rows, delimiter=","):
    return "".join(delimiter.join(row) + "\n" for row in rows)


ARRANGED = {
    "tabs": lambda rows: joined(rows, "\t"),
    "semicolons and decimal commas": lambda rows: re.sub(r"(?<=\d)\.(?=\d)", ",", joined(rows, ";")),
    "spaces after commas": lambda rows: joined(rows, ", "),
    "quotes": lambda rows: joined([[f'"{cell}"' for cell in row] for row in rows]),
    "a title": lambda rows: joined([["Take 3 of Monday", *[""] * (len(rows[0]) - 1)], [], *rows]),
    "Excel's sep line": lambda rows: "sep=;\n" + joined(rows, ";"),
    "another order": lambda rows: joined([row[::-1] for row in rows]),
    "an empty column": lambda rows: joined([[*row, ""] for row in rows]),
    "rows of empty cells": lambda rows: joined([each for row in rows for each in (row, [""] * len(row))]),
}
HEADERS = {
    "capitals": lambda rows: joined([[c.upper().replace("HÜFTE", "Hüfte") for c in rows[0]], *rows[1:]]),
    "words for names": lambda rows: joined([[cell.replace("_", " ").title() for cell in rows[0]], *rows[1:]]),
    "a column of notes": lambda rows: joined([[*rows[0], "note"], *([*row, '"seen: yes, twice"'] for row in rows[1:])]),
}


def rows_of(name):
    return [line.split(",") for line in SAMPLES[name].text.splitlines()]


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_any_text_file_however_it_was_saved(tmp_path, name, way):
    assert read(tmp_path, name, SAVED[way](SAMPLES[name].text)) == SAMPLES[name].expected


@pytest.mark.parametrize("name", SAMPLES)
def test_an_upper_case_suffix_in_a_folder_of_any_name(tmp_path, name):
    stem, _, suffix = name.partition(".")
    found = read(tmp_path / "my 椅子 [комната] #1", name, SAMPLES[name].text.encode(), f"{stem}.{suffix.upper()}")
    assert found == SAMPLES[name].expected


@pytest.mark.parametrize("way", ARRANGED)
@pytest.mark.parametrize("name", TABLES)
def test_any_table_however_it_was_arranged(tmp_path, name, way):
    content = ARRANGED[way](rows_of(name)).encode()
    if (name, way) == ("kinect.csv", "another order"):  # with no header, nothing says what is where
        with pytest.raises(PiGraphError, match=r"kinect\.csv: "):
            read(tmp_path, name, content)
    else:
        assert read(tmp_path, name, content) == SAMPLES[name].expected


@pytest.mark.parametrize("way", HEADERS)
@pytest.mark.parametrize("name", HEADED)
def test_any_header_however_it_was_typed(tmp_path, name, way):
    assert read(tmp_path, name, HEADERS[way](rows_of(name)).encode()) == SAMPLES[name].expected


@pytest.mark.parametrize(
    "name",
    [
        "take.bvh",
        "take.amc",
        "take.asf",
        "take.skeleton",
        "den.ply",
        "den.obj",
        "den.pcd",
        "den.pts",
        "chair.obj",
        "look.mtl",
    ],
)
def test_decimal_commas_between_spaces(tmp_path, name):
    text = re.sub(r"(?<=\d)(?<!ascii 1)\.(?=\d)", ",", SAMPLES[name].text)
    assert read(tmp_path, name, text.encode()) == SAMPLES[name].expected


@pytest.mark.parametrize(("units", "scale"), [("s", 1), ("[ms]", 1000), ("-", 1)])
def test_a_row_of_units_under_a_track_s_header(tmp_path, units, scale):
    header, *rows = rows_of("named.csv")
    text = joined([header, [units, "m", "m", "m"], *([str(float(t) * scale), *rest] for t, *rest in rows)])
    assert read(tmp_path, "named.csv", text.encode()) == SAMPLES["named.csv"].expected


@pytest.mark.parametrize("way", SAVED)
def test_the_texts_in_a_sweet_home_library(tmp_path, way):
    files = {"m/a.obj": SAVED[way](PAINTED), "m/look.mtl": SAVED[way](MTL)}
    write_sh3f(tmp_path / "椅子.SH3F", SAVED[way](CATALOG).decode("latin-1"), files)
    corners, ((name, _),) = library_model(tmp_path / "椅子.SH3F")
    assert (corners, name) == ([[0, 0, 0], [1.5, 0, 0], [0, 0, 2.25], [0, -0.5, 0]], "café")


def test_a_plot_s_words_may_have_capitals(tmp_path):
    text = SAMPLES["plot.json"].text.replace('"cup"', '" Cup"').replace("drink", "Drink").replace("left", "LEFT")
    assert read(tmp_path, "plot.json", text.encode()) == SAMPLES["plot.json"].expected


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("plot.json", '"duration"', '"duration": 9, "duration"', "gives 'duration' twice"),
        ("grasps.json", '"on"', '"on": [], "on"', r"grasps\[0\]\.on: is given twice"),
        ("grasps.json", '[\n    "cup"\n   ]', '"cup"', r"grasps\[0\]\.on: should be a list"),
        ("grasps.json", '"thumb"', '"tumb"', "Did you mean 'thumb'"),
        ("grasps.json", "1.5", "NaN", r"grasps\[0\]\.away\[2\]: nan is not between"),
        ("words.csv", "canapé,couch", "canapé,", "line 2"),
        ("labels.csv", "30,", ",", "line 3: '' is not a frame"),
        ("named.csv", "0.75", '"1,234.5"', r"line 3: '1,234\.5' is not a number"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(tmp_path, name, old, new, cause):
    with pytest.raises(PiGraphError, match=f"{name}: .*{cause}"):
        read(tmp_path, name, SAMPLES[name].text.replace(old, new, 1).encode())
