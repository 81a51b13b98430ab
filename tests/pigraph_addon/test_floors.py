"""Which unnamed things are floors. The blocks are synthetic."""

import numpy as np
import pytest
import trimesh

from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Part, Placed
from pigraph.learning.geometry.transforms import about_z
from pigraph.pigraph_addon.reading.floors import find_floor


def unnamed(turn, *boxes):
    """Each box is its least and its greatest corner. The turn is in its vertices."""
    solid = trimesh.util.concatenate([trimesh.creation.box(bounds=np.array(box, float)) for box in boxes])
    return Placed(Part("Cube", Mesh(np.array(solid.vertices) @ about_z(turn), np.array(solid.faces))))


@pytest.mark.parametrize("turn", [0.0, 0.8])
def test_a_slab_is_a_floor_and_large_furniture_is_not_however_it_is_turned(turn):
    assert find_floor([unnamed(turn, [(0, 0, 0), (3, 3, 0.2)])]) == pytest.approx(0.2, abs=0.01)
    assert find_floor([unnamed(turn, [(0, 0, 0), (1.9, 2.2, 0.45)])]) is None
    couch = [(0, 0, 0), (3.2, 0.9, 0.4)], [(0, 0.9, 0), (0.9, 2.6, 0.4)], [(0, 0, 0.4), (3.2, 0.2, 0.8)]
    assert find_floor([unnamed(turn, *couch)]) is None
