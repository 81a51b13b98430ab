"""What a writer is given, its reader gives back."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.spatial.transform import Rotation

from pigraph.learning.action_plots.actions import NOUNS, RULES, text_of
from pigraph.learning.action_plots.events import NO_STATE, Event
from pigraph.learning.action_plots.files import read_plot, steps_from_text, write_plot
from pigraph.learning.action_plots.labels import FPS, read_events, write_labels
from pigraph.learning.action_plots.plot import Item, Plot, Step
from pigraph.learning.body import joints
from pigraph.learning.body.motion import Motion
from pigraph.learning.body.track import Rig, Space, Track
from pigraph.learning.errors import PiGraphError
from pigraph.learning.gestures.files import read_schema, write_schema
from pigraph.learning.gestures.library import starter_gestures
from pigraph.learning.io.archive import read_archive, write_archive
from pigraph.learning.io.bone_maps import read_map, write_map
from pigraph.learning.io.bvh_writer import UNITS, Y_UP, write_bvh
from pigraph.learning.io.interactions import read_ranges
from pigraph.learning.io.quoting import write_table
from pigraph.learning.io.table import read_table
from pigraph.learning.io.text import read_json, read_text
from pigraph.learning.io.tracks import read_track_file
from pigraph.learning.io.values import flatten, rebuild, stepped
from pigraph.learning.language.word_files import read_words, write_words
from pigraph.learning.manipulation.grasp_files import read_grasps, write_grasps
from pigraph.learning.manipulation.grasps import built_in

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)
NAMES = st.text(min_size=1).filter(str.strip)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)
STEPS = st.sampled_from(sorted(RULES)).flatmap(
    lambda action: st.builds(
        Step, st.just(action), st.tuples(*(st.sampled_from(sorted(role.nouns)) for role in RULES[action].roles))
    )
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round")


@seeded
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_text(folder, text, encoding):
    (folder / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(folder / "a.txt") == text


@seeded
@given(JSON, st.booleans())
def test_json(folder, value, escaped):
    (folder / "a.json").write_text(json.dumps(value, ensure_ascii=escaped), "utf-8")
    assert read_json(folder / "a.json") == value


@seeded
@given(
    st.lists(st.tuples(*[st.from_regex(r'[a-zé椅]([a-z,;"|\t #]{0,6}[a-z"])?', fullmatch=True)] * 2)),
    st.sampled_from(",;\t"),
)
def test_tables(folder, rows, delimiter):
    write_table(folder / "a.csv", [("one", "two"), *rows], delimiter)
    assert [tuple(row) for row in read_table(folder / "a.csv", ["one", "two"]).rows()] == rows


@seeded
@given(
    st.dictionaries(st.text(), JSON, max_size=3), arrays(st.sampled_from(["<f4", "<i2", "?"]), array_shapes(min_side=0))
)
def test_archives(folder, document, array):
    write_archive(folder / "a.pigraph", document, {"a": array})
    found, held = read_archive(folder / "a.pigraph")
    assert found == document
    np.testing.assert_array_equal(held["a"], array, strict=True)


@seeded
@given(st.integers(0, 99), st.sampled_from([1, 20, 120]), st.sampled_from([0, 0.1, 1]), st.booleans())
def test_arrays_that_are_dense_sparse_or_stepped(seed, frames, filled, in_steps):
    rng = np.random.default_rng(seed)
    values = rng.uniform(-1, 1, (frames, joints.COUNT, 4)) * (rng.random((frames, joints.COUNT, 4)) < filled)
    values = stepped(values) if in_steps else values.astype(np.float32)
    np.testing.assert_array_equal(rebuild(Motion, *flatten(Motion(values[:, 0, :3], values, 30))).rotations, values)


@seeded
@given(
    st.lists(NAMES, min_size=1, max_size=4),
    st.integers(0, 99),
    st.sampled_from(sorted(UNITS)),
    st.sampled_from([24, 30, 120]),
)
def test_bvh(folder, names, seed, units, fps):
    rng, count = np.random.default_rng(seed), len(names)
    turns = Rotation.random(3 * count, rng).as_matrix().reshape(3, count, 3, 3)
    rig, places = Rig(tuple(range(-1, count - 1)), rng.normal(size=(count, 3)), turns), rng.normal(size=(3, count, 3))
    write_bvh(
        folder / "a.bvh", Track("", tuple(names), np.arange(3) / fps, places, fps, 2 / fps, Space.SCAN, rig=rig), units
    )
    (track,) = read_track_file(folder / "a.bvh").tracks
    assert (track.fps, track.rig.parents) == (fps, rig.parents)
    np.testing.assert_allclose(track.positions @ Y_UP * UNITS[units], places, atol=1e-3)
    np.testing.assert_allclose(Y_UP.T @ track.rig.turns @ Y_UP, turns, atol=1e-4)


@seeded
@given(
    st.lists(st.tuples(st.floats(0, 1e6), st.floats(0, 1e6)).map(sorted), max_size=4),
    st.sampled_from([".,", ",;", ",\t"]),
)
def test_action_ranges(folder, spans, marks):
    lines = (f"{start + 0!r}-{end + 0!r}".replace(".", marks[0]) + f"{marks[1]}sit:couch\n" for start, end in spans)
    (folder / "a.txt").write_text("".join(lines))
    assert [list(each[:2]) for each in read_ranges(folder / "a.txt")] == spans


@seeded
@given(
    st.lists(
        st.tuples(STEPS, st.sampled_from([NO_STATE, 0, 1, 3]), st.integers(1, 90)),
        min_size=1,
        max_size=5,
        unique_by=lambda each: each[:2],
    )
)
def test_labels(folder, runs):
    history = [(Event(step.action, step.objects, state), frames / FPS) for step, state, frames in runs]
    write_labels(history, folder / "labels.csv")
    assert read_events(folder / "labels.csv") == history


@seeded
@given(
    st.lists(STEPS, min_size=1, max_size=5),
    st.lists(
        st.builds(
            Item, NAMES, st.sampled_from(sorted(NOUNS)), st.just(0), st.none() | st.tuples(*[st.floats(-9, 9)] * 2)
        ),
        max_size=3,
        unique_by=lambda item: item.name,
    ),
    st.none() | st.floats(0.01, 3600),
)
def test_plots(folder, steps, items, duration):
    assert steps_from_text("; ".join(map(text_of, steps))) == tuple(steps)
    plot = Plot(tuple(items), tuple(replace(step, duration=duration) for step in steps))
    write_plot(plot, folder / "plot.json")
    assert read_plot(folder / "plot.json") == plot


@seeded
@given(st.sampled_from(sorted(starter_gestures())), NAMES)
def test_gestures(folder, which, name):
    write_schema(schema := replace(starter_gestures()[which], name=name), folder / "gesture.json")
    assert read_schema(folder / "gesture.json") == schema


@seeded
@given(
    st.lists(st.tuples(st.sampled_from(joints.NAMES), st.none() | NAMES), unique_by=(lambda p: p[0], lambda p: p[1]))
)
def test_bone_maps(folder, pairs):
    write_map(dict(pairs), folder / "bones.json")
    assert read_map(folder / "bones.json") == dict(pairs)


@settings(seeded, max_examples=100)
@given(st.dictionaries(NAMES | st.sampled_from(["sep", "a.'", "'.'"]), NAMES, max_size=3))
@example({"A": "couch", "a": "bed"})
@example({"a\N{FULLWIDTH EQUALS SIGN}b": "couch"})
def test_words_are_refused_or_come_back_as_they_will_stay(folder, words):
    try:
        write_words(folder / "words.txt", words)
    except PiGraphError:
        return
    write_words(folder / "words.txt", found := read_words(folder / "words.txt"))
    assert read_words(folder / "words.txt") == found and bool(found) == bool(words)


@seeded
@given(st.sampled_from(built_in()), NAMES)
def test_grasps(folder, grasp, name):
    write_grasps(folder / "grasps.json", [replace(grasp, name=name)])
    (found,) = read_grasps(folder / "grasps.json")
    assert (found.name, found.on, found.serves, found.own) == (name, grasp.on, grasp.serves, True)
    for field in ("fingers", "palm", "away", "spot", "shape", "touching"):
        np.testing.assert_allclose(getattr(found, field), getattr(grasp, field), atol=1e-3)
