import pytest

from pigraph.learning.beat import Action, Beat, draws
from pigraph.learning.body.builtin import builtin
from pigraph.learning.catalog.generate import generate
from pigraph.learning.catalog.library import Catalog
from pigraph.learning.geometry.room import Room
from pigraph.learning.retrieval import supplies_for
from pigraph.learning.starter import starter_model
from pigraph.tests.libraries import write_model


def beat_of(spec, seed):
    return Beat("id", "Someone", (Action(*spec.split("-")),), seed=seed)


def drawn(catalog, spec, body, noun, seed):
    pigraph = starter_model().pigraphs[spec]
    return next(supplies_for(beat_of(spec, seed), builtin(body), pigraph, Room(), catalog)).model(noun)


def chosen(catalog, spec, body, noun):
    return {drawn(catalog, spec, body, noun, seed).credit.get("name") for seed in range(12)}


def test_a_child_gets_the_low_chair_but_not_at_a_desk(tmp_path):
    for name, style, scale in (("a", "slat_back", 1), ("b", "shell", 1), ("low", "slat_back", 0.72)):
        write_model(tmp_path / "chair" / f"{name}.ply", "chair", style, scale)
    catalog = Catalog(tmp_path)
    assert chosen(catalog, "sit-chair", "man", "chair") == {"a", "b"}
    assert chosen(catalog, "sit-chair", "girl", "chair") == {"low"}
    assert chosen(catalog, "type-laptop", "girl", "chair") == {"a", "b"}


def test_a_couch_to_lie_on_is_long_enough(tmp_path):
    for style in ("loveseat", "boxy"):
        write_model(tmp_path / "couch" / f"{style}.ply", "couch", style)
    catalog = Catalog(tmp_path)
    assert chosen(catalog, "lie-couch", "man", "couch") == {"boxy"}
    assert chosen(catalog, "sit-couch", "man", "couch") == {"boxy", "loveseat"}


@pytest.mark.parametrize(
    ("spec", "noun", "really", "scale"),
    [
        ("grasp-bowl", "bowl", "bowl", 2.8),
        ("sit-chair", "chair", "chair", 0.36),
        ("sit-chair", "chair", "chair", 0.15),
        ("type-laptop", "desk", "counter", 0.82),
    ],
)
def test_a_model_that_cannot_serve_gives_way_to_a_generated_one(tmp_path, spec, noun, really, scale):
    write_model(tmp_path / f"{noun}.ply", really, scale=scale)
    catalog = Catalog(tmp_path)
    assert not drawn(catalog, spec, "man", noun, 0).credit
    assert f"No {noun} of the library" in catalog.notes[-1]


def test_with_no_library_the_seed_alone_gives_the_model():
    expected = generate("chair", draws(beat_of("sit-chair", 3), "chair"))
    assert drawn(Catalog(), "sit-chair", "girl", "chair", 3).key == expected.key


def test_every_real_seat_serves_everyone_if_it_is_the_only_one(data):
    for path in sorted((data / "furniture").glob("*.ply")):
        catalog = Catalog(path)
        noun = next((noun for noun in ("armchair", "chair", "stool", "couch", "bed") if noun in path.stem), None)
        for body in ("man", "girl") if noun else ():
            assert drawn(catalog, f"sit-{noun}", body, noun, 0).credit, (path.name, body)
