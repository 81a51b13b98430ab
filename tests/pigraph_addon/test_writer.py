from dataclasses import replace

import bpy
import numpy as np
import pytest

from pigraph.learning.body import joints
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.rotations import from_vectors
from pigraph.learning.geometry.room import Placed
from pigraph.learning.geometry.transforms import to_world, upright
from pigraph.learning.take import Performance, Take
from pigraph.pigraph_addon.characters.rigs import read_rig
from pigraph.pigraph_addon.reading.rooms import read_set
from pigraph.pigraph_addon.writing.writer import write_take
from pigraph.tests.scenes import SIT, expected_surface, furniture, random_motion, state, surface
from pigraph.tools.mixamo_rig import build_mixamo_rig


def take(motion, *added, character=None, **more):
    return Take((Performance(SIT, character or builtin("girl"), motion, added, **more),))


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_pose_is_the_characters_surface_on_an_armature_at_their_feet(scene, unit):
    scene.unit_settings.scale_length = unit
    motion = random_motion()
    (rig,) = write_take(take(motion), floor=-2).people
    np.testing.assert_allclose(surface(rig), expected_surface(builtin("girl"), motion), atol=1e-4)
    np.testing.assert_allclose(np.array(rig.location) * unit, [*motion.root[0, :2], -2], atol=1e-5)
    np.testing.assert_allclose(surface(bpy.data.objects["Floor"])[:, 2], -2, atol=1e-5)
    assert set(rig.data.bones.keys()) >= set(joints.NAMES)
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
    assert couch.part.key == placed.part.key  # so its field is not built again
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


@pytest.mark.parametrize(("own_rig", "unit"), [(False, 1), (False, 0.01), (True, 1)])
def test_a_held_prop_is_where_the_take_says_follows_the_arm_and_reads_back_as_held(scene, own_rig, unit):
    scene.unit_settings.scale_length = unit
    rig = read_rig(build_mixamo_rig()) if own_rig else None
    book = Placed(furniture("book"), upright(np.array([0.2, -0.3, 1.1]), 0.0))
    book.transform[:3, :3] = from_vectors(np.array([0.9, 0.2, 0.4]))
    still = [joint for joint, name in enumerate(rig.character.bones) if not name] if rig else []
    played = take(random_motion(still=still), book, character=rig and rig.character, held={book.part.name: "hand_l"})
    written = write_take(played, floor=-9, rigs={SIT.id: rig} if rig else {})
    (person,), prop = written.people, written.things[0][book.part.name]
    np.testing.assert_allclose(surface(prop), to_world(book.transform, book.part.mesh.vertices), atol=1e-4)

    things = {thing.part.category: thing for thing in read_set().room.things}
    assert things["book"].support == things["person"].part.name == person.name
    assert len(things["person"].part.mesh.vertices) == len(surface(person))
    assert len(read_rig(person).character.skin.mesh.vertices) == len(surface(person))
    np.testing.assert_allclose(things["book"].transform, book.transform, atol=1e-3)

    hand, before = person.pose.bones[prop.parent_bone], surface(prop)
    in_hand = np.array((person.matrix_world @ hand.matrix).inverted() @ prop.matrix_world)
    hand.parent.matrix_basis = np.eye(4).tolist()
    assert np.abs(surface(prop) - before).max() > 0.02
    after = np.array((person.matrix_world @ hand.matrix).inverted() @ prop.matrix_world)
    np.testing.assert_allclose(after, in_hand, atol=2e-3)


def test_the_eyes_are_aimed_at_the_eyeline():
    motion = random_motion(still=slice(None))
    left, right = (write_take(take(motion, eyeline=motion.root[0] + (x, -1, 0.5))).people[0] for x in (0.3, -0.3))
    bpy.context.view_layer.update()
    assert left.pose.bones["eye_l"].y_axis.x > 0.1 > -0.1 > right.pose.bones["eye_l"].y_axis.x
