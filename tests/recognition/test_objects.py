"""Unnamed objects are known by their shapes. All of the furniture here is generated or synthetic."""

import numpy as np
import pytest
import trimesh

from pigraph.learning.catalog.generate import generate
from pigraph.learning.geometry.mesh import Mesh, joined
from pigraph.learning.geometry.room import Part, Placed
from pigraph.learning.geometry.transforms import to_world, upright, wrapped
from pigraph.learning.recognition.objects import recognised
from pigraph.learning.recognition.shapes import is_seat

PLACE = upright(np.array([1.5, -2.0, 0]), 0.7)


def box(*bounds):
    """x0, x1, y0, y1, z0, z1."""
    solid = trimesh.creation.box(bounds=np.reshape(bounds, (3, 2)).T)
    return Mesh(np.array(solid.vertices), np.array(solid.faces))


def legs(half, deep, height):
    return [box(x, x + 0.04, y, y + 0.04, 0, height) for x in (-half, half - 0.04) for y in (-deep, deep - 0.04)]


def sheet(half, *line):
    """Canvas along points (y, z)."""
    faces = [face for n in range(0, 2 * len(line) - 2, 2) for face in ((n, n + 1, n + 3), (n, n + 3, n + 2))]
    return Mesh(np.array([(x, y, z) for y, z in line for x in (-half, half)], float), np.array(faces))


def moved(mesh, place):
    return Mesh(to_world(place, mesh.vertices), mesh.faces)


def generated(noun, seed=0):
    return generate(noun, np.random.default_rng(seed)).mesh


def known(*meshes):
    """Each mesh is an object, whose axes give nothing away."""
    return recognised([Placed(Part(f"Cube.{n}", moved(mesh, PLACE))) for n, mesh in enumerate(meshes)], 0.0)


def turn_of(thing):
    return abs(np.degrees(wrapped(thing.heading - 0.7)))


CHAIR = [box(-0.22, 0.22, -0.22, 0.22, 0.41, 0.45), box(-0.22, 0.22, 0.18, 0.22, 0.45, 0.9), *legs(0.22, 0.22, 0.41)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("noun", ["chair", "armchair", "couch", "bed", "stool"])
def test_a_seat_is_known_with_its_front(noun, seed):
    ((thing, members, _),) = known(generated(noun, seed))
    assert noun in thing.part.guesses
    assert is_seat(thing.part.category)
    assert members == ("Cube.0",)
    assert noun == "stool" or turn_of(thing) < 6


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("noun", ["table", "desk", "bookcase", "floorlamp"])
def test_other_furniture_is_no_seat(noun, seed):
    assert not any(is_seat(guess) for each in known(generated(noun, seed)) for guess in each.thing.part.guesses)


def test_loose_cubes_make_one_chair_and_their_geometry_stays_where_it_is():
    ((thing, members, _),) = known(*CHAIR)
    assert (thing.part.category, len(members)) == ("chair", len(CHAIR))
    assert turn_of(thing) < 3
    there, given = to_world(thing.transform, thing.part.mesh.vertices), moved(joined(CHAIR), PLACE).vertices
    np.testing.assert_allclose(np.sort(there, axis=0), np.sort(given, axis=0), atol=1e-3)


def test_a_joined_set_is_cut_into_its_table_and_chairs_which_face_it():
    table = [box(-0.7, 0.7, -0.4, 0.4, 0.71, 0.75), *legs(0.7, 0.4, 0.71)]
    chairs = [moved(joined(CHAIR), upright(np.array([0, y, 0]), turn)) for y, turn in ((0.7, 0), (-0.7, np.pi))]
    things = [each.thing for each in known(joined(table + chairs)) if each.thing.part.category]
    assert sorted(thing.part.category for thing in things) == ["chair", "chair", "table"]
    for chair in (thing for thing in things if thing.part.category == "chair"):
        assert -chair.transform[:3, 1] @ (PLACE[:3, 3] - chair.transform[:3, 3]) > 0.6


@pytest.mark.parametrize(
    ("noun", "meshes"),
    [
        ("tv", [box(-0.6, 0.6, 0, 0.05, 0.8, 1.5)]),
        ("wall", [box(-2, 2, 0, 0.15, 0, 2.6)]),
        (
            "bookcase",
            [box(-0.45, 0.45, 0.28, 0.3, 0, 1.8), *(box(-0.45, 0.45, 0, 0.3, z, z + 0.02) for z in np.arange(6) / 3)],
        ),
    ],
)
def test_what_carries_no_one_is_known_by_its_box(noun, meshes):
    (each,) = known(joined(meshes))
    assert each.thing.part.category == noun
    assert each.fronted == (noun == "bookcase")
    assert turn_of(each.thing) < 3 or (not each.fronted and turn_of(each.thing) > 177)


def test_a_deck_chair_is_known_though_nothing_on_it_is_level():
    canvas = sheet(0.3, (-0.5, 0.42), (-0.15, 0.26), (-0.05, 0.26), (0.6, 0.85))
    (each,) = known(joined([canvas, *legs(0.3, 0.3, 0.25)]))
    assert each.thing.part.category == "chair"
    assert turn_of(each.thing) < 3


def test_a_corner_couch_faces_along_one_of_its_wings():
    seats = [box(-1.2, 1.2, 0, 0.6, 0, 0.42), box(-1.2, -0.6, -1.6, 0, 0, 0.42)]
    (each,) = known(joined([*seats, box(-1.4, 1.2, 0.6, 0.8, 0, 0.8), box(-1.4, -1.2, -1.6, 0.6, 0, 0.8)]))
    assert each.thing.part.category == "couch"
    assert min(turn_of(each.thing), abs(turn_of(each.thing) - 90)) < 3


def test_a_loft_bed_is_a_bed_and_a_wardrobe_of_its_size_is_not():
    rails = [box(x, x + 0.04, -1, 1, 1.6, 1.85) for x in (-0.5, 0.46)] + [box(-0.5, 0.5, 0.96, 1, 1.6, 1.85)]
    (each,) = known(joined([box(-0.5, 0.5, -1, 1, 1.4, 1.6), *rails, *legs(0.5, 1, 1.4)]))
    assert each.thing.part.category == "bed"
    assert not is_seat(known(box(-0.5, 0.5, -1, 1, 0, 1.85))[0].thing.part.category)


def test_a_top_of_a_stools_size_is_none_if_it_is_foliage_or_a_lamp_rises_from_it():
    stool = [box(-0.19, 0.19, -0.19, 0.19, 0.46, 0.5), *legs(0.19, 0.19, 0.46)]
    rng = np.random.default_rng(0)
    leaves = rng.uniform((-0.18, -0.18, 0.3), (0.18, 0.18, 0.5), (900, 1, 3)) + rng.normal(0, 0.015, (900, 3, 3))
    plant = [Mesh(leaves.reshape(-1, 3), np.arange(2700).reshape(-1, 3)), box(-0.08, 0.08, -0.08, 0.08, 0, 0.3)]
    lamp = [*stool, box(0.16, 0.18, 0.16, 0.18, 0.5, 1.5), box(0, 0.3, 0, 0.3, 1.5, 1.7)]
    nouns = [known(joined(meshes))[0].thing.part.category for meshes in (stool, plant, lamp)]
    assert list(map(is_seat, nouns)) == [True, False, False]
