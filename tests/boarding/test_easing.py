from dataclasses import replace

import numpy as np
import pytest
import trimesh

from pigraph.learning.boarding.easing import eased_out
from pigraph.learning.boarding.items import joint_frames
from pigraph.learning.boarding.surroundings import Loose, Other, Surroundings
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.joints import INDEX, named
from pigraph.learning.body.rotations import from_angles, to_angles, to_quaternions
from pigraph.learning.geometry.mesh import Mesh
from pigraph.learning.geometry.room import Part, Placed, Room
from pigraph.learning.geometry.scenery import Scenery
from pigraph.learning.geometry.transforms import to_world
from pigraph.learning.locomotion.joining import cut
from pigraph.learning.locomotion.stance import Stance
from pigraph.learning.locomotion.stepping import standing

COUNT, MIDDLE, HAND = 121, 60, INDEX["hand_l"]
SWELL = np.exp(-(((np.arange(COUNT) - MIDDLE) / 9) ** 2))


def still(place=(0, 0), heading=0.0):
    return cut(standing(builtin("man"), Stance(np.array(place, float), heading)), np.zeros(COUNT, int))


def turning(motion, joint, degrees, shares=SWELL):
    rotations = motion.rotations.copy()
    angles = to_angles(rotations[:, INDEX[joint]]) + np.outer(shares, np.radians(degrees))
    rotations[:, INDEX[joint]] = to_quaternions(from_angles(angles))
    return replace(motion, rotations=rotations)


def places(motion):
    return motion.joints(builtin("man").skeleton)[0]


def skin(motion, frame):
    return builtin("man").surface(*(each[frame] for each in motion.joints(builtin("man").skeleton))).vertices


def box(noun, low, high):
    made = trimesh.creation.box(bounds=np.array([low, high], float))
    return Part(noun, Mesh(np.array(made.vertices), np.array(made.faces)), noun)


def ease(motion, *parts, only=None, **more):
    scenery = Scenery(Room(tuple(map(Placed, parts))))
    around = Surroundings(builtin("man"), motion, motion.joints(builtin("man").skeleton), scenery, **more)
    around, depths = eased_out(around, only)
    return around.motion, depths


def jolt(motion):
    return np.linalg.norm(np.diff(places(motion), 2, axis=0), axis=2).max() * motion.fps**2


@pytest.fixture
def swing():
    return turning(still(), "upperarm_l", (0, -35, 0))


def cupboard_in(swing, depth):
    side = skin(swing, MIDDLE)[:, 0].max() - depth
    return box("cupboard", (side, -0.5, 0), (side + 0.5, 0.5, 2))


def test_a_motion_that_meets_nothing_is_left_as_it_is(swing):
    motion, depths = ease(swing)
    assert np.array_equal(motion.rotations, swing.rotations)
    assert depths.max() < 0.003


def test_an_arm_is_eased_out_of_furniture_and_nothing_else_moves(swing):
    cupboard = cupboard_in(swing, 0.06)
    motion, _ = ease(swing, cupboard)
    assert max(skin(motion, frame)[:, 0].max() for frame in range(52, 69)) < cupboard.mesh.bounds[0, 0] + 0.01
    assert jolt(motion) < jolt(swing) + 5
    assert np.allclose(places(motion)[[0, -1]], places(swing)[[0, -1]])
    assert np.allclose(places(motion)[:, named("pelvis", "foot")], places(swing)[:, named("pelvis", "foot")])
    assert np.abs(places(motion) - places(swing))[:, INDEX["hand_r"]].max() < 0.005


def test_for_key_poses_only_their_frames_count(swing):
    cupboard = cupboard_in(swing, 0.06)
    assert np.array_equal(ease(swing, cupboard, only=np.array([5]))[0].rotations, swing.rotations)
    motion, _ = ease(swing, cupboard, only=np.array([5, MIDDLE]))
    assert skin(motion, MIDDLE)[:, 0].max() < cupboard.mesh.bounds[0, 0] + 0.01


def test_a_hand_goes_round_a_top_that_it_would_rise_through():
    shares = np.clip((np.arange(COUNT) - 45) / 30, 0, 1)
    raised = turning(still(), "lowerarm_l", (-105, 0, 0), shares**2 * (3 - 2 * shares))
    level, front = places(raised)[0, INDEX["lowerarm_l"], 2], places(raised)[:, INDEX["middle_03_l"], 1].min()
    top = box("table", (-1, -1.2, level - 0.015), (1, front + 0.07, level + 0.015))
    tips = places(ease(raised, top)[0])[:, INDEX["middle_03_l"]]
    assert tips[np.abs(tips[:, 2] - level).argmin(), 1] > top.mesh.bounds[1, 1]


def test_an_arm_gives_way_to_someone_beside_it(swing):
    beside = still((0.72, 0))
    other = Other(builtin("man"), beside.joints(builtin("man").skeleton), np.ones(COUNT, bool))
    motion, depths = ease(swing, others=[other])
    assert depths.max() < 0.006
    assert np.linalg.norm((places(motion) - places(swing))[MIDDLE, HAND]) > 0.02
    unseen = other._replace(there=~other.there)
    assert np.array_equal(ease(swing, others=[unseen])[0].rotations, swing.rotations)


@pytest.mark.parametrize("lets_go", [False, True])
def test_what_is_carried_keeps_out_too_unless_it_must_be_left_just_there(swing, lets_go):
    hands = joint_frames(*swing.joints(builtin("man").skeleton), "hand_l")
    book, exact = box("book", (0.05, -0.05, -0.3), (0.08, 0.05, -0.1)), (np.arange(COUNT) == MIDDLE) & lets_go
    side = to_world(hands[MIDDLE], book.mesh.vertices)[:, 0].max() - 0.04
    held = Loose(book, hands, np.ones(COUNT, bool), np.full(COUNT, HAND), exact, "book")
    motion, depths = ease(swing, box("cupboard", (side, -0.5, 0), (side + 0.5, 0.5, 2)), loose=[held])
    after = joint_frames(*motion.joints(builtin("man").skeleton), "hand_l")[MIDDLE]
    if lets_go:
        assert np.linalg.norm((after - hands[MIDDLE])[:3, 3]) < 0.004
        assert depths[MIDDLE] > 0.015
    else:
        assert to_world(after, book.mesh.vertices)[:, 0].max() < side + 0.002


def test_an_elbow_that_snaps_is_calmed():
    snapped = turning(still(), "upperarm_l", (0, -30, 0), 1.0 * (np.arange(COUNT) > MIDDLE))
    motion, _ = ease(snapped)
    assert jolt(motion) < 65 < 150 < jolt(snapped)
    assert np.allclose(places(motion)[-1], places(snapped)[-1])
