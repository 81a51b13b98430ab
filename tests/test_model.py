from pathlib import Path

import numpy as np
import pytest

from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.archive import read_archive, write_archive
from pigraph.learning.io.values import flatten
from pigraph.learning.model import learn_model, load_model, save_model
from pigraph.tests.staged import learned, seat_gap, sitting_down, skin, take_of

RELEASED = sorted(Path(__file__).with_name("released").glob("*.pigraph"))


@pytest.fixture(scope="module")
def model():
    return learned(sitting_down())


def test_a_saved_model_stages_as_before_and_saves_to_the_same_bytes(model, tmp_path):
    save_model(model, tmp_path / "one.pigraph")
    loaded = load_model(tmp_path / "one.pigraph")
    save_model(loaded, tmp_path / "two.pigraph")
    assert (tmp_path / "one.pigraph").read_bytes() == (tmp_path / "two.pigraph").read_bytes()
    assert (loaded.notes, loaded.supports) == (model.notes, model.supports)
    before, after = (skin(take_of("perch-chair", model=each).performances[0]) for each in (model, loaded))
    np.testing.assert_allclose(before, after, atol=0.01)


@pytest.mark.parametrize(
    "damage", ["no pigraphs", "short pool", "no postures", "wrong shape", "not a number", "unknown region"]
)
def test_a_file_with_the_wrong_contents_is_refused_by_name(model, tmp_path, damage):
    path = tmp_path / "broken.pigraph"
    save_model(model, path)
    document, arrays = read_archive(path)
    pigraph = document["pigraphs"]["perch-chair"]
    match damage:
        case "no pigraphs":
            del document["pigraphs"]
        case "short pool":
            arrays["pool"] = arrays["pool"][:100]
        case "no postures":
            pigraph["postures"] = []
        case "wrong shape":
            pigraph["postures"][0]["angles"]["shape"] = [3, 3]
        case "not a number":
            arrays["pool"][pigraph["postures"][0]["angles"]["at"]] = np.nan
        case "unknown region":
            pigraph["postures"][0]["contacts"][0]["region"] = "tail"
    write_archive(path, document, arrays)
    with pytest.raises(PiGraphError, match=r"broken\.pigraph: is damaged"):
        load_model(path)


def test_every_released_version_opens_and_stages():
    assert RELEASED
    for path in RELEASED:
        (sitter,) = take_of("perch-chair+brandish-bottle", model=load_model(path)).performances
        assert -0.03 < seat_gap(sitter, sitter.added[0]) < 0.01
        assert list(sitter.held.values()) == ["hand_r"]


@pytest.mark.parametrize("change", [{"shape": [2]}, {"shape": [10**6, 10**6]}, {"filled": 10**7}])
def test_a_damaged_volume_is_refused(model, tmp_path, change):
    document, arrays = flatten(model)
    assert document["pigraphs"]["perch-chair"]["volume"]["filled"]
    document["pigraphs"]["perch-chair"]["volume"] |= change
    write_archive(tmp_path / "damaged.pigraph", document, arrays)
    with pytest.raises(PiGraphError, match="is damaged"):
        load_model(tmp_path / "damaged.pigraph")


def test_progress_rises_and_recordings_are_read_as_they_are_needed():
    read = []
    steps = learn_model((read.append(n) or sitting_down() for n in range(3)), 3)
    shares = [next(steps).share]
    assert read == [0]
    shares += [step.share for step in steps]
    assert shares == sorted(set(shares))
    assert 0 <= shares[0] < shares[-1] < 1
