"""Onto seats and beds: someone is always borne by something, and their feet do not drag."""

import numpy as np
import pytest

from pigraph.learning.boarding.stooping import stooped
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.legs import FEET
from pigraph.learning.geometry.room import Room
from pigraph.learning.geometry.scenery import Scenery
from pigraph.learning.locomotion.stance import Stance
from pigraph.learning.locomotion.stepping import standing
from pigraph.learning.settling.obstacles import Obstacles
from pigraph.learning.settling.passages import rise, settle
from pigraph.learning.settling.poses import key_of, stands
from pigraph.learning.settling.ways import ways_into
from pigraph.tests.staged import piece, take_of


def passages(text, noun, body):
    """The character, the room, and the motions there and back."""
    room = Room((piece(noun),))
    (pose,) = take_of(text, *room.things, body=body).performances
    way = ways_into(pose.character, pose.motion, room)[0]
    start = standing(pose.character, way.stance)
    both = settle(pose.character, start, way, pose.motion, room), rise(pose.character, pose.motion, way, start, room)
    return pose.character, room, [each.motion for each in both]


@pytest.mark.parametrize("noun", ["chair", "stool"])
def test_a_child_gets_onto_a_high_seat_and_off_without_floating(noun):
    girl, room, motions = passages(f"sit-{noun}", noun, "girl")
    for motion in motions:
        positions, turns = motion.joints(girl.skeleton)
        for pose in zip(positions[::2], turns[::2], strict=True):
            skin = girl.surface(*pose).vertices[::7]
            assert min(skin[:, 2].min(), Scenery(room).touch(skin, 0.1).distance.min()) < 0.02


@pytest.mark.parametrize(("text", "noun", "body"), [("lie-bed", "bed", "woman"), ("sit-couch", "couch", "girl")])
def test_feet_are_lifted_over_what_is_sat_on(text, noun, body):
    character, room, motions = passages(text, noun, body)
    for motion in motions:
        ankles = motion.joints(character.skeleton)[0][:, FEET]
        steps, points = np.linalg.norm(np.diff(ankles[..., :2], axis=0), axis=2).ravel(), ankles[1:].reshape(-1, 3)
        under = Obstacles(room).heights(points[:, :2], points[:, 2])
        low = (under > 0.2) & (points[:, 2] - under < character.skeleton.heads[FEET[0], 2] + 0.015)
        assert steps[low].sum() < 0.15


def test_someone_who_stoops_with_bent_knees_gets_there_on_foot():
    man = builtin("man")
    pose, _ = stooped(man, standing(man, Stance(np.zeros(2), 0.0)), np.array([[0, -0.55, 0.42]]))
    assert not stands(man.skeleton, key_of(man.skeleton, pose))
    ways = ways_into(man, pose, Room())
    assert ways
    assert all(way.edge is None for way in ways)
