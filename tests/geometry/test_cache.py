import weakref

import numpy as np

from pigraph.learning.geometry.cache import LEAST, by_content, weight_of
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Part

MEGABYTE = 125_000  # numbers


def dot(number):
    return Part("dot", Mesh(np.full((1, 3), float(number)), np.zeros((0, 3), int)))


def alive(references):
    return [number for number, reference in enumerate(references) if reference() is not None]


def test_the_latest_values_are_kept_up_to_so_many_bytes():
    derive = by_content(maxsize=64, megabytes=10)(lambda part: np.zeros(MEGABYTE))
    assert alive([weakref.ref(derive(dot(number))) for number in range(30)]) == [*range(20, 30)]


def test_a_few_are_kept_however_heavy():
    derive = by_content(maxsize=64, megabytes=0.5)(lambda part: np.zeros(MEGABYTE))
    assert len(alive([weakref.ref(derive(dot(number))) for number in range(9)])) == LEAST


def test_what_a_value_gains_after_it_is_made_counts():
    derive, references = by_content(maxsize=64, megabytes=10)(lambda part: {}), []
    for number in range(40):
        derive(dot(number))["later"] = np.zeros(MEGABYTE)
        references.append(weakref.ref(derive(dot(number))["later"]))
    assert 10 <= len(alive(references)) <= 12


def test_a_view_weighs_as_all_that_it_keeps_alive_and_nothing_counts_twice():
    vertices, faces = np.zeros((1000, 3)), np.zeros((10, 3), np.int32)
    mesh = Mesh(vertices[:5], faces)
    assert weight_of([mesh, (mesh, {"again": vertices})]) == 24_000 + 120
    assert mesh.centres.shape == (10, 3)
    assert weight_of(mesh) == 24_000 + 120 + 240
