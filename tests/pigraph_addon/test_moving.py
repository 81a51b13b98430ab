"""Tracks and long motions as keys."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

from pigraph.learning.body import joints
from pigraph.learning.body.builtin import builtin
from pigraph.learning.body.motion import Motion
from pigraph.learning.body.rotations import from_vectors, to_quaternions
from pigraph.learning.catalog.showing import shown
from pigraph.learning.catalog.states import standing_prop, working
from pigraph.learning.catalog.working import PropMotion
from pigraph.learning.errors import PiGraphError
from pigraph.learning.geometry.room import Placed
from pigraph.learning.geometry.transforms import to_world
from pigraph.learning.take import Performance, Take, Track
from pigraph.pigraph_addon.reading.rooms import read_set
from pigraph.pigraph_addon.writing.keys import curves_of
from pigraph.pigraph_addon.writing.writer import write_take
from pigraph.tests.scenes import SIT, add, own, state, surface

GIRL, HAND = builtin("girl"), joints.INDEX["hand_r"]
FRAMES = 240
PHASE = np.interp(np.arange(FRAMES), (40, 160), (0, 1))  # still, moving, still


def swaying():
    """Every joint moves, and the hand goes right round."""
    rng = np.random.default_rng(0)
    turns = 0.3 * np.sin(PHASE[:, None, None] * rng.uniform(1, 5, (joints.COUNT, 3)))
    turns[:, HAND, 2] += 7 * PHASE
    return Motion(np.outer(PHASE**2, (0.1, 0.2, 0)) + np.array([0, 0, 1]), to_quaternions(from_vectors(turns)), 24)


def in_hand():
    positions, turns = swaying().joints(GIRL.skeleton)
    frames = np.tile(np.eye(4), (FRAMES, 1, 1))
    frames[:, :3, :3], frames[:, :3, 3] = turns[:, HAND], positions[:, HAND] - 0.1 * turns[:, HAND, :, 2]
    return frames


def take(added, tracks, **more):
    return Take((Performance(SIT, GIRL, swaying(), tuple(added), **more),), tracks=tuple(tracks))


@pytest.mark.parametrize(("noun", "unit"), [("laptop", 1), ("bottle", 0.01)])
def test_a_held_prop_and_its_pieces_follow_their_tracks_on_sparse_keys(scene, noun, unit):
    scene.unit_settings.scale_length = unit
    prop = working(noun, np.random.default_rng(0))
    motion = PropMotion(prop, in_hand(), 1 - PHASE, 0.1 * (np.abs(PHASE - 0.5) < 0.2))
    pieces, tracks = shown(prop.part.name, motion)
    written = write_take(take([Placed(prop.part, motion.transforms[0]), *pieces], tracks))
    (person,), (things,) = written.people, written.things
    whole, slips = things[prop.part.name], []
    for frame in range(FRAMES):
        scene.frame_set(1 + frame)
        hand = person.matrix_world @ person.pose.bones["hand_r"].matrix
        slips.append((hand.inverted() @ whole.matrix_world).translation[:])
    assert np.linalg.norm(np.subtract(slips, slips[0]), axis=1).max() < 0.001
    for piece, track in zip(pieces, tracks[1:], strict=True):
        thing = things[piece.part.name]
        assert (thing.parent, thing.get("pigraph_category")) == (whole, None)
        shapes = dict(zip(track.morph.frames, track.morph.shapes, strict=True)) if track.morph else {}
        for frame in [*shapes][::5] or (0, 90, 101, 239):
            scene.frame_set(1 + int(frame))
            expected = to_world(
                motion.transforms[frame] @ track.transforms[frame], shapes.get(frame, piece.part.mesh.vertices)
            )
            np.testing.assert_allclose(surface(thing), expected, atol=6e-4)
    for curve in (*curves_of(person), *curves_of(whole)):
        frames, values = np.array([key.co for key in curve.keyframe_points]).T
        assert ((frames < 40) | (frames > 162)).sum() <= 2
        assert "quaternion" not in curve.data_path or (np.abs(np.diff(values)) / np.diff(frames) < 0.1).all()


@pytest.mark.parametrize("mode", ["XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE"])
def test_an_artists_cup_keeps_its_scale_parent_and_mode_and_starts_where_it_stood(scene, mode):
    scene.unit_settings.scale_length = 0.5
    shelf = add("Group", location=(1, 0, 1), rotation_euler=(0, 0, 1), scale=(4, 4, 4))
    cup = own("Mug", "cup", parent=shelf, rotation_euler=(0, 0, 7), scale=(0.5, -0.6, 0.5), delta_location=(0.1, 0, 0))
    cup.rotation_mode = mode
    before, angles = surface(cup), cup.rotation_euler[:]
    prop, start = standing_prop(read_set(aliases={"mug": "cup"}).room.things[0])
    moves = in_hand() @ np.linalg.inv(in_hand()[0])
    pieces, tracks = shown("Mug", PropMotion(prop, moves @ start, np.ones(FRAMES), np.zeros(FRAMES)))
    written = write_take(take(pieces, tracks), own={"Mug": [cup]})
    assert written.keyed == (cup,)
    for frame in (239, 77, 120, 0):
        scene.frame_set(1 + frame)
        np.testing.assert_allclose(surface(cup), to_world(moves[frame], before), atol=5e-4)
    assert (cup.parent, cup.rotation_mode, cup.scale[:]) == (shelf, mode, pytest.approx((0.5, -0.6, 0.5)))
    assert cup.rotation_euler[:] == pytest.approx(angles, abs=1e-5)
    np.testing.assert_allclose(surface(cup.children[0]), to_world(start, pieces[0].part.mesh.vertices), atol=1e-4)


def test_an_orange_that_is_a_child_of_a_moving_bowl_goes_its_own_way(scene):
    bowl = own("Bowl", "bowl")
    orange = own("Orange", "orange", parent=bowl)
    before, moves = surface(orange), in_hand() @ np.linalg.inv(in_hand()[0])
    tracks = Track("Bowl", in_hand()[::-1]), Track("Orange", in_hand())
    write_take(take((), tracks), own={"Bowl": [bowl], "Orange": [orange]})
    scene.frame_set(100)
    np.testing.assert_allclose(surface(orange), to_world(moves[99], before), atol=0.001)


@pytest.mark.parametrize("fault", ["animated", "constraints", "stretched", "zero norm"])
def test_a_refusal_names_the_object_and_leaves_the_scene(fault):
    cup = own("Mug", "cup", parent=add("Group", scale=(1, 1 + (fault == "stretched"), 1)))
    played = take((), [Track("Mug", in_hand())])
    if fault == "animated":
        cup.keyframe_insert("location")
    elif fault == "constraints":
        cup.constraints.new("LIMIT_SCALE")
    elif fault == "zero norm":
        played.performances[0].motion.rotations[-1] = 0
    before = state()
    with pytest.raises((PiGraphError, ValueError), match=fault if fault == "zero norm" else f"'Mug'.*{fault}"):
        write_take(played, own={"Mug": [cup]})
    assert state() == before
    assert (cup.animation_data is None) == (fault != "animated")


def test_the_eyes_follow_a_moving_eyeline(scene):
    still = replace(swaying(), rotations=np.tile(swaying().rotations[:1], (FRAMES, 1, 1)))
    points = np.outer(PHASE - 0.5, (0.6, 0, 0)) + np.array([0, -1, 1.4])
    (person,) = write_take(Take((Performance(SIT, GIRL, still, eyeline=points),))).people
    for frame in (0, 100, 239):
        scene.frame_set(1 + frame)
        eye = person.matrix_world @ person.pose.bones["eye_l"].matrix
        line = points[frame] - eye.translation
        assert np.dot(eye.col[1][:3], line) / np.linalg.norm(line) > np.cos(np.radians(1))
    assert len(bpy.data.actions) == 1
