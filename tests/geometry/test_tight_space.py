"""Furniture that is added to a room with little space left."""

import numpy as np
import pytest
import trimesh

from pigraph.learning.geometry.free_space import FreeSpace, is_outside
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Part, Placed, Room
from pigraph.learning.geometry.tight_space import TightSpace
from pigraph.learning.geometry.transforms import to_local, to_world, upright
from pigraph.tests.staged import take_of

TURN = upright(np.array([3.0, -1.0, 0]), 0.4)


def block(name, low, high):
    box = trimesh.creation.box(bounds=[low, high])
    return Placed(Part(name, Mesh(np.array(box.vertices), np.array(box.faces)), name.partition(".")[0]), TURN)


def scanned_floor(width, depth, hole=0.0):
    x, y = np.meshgrid(np.arange(0, width + 0.01, 0.02), np.arange(0, depth + 0.01, 0.02))
    points = np.column_stack([x.ravel(), y.ravel(), np.random.default_rng(0).uniform(0, 0.008, x.size)])
    seen = np.hypot(*(points[:, :2] - (width / 2, depth / 2)).T) >= hole / 2
    return Placed(Part("floor", Mesh(points[seen], np.zeros((0, 3), int)), "floor", scanned=True), TURN)


def cell(width, depth):
    walls = [((-0.1, 0), (0, depth)), ((width, 0), (width + 0.1, depth))]
    walls += [((0, -0.1), (width, 0)), ((0, depth), (width, depth + 0.1))]
    return scanned_floor(width, depth), *(block(f"wall.{n}", (*a, 0), (*b, 2.4)) for n, (a, b) in enumerate(walls))


def is_within(points, width, depth):
    local = to_local(TURN, points)[:, :2]
    return bool(((local > 0) & (local < (width, depth))).all())


def box_of(width, depth):
    return np.array([(-width / 2, -depth / 2, 0), (width / 2, depth / 2, 1)])


def test_a_box_is_turned_into_a_gap_that_is_a_few_centimetres_wider_and_not_into_a_narrower_one():
    space = FreeSpace(Room((*cell(2.6, 2.6), block("cabinet", (1.0, 0, 0), (2.6, 2.6, 2.0)))))
    box = box_of(2.4, 0.88)
    assert space.inside([box]) is None
    corners = box[[[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 0]], [0, 1, 2]]
    assert is_within(to_world(TightSpace(space).inside([box]), corners), 1.0, 2.6)
    assert TightSpace(space).inside([box_of(2.4, 1.02)]) is None


def test_a_hole_in_a_scanned_floor_is_inside_the_room():
    room = Room((scanned_floor(2.6, 2.6, hole=1.0),))
    assert not is_outside(room, to_world(TURN, np.array([1.3, 1.3, 0])))
    assert is_outside(room, to_world(TURN, np.array([3.0, 1.3, 0])))
    assert is_within(TightSpace(FreeSpace(room)).inside([box_of(1.8, 2.1)])[None, :3, 3], 2.6, 2.6)


@pytest.mark.parametrize(("text", "size"), [("sit-couch", (1.85, 1.85)), ("lie-bed", (1.35, 2.4))])
@pytest.mark.parametrize("seed", [0, 1])
def test_a_model_that_is_small_enough_stands_inside(text, size, seed):
    take = take_of(text, *cell(*size), seed=seed)
    (added,) = take.performances[0].added
    assert is_within(to_world(added.transform, added.part.mesh.vertices), *size)
    assert not any("Doubtful" in line for line in take.report)


def test_what_cannot_fit_is_said_to_stand_outside_and_why():
    take = take_of("lie-bed", *cell(1.8, 1.8))
    (bed,) = take.performances[0].added
    width, depth, _ = np.ptp(bed.part.mesh.bounds, axis=0)
    assert not is_within(bed.transform[None, :3, 3], 1.8, 1.8)
    assert f"Bed stands outside the room: it is {width:.1f} by {depth:.1f} m, and the free floor" in take.report[-1]
    assert not any("in free space" in line for line in take.report)
