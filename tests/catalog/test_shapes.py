import numpy as np
import pytest
import trimesh

from pigraph.learning.catalog import curves, shapes


def volume(solid):
    mesh = trimesh.Trimesh(solid.vertices, solid.faces, process=False)
    assert mesh.is_volume
    return mesh.volume


@pytest.mark.parametrize(
    ("solid", "expected"),
    [
        (shapes.box((1, 2, 3)), 6),
        (shapes.box((1, 2, 3)).at(x=4).turned(0.3, 0.2, 1).mirrored(), 6),
        (shapes.lathe([(1, 0), (1, 2)], 90), 2 * np.pi),
        (shapes.lathe([(1, 2), (1, 0)], 90), 2 * np.pi),
        (shapes.extrusion(curves.rectangle(2, 1, 0.01), 0.5), 1),
        (shapes.tube([(0, 0, 0), (3, 0, 0)], 0.1, 90), 0.03 * np.pi),
        (shapes.hoop(curves.level(curves.circle(1, 90), 0), 0.1, 90), 0.02 * np.pi**2),
    ],
)
def test_shapes_hold_the_volume_of_their_formula(solid, expected):
    assert volume(solid) == pytest.approx(expected, rel=0.01)


def test_slices_add_up_to_the_whole():
    stations = [np.array([0, 1.0]), np.linspace(0, 2, 9), np.zeros(1)]
    slices = shapes.sliced_box(stations, 0.05, [2, 5])
    assert sum(map(volume, slices)) == pytest.approx(volume(shapes.gridded_box(stations, 0.05)))
    assert [one.bounds[1, 1] for one in slices] == pytest.approx([0.5, 1.25, 2.05])


def test_turns_are_right_handed():
    solid = shapes.box((0.1, 0.1, 0.1)).at(1, 2, 3)
    assert solid.turned(x=np.pi / 2).bounds.mean(axis=0) == pytest.approx([1, -3, 2])
    assert solid.turned(y=np.pi / 2).bounds.mean(axis=0) == pytest.approx([3, 2, -1])


def test_a_path_is_followed_round_a_bend_and_past_its_end():
    path = curves.arc(1, 0, 90, 200)
    a, b = curves.follow(path, np.array([np.pi / 4, np.pi / 2 + 1]), np.array([0.5, 0]))
    assert np.column_stack([a, b]) == pytest.approx(np.array([(0.125**0.5, 0.125**0.5), (-1, 1)]), abs=0.01)
