import codecs
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pigraph import PiGraphError
from pigraph.learning.batches.job import Room, Scene, read_plan

EXAMPLE = Path(__file__).parents[2] / "examples" / "batch.toml"


def plan_of(folder, text):
    (folder / "job.toml").write_text(text, "utf-8")
    return read_plan(folder / "job.toml")


def test_every_list_multiplies_the_scenes(tmp_path):
    (tmp_path / "den.ply").touch()
    (tmp_path / "chairs").mkdir()
    lists = 'sentences = ["a", "b"]\nrooms = ["", "den.ply"]\nlibraries = ["", "chairs"]\nbodies = ["Man", "girl"]\n'
    plan = plan_of(tmp_path, f"{lists}seeds = 3")
    scenes = list(plan)
    assert len(plan) == len({scene.id for scene in scenes}) == 48
    assert Scene("b", Room("den.ply"), "chairs", "man", 2) in scenes
    assert {scene.seed for scene in scenes[:16]} == {0}
    assert plan.inputs == ["den.ply", "chairs"]


@pytest.mark.parametrize(
    ("seeds", "expected"), [("2", [0, 1]), ("[7, 3, 7]", [7, 3]), ("{first = 5, count = 2}", [5, 6])]
)
def test_seeds_are_counted_or_listed(tmp_path, seeds, expected):
    assert [scene.seed for scene in plan_of(tmp_path, f'sentences = "a"\nseeds = {seeds}')] == expected


def test_sentences_from_a_file_and_rooms_by_pattern(tmp_path):
    (tmp_path / "lines.txt").write_text("# cast\r\nShe sits\r\n\r\n  Он сидит \r\nShe sits", "utf-16")
    (tmp_path / "my [scans]").mkdir()
    for name in ("b.ply", "a.ply", "a.txt"):
        (tmp_path / "my [scans]" / name).touch()
    plan = plan_of(tmp_path, 'sentences.file = "lines.txt"\nrooms = [{file = "my [scans]/*.ply", up = "Y"}]')
    assert plan.sentences == ("She sits", "Он сидит")
    assert plan.rooms == (Room("my [scans]/a.ply", "y"), Room("my [scans]/b.ply", "y"))


def test_the_name_of_a_scene_never_changes():
    """Folders that users have made resume by it."""
    assert Scene("Someone sits on a couch, reading a book", Room(), "", "woman", 0).id == "3021c793f36055fa"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_job_saved_on_windows(tmp_path, encoding):
    text = EXAMPLE.read_text().replace("Someone", "Zoé")
    (tmp_path / "JOB.TOML").write_bytes(codecs.encode(text.replace("\n", "\r\n"), encoding))
    assert list(read_plan(tmp_path / "JOB.TOML")) == list(plan_of(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "sentences: is missing"),
        ('sentences = [" "]', "sentences: there are none"),
        ('sentences = "a"\nseeds = = 2', "not valid TOML.*line 2"),
        ('sentences = "a"\nseed = 3', "seed: .*Did you mean 'seeds'"),
        ('sentences = "a"\nseeds = 0', "seeds.count: 0 is not between"),
        ('sentences = "a"\nseeds = 2024-01-01', "seeds: should be"),
        ('sentences = "a"\nbodies = ["women"]', "bodies: .*Did you mean 'woman'"),
        ('sentences = "a"\nrooms = "den.ply"', "rooms: there is no .*den.ply"),
        ('sentences = "a"\nrooms = "*.ply"', "rooms: no file matches"),
        ('sentences = "a"\nmodel = "\\u0000"', "model: "),
        ('sentences = "a"\ncameras = 0', "cameras: there are none"),
        ('sentences = "a"\ncameras.named = ["Main"]', "only a room from a file"),
        ('sentences = "a"\nrooms = {place = "cafe", up = "y"}', "rooms: up, units and floor are for a scan"),
        ('sentences = "a"\ncameras.size = [640]', "cameras.size: has 1 items"),
        ('sentences = "a"\ncameras.lens = nan', "cameras.lens: nan is not between"),
        ('sentences = "a"\nversion = 2\nnew = 1', "for a newer PiGraph"),
        (f"sentences = {json.dumps(list('abcdefghijk'))}\nseeds = 10000000", "110,000,000 scenes"),
        ("sentences = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_job_is_refused_with_its_field(tmp_path, text, cause):
    with pytest.raises(PiGraphError, match=f"job.toml: .*{cause}"):
        plan_of(tmp_path, text)


FIELDS = "rooms libraries bodies seeds seeds.count cameras cameras.named cameras.size cameras.lens model timeout"
VALUES = st.recursive(st.integers() | st.floats() | st.text(max_size=6) | st.booleans(), st.lists, max_leaves=4)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(FIELDS.split()), VALUES, max_size=2))
def test_any_values_give_scenes_or_a_refusal(tmp_path_factory, values):
    text = "".join(f"{key} = {json.dumps(value)}\n" for key, value in {"sentences": "a", **values}.items())
    with suppress(PiGraphError):
        assert len(next(iter(plan_of(tmp_path_factory.getbasetemp(), text))).id) == 16
