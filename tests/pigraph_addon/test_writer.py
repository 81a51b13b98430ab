from dataclasses import replace

import bpy
import numpy as np
import pytest

from pigraph.learning.body import joints
from pigraph.learning.body.builtin import builtin
from pigraph.learning.geometry.room import Placed
from pigraph.learning.geometry.transforms import to_world, upright
from pigraph.learning.take import Performance, Take
from pigraph.pigraph_addon.rooms import read_set
from pigraph.pigraph_addon.writer import write_take
from pigraph.tests.scenes import SIT, expected_surface, furniture, random_motion, state, surface


def take(motion, *added):
    return Take((Performance(SIT, builtin("girl"), motion, added),))


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_pose_is_the_characters_surface_on_an_armature_at_their_feet(scene, unit):
    scene.unit_settings.scale_length = unit
    motion = random_motion()
    (rig,) = write_take(take(motion), floor=-2).people
    np.testing.assert_allclose(surface(rig), expected_surface(builtin("girl"), motion), atol=1e-4)
    np.testing.assert_allclose(np.array(rig.location) * unit, [*motion.root[0, :2], -2], atol=1e-5)
    np.testing.assert_allclose(surface(bpy.data.objects["Floor"])[:, 2], -2, atol=1e-5)
    assert sorted(rig.data.bones.keys()) == sorted(joints.NAMES)
    assert rig.animation_data is None
    assert not scene.collection.objects


def test_a_motion_is_keyed_in_real_time(scene):
    motion = random_motion(frames=5, fps=12)
    (rig,) = write_take(take(motion)).people
    scene.frame_set(1 + 3 * 2)
    np.testing.assert_allclose(surface(rig), expected_surface(builtin("girl"), motion, 3), atol=1e-4)


def test_furniture_reads_back_as_it_was_written():
    placed = Placed(furniture("couch"), upright(np.array([1.0, 2, 0]), 2.0))
    write_take(take(replace(random_motion(), root=np.ones((1, 3))), placed))
    things = {thing.part.category: thing for thing in read_set().room.things}
    couch = things["couch"]
    assert set(things) == {"couch", "person"}
    np.testing.assert_allclose(couch.transform, placed.transform, atol=1e-4)
    np.testing.assert_allclose(
        to_world(couch.transform, couch.part.mesh.vertices),
        to_world(placed.transform, placed.part.mesh.vertices),
        atol=1e-4,
    )
    assert couch.part.labels.names == placed.part.labels.names
    np.testing.assert_array_equal(couch.part.labels.vertex_pieces, placed.part.labels.vertex_pieces)


def test_a_failure_half_way_leaves_nothing_behind():
    before, motion = state(), random_motion()
    motion.rotations[:] = 0
    with pytest.raises(ValueError, match="zero norm"):
        write_take(take(motion, Placed(furniture("chair"))))
    assert state() == before
