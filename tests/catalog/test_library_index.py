import numpy as np
import pytest

from pigraph.learning.catalog.generate import generate
from pigraph.learning.catalog.libraries import stock
from pigraph.learning.catalog.libraries.measures import measure
from pigraph.tests.libraries import write_model


@pytest.fixture
def library(tmp_path):
    write_model(tmp_path / "library" / "chair 1.ply", "chair")
    write_model(tmp_path / "library" / "bed.ply", "bed")
    return tmp_path / "library"


@pytest.fixture
def indexed(library, tmp_path, monkeypatch):
    """Opens the library anew, and gives its chairs' heights and the files that had to be read."""
    read, read_models = [], stock.read_models

    def watched(entries, *rest):
        read.extend(entry.name for entry in entries)
        return read_models(entries, *rest)

    def index(cache=tmp_path / "cache"):
        read.clear()
        return [model.measures.size[2] for model in stock.Stock(library, None, cache).measured("chair")[0]], read[:]

    monkeypatch.setattr(stock, "read_models", watched)
    return index


def test_only_changed_and_added_files_are_read_again(library, indexed):
    (height,), read = indexed()
    assert read == ["chair 1"]
    assert indexed() == ([height], [])
    write_model(library / "chair 2.ply", "chair")
    assert indexed() == ([height, height], ["chair 2"])
    write_model(library / "chair 1.ply", "chair", scale=1.1)
    assert indexed() == (pytest.approx([1.1 * height, height], abs=1e-3), ["chair 1"])
    (library / "chair 1.ply").unlink()
    assert indexed() == ([height], [])


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b.replace(b"0.", b"9."), lambda b: b"\xff\0", lambda b: b""]
)
def test_a_damaged_index_is_made_again(tmp_path, indexed, damage):
    first = indexed()
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert indexed() == first
    assert indexed()[1] == []


def test_a_cache_that_cannot_be_written_or_is_in_the_library_is_done_without(tmp_path, library, indexed):
    (tmp_path / "file").touch()
    assert indexed(tmp_path / "file" / "cache") == indexed(library / "cache") == indexed()
    assert len(list(library.iterdir())) == 2


def test_measures_find_the_seat_between_the_arms_and_room_for_knees():
    rng = np.random.default_rng(0)
    seat = measure(generate("couch", rng, "loveseat")).levels[0]
    assert seat == pytest.approx((0.435, 1.3, 0.52), abs=0.13)
    assert 0.39 < seat.height < 0.48
    assert measure(generate("desk", rng, "pedestal")).knees > 0.65
    assert measure(generate("counter", rng)).knees < 0.1
