"""Whatever happens to a file, reading it gives a result or a refusal of one line."""

import io
import json
import re
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pigraph.learning.errors import PiGraphError
from pigraph.learning.gestures.files import schema_to_json
from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.io.archive import read_archive, write_archive
from pigraph.learning.io.scans import read_scan
from pigraph.learning.model import load_model
from pigraph.tests.libraries import write_sh3f
from pigraph.tests.readers import CATALOG, MTL, PAINTED, SAMPLES, edited_glb, library_model, read

seeded = settings(max_examples=30, derandomize=True, deadline=None, database=None)
RELEASED = Path(__file__).parents[1] / "released" / "version1.pigraph"
NUMBERS = ["0", "-1", "1e308", "1e999", "-1e-320", "4000000", "9" * 400, "nan", "inf", "²", "٣", "1_0"]
WORDS = st.sampled_from(
    [*NUMBERS, *'{}[]",;:#\\/|=-.\n\t ', "", "x", "..", "null", "\u2028", "\x0c", "\x1c", "\\ud800"]
)
SCALARS = [None, True, 0, -1, 1, 2, 0.5, 10**400, 2**40, 1e308, float("nan"), float("inf"), "", "x", "a\nb", "\ud800"]
VALUES = st.sampled_from([*SCALARS, "\0", [], [[]], [0], [None], ["x"], [-1, -1], [[0, 1], [2]], {}, {"x": 1}])


@contextmanager
def read_or_refused():
    try:
        yield
    except PiGraphError as error:
        assert "\n" not in str(error)


@st.composite
def retyped(draw, text):
    """With words replaced or swapped, a line lost or doubled, or the end cut off."""
    pieces = re.split(draw(st.sampled_from([r"([\s,:]+)", r"(?<=\n)", r"(?<=[^\w])"])), text)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(pieces) - 1))
        pieces[at] = draw(WORDS | st.sampled_from([*pieces, pieces[at] * 2, pieces[at] + draw(WORDS)]))
    text = "".join(pieces)
    return text[: draw(st.just(len(text)) | st.integers(0, len(text)))].encode()


@st.composite
def corrupted(draw, content):
    start = draw(st.integers(0, len(content)))
    return content[:start] + draw(st.binary(max_size=4)) + content[start + draw(st.sampled_from([0, 1, 2, 4, 10**6])) :]


def slots(value):
    """Each list or object of a document, with each of its keys. Of a long list, the first few."""
    for key in value if isinstance(value, dict) else range(min(len(value), 3)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def mistype(draw, document):
    """One value becomes another, or goes."""
    holder, key = draw(st.sampled_from(list(slots(document))))
    if draw(st.integers(0, 5)):
        holder[key] = draw(VALUES)
    else:
        del holder[key]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@pytest.mark.parametrize("name", SAMPLES)
@seeded
@given(st.data())
def test_a_text_that_was_retyped_or_corrupted(folder, name, draws):
    content = draws.draw(retyped(SAMPLES[name].text) | corrupted(SAMPLES[name].text.encode()))
    with read_or_refused():
        read(folder / name, name, content)


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith(".json")])
@seeded
@given(st.data())
def test_json_with_a_value_of_another_kind(folder, name, draws):
    mistype(draws.draw, document := json.loads(SAMPLES[name].text))
    with read_or_refused():
        read(folder / name, name, json.dumps(document).encode())


@pytest.mark.parametrize(
    ("name", "piece"),
    [("den.xyz", "("), ("bones.json", '\\"'), ("take.bvh", " \n"), ("take.asf", " \n"), ("words.txt", "a:")],
)
def test_a_long_run_of_one_mark_is_not_searched_again_from_each(folder, name, piece):
    with read_or_refused():
        read(folder / name, name, f"{piece * 20_000}\n{SAMPLES[name].text}".encode())


@settings(seeded, max_examples=100)
@given(st.data())
def test_a_starter_gesture_with_a_value_of_another_kind(folder, draws):
    gestures = starter_gestures()
    mistype(draws.draw, document := schema_to_json(gestures[draws.draw(st.sampled_from(sorted(gestures)))]))
    with read_or_refused():
        read(folder / "starter", "gesture.json", json.dumps(document).encode())


@settings(seeded, max_examples=100)
@given(st.data())
def test_a_model_with_a_value_of_another_kind(folder, draws):
    document, arrays = read_archive(RELEASED)
    mistype(draws.draw, document)
    write_archive(folder / "a.pigraph", document, arrays)
    with read_or_refused():
        load_model(folder / "a.pigraph")


def test_a_model_with_a_number_that_no_float_holds(folder):
    document, arrays = read_archive(RELEASED)
    write_archive(folder / "a.pigraph", document | {"hung": {"tv": 10**400}}, arrays)
    with pytest.raises(PiGraphError, match=r"a\.pigraph: is damaged"):
        load_model(folder / "a.pigraph")


@seeded
@given(st.data())
def test_a_model_whose_members_were_corrupted(folder, draws):
    with zipfile.ZipFile(RELEASED) as source, zipfile.ZipFile(folder / "a.pigraph", "w") as archive:
        for name in source.namelist():
            head, rest = source.read(name)[:128], source.read(name)[128:]
            archive.writestr(name, draws.draw(st.just(head) | corrupted(head)) + rest)
    with read_or_refused():
        load_model(folder / "a.pigraph")


@seeded
@given(st.data())
def test_a_glb_with_a_value_of_another_kind(folder, draws):
    (folder / "a.glb").write_bytes(edited_glb(lambda description: mistype(draws.draw, description)))
    with read_or_refused():
        read_scan(folder / "a.glb")


@settings(seeded, max_examples=100)
@given(st.data())
def test_a_sweet_home_library_that_was_retyped_or_corrupted(folder, draws):
    catalog = draws.draw(st.just(CATALOG.encode()) | retyped(CATALOG))
    write_sh3f(stream := io.BytesIO(), catalog.decode("latin-1"), {"m/a.obj": PAINTED, "m/look.mtl": MTL})
    (folder / "a.sh3f").write_bytes(draws.draw(st.just(stream.getvalue()) | corrupted(stream.getvalue())))
    with read_or_refused():
        library_model(folder / "a.sh3f")
