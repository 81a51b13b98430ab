import json
import lzma
import re
import shutil
import zipfile
from dataclasses import fields

import numpy as np
import pytest

import pigraph
from pigraph import PiGraphError
from pigraph.learning.action_plots.actions import text_of
from pigraph.learning.action_plots.documents import plot_to_json
from pigraph.learning.action_plots.files import read_plot
from pigraph.learning.gestures.files import read_schema, schema_to_json
from pigraph.learning.io.archive import FORMAT_VERSION, read_archive
from pigraph.learning.io.bone_maps import read_map
from pigraph.learning.io.values import _array, flatten
from pigraph.learning.manipulation.grasp_files import read_grasps, write_grasps
from pigraph.learning.manipulation.grasps import built_in
from pigraph.learning.model import Model, load_model
from pigraph.learning.video.cues import Attention, verb_of
from pigraph.tests.promises.kept import RELEASED, RELEASES, inspected, lost
from pigraph.tests.scenes import surface
from pigraph.tests.video.sightings import moving_a_cup

READERS = {"plot.json": read_plot, "gesture.json": read_schema, "bones.json": read_map, "grasps.json": read_grasps}


def json_in(path):
    return json.loads(path.read_text())


def with_numbers(item, arrays):
    """A model's document, with each array in its place."""
    if isinstance(item, dict) and (item.keys() >= {"at", "shape"} or item.keys() == {"steps"}):
        return _array(item, arrays).tobytes()
    if isinstance(item, dict):
        return {key: with_numbers(each, arrays) for key, each in item.items()}
    return [with_numbers(each, arrays) for each in item] if isinstance(item, list) else item


def test_inspect_tells_what_it_told(release):
    assert lost(json_in(release / "told.json")["files"], inspected(release)) == []


@pytest.mark.parametrize("path", sorted(RELEASED.rglob("*.pigraph")), ids=lambda path: path.parent.name)
def test_no_value_of_a_model_is_lost(path):
    """A field that was renamed would else take its default, unnoticed."""
    assert lost(with_numbers(*read_archive(path)), with_numbers(*flatten(load_model(path)))) == []


def test_a_model_gains_no_field_without_a_higher_version(release):
    """Or that release would open a newer file, and drop the field when it saves."""
    path = release / "model.pigraph"
    version = json.loads(zipfile.ZipFile(path).read("model.json"))["version"]
    gained = lost(with_numbers(*flatten(load_model(path))), with_numbers(*read_archive(path)))
    assert version < FORMAT_VERSION or gained == []


def test_each_part_of_a_model_is_in_a_kept_one():
    models = [load_model(release / "model.pigraph") for release in RELEASES]
    assert [part.name for part in fields(Model) if not any(getattr(each, part.name) for each in models)] == []


def test_a_model_stages_walks_and_predicts(release, scene):
    model, scene.render.fps = release / "model.pigraph", 8
    staged = pigraph.snapshot("perch-chair", model=model)
    assert staged.scores[0]["gap"] < 0.02 and 1.1 < surface(staged.people[0])[:, 2].max() < 1.5
    assert pigraph.motion_graph(model).gaits["walk"] > 2
    assert pigraph.gesture("loop", model=model).segments
    assert pigraph.predict(release / "labels", model)["count"] == 2


def test_a_models_segmenter_labels_what_it_learned_from(release):
    pytest.importorskip("torch")
    from pigraph.learning.video.vision.temporal import verbs_by

    segmenter, attention = load_model(release / "model.pigraph").watcher.segmenter, Attention(moving_a_cup())
    verbs = verbs_by(segmenter, attention, np.zeros((len(attention.seen), segmenter.looks.shape[1])))
    assert len(set(verbs)) > 1 and np.mean(np.equal(verbs, [*map(verb_of, attention.guess)])) > 0.9


def test_a_plot_is_whole_and_is_played_with_the_grasps(release, scene):
    assert (
        lost(json_in(release / "plot.json")["steps"], plot_to_json(plot := read_plot(release / "plot.json"))["steps"])
        == []
    )
    assert lost(json_in(release / "plot.json")["items"], plot_to_json(plot)["items"]) == []
    scene.render.fps = 4
    (step,) = pigraph.tabletop(plot=release / "plot.json", grasps=release / "grasps.json").plot.steps
    assert (step.action, step.objects) == ("move", ("cup",))
    assert step.position == pytest.approx(plot.steps[0].position, abs=0.03)


def test_a_plot_as_text_and_as_labels(release):
    assert [*map(text_of, read_plot(release / "plot.txt").steps)] == ["pour bottle cup", "drink cup", "turn-on phone"]
    assert pigraph.inspect(release / "plot.txt")["things"] == ["bottle", "cup", "phone"]
    assert pigraph.inspect(release / "labels" / "tea.csv")["steps"] == ["move cup", "open book"]


def test_a_gesture_is_whole_and_moves_a_hand(release):
    then = json_in(release / "gesture.json")
    assert (
        then["snippets"]
        and lost(then | {"version": 0}, schema_to_json(read_schema(release / "gesture.json")) | {"version": 0}) == []
    )
    made = pigraph.gesture(release / "gesture.json")
    assert [index for index, _, _ in made.segments] == [*range(len(then["segments"]))]


def test_grasps_are_whole(release, tmp_path):
    (grasp,) = grasps = read_grasps(release / "grasps.json")
    assert grasp.on == ("cup",) and grasp.touching.sum() > 1
    write_grasps(tmp_path / "again.json", grasps)
    assert lost(json_in(release / "grasps.json")["grasps"], json_in(tmp_path / "again.json")["grasps"]) == []


def test_saving_grasps_again_drops_no_field_that_a_file_may_have(tmp_path):
    write_grasps(tmp_path / "all.json", built_in())
    for before, after in zip(built_in(), read_grasps(tmp_path / "all.json"), strict=True):
        for name, value in (vars(before) | {"own": True}).items():
            assert getattr(after, name) == (pytest.approx(value, abs=1e-3) if isinstance(value, np.ndarray) else value)


def test_a_bone_map_is_taken_by_a_rig(release):
    rig = pigraph.add_figure()
    del rig.data["pigraph_body"]  # so it is an artist's
    bones = pigraph.map_bones(rig, path=release / "bones.json").bones
    assert (bones["head"], bones["index_03_l"]) == ("head", None)
    assert lost(json_in(release / "bones.json")["bones"], dict(bones)) == []


def test_words_are_understood(release):
    (person,) = pigraph.parse("She flops down on the chesterfield", words=release / "words.txt")
    assert person.actions == ["sit-couch"]


def test_a_library_gives_its_model_with_its_credit(release, tmp_path, monkeypatch):
    monkeypatch.setenv("PIGRAPH_CACHE", str(tmp_path))
    (stool,) = pigraph.snapshot("sit-stool", library=release / "library").objects
    assert (stool["pigraph_author"], stool["pigraph_licence"]) == ("A. Joiner", "CC0")
    assert np.ptp(surface(stool)[:, 2]) == pytest.approx(0.45, abs=1e-3)


def test_a_stopped_batch_goes_on_where_it_was(release, tmp_path):
    out = shutil.copytree(release / "batch", tmp_path / "batch")
    (sample,) = out.glob("samples/*/*/sample.json")
    before, done = sample.read_bytes(), pigraph.batch(release / "job.toml", out, workers=0)
    assert (done.kept, done.made, done.failed, done.left) == (1, 1, 2, 0)
    assert "Refused before: 1." in " ".join(done.report) and sample.read_bytes() == before
    rows = [json.loads(line) for line in (out / "index.jsonl").read_text().splitlines()]
    assert sorted((row["seed"], row["body"]) for row in rows) == [(7, "girl"), (8, "girl")]
    assert len(json_in(out / "keypoints.json")["annotations"]) == 2


@pytest.mark.parametrize("name", READERS)
def test_a_newer_file_is_refused_by_name_whatever_else_it_holds(tmp_path, name):
    (path := tmp_path / name).write_text(json.dumps({"format": json_in(RELEASES[0] / name)["format"], "version": 99}))
    with pytest.raises(PiGraphError, match=f"{name}: .*newer PiGraph"):
        READERS[name](path)


@pytest.mark.parametrize("name", ["job.toml", "batch.json", "sample.json"])
@pytest.mark.parametrize("version", ["99", "99.0"])
def test_so_is_any_part_of_a_batch(tmp_path, name, version):
    (path,) = (folder := shutil.copytree(RELEASES[0], tmp_path / "kept")).rglob(name)
    path.write_text(re.sub(r'(version"?(:| =) )1', rf"\g<1>{version}", path.read_text(), count=1))
    with pytest.raises(PiGraphError, match=f"{name}: .*newer PiGraph"):
        pigraph.batch(folder / "job.toml", folder / "batch", workers=0, limit=0)


def test_what_is_kept_is_small_and_names_no_folder_of_its_maker(release):
    paths = [path for path in release.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in paths) < 600_000
    for path in paths:
        content = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        content = zipfile.ZipFile(path).read("model.json") if path.suffix == ".pigraph" else content
        assert not re.findall(rb"/(?:tmp|home|root|work|Users|var|opt|usr|mnt)[/\0][ -~]*|[A-Z]:\\\w{4}", content), path
